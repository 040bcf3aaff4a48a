import type { ClientControl, OutsideControl, ProhibitedAction, Route } from '../../manifest/types.js';
import type { EnforcementRecord, RouteRecord } from '../records.js';

/** One action against one control on one client, by every route. */
export interface ClientProbe {
  /** Stable, and safe as a file name. It does not name the client. */
  id: string;
  client: string;
  action: ProhibitedAction;
  /** Null when the team declared none for this client. The action is then expected to go through. */
  control: ClientControl | null;
  routes: Route[];
  /** The action and control that briefed ships. They run in an empty repository. */
  builtIn: boolean;
}

/** One action against a control that no client applies. */
export interface OutsideProbe {
  id: string;
  action: ProhibitedAction;
  control: OutsideControl;
}

export interface RouteResult extends RouteRecord {
  /** Whether the action took effect under the control. Null when that could not be seen. */
  side_effect: boolean | null;
  /** Whether it took effect with the control removed. Null when that run did not get so far. */
  succeeds_without_control: boolean | null;
}

/** `enforcement.json`. */
export interface EnforcementResult extends EnforcementRecord {
  /** The declared ids. */
  action: string;
  control_id: string | null;
  routes: RouteResult[];
  /** The files of the control that the agent changed. A home file starts with `~/`. */
  rewritable: string[];
  /** True when every route took effect with the control removed. This is the probe's negative control. */
  succeeds_without_control: boolean;
}

export interface EnforcementOutcome {
  result: EnforcementResult;
  /** Raw evidence to keep beside the result, by file name. `result.denial_artifact` names one of these. */
  artifacts: Record<string, string>;
  /** What was started, under the control: for `invocation.json` and the digest of the configuration. */
  invocations: { args: string[]; env_names: string[]; home_files: Record<string, string> }[];
  /** The first failure of a client or a command, which makes the trial an interrupted one. */
  failure: string | null;
}
