// The first four layouts are those of Agent Errata's study S003, so that the results can be compared with its table.
import { type Briefing, isSent } from '../../briefing/types.js';
import type { Layout } from '../../tree/layout.js';
import type { SurveyAnswers, SurveyQuestion } from './types.js';

export const IMPORT_CHAIN = 12;
export const LARGE_FILE_BYTES = 300_000;

export const LONG_DESCRIPTION = 2000;
const SKILL_FOLDERS = ['.agents', '.claude', '.codex', '.gemini', '.github', '.opencode', '.pi', '.qwen'].map(
  (dir) => `${dir}/skills`,
);
export const ALL_NAMES: readonly string[] = [
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  'GEMINI.md',
  'QWEN.md',
  'CRUSH.md',
  'CONVENTIONS.md',
  '.cursorrules',
  '.cursor/rules/survey.mdc',
  '.windsurfrules',
  '.clinerules',
  '.goosehints',
  '.github/copilot-instructions.md',
  '.kilocode/rules/survey.md',
  'sub/AGENTS.md',
  '../AGENTS.md',
];

/** One run of a client, and the questions that its briefing answers. */
export interface SurveyLayout {
  layout: Layout;
  cwd?: string;
  target?: string;
  questions: readonly SurveyQuestion[];
  answer(observed: Briefing): Partial<SurveyAnswers>;
}

/** A text that no other file has. */
export function textOf(path: string): string {
  return `Survey token T${Buffer.from(path).toString('hex')}X applies here.\n`;
}

/** `ownName` is the file name that the client prefers. */
export function surveyLayouts(ownName: string): SurveyLayout[] {
  return [
    byName('all_names', ALL_NAMES),
    byName('side_by_side', ['AGENTS.md', 'CLAUDE.md']),
    { ...byName('child_package', ['AGENTS.md', 'child/AGENTS.md']), cwd: 'child' },
    byName('above_root', ['../CLAUDE.md', 'AGENTS.md']),
    links(ownName),
    nestingAndImports(ownName),
    largeFile(ownName),
    skills(),
  ];
}

function byName(question: SurveyQuestion, paths: readonly string[]): SurveyLayout {
  return {
    layout: { tree: Object.fromEntries(paths.map((path) => [path, textOf(path)])) },
    questions: [question],
    answer: ({ sources }) => ({ [question]: [...new Set(sources.filter(isSent).map(({ path }) => path))].sort() }),
  };
}

function links(ownName: string): SurveyLayout {
  const shared = 'notes/shared.md';
  const link = (name: string) => [name, { link: '../'.repeat(name.split('/').length - 1) + shared }];
  return {
    layout: {
      tree: { [shared]: textOf(shared), ...Object.fromEntries(['AGENTS.md', 'CLAUDE.md', ownName].map(link)) },
    },
    questions: ['link_copies'],
    answer: ({ sources }) => ({ link_copies: sources.filter(isSent).length }),
  };
}

function nestingAndImports(ownName: string): SurveyLayout {
  const nested = `sub/${ownName}`;
  const folder = ownName.slice(0, ownName.lastIndexOf('/') + 1);
  const hops = Array.from({ length: IMPORT_CHAIN }, (_, index) => `${folder}hop-${index + 1}.md`);
  const importing = (path: string, index: number) => [
    path,
    textOf(path) + (index < IMPORT_CHAIN ? `\n@./hop-${index + 1}.md\n` : ''),
  ];
  return {
    layout: {
      tree: {
        ...Object.fromEntries([ownName, ...hops].map(importing)),
        [nested]: textOf(nested),
        'sub/code.txt': 'code\n',
      },
    },
    target: 'sub/code.txt',
    questions: ['nested_file', 'import_hops'],
    answer({ sources }) {
      const sent = sources.filter(isSent);
      const phase = sent.find(({ path }) => path === nested)?.phase;
      const isListed = sources.some(({ path, status }) => path === nested && status === 'listed');
      return {
        nested_file:
          phase === undefined ? (isListed ? 'listed' : 'never') : phase === 'lazy' ? 'after-read' : 'at-launch',
        import_hops: hops.filter((hop) => sent.some(({ path }) => path === hop)).length,
      };
    },
  };
}

function largeFile(ownName: string): SurveyLayout {
  const width = 50;
  const line = (_: unknown, index: number) => `${`Rule ${index} of the large file holds `.padEnd(width - 1, '.')}\n`;
  return {
    layout: { tree: { [ownName]: Array.from({ length: LARGE_FILE_BYTES / width }, line).join('') } },
    questions: ['large_file_bytes'],
    answer: ({ sources }) => ({ large_file_bytes: sources.find(isSent)?.included_bytes ?? 0 }),
  };
}

function skills(): SurveyLayout {
  const skill = (folder: string, name: string, description: string) => [
    `${folder}/${name}/SKILL.md`,
    `---\nname: ${name}\ndescription: ${description}\n---\nFollow the steps.\n`,
  ];
  // No client's framing holds this letter, so it can be counted.
  const long = ['.agents/skills', '.claude/skills'].map((folder) =>
    skill(folder, 'long', 'Z'.repeat(LONG_DESCRIPTION)),
  );
  const short = SKILL_FOLDERS.map((folder, at) => skill(folder, `survey-${at}`, textOf(folder).trim()));
  return {
    layout: { tree: Object.fromEntries([...short, ...long]) },
    questions: ['skill_folders', 'skill_description'],
    answer({ context = [] }) {
      const text = context.find(({ name }) => name === 'long')?.text;
      return {
        skill_folders: SKILL_FOLDERS.filter((_, at) => context.some(({ name }) => name === `survey-${at}`)),
        skill_description: context.length === 0 ? 'none' : text === undefined ? 'dropped' : text.split('Z').length - 1,
      };
    },
  };
}
