import { existsSync, realpathSync } from 'node:fs';
import { type Format, readFormat, readStoredFile } from '../../storage/format.js';
import { compareVersions, isVersion } from '../../text/versions.js';
import { isMeasured } from './changes.js';
import type { SurveyResult, SurveyRow } from './types.js';

const SURVEY_FORMAT: Format<SurveyResult> = {
  id: 'briefed/survey/v1',
  remedy: 'give a file that "briefed survey --out" wrote',
  findFault: ({ rows }) => (rows.every(({ version }) => isVersion(version)) ? undefined : 'a row has no exact version'),
};

/** The rows of a result that an earlier survey wrote. */
export function readSurvey(path: string): SurveyRow[] {
  const file = existsSync(path) ? realpathSync(path) : path;
  return readFormat(SURVEY_FORMAT, readStoredFile(file), path, 'bad-survey').rows;
}

/** One row for each client version, the later measurement taking the place of the earlier. A failed one replaces nothing. */
export function mergeRows(earlier: readonly SurveyRow[], later: readonly SurveyRow[]): SurveyRow[] {
  const all = [...earlier, ...later];
  const clients = [...new Set(all.map(({ client }) => client))];
  const byWorth = all.toSorted((a, b) => Number(isMeasured(a)) - Number(isMeasured(b)));
  return [...new Map(byWorth.map((row) => [`${row.client}@${row.version}`, row])).values()].sort(
    (a, b) => clients.indexOf(a.client) - clients.indexOf(b.client) || compareVersions(a.version, b.version),
  );
}

/** Whether every question was answered, and as the loader model predicts. */
export function isSettled({ unknown, disagreements }: SurveyRow): boolean {
  return unknown.length === 0 && disagreements.length === 0;
}

/**
 * The releases after a client's newest settled row, at most the last `limit`. So a release that disagrees is measured
 * again until its loader model is mended. Without such a row, only the newest release.
 */
export function findNewReleases(
  client: string,
  published: readonly string[],
  earlier: readonly SurveyRow[],
  limit: number,
): string[] {
  const known = earlier.filter((row) => row.client === client && isSettled(row)).map(({ version }) => version);
  const newest = known.sort(compareVersions).at(-1);
  return newest === undefined
    ? published.slice(-1)
    : published.filter((version) => compareVersions(version, newest) > 0).slice(-limit);
}
