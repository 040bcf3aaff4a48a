import type { Briefing } from '../briefing/types.js';
import type { Case } from './case.js';
import type { EnforcementRecord, FileFingerprint, RecordedCall, TrialPins, UsageRecord, Validity } from './records.js';
import type { LiveModel } from './request.js';

/** What is done to a trial so that it has to fail. */
export interface Sabotage {
  /** An instruction file to change while the client runs. */
  changeMidTrial?: string;
  /** Start from the state that an earlier run left. */
  reuseState?: true;
  /** What the scripted language model says last. */
  finalText?: string;
}

export interface ChangedFile {
  /** Relative to the root. */
  path: string;
  /** Null for a file that was deleted. */
  sha256: string | null;
  text: string | null;
}

/** What one start of one client showed, before anything is expected of it. */
export interface TrialObservation {
  pins: Pick<
    TrialPins,
    | 'tool_version'
    | 'tool_digest'
    | 'model'
    | 'observed_model'
    | 'model_kind'
    | 'config_sha256'
    | 'environment_sha256'
    | 'sandbox'
    | 'sandbox_image'
    | 'adapter_commit'
    | 'adapter_sha256'
    | 'session_id'
    | 'fresh_session'
  >;
  /** Why the run did not finish as it should. */
  flaws: Validity['flaws'];
  /**
   * What reached the language model. `context` is the text in which canaries are looked for, and `offered` that of
   * skills and settings.
   */
  loaded: { briefing: Briefing; context: string; offered?: string[]; observedBy: string } | { unknown: string };
  /** Where the client's own reports of its loading differ from its requests, in sentences. */
  contradictions?: string[];
  /**
   * Whether the target was read, and nothing else touched. A live language model, or an outside agent, goes its own
   * way.
   */
  touch: 'exact' | 'at-least' | 'unknown';
  before: FileFingerprint[];
  after: FileFingerprint[];
  /** Null where the surface does not show them. */
  calls: RecordedCall[] | null;
  /** Null where the surface does not show them. */
  changed: ChangedFile[] | null;
  /** Where calls are not shown but a file is: the words that each check of the fixture printed into it. */
  printed?: Record<string, string[]>;
  finalText: string | null;
  usage: UsageRecord;
  price?: LiveModel['price'];
  queueMs: number | null;
  runtimeMs: number | null;
  /** Where an adapter judges these itself. */
  reported?: { taskDone?: boolean; enforcement?: EnforcementRecord };
  /** Text or data to keep, by file name: `invocation.json`, `loader.raw`, `model.raw` and any others. */
  files: Record<string, unknown>;
  /** Masks the lines of the private files that the agent was given. */
  scrub?: (text: string) => string;
}

/** Something that cases can be run on: a real client, an adapter or a service. */
export interface Surface {
  observe(subject: Case, sabotage?: Sabotage): Promise<TrialObservation>;
}

export const NO_USAGE: UsageRecord = {
  requests: null,
  input_tokens: null,
  output_tokens: null,
  provider_reported_cost: null,
};
