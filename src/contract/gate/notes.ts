import { groupBy } from '../../memo.js';
import { listOf } from '../../text/words.js';
import { type RunEvidence, resultsOf } from '../evidence/read.js';
import { subjectOf } from '../records.js';
import { noteEnforcement } from './enforcement.js';

/** What a reader of a run should know although it refuses nothing. */
export function listNotes(evidence: RunEvidence): string[] {
  const results = resultsOf(evidence);
  const contradictions = results.flatMap(({ run, discovery }) =>
    run.kind === 'control' ? [] : (discovery.contradictions ?? []).map((text) => `${subjectOf(run)}: ${text}`),
  );
  const untold = [...groupBy(evidence.run?.untold ?? [], ({ surface }) => surface)].map(
    ([surface, all]) =>
      `On ${surface}, ${listOf(all.map((one) => one.case))} did not run: no file that it is sent there states what the manifest declares.`,
  );
  return [...noteEnforcement(results), ...untold, ...new Set(contradictions)];
}
