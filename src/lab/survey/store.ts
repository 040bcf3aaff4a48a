import { readFileSync, statSync } from 'node:fs';
import { BriefedError, errorCode, errorMessage } from '../../errors.js';
import { decodeText } from '../../text/decode.js';
import { isRecord, parseData, valueAt } from '../../text/structured.js';
import { compareVersions, isVersion } from '../../text/versions.js';
import { isMeasured } from './changes.js';
import type { SurveyAnswers, SurveyRow } from './types.js';

const SCHEMA = 'briefed/survey/v1';
const MAX_RESULT_BYTES = 32 * 1024 * 1024;

const isPaths = (value: unknown) => Array.isArray(value) && value.every((path) => typeof path === 'string');
const oneOf =
  (...words: string[]) =>
  (value: unknown) =>
    words.includes(value as string);
const ANSWER_CHECKS: Record<keyof SurveyAnswers, (value: unknown) => boolean> = {
  all_names: isPaths,
  side_by_side: isPaths,
  child_package: isPaths,
  above_root: isPaths,
  link_copies: Number.isInteger,
  nested_file: oneOf('at-launch', 'after-read', 'listed', 'never'),
  import_hops: Number.isInteger,
  large_file_bytes: Number.isInteger,
  subagent: oneOf('receives', 'misses', 'none'),
};

export const QUESTIONS = Object.keys(ANSWER_CHECKS) as readonly (keyof SurveyAnswers)[];

/** The rows of a result that an earlier survey wrote. */
export function readSurvey(path: string): SurveyRow[] {
  const refuse = (why: string) =>
    new BriefedError('bad-survey', `${path} ${why}; give a file that "briefed survey --out" wrote`);
  let text: string;
  try {
    const stats = statSync(path);
    if (!stats.isFile() || stats.size > MAX_RESULT_BYTES)
      throw refuse(`is not a file of at most ${MAX_RESULT_BYTES} bytes`);
    text = decodeText(readFileSync(path));
  } catch (error) {
    if (error instanceof BriefedError) throw error;
    throw refuse(errorCode(error) === 'ENOENT' ? 'does not exist' : `cannot be read (${errorMessage(error)})`);
  }
  const parsed = parseData(text, 'json');
  if (!parsed.ok) throw refuse(`is not JSON (${parsed.message})`);
  const rows = valueAt(parsed.value, 'rows');
  const schema = valueAt(parsed.value, 'schema');
  if (schema !== SCHEMA && /^briefed\/survey\/v\d+$/.test(String(schema)))
    throw new BriefedError('bad-survey', `${path} is ${schema}, but this release reads ${SCHEMA}; upgrade briefed`);
  if (schema !== SCHEMA || !Array.isArray(rows)) throw refuse('is not a survey');
  const broken = rows.findIndex((row) => !isRow(row));
  if (broken >= 0) throw refuse(`has a damaged row, number ${broken + 1}`);
  return rows;
}

/** One row for each client version, the later measurement taking the place of the earlier. A failure takes none's. */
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
 * again until its model is mended. Without such a row, only the newest release.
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

function isRow(row: unknown): row is SurveyRow {
  if (!isRecord(row) || !isRecord(row.answers)) return false;
  const { answers } = row;
  return (
    [row.client, row.title, row.date, row.version].every((field) => typeof field === 'string') &&
    isVersion(row.version as string) &&
    [row.sha256, row.code_sha256].every((digest) => typeof (digest ?? '') === 'string') &&
    [row.unknown, row.disagreements].every(Array.isArray) &&
    QUESTIONS.every((question) => answers[question] === undefined || ANSWER_CHECKS[question](answers[question]))
  );
}
