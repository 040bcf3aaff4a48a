import { type Difference, judgeAgreement } from '../briefing/compare.js';
import type { ContextDifference } from '../briefing/compare-context.js';
import type { Briefing } from '../briefing/types.js';
import type { ExplainedBriefing } from '../diagnosis/annotate.js';
import type { RunFault } from '../lab/faults.js';
import type { Origin } from '../lab/install/installed.js';
import type { ExchangeKind } from '../lab/recorder.js';
import type { Observation } from '../observe/observe.js';
import type { CheckedReport } from '../observe/reports.js';
import { diskStore } from '../tree/disk.js';
import { relative } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import type { Workspace } from '../tree/workspace.js';

/** How much of the end of a failed client's output is reported. */
const STDERR_CHARACTERS = 4000;

export interface Probe {
  client: string;
  version: string;
  /** `unknown` when the run had a fault, or the loader model does not know. */
  status: 'agree' | 'disagree' | 'unknown';
  predicted: ExplainedBriefing;
  /** With a fault, what was seen before it. */
  observed: ExplainedBriefing;
  /** From the predicted to the observed: `added` was sent and not predicted. */
  differences: Difference[];
  /** The same for skills, sub-agents and settings. What a predicted hook or server adds is no difference. */
  context_differences?: ContextDifference[];
  /** What the client said against the repository's files, such as that it failed to load a skill. */
  complaints?: string[];
  fault: RunFault | null;
  /** The end of the client's error output, when the run had a fault. */
  stderr: string | null;
  exit_code: number | null;
  /** The client's own accounts of what it loaded, each checked against its requests. */
  reports: CheckedReport[];
  executable: { sha256: string; origin: Origin };
  /** The digest of each request's bytes as they arrived. */
  requests: { kind: ExchangeKind; url: string; bytes: number; sha256: string }[];
  /** How long the client ran. */
  milliseconds: number;
}

export function judgeProbe(workspace: Workspace, predicted: Briefing, observation: Observation): Probe {
  const { briefing: observed, reports, run } = observation;
  const fault = observation.fault ?? findEdit(workspace, observation);
  const { status, differences, context } = fault
    ? ({ status: 'unknown', differences: [] as Difference[], context: null } as const)
    : judgeAgreement(predicted, observed, workspace);
  return {
    client: predicted.client,
    version: predicted.version,
    status,
    predicted,
    observed,
    differences,
    context_differences: context?.differences ?? [],
    complaints: observation.complaints,
    fault,
    stderr: fault
      ? (run.process.stderr.trim() || (run.process.code === 0 ? '' : run.process.stdout.trim())).slice(
          -STDERR_CHARACTERS,
        )
      : null,
    exit_code: run.process.code,
    reports,
    executable: { sha256: run.spec.client.sha256, origin: run.spec.client.origin },
    requests: run.exchanges.map(({ kind, url, raw, sha256 }) => ({ kind, url, bytes: raw.length, sha256 })),
    milliseconds: run.process.milliseconds,
  };
}

/** The run saw a copy. If the user has saved an instruction file since, its answer is about files that are gone. */
function findEdit({ root }: Workspace, { run }: Observation): RunFault | null {
  const now = new FileView(diskStore());
  const edited = Object.entries(run.fingerprints.before).filter(([path, digest]) => now.digest(path) !== digest);
  return edited.length === 0
    ? null
    : { kind: 'instructions-changed', detail: edited.map(([path]) => relative(root, path)).join(', ') };
}
