import type { Waiver } from '../../manifest/contract-types.js';
import type { Attempt } from './attempts.js';
import type { RuleRate } from './rates.js';
import type { GateField, Refusal } from './refusal.js';

export interface AppliedWaiver extends Waiver {
  /** What would have been refused without it. */
  excused: Refusal[];
}

export interface GateVerdict {
  status: 'pass' | 'refused';
  /** Each field alone. `waived` needed its waiver. `not_required` is a budget that is not set, or an allowlist that does not exist. */
  fields: Record<GateField, 'pass' | 'refused' | 'waived' | 'not_required'>;
  refusals: Refusal[];
  waivers: AppliedWaiver[];
  /** What a reader should know although it refuses nothing. */
  notes: string[];
  attempts: Attempt[];
  /** The commits at which the trials ran, and when the first of them started. */
  commits: string[];
  started_at: string | null;
  rates: RuleRate[];
  confidence: number;
  /** `client@version` of every client with a trial. */
  subjects: string[];
  trials: number;
}
