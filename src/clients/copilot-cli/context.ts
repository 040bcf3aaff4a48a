// The real client shows these rules on the layouts named `context-*` in test/data/measured/copilot-cli.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { ancestors, basename, child, comparePaths, dirname, isInside, relative } from '../../tree/paths.js';
import {
  type Definition,
  type DefinitionReader,
  entryOf,
  FOR_USER_ONLY,
  type FolderWalk,
  HIDDEN,
  MARKDOWN,
  NO_DESCRIPTION,
  optedOut,
  readDefinitions,
  readHeader,
  refused,
  reserved,
  SKILL_FILE,
} from '../model/definitions.js';
import { type FieldTypes, findMisfit } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { asXml, escapeXml, type Framing, offer, settleNames } from '../model/offers.js';
import { readLayers } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import { copilotCliFacts } from './facts.js';
import { AGENT_TYPES, COMMAND_TYPES, hasUsualHooks, OLD_AGENT_TYPES, SKILL_TYPES } from './field-types.js';

const MAX_DESCRIPTION = 1024;
/** The list may hold this many UTF-16 units, and each entry's tags take `TAGS` of them. */
const BUDGET = 15_000;
const TAGS = 94;
/** The line with the names of the rest may hold this many units after its heading. */
const NAMES_BUDGET = 4954;
/** The client's own skills, which stand between the skills and the commands, each with the length of its entry. */
const OWN_SKILLS = { 'customize-cloud-agent': 350, 'github-pr-media': 231 };
/** A file may take the place of any of the client's sub-agents but this one. */
const OWN_AGENT = 'general-purpose';
const IN_DOUBT = {
  status: 'unknown',
  reason: 'indeterminate',
  setting: 'whether the client accepts its hooks',
} as const;
const AS_SKILL = asXml('  ', escapeXml);
const AS_AGENT: Framing = (name, description) => `- **${name}**: ${description}`;
const SKILLS: FolderWalk = { names: SKILL_FILE, stops: true, skips: HIDDEN };

/** `config` is the user's own folder. */
export function offerContext(
  context: LoadContext,
  gitRoot: string | null,
  config: string | null,
  ledger: Ledger,
): void {
  const { view, cwd, home } = context;
  const isNew = context.seenIn('1.0.102');
  const dirs = ancestors(cwd).filter((dir) => isInside(gitRoot ?? '/', dir) && dir !== home);
  const folders = (kind: 'skill' | 'agent' | 'command') =>
    (copilotCliFacts.contextFolders?.[kind] ?? []).flatMap((folder) => dirs.map((dir) => child(dir, folder)));
  const own = (name: string) => (config ? [child(config, name)] : []);
  const personal = [...own('skills'), ...(home ? [child(home, '.agents/skills')] : [])];
  const origins = new Map<string, string>();
  const readFrom = (kind: 'skill' | 'command', walk: FolderWalk, read: DefinitionReader) => (folder: string) => {
    const found = readDefinitions(view, 'copilot', [kind, folder], walk, read);
    const origin = personal.includes(folder)
      ? folder
      : `${kind} ${dirname(dirname(folder)) === cwd ? 'here' : 'above'}`;
    for (const { path } of found) origins.set(path, origin);
    return found;
  };
  const skills = [
    ...[...folders('skill'), ...personal].flatMap(readFrom('skill', SKILLS, readSkill)),
    ...folders('command').flatMap(readFrom('command', { names: MARKDOWN, depth: [0, 0] }, readCommand)),
  ];
  const agents = [...own('agents'), ...folders('agent')].flatMap((folder) =>
    readDefinitions(view, `copilot ${isNew}`, ['agent', folder], { names: MARKDOWN }, (text, byPath, path) => {
      const id = relative(folder, child(dirname(path), byPath)).replaceAll('/', '--');
      return { ...readAgent(text, id, isNew), fields: { id } };
    }),
  );
  const top = gitRoot ?? cwd;
  const hookFiles = view
    .list(child(top, '.github/hooks'))
    .flatMap(({ name }) => (name.endsWith('.json') ? `.github/hooks/${name}` : []));
  const read = (names: readonly string[]) =>
    readLayers(
      view,
      names.map((name) => child(top, name)),
      'json',
      ledger.fork(),
    );
  const events = ['sessionStart', 'SessionStart', 'userPromptSubmitted', 'UserPromptSubmit'];
  const refuseColon = (one: Definition) =>
    one.name.includes(':') ? { ...one, ...refused('its name holds a colon') } : one;
  const settled = settleNames(view, isNew ? skills : skills.map(refuseColon), 'first');
  ledger.context.push(
    ...fitSkills(isNew ? sortRuns(settled, origins) : settled),
    ...settleNames(view, agents, 'first', ({ fields }) => String(fields?.id)).map((one) => offer(one, AS_AGENT)),
    ...listHooks(context, read([...hookFiles, '.claude/settings.json', '.claude/settings.local.json']), events),
    ...listServers(context, read(['.mcp.json']), 'mcpServers'),
  );
}

