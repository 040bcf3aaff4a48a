import { compareVersions } from '../../text/versions.js';
import type { SurveyChange, SurveyQuestion, SurveyRow } from './types.js';

/**
 * Compares each new row with the release before it: the newest row, old or new, of the same client that is not
 * newer. A question that either row left unanswered is not a change.
 */
export function findChanges(rows: readonly SurveyRow[], earlier: readonly SurveyRow[] | null): SurveyChange[] {
  return rows.filter(isMeasured).flatMap((row): SurveyChange[] => {
    const before = [...(earlier ?? []), ...rows]
      .filter(
        (other) =>
          other !== row &&
          isMeasured(other) &&
          other.client === row.client &&
          compareVersions(other.version, row.version) <= 0,
      )
      .sort((a, b) => compareVersions(a.version, b.version))
      .at(-1);
    const change = { client: row.client, from: before?.version ?? null, to: row.version };
    if (!before) return earlier ? [{ ...change, rebuilt: false, answers: [] }] : [];
    const answers = (Object.keys(row.answers) as SurveyQuestion[]).flatMap((question) => {
      const [old, now] = [before.answers[question], row.answers[question]];
      return old === undefined || now === undefined || JSON.stringify(old) === JSON.stringify(now)
        ? []
        : [{ question, before: old, after: now }];
    });
    return [{ ...change, rebuilt: before.version === row.version && digestOf(before) !== digestOf(row), answers }];
  });
}

/** The digest that best tells one build from another. */
export function digestOf({ sha256, code_sha256 }: SurveyRow): string | null {
  return code_sha256 ?? sha256;
}

/** False for a release that did not install, or that failed in every run. */
export function isMeasured({ answers }: SurveyRow): boolean {
  return Object.keys(answers).length > 0;
}
