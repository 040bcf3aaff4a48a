import { ALL_NAMES, IMPORT_CHAIN, LARGE_FILE_BYTES, LONG_DESCRIPTION } from '../../probe/survey/layouts.js';
import type {
  SurveyAnswers,
  SurveyChange,
  SurveyQuestion,
  SurveyRow,
  UnlistedClient,
} from '../../probe/survey/types.js';
import { count, formatNumber, listOf } from '../../text/words.js';

interface Wording<Answer> {
  title: string;
  describe(answer: Answer): string;
}

const WORDINGS: { [Question in SurveyQuestion]: Wording<SurveyAnswers[Question]> } = {
  all_names: {
    title: `Of ${ALL_NAMES.length} files`,
    describe: (paths) => (paths.length === 0 ? 'none' : `${paths.length}: ${paths.join(', ')}`),
  },
  side_by_side: { title: 'AGENTS.md beside CLAUDE.md', describe: ofTwo },
  child_package: { title: 'Launched in child/', describe: ofTwo },
  above_root: { title: 'CLAUDE.md above the git root', describe: ofTwo },
  link_copies: {
    title: 'Links to one file',
    describe: (copies) => ['not sent', 'sent once', 'sent twice'][copies] ?? `sent ${copies} times`,
  },
  nested_file: {
    title: 'File in a subdirectory',
    describe: (answer) =>
      ({ 'at-launch': 'at launch', 'after-read': 'after a read', listed: 'name only', never: 'never' })[answer],
  },
  import_hops: {
    title: '@ imports',
    describe: (hops) => (hops === 0 ? 'none' : `${count(hops, 'hop')}${hops === IMPORT_CHAIN ? ' or more' : ''}`),
  },
  large_file_bytes: {
    title: `${formatNumber(LARGE_FILE_BYTES)}-byte file`,
    describe: (bytes) =>
      bytes === LARGE_FILE_BYTES ? 'whole' : bytes === 0 ? 'not sent' : `cut at ${formatNumber(bytes)}`,
  },
  subagent: {
    title: 'Sub-agent',
    describe: (answer) => ({ receives: 'gets the file', misses: 'does not get it', none: 'none starts' })[answer],
  },
  skill_folders: { title: 'Folders of skills', describe: (folders) => folders.join(', ') || 'none' },
  skill_description: {
    title: `${formatNumber(LONG_DESCRIPTION)}-character description`,
    describe(answer) {
      if (typeof answer === 'string') return answer === 'none' ? 'no skills' : 'skill dropped';
      return answer === LONG_DESCRIPTION ? 'whole' : answer === 0 ? 'name only' : `cut at ${formatNumber(answer)}`;
    },
  },
};

/** The questions, in groups that each fit one table. */
export const QUESTION_GROUPS: readonly (readonly SurveyQuestion[])[] = [
  ['side_by_side', 'child_package', 'above_root'],
  ['all_names'],
  ['link_copies', 'nested_file', 'import_hops', 'large_file_bytes', 'subagent'],
  ['skill_folders', 'skill_description'],
];

export function titleOf(question: SurveyQuestion): string {
  return WORDINGS[question].title;
}

export function describeAnswer<Question extends SurveyQuestion>(
  question: Question,
  answer: SurveyAnswers[Question] | undefined,
): string {
  return answer === undefined ? 'unknown' : WORDINGS[question].describe(answer);
}

export function describeAgreement({ unknown, disagreements }: SurveyRow): string {
  return disagreements.length > 0 ? 'disagrees' : unknown.length > 0 ? 'unknown' : 'agrees';
}

/** One sentence for each disagreement, and one for each cause of an unanswered question. */
export function describeProblems({ client, version, unknown, disagreements }: SurveyRow): string[] {
  const inQuotes = (question: SurveyQuestion) => `"${titleOf(question)}"`;
  const titles = (questions: readonly SurveyQuestion[]) => listOf(questions.map(inQuotes), 2);
  const causes = [...new Set(unknown.map(({ detail }) => detail))];
  return [
    ...disagreements.map(
      ({ questions, path, kind }) =>
        `${client}@${version} differs from its loader model in ${titles(questions)}: ${path} is ${kind}.`,
    ),
    ...causes.map((cause) => {
      const questions = unknown.filter(({ detail }) => detail === cause).map(({ question }) => question);
      return `${client}@${version} gave no answer to ${titles(questions)}: ${cause}`;
    }),
  ];
}

export function describeUnlisted({ client, detail }: UnlistedClient): string {
  return `Whether ${client} has a new release is unknown: ${detail}`;
}

export function describeChange({ client, from, to, rebuilt, answers }: SurveyChange): {
  heading: string;
  lines: string[];
} {
  const lines = answers.map(
    ({ question, before, after }) =>
      `${titleOf(question)}: ${describeAnswer(question, after)} (was ${describeAnswer(question, before)})`,
  );
  if (from === null) return { heading: `${client} ${to}: not measured before`, lines };
  const span = from === to ? `${to}, ${rebuilt ? 'another executable' : 'measured again'}` : `${from} to ${to}`;
  return { heading: `${client} ${span}${lines.length === 0 ? ': no change' : ''}`, lines };
}

function ofTwo(paths: readonly string[]): string {
  return paths.length === 0 ? 'neither' : paths.length === 1 ? `only ${paths[0]}` : 'both';
}
