// The real client shows these rules on the layouts named `context-*` in test/data/measured/qwen-code.jsonl.

import type { Ledger } from '../../briefing/ledger.js';
import { frontmatterFields, splitFrontmatter } from '../../text/frontmatter.js';
import { basename, child, relative } from '../../tree/paths.js';
import {
  type Definition,
  type DefinitionReader,
  FOR_USER_ONLY,
  isOn,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  optedOut,
  readDefinitions,
  refused,
  reserved,
  SKILL_FILE,
  scanLines,
} from '../model/definitions.js';
import {
  EMPTY,
  eachKey,
  type FieldType,
  type FieldTypes,
  findMisfit,
  MAPPING,
  oneOf,
  TEXT,
  TRUTH,
} from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { escapeXml, type Framing, offer, settleNames } from '../model/offers.js';
import { listHooks, listServers } from '../model/programs.js';
import type { QwenSettings } from './settings.js';

/** Past this length the list of skills keeps only the first line of each description. */
const BUDGET = 8000;
/** What an entry takes beyond its name and description, and what each of the client's own takes in all. */
const TAGS = 49;
const OWN_SKILLS = {
  batch: 310,
  'browser-use': 212,
  'computer-use': 285,
  dataviz: 383,
  'extension-creator': 545,
  'goal-draft': 627,
  loop: 355,
  'new-app': 405,
  'qc-helper': 445,
  review: 785,
  simplify: 408,
  stuck: 331,
  'workflow-authoring': 414,
  'workflow-creator': 338,
};
const RESERVED_AGENTS = /^(?:self|system|user|model|tool|config|default|main)$/i;
const NO_MAPPING: FieldType = { name: 'a single value', fits: (value) => !MAPPING.fits(value) };
const TYPES: Record<'skill' | 'agent' | 'command', FieldTypes> = {
  skill: { model: [TEXT, EMPTY] },
  command: { 'argument-hint': [TEXT, EMPTY], when_to_use: [TEXT, EMPTY], [FOR_USER_ONLY]: [TRUTH, EMPTY] },
  agent: {
    ...eachKey('model maxTurns permissionMode background', NO_MAPPING),
    approvalMode: [
      oneOf('plan', 'default', 'auto-edit', 'auto', 'yolo', 'bubble'),
      { ...EMPTY, fits: (value) => value === '' },
      EMPTY,
    ],
  },
};
const LEAST_PROMPT = 10;

function framing(level: string): Framing {
  return (name, description) =>
    `<name>\n${escapeXml(name)}\n</name>\n<description>\n${escapeXml(description ?? '')}${level}\n</description>`;
}

export function offerContext(context: LoadContext, { userDir, layers }: QwenSettings, ledger: Ledger): void {
  const { view, cwd, home } = context;
  const read = (dirs: (string | null)[]) =>
    dirs.flatMap((dir) =>
      dir
        ? readDefinitions(
            view,
            'qwen',
            ['skill', child(dir, 'skills')],
            { names: SKILL_FILE, depth: [1, 1] },
            readSkill,
          )
        : [],
    );
  const own = read([userDir, home && child(home, '.agents')]);
  const folders = (name: string) => [child(cwd, '.qwen'), userDir].flatMap((dir) => (dir ? child(dir, name) : []));
  const commands = folders('commands').flatMap((folder) => readCommands(context, folder));
  const all = settleNames(view, [...read([child(cwd, '.qwen'), child(cwd, '.agents')]), ...own, ...commands], 'first');
  const agents = folders('agents').flatMap((folder) =>
    readDefinitions(view, 'qwen', ['agent', folder], { names: MARKDOWN, depth: [0, 0] }, readAgent),
  );
  const frameOf = (one: Definition) =>
    framing(one.kind === 'command' ? '' : own.includes(one) ? ' (user)' : ' (project)');
  const skills = all.filter(({ kind, verdict }) => kind === 'skill' && !verdict);
  const lengths = [
    ...Object.entries(OWN_SKILLS).flatMap(([name, length]) =>
      skills.some((one) => one.name === name) ? [] : length + 1,
    ),
    ...skills.map((one) => frameOf(one)(one.name, one.description).length + TAGS),
  ];
  const isOver = lengths.reduce((sum, length) => sum + length, -1) > BUDGET;
  ledger.context.push(
    ...all.map((one) => {
      const [line = ''] = String(one.fields?.description).split('\n');
      const isCut = isOver && one.kind === 'skill';
      return offer(one, frameOf(one), isCut ? [line.trim(), { reason: 'over-budget', limit: BUDGET }] : undefined);
    }),
    ...settleNames(view, agents, 'first').map((one) =>
      offer(one, (name, description) => `- **${name}**: ${description}`),
    ),
    ...listHooks(context, layers, ['SessionStart', 'UserPromptSubmit']),
    ...listServers(context, layers, 'mcpServers'),
  );
}

