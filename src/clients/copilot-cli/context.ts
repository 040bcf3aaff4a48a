// The real client shows these rules on the layouts named `context-*` in test/data/measured/copilot-cli.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { ancestors, basename, child, comparePaths, isInside } from '../../tree/paths.js';
import { nameByPath } from '../context-files.js';
import {
  type Definition,
  type DefinitionReader,
  FOR_USER_ONLY,
  type FolderWalk,
  HIDDEN,
  MARKDOWN,
  NO_DESCRIPTION,
  optedOut,
  readDefinitions,
  readHeader,
  refused,
  SKILL_FILE,
} from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { asXml, escapeXml, type Framing, offer, settleNames } from '../model/offers.js';
import { readLayers } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import { copilotCliFacts } from './facts.js';

const MAX_DESCRIPTION = 1024;
/** The list may hold this many UTF-16 units, and each entry's tags take `TAGS` of them. */
const BUDGET = 15_000;
const TAGS = 94;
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
  const dirs = ancestors(cwd).filter((dir) => isInside(gitRoot ?? '/', dir) && dir !== home);
  const folders = (kind: 'skill' | 'agent' | 'command') =>
    (copilotCliFacts.contextFolders?.[kind] ?? []).flatMap((folder) => dirs.map((dir) => child(dir, folder)));
  const own = (name: string) => (config ? [child(config, name)] : []);
  const skills = [
    ...[...folders('skill'), ...own('skills'), ...(home ? [child(home, '.agents/skills')] : [])].flatMap((folder) =>
      readDefinitions(view, 'copilot', ['skill', folder], SKILLS, readSkill),
    ),
    ...folders('command').flatMap((folder) =>
      readDefinitions(view, 'copilot', ['command', folder], { names: MARKDOWN, depth: [0, 0] }, readCommand),
    ),
  ];
  const agents = [...own('agents'), ...folders('agent')].flatMap((folder) =>
    readDefinitions(view, 'copilot', ['agent', folder], { names: MARKDOWN }, readAgent),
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
  ledger.context.push(
    ...fitSkills(context, settleNames(view, skills, 'first')),
    ...settleNames(view, agents, 'first', ({ path }) => nameByPath(path)).map((one) => offer(one, AS_AGENT)),
    ...listHooks(context, read([...hookFiles, '.claude/settings.json', '.claude/settings.local.json']), events),
    ...listServers(context, read(['.mcp.json']), 'mcpServers'),
  );
}

/** From the first entry that does not fit on, only names are sent. A newer release sorts the entries by name first. */
function fitSkills({ seenIn, home }: LoadContext, skills: readonly Definition[]): ContextEntry[] {
  const rank = ({ kind, path }: Definition) => (kind === 'command' ? 2 : Number(home !== null && isInside(home, path)));
  const sorted = seenIn('1.0.102')
    ? skills.toSorted((a, b) => rank(a) - rank(b) || comparePaths(a.name, b.name))
    : skills;
  let left = BUDGET;
  return sorted.map((one) => {
    if (!one.verdict) left -= TAGS + escapeXml(one.name + one.description).length;
    return offer(one, AS_SKILL, left < 0 ? [null, { reason: 'over-budget', limit: BUDGET }] : undefined);
  });
}

const readSkill: DefinitionReader = (text, byPath) => {
  const header = readHeader(text);
  if (typeof header === 'string') return refused(header);
  const { name = byPath, description, 'allowed-tools': tools, [FOR_USER_ONLY]: isManual } = header.fields;
  if (typeof name !== 'string' || !/^[a-z\d][\w .:-]{0,63}$/i.test(name))
    return refused('its name is not a word of at most 64 letters, digits, dots, dashes and underscores');
  if (description !== undefined && typeof description !== 'string') return refused(NO_DESCRIPTION);
  if ((description?.length ?? 0) > MAX_DESCRIPTION)
    return refused(`its description is longer than ${MAX_DESCRIPTION} characters`);
  if (tools !== undefined && typeof tools !== 'string' && !Array.isArray(tools))
    return refused('its allowed-tools is neither text nor a list');
  if (isManual !== undefined && typeof isManual !== 'boolean')
    return refused(`its ${FOR_USER_ONLY} is neither true nor false`);
  const hint = header.fields['argument-hint'];
  if (hint !== undefined && typeof hint !== 'string' && !Array.isArray(hint))
    return refused('its argument-hint is not text');
  return {
    name: name.replace(/ +/g, '-'),
    description: description?.replace(/\n$/, '') ?? summarize(header.body),
    ...(isManual && optedOut(FOR_USER_ONLY)),
  };
};

/** A command needs no frontmatter. */
const readCommand: DefinitionReader = (text, _, path) =>
  readSkill(splitFrontmatter(text) ? text : `---\n\n---\n${text}`, basename(path).slice(0, -'.md'.length), path);

/** The first three lines that are not headings. */
function summarize(body: string): string {
  const lines = body
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => /^[^#]/.test(line));
  return lines.slice(0, 3).join(' ').slice(0, MAX_DESCRIPTION);
}

const readAgent: DefinitionReader = (text, byPath) => {
  const header = readHeader(text);
  if (typeof header === 'string') return refused(header);
  const { name, description, infer, [FOR_USER_ONLY]: isManual } = header.fields;
  if (typeof description !== 'string') return refused(NO_DESCRIPTION);
  return {
    name: typeof name === 'string' ? name : byPath,
    description: description.replace(/\n$/, ''),
    ...(isManual === true ? optedOut(FOR_USER_ONLY) : infer === false && optedOut('infer')),
  };
};
