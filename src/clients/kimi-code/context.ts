// The real client shows these rules on the layouts named `context-*` in test/data/measured/kimi-code.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import { skipped, type Verdict } from '../../briefing/ledger.js';
import { basename, child, dirname } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findUp } from '../../tree/walk.js';
import {
  type Definition,
  type DefinitionReader,
  FOR_USER_ONLY,
  longestFixedPart,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_FRONTMATTER,
  NO_NAME,
  optedOut,
  readDefinitions,
  readHeader,
  refused,
  reserved,
  SKILL_FILE,
} from '../model/definitions.js';
import { EMPTY, type FieldTypes, findMisfit, TEXT, TEXTS, TRUTH } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { AS_LINE, cutDescription, offer, settleNames } from '../model/offers.js';
import { BASE_PROMPT, placeholder } from './facts.js';

/** In characters: of a description in the list, and of one that is taken from the first line of a loose file. */
const LIMITS = { description: 250, firstLine: 240 } as const;
const PASSED_OVER = /^(?:\.|node_modules$)/;
const MAIN_AGENT = 'agent';
const OWN_AGENTS = [MAIN_AGENT, 'coder', 'explore', 'plan'];
const NAMES = [TEXT, TEXTS, EMPTY];
const AGENT_TYPES: FieldTypes = { tools: NAMES, disallowedTools: NAMES, subagents: NAMES, override: [TRUTH, EMPTY] };
const FOR_USER_KEYS = [FOR_USER_ONLY, 'disable_model_invocation', 'disableModelInvocation'];

/** Only the folders at the root count. `omission` is set when the prompt has no place for the instruction files. */
export function offerContext(
  { view, cwd, home }: LoadContext,
  userDir: string | null,
): { entries: ContextEntry[]; omission: Verdict | null } {
  const root = findUp(view, cwd, ['.git']) ?? cwd;
  const owners = [child(root, '.kimi-code'), child(root, '.agents'), userDir, home && child(home, '.agents')];
  const inEach = (name: string, find: (view: FileView, folder: string) => readonly Definition[]) =>
    owners.flatMap((dir) => (dir ? find(view, child(dir, name)) : []));
  const agents = settleNames(view, inEach('agents', findAgents), 'first');
  const main = agents.find(({ name, verdict }) => name === MAIN_AGENT && !verdict);
  const prompt = String(main?.fields?.prompt);
  // The prompt is a template, and holds only the parts that it names.
  const omit = (...parts: string[]): Verdict | null =>
    !main || [BASE_PROMPT, ...parts.map(placeholder)].some((part) => prompt.includes(part))
      ? null
      : skipped('excluded', { setting: 'override', cause: main.path });
  const verdict = omit('skills', 'skills_section') ?? undefined;
  const entries = [
    ...settleNames(view, inEach('skills', findSkills), 'first', ({ name }) => name.toLowerCase()).map((one) =>
      offer({ verdict, ...one }, (name, description) => AS_LINE(name, description) + sayWhenToUse(one)),
    ),
    ...agents.map(
      (one): ContextEntry =>
        one === main
          ? {
              kind: 'setting',
              name: 'override',
              path: one.path,
              status: 'loaded',
              reason: prompt.includes(BASE_PROMPT) ? 'configured' : 'replaces-prompt',
              setting: 'override',
              text: longestFixedPart(prompt),
            }
          : offer(one, AS_LINE),
    ),
  ];
  return { entries, omission: omit('agents_md') };
}

function sayWhenToUse({ fields = {} }: Definition): string {
  const when = fields.when_to_use ?? fields['when-to-use'] ?? fields.whenToUse;
  return typeof when === 'string' && when !== '' ? `\n  When to use: ${when}` : '';
}

/** The folders at the top come first, hidden ones too. Then come the loose files there, and then the deeper folders. */
function findSkills(view: FileView, folder: string): Definition[] {
  const read = (id: string, walk: Parameters<typeof readDefinitions>[3]) =>
    readDefinitions(view, `kimi-code ${id}`, ['skill', folder], walk, readSkill);
  const top = read('top', { names: SKILL_FILE, depth: [1, 1] });
  const loose = read('loose', { names: /(?<!^SKILL)\.md$/, depth: [0, 0] }).filter(
    ({ path }) => !top.some((one) => `${dirname(one.path)}.md` === path),
  );
  const deeper = read('deep', { names: SKILL_FILE, depth: [1, 9], stops: true, skips: PASSED_OVER });
  return [...top, ...loose, ...deeper];
}

function textOf(value: unknown): string | undefined {
  return (typeof value === 'string' && value.trim()) || undefined;
}

const readSkill: DefinitionReader = (text, _, path) => {
  const isLoose = basename(path) !== 'SKILL.md';
  const found = readHeader(text, 'js-yaml');
  const header = found === NO_FRONTMATTER && isLoose ? { fields: {}, body: text } : found;
  if (typeof header === 'string') return refused(header);
  const { fields, body } = header;
  const firstLine = /\S.*/.exec(body)?.[0].trim() ?? 'No description provided.';
  const name = textOf(fields.name) ?? (isLoose ? basename(path).replace(MARKDOWN, '') : undefined);
  const description =
    textOf(fields.description) ?? (isLoose ? cutDescription(firstLine, LIMITS.firstLine, '…').description : undefined);
  if (name === undefined) return refused(NO_NAME);
  if (description === undefined) return refused(NO_DESCRIPTION);
  const type = textOf(fields.type) ?? fields.type ?? 'prompt';
  const optOut =
    FOR_USER_KEYS.find((key) => fields[key] === true) ?? (type === 'prompt' || type === 'inline' ? null : 'type');
  return { name, fields, ...cutDescription(description, LIMITS.description, '...'), ...(optOut && optedOut(optOut)) };
};

function findAgents(view: FileView, folder: string): readonly Definition[] {
  const walk = { names: /^[^.].*\.md$/, depth: [0, 8] as const, skips: PASSED_OVER };
  return readDefinitions(view, 'kimi-code', ['agent', folder], walk, readAgent);
}

const readAgent: DefinitionReader = (text, _, path) => {
  const header = readHeader(text, 'js-yaml');
  if (typeof header === 'string') return refused(header);
  const { fields, body } = header;
  const name = textOf(fields.name) ?? basename(path).replace(MARKDOWN, '');
  if (!/^[a-z0-9]+(?:-[a-z0-9]+)*$/.test(name)) return refused('its name is not in lower case with hyphens');
  if (!textOf(fields.description)) return refused(NO_DESCRIPTION);
  const misfit = findMisfit(fields, AGENT_TYPES);
  if (misfit) return refused(misfit);
  if (body.trim() === '') return refused('it has no text below its frontmatter');
  if (OWN_AGENTS.includes(name) && fields.override !== true) return { name, ...reserved('override') };
  return {
    name,
    fields: { prompt: body.trim() },
    description: [fields.description, fields.whenToUse].flatMap((one) => textOf(one) ?? []).join(' '),
  };
};
