import { subjectOf } from '../records.js';

/** The parts of a verdict. Each is judged alone. */
export const GATE_FIELDS = [
  'evidence',
  'negative_controls',
  'allowlist',
  'discovery',
  'scope',
  'compliance',
  'enforcement',
  'task_outcome',
  'latency',
  'cost',
] as const;
export type GateField = (typeof GATE_FIELDS)[number];

/** Whose evidence a refusal is about. Both are null when it is about the whole run. */
export interface Whose {
  /** `client@version`. */
  subject: string | null;
  surface: string | null;
}

/** One reason not to promote. */
export interface Refusal extends Whose {
  field: GateField;
  /** A stable id, such as `missing-bytes`. */
  code: string;
  message: string;
  /** The ids of the trials that show it. */
  trials: string[];
}

export const WHOLE_RUN: Whose = { subject: null, surface: null };

export function refusal(field: GateField, code: string, message: string, whose: Whose, trial?: string): Refusal {
  return { field, code, message, subject: whose.subject, surface: whose.surface, trials: trial ? [trial] : [] };
}

export function whose(run: { surface: string; tool_version: string }): Whose {
  return { subject: subjectOf(run), surface: run.surface };
}

/** Gives a reason once, however many trials show it. */
export function foldRefusals(refusals: readonly Refusal[]): Refusal[] {
  const folded = new Map<string, Refusal>();
  for (const next of refusals) {
    const key = JSON.stringify([next.field, next.code, next.subject, next.message]);
    const held = folded.get(key);
    if (held) held.trials.push(...next.trials);
    else folded.set(key, { ...next, trials: [...next.trials] });
  }
  return [...folded.values()].sort((a, b) => GATE_FIELDS.indexOf(a.field) - GATE_FIELDS.indexOf(b.field));
}
