import { BriefedError } from '../errors.js';
import type { RunEvidence } from './evidence/read.js';
import type { RunRequest } from './request.js';

export interface RunOutcome {
  evidence: RunEvidence;
  /** How many trials ran now, and how many were already there. */
  ran: number;
  resumed: number;
}

/** Runs the trials of a request that its folder does not hold yet. */
export async function runTrials(_request: RunRequest): Promise<RunOutcome> {
  throw new BriefedError('not-implemented', 'trials cannot run until the lab exists');
}
