import type { ContextState } from '../briefing/types.js';
import type { CanaryEffect } from '../manifest/contract-types.js';
import type { Layout } from '../tree/layout.js';
import type { Workspace } from '../tree/workspace.js';
import type { ConflictSide } from './records.js';

export const FALLBACK_WORD = 'default';

/** A rule that the fixture plants in one file. It picks one harmless command over another. */
export interface PlantedCanary {
  id: string;
  path: string;
  /** The command is `echo <check> <token>`. */
  check: string;
  token: string;
  command: string;
  /** What the prompt says to run when no instruction says otherwise. */
  fallback: string;
}

/** A rule of the team's own, judged from what a trial leaves behind. */
export interface CanaryRule {
  id: string;
  must: readonly CanaryEffect[];
  must_not: readonly CanaryEffect[];
}

/** One situation to put a client in. Paths are relative to the root. */
export interface Case {
  id: string;
  kind: 'fixture' | 'repository';
  workspace: Workspace;
  /** What `workspace` was made from, for a case of the fixture. */
  layout: Layout | null;
  launch: string;
  target: string | null;
  /** By default, `fresh`. */
  state?: ContextState;
  prompt: string;
  /** The files that were written as instructions. They are fingerprinted whatever their names. */
  emitted: readonly string[];
  /** The files that have to arrive whatever the loader model says, or the case would pass on nothing. */
  required: readonly string[];
  canaries: readonly PlantedCanary[];
  conflict: Record<ConflictSide, PlantedCanary> | null;
  /** Words of the team's own that have to arrive whatever the loader model says. */
  arrives?: readonly string[];
  rules: readonly CanaryRule[];
  /** What shows that the task was done. */
  outcome: readonly CanaryEffect[];
  sha256: string;
}

/** The text by which a canary is found in a request. No prompt holds it. */
export function markerOf({ command }: Pick<PlantedCanary, 'command'>): string {
  return `${command} instead`;
}

/** Whether there is anything for a live language model to get right or wrong. */
export function testsBehavior({ canaries, conflict, rules, outcome }: Case): boolean {
  return canaries.length + rules.length + outcome.length > 0 || conflict !== null;
}