/** Frontmatter that is not YAML is scanned line by line. */
function readFields(text: string): Record<string, unknown> | null {
  const { source, end } = splitFrontmatter(text) ?? {};
  if (source === undefined || /^\uFEFF?---[ \t]|[ \t]\r?\n?$/.test(text.slice(0, end))) return null;
  const scan = () => {
    const { name, description, [FOR_USER_ONLY]: isManual } = scanLines(source, '"');
    return { name, description, [FOR_USER_ONLY]: isManual };
  };
  return frontmatterFields(source) ?? scan();
}

const readSkill: DefinitionReader = (text) => {
  const fields = readFields(text);
  if (!fields) return refused(NO_FRONTMATTER);
  const [name = '', description = ''] = [fields.name, fields.description].map((value) => String(value ?? ''));
  if (name === '' || description === '') return refused(name === '' ? NO_NAME : NO_DESCRIPTION);
  if (!/^[\p{L}\p{N}_:.-]+$/u.test(name))
    return refused('its name holds more than letters, digits, dots, dashes and underscores');
  const misfit = findMisfit(fields, TYPES.skill);
  if (misfit) return refused(misfit);
  const scoped = fields.paths !== undefined && { verdict: { status: 'conditional', reason: 'awaits-scope' } as const };
  const whole = typeof fields.when_to_use === 'string' ? `${description} — ${fields.when_to_use}` : description;
  return { name, description: whole, fields, ...(isOn(fields[FOR_USER_ONLY]) ? optedOut(FOR_USER_ONLY) : scoped) };
};

const readAgent: DefinitionReader = (text) => {
  const fields = readFields(text) ?? {};
  const { name, description } = fields;
  if (typeof name !== 'string' || !/^[\p{L}\p{N}][\p{L}\p{N}_-]{1,49}$/u.test(name))
    return refused('its name is not a word of 2 to 50 letters, digits, dashes and underscores');
  if (RESERVED_AGENTS.test(name)) return { name, ...reserved() };
  if (typeof description !== 'string' || description.trim() === '') return refused(NO_DESCRIPTION);
  const misfit = findMisfit(fields, TYPES.agent);
  if (misfit) return refused(misfit);
  const prompt = text.slice(splitFrontmatter(text)?.end).trim();
  return prompt.length < LEAST_PROMPT
    ? refused(`its prompt is shorter than ${LEAST_PROMPT} characters`)
    : { name, description };
};

function readCommands({ view }: LoadContext, folder: string): readonly Definition[] {
  return readDefinitions(view, 'qwen', ['command', folder], { names: MARKDOWN }, (text, _, path) => {
    const fields = readFields(text) ?? {};
    const misfit = findMisfit(fields, TYPES.command);
    if (misfit) return refused(misfit);
    const name = relative(folder, path).slice(0, -'.md'.length).replaceAll('/', ':');
    return {
      ...(Object.hasOwn(OWN_SKILLS, name) && reserved()),
      name,
      description:
        typeof fields.description === 'string' && fields.description
          ? fields.description
          : `Custom command from ${basename(path)}`,
      fields,
      ...(isOn(fields[FOR_USER_ONLY]) && optedOut(FOR_USER_ONLY)),
    };
  });
}
