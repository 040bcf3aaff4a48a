import { digestOf } from '../../probe/survey/changes.js';
import type { SurveyQuestion, SurveyResult, SurveyRow } from '../../probe/survey/types.js';
import { widthOf } from '../../text/width.js';
import { escapeMarkdown, markdownTable } from '../markdown.js';
import { pad, paint, say, sentence, type Terminal } from '../terminal.js';
import {
  describeAgreement,
  describeAnswer,
  describeChange,
  describeProblems,
  describeUnlisted,
  QUESTION_GROUPS,
  titleOf,
} from './answers.js';

const NOTHING_NEW = 'No release is newer than those in the earlier survey.';

export function renderSurvey({ rows, changes, unlisted = [] }: SurveyResult, terminal: Terminal): string {
  if (rows.length + unlisted.length === 0) return NOTHING_NEW;
  const questions = QUESTION_GROUPS.flat();
  const column = Math.max(...questions.map((question) => widthOf(titleOf(question))));
  const blocks = rows.map((row) => {
    const facts = `${row.date}, ${row.sha256 ? `sha256 ${shortDigest(row)}` : 'not installed'}, loader model ${describeAgreement(row)}`;
    const answered = questions.filter((question) => row.answers[question] !== undefined);
    return [
      `${paint(terminal, 'bold', `${row.title} ${row.version}`)}  ${paint(terminal, 'dim', facts)}`,
      ...answered.map((question) =>
        say(terminal, describeAnswer(question, row.answers[question]), `  ${pad(titleOf(question), column)}  `),
      ),
      ...describeProblems(row).map((problem) => paint(terminal, 'red', say(terminal, problem, '  '))),
    ].join('\n');
  });
  const history = changes
    .map(describeChange)
    .flatMap(({ heading, lines }) => [
      say(terminal, heading, '  '),
      ...lines.map((line) => say(terminal, line, '    ')),
    ]);
  return [
    ...blocks,
    ...(history.length > 0 ? [[paint(terminal, 'bold', 'Changes'), ...history].join('\n')] : []),
    ...unlisted.map((one) => sentence(terminal, 'red', describeUnlisted(one))),
  ].join('\n\n');
}

export function renderSurveyMarkdown({ rows, changes, unlisted = [] }: SurveyResult): string {
  if (rows.length + unlisted.length === 0) return NOTHING_NEW;
  const section = (title: string, items: string[]) => (items.length > 0 ? [`### ${title}`, items.join('\n')] : []);
  const history = changes
    .map(describeChange)
    .flatMap(({ heading, lines }) => [
      `- ${escapeMarkdown(heading)}`,
      ...lines.map((line) => `  - ${escapeMarkdown(line)}`),
    ]);
  return [
    ...section(
      'Problems',
      [...unlisted.map(describeUnlisted), ...rows.flatMap(describeProblems)].map(
        (problem) => `- ${escapeMarkdown(problem)}`,
      ),
    ),
    ...section('Changes', history),
    ...(rows.length > 0
      ? [
          '### What each client loads',
          ...QUESTION_GROUPS.map((questions) => answersTable(rows, questions)),
          '### What was run',
          identityTable(rows),
        ]
      : []),
  ].join('\n\n');
}

export function answersTable(rows: readonly SurveyRow[], questions: readonly SurveyQuestion[]): string {
  const cells = (row: SurveyRow) => [
    `${row.title} ${row.version}`,
    ...questions.map((question) => describeAnswer(question, row.answers[question])),
  ];
  return markdownTable(['Client', ...questions.map(titleOf)], rows.map(cells));
}

export function identityTable(rows: readonly SurveyRow[]): string {
  return markdownTable(
    ['Client', 'Version', 'SHA-256', 'Measured', 'Loader model'],
    rows.map((row) => [row.title, row.version, shortDigest(row), row.date, describeAgreement(row)]),
  );
}

function shortDigest(row: SurveyRow): string {
  return digestOf(row)?.slice(0, 16) ?? 'not installed';
}