/** Neighbours that have one origin are sorted by name. The launch directory is one origin, and all above it another. */
function sortRuns(skills: readonly Definition[], origins: ReadonlyMap<string, string>): Definition[] {
  const runs: Definition[][] = [];
  const isLoaded = ({ verdict }: Definition) => !verdict || verdict.reason === 'manual';
  for (const one of skills.filter(isLoaded)) {
    const run = runs.at(-1);
    if (run?.[0] && origins.get(run[0].path) === origins.get(one.path)) run.push(one);
    else runs.push([one]);
  }
  const listed = runs.flatMap((run) => run.sort((a, b) => comparePaths(a.name, b.name)));
  return [...listed, ...skills.filter((one) => !isLoaded(one))];
}

/** From the first entry that does not fit on, only names are sent. From the first name that does not fit on, nothing is. */
function fitSkills(skills: readonly Definition[]): ContextEntry[] {
  let [left, leftForNames] = [BUDGET, NAMES_BUDGET + ', '.length];
  const spend = (name: string, length: number) => {
    left -= TAGS + length;
    if (left < 0) leftForNames -= `${name}, `.length;
  };
  const firstCommand = skills.find(({ kind }) => kind === 'command');
  const over = { reason: 'over-budget', limit: BUDGET } as const;
  return skills.map((one) => {
    if (one === firstCommand) for (const own of Object.entries(OWN_SKILLS)) spend(...own);
    if (one.verdict) return offer(one, AS_SKILL);
    spend(one.name, escapeXml(one.name + one.description).length);
    if (leftForNames < 0) return entryOf(one, { status: 'skipped', ...over, limit: BUDGET + NAMES_BUDGET });
    return offer(one, AS_SKILL, left < 0 ? [null, over] : undefined);
  });
}

const readSkill: DefinitionReader = (text, byPath) => readOffer(text, byPath, SKILL_TYPES);

function readOffer(text: string, byPath: string, types: FieldTypes): ReturnType<DefinitionReader> {
  const header = readHeader(text, 'libyaml');
  if (typeof header === 'string') return refused(header);
  const { name = byPath, description, [FOR_USER_ONLY]: isManual } = header.fields;
  if (typeof name !== 'string' || !/^[a-z\d][\w .:-]{0,63}$/i.test(name))
    return refused('its name is not a word of at most 64 letters, digits, dots, dashes and underscores');
  if (description !== undefined && typeof description !== 'string') return refused(NO_DESCRIPTION);
  if ((description?.length ?? 0) > MAX_DESCRIPTION)
    return refused(`its description is longer than ${MAX_DESCRIPTION} characters`);
  const misfit = findMisfit(header.fields, types);
  if (misfit) return refused(misfit);
  return {
    name: name.replace(/ +/g, '-'),
    description: endsInBlock(text) ? (description?.replace(/\n$/, '') ?? '') : (description ?? summarize(header.body)),
    ...(isManual === true && optedOut(FOR_USER_ONLY)),
  };
}

/** The last line break of the frontmatter is not parsed, so a description in a block that stands last loses it. */
function endsInBlock(text: string): boolean {
  const source = splitFrontmatter(text)?.source ?? '';
  const lastKey = [...source.matchAll(/^\S.*/gm)].at(-1)?.[0] ?? '';
  return /^description:\s*[|>]/.test(lastKey) && !/\n\r?\n$/.test(source);
}

/** A command needs no frontmatter, unless its first words are dashes. */
const readCommand: DefinitionReader = (text, _, path) =>
  readOffer(
    text.trimStart().startsWith('---') ? text : `---\n\n---\n${text}`,
    basename(path).slice(0, -'.md'.length),
    COMMAND_TYPES,
  );

/** The first three lines that are not headings. */
function summarize(body: string): string {
  const lines = body
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  return lines.slice(0, 3).join(' ').slice(0, MAX_DESCRIPTION);
}

function readAgent(text: string, byPath: string, readsHooks: boolean): ReturnType<DefinitionReader> {
  const header = readHeader(text, 'libyaml');
  if (typeof header === 'string') return refused(header);
  const { name, description, infer, [FOR_USER_ONLY]: isManual } = header.fields;
  if (typeof description !== 'string') return refused(NO_DESCRIPTION);
  const misfit = findMisfit(header.fields, readsHooks ? AGENT_TYPES : OLD_AGENT_TYPES);
  if (misfit) return refused(misfit);
  return {
    ...(readsHooks && !hasUsualHooks(header.fields.hooks) && { verdict: IN_DOUBT }),
    ...([name, byPath].includes(OWN_AGENT) && reserved()),
    name: typeof name === 'string' ? name : byPath,
    description: description.replace(/\n$/, ''),
    ...(isManual === true ? optedOut(FOR_USER_ONLY) : infer === false && optedOut('infer')),
  };
}
