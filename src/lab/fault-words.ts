import { count } from '../text/words.js';
import type { RunFault, RunFaultKind } from './faults.js';

const FAULTS: Record<RunFaultKind, (detail: string) => string> = {
  'timed-out': (seconds) => `the client was stopped after ${count(Number(seconds), 'second')}`,
  crashed: (code) => `the client exited with ${code}`,
  'no-request': () => 'the client ended without asking the language model anything',
  'no-tool': (step) => `the client offered no tool for the scripted ${step}`,
  'step-failed': (detail) => `the scripted step failed (${detail})`,
  'instructions-changed': (paths) => `${paths} changed during the run, which voids it`,
  'state-not-reached': (state) =>
    state === 'compacted' ? 'the client did not compact the conversation' : 'no sub-agent sent a request',
  'unexplained-text': (text) => `the client sent instructions that match no file: "${text}"`,
};

/** Why a run proves nothing, as a clause. It holds a client's text, so it has to be escaped for its format. */
export function sayFault({ kind, detail }: RunFault): string {
  return FAULTS[kind](detail);
}
