// The words for skills, sub-agents, settings and programs, and which of them a client loses.
import { type ContextItem, type ContextKind, isOffer, isProgram, isTold } from '../briefing/context.js';
import type { Reason } from '../briefing/reasons.js';
import type { Briefing } from '../briefing/types.js';
import { contextFolderOf, isUnreadFolder } from '../clients/context-files.js';
import { findLoader } from '../clients/select.js';
import { groupBy } from '../memo.js';
import { count, formatNumber, listOf } from '../text/words.js';
import { basename, dirname, isInside, relative, resolve } from '../tree/paths.js';
import { sayDirectory, sayReason } from './reasons.js';

const NAMES_SHOWN = 4;

export const NOUNS: Record<ContextKind, string> = {
  skill: 'skill',
  agent: 'sub-agent',
  command: 'command',
  style: 'output style',
  setting: 'setting',
  hook: 'hook',
  server: 'MCP server',
  memory: 'file',
};

/** `the skill ship`, or the path of a file that has no name of its own. */
export function sayItem({ kind, name, path, key }: ContextItem): string {
  if (kind === 'memory' || (kind === 'setting' && key === null)) return path;
  return kind === 'setting' ? `${key} in ${path}` : `the ${NOUNS[kind]} ${name}`;
}

/** `15 skills and 2 commands`. */
export function countItems(items: readonly ContextItem[]): string {
  return listOf([...groupBy(items, ({ kind }) => kind)].map(([kind, alike]) => count(alike.length, NOUNS[kind])));
}

export function nameItems(items: readonly ContextItem[]): string {
  const names = items.map(({ name }) => name);
  return names.length > NAMES_SHOWN ? `${names.slice(0, 2).join(', ')} … ${names.at(-1)}` : listOf(names);
}

const CAUSES: Partial<Record<Reason, (item: ContextItem) => string>> = {
  'too-large': ({ kind, limit = 0, detail }) =>
    kind === 'memory'
      ? `${detail}, since only 200 lines and ${count(limit, 'character')} are sent`
      : `a description may have ${count(limit, 'character')}`,
  'over-budget': ({ limit = 0 }) => `the whole list may take about ${count(limit, 'character')}`,
  manual: ({ kind, detail }) =>
    kind === 'style'
      ? 'the setting outputStyle does not choose it'
      : `its ${detail ?? 'frontmatter'} keeps it from the language model`,
  shadowed: ({ cause }) => `${cause} has the same name, and takes its place`,
  duplicate: ({ cause }) => `it is already offered as ${cause}`,
  'awaits-scope': ({ detail }) => `is offered once a file matching ${detail ?? 'its paths'} is touched`,
  'awaits-directory': () => 'is offered once a file in its directory is touched',
  'place-not-searched': ({ kind }) =>
    kind === 'skill'
      ? 'a skill is not looked for at this depth, or under this name'
      : 'it is not looked for in this place',
  'name-not-read': ({ setting }) => `it is read only when the variable ${setting} is set`,
  'link-outside': ({ real_path }) => `it lies at ${real_path}, outside the checkout`,
  'above-launch': () => 'it lies above the directories that are searched from here',
};

/** Why an item has its status. The result holds repository text, so it has to be escaped for its format. */
export function sayWhy(item: ContextItem): string {
  return CAUSES[item.reason]?.(item) ?? sayReason({ ...item, key: undefined });
}

/** What to do about it, as a sentence. Empty when there is nothing to suggest. */
export function sayHowToMend(item: ContextItem, client: string): string {
  const { kind, path, reason, cause = '', setting } = item;
  const { folder = '', owner = '/' } = contextFolderOf(`/${path}`) ?? {};
  const facts = findLoader(client);
  const [own] = kind === 'skill' || kind === 'agent' ? (facts?.contextFolders?.[kind] ?? []) : [];
  const raise = setting ? `, or raise ${setting}` : '';
  if (isProgram(item) && item.status === 'truncated')
    return kind === 'hook'
      ? `Keep its output under the limit, or import the text from ${facts?.names[0]}.`
      : 'Shorten them, and put what matters first.';
  const remedies: Partial<Record<Reason, string>> = {
    'bad-definition': /is not (?:valid YAML|text$)/.test(item.detail ?? '')
      ? 'Correct the file. Quote a value that holds a colon or starts with a bracket.'
      : 'Correct the file.',
    'too-large':
      kind === 'memory' ? 'Shorten the index.' : `Shorten the description, and put what matters first${raise}.`,
    'over-budget': `Shorten the descriptions${raise}.`,
    'description-omitted': item.since ? `Set ${setting} to false to have them sent.` : '',
    shadowed: 'Rename one of the two.',
    'reserved-name': `Give it another name${item.detail ? `, or set ${item.detail}: true in its frontmatter` : ''}.`,
    'wrong-case': `Rename it to ${basename(cause)}.`,
    'place-not-searched': `Move it to ${folder}/${kind === 'skill' ? `${item.name}/SKILL.md` : basename(path)}.`,
    'folder-not-read':
      kind === 'memory'
        ? `Fold the text into ${facts?.names[0] ?? 'AGENTS.md'}.`
        : own
          ? `${isUnreadFolder(folder) ? 'Move' : 'Link'} it under ${own}.`
          : '',
    'link-outside': 'Keep a copy in the repository.',
    'plugin-part': 'Copy the text to .claude/rules, or make it a skill.',
    'name-not-read': `Put ${setting}=1 in ${dirname(`/${path}`).slice(1)}/.env, or move the text to ${facts?.names[0]}.`,
    'above-launch': `Start in ${sayDirectory(relative('/', owner))}, or link the folder here.`,
    indeterminate: setting?.includes('name') ? 'Give each a name of its own.' : '',
  };
  return remedies[reason] ?? '';
}

/** Something that its author would expect a client to get. Items that share a cause are one loss. */
export interface ContextLoss {
  /**
   * `default` is the vendor's choice, which no repository made. `elsewhere` lies where only other clients look, or only
   * other launches. `unread` lies where nothing looks.
   */
  kind: 'cut' | 'dropped' | 'default' | 'elsewhere' | 'unread' | 'unknown';
  items: [ContextItem, ...ContextItem[]];
  /** A whole sentence. */
  say(who: string): string;
  remedy: string;
}

export function listLosses(briefing: Briefing): ContextLoss[] {
  const { context = [], client } = briefing;
  const offered = new Set(context.filter((item) => isTold(item) || item.reason === 'manual').map(({ name }) => name));
  const lost = context.flatMap((item) => {
    const kind = classify(item, briefing, offered);
    return kind ? { kind, item } : [];
  });
  const isOfList = ({ reason }: ContextItem) => reason === 'over-budget' || reason === 'above-launch';
  const keyOf = ({ kind, item }: (typeof lost)[number]) => {
    const folder = kind === 'elsewhere' || kind === 'unread' ? contextFolderOf(`/${item.path}`)?.folder : '';
    const isShared = (kind !== 'cut' && kind !== 'dropped') || isOfList(item) || item.reason === 'untrusted';
    return `${item.status} ${item.reason} ${folder} ${isShared ? item.setting : item.path + item.key}`;
  };
  return [...groupBy(lost, keyOf).values()].map((group): ContextLoss => {
    const items = group.map(({ item }) => item) as ContextLoss['items'];
    const remedy = sayHowToMend(items[0], client);
    const total = context.filter(
      (item) => item.kind !== 'agent' && isOffer(item) && (isTold(item) || item.reason === 'over-budget'),
    ).length;
    return {
      kind: group[0].kind,
      items,
      say: (who) => sayLoss(items, total, who),
      remedy: items.length > 1 ? remedy.replace(/\b(Link|Move) it\b/, '$1 them') : remedy,
    };
  });
}

function classify(
  item: ContextItem,
  { client, cwd }: Briefing,
  offered: ReadonlySet<string>,
): ContextLoss['kind'] | null {
  const { kind, status, reason, path, cause } = item;
  const place = contextFolderOf(`/${path}`);
  if (reason === 'description-omitted') return item.since ? 'default' : null;
  if (status === 'truncated') return 'cut';
  if (status === 'unknown') return reason === 'indeterminate' ? 'unknown' : null;
  if (status !== 'skipped' || path.startsWith('../') || (place && !isInside(place.owner, resolve('/', cwd))))
    return null;
  if (reason === 'unapproved') return 'default';
  if (reason === 'plugin-part' || reason === 'name-not-read') return 'unread';
  if (reason === 'folder-not-read' && isUnreadFolder(place?.folder ?? ''))
    return isUnreadFolder(place?.folder ?? '', client) ? 'unread' : null;
  if (reason === 'folder-not-read' || reason === 'above-launch')
    return kind === 'skill' && findLoader(client)?.contextFolders?.skill && !offered.has(item.name)
      ? 'elsewhere'
      : null;
  // To give a package its own skill of that name, or each client its own, is a choice.
  if (reason === 'shadowed')
    return place?.owner === contextFolderOf(`/${cause}`)?.owner &&
      dirname(place?.folder ?? '') === dirname(contextFolderOf(`/${cause}`)?.folder ?? '') &&
      item.key === null
      ? 'dropped'
      : null;
  return [
    'bad-definition',
    'reserved-name',
    'wrong-case',
    'place-not-searched',
    'link-outside',
    'over-budget',
    'untrusted',
    'empty',
  ].includes(reason)
    ? 'dropped'
    : null;
}

/** `total` is how many entries the list has. */
function sayLoss(items: ContextLoss['items'], total: number, who: string): string {
  const [first] = items;
  const { kind, path, status, reason, included_bytes: sent, bytes } = first;
  const [isOne, why] = [items.length === 1, sayWhy(first)];
  const files = kind === 'memory' || kind === 'setting';
  const what = files
    ? listOf(
        items.map((item) => item.path),
        NAMES_SHOWN,
      )
    : isOne
      ? `The ${NOUNS[kind]} ${first.name} (${path})`
      : `${countItems(items)} (${nameItems(items)})`;
  if (reason === 'description-omitted') return `${who} gets no description of ${countItems(items)}: ${why}.`;
  if (status === 'unknown') return `What ${who} gets of ${isOne ? sayItem(first) : what} is not known: ${why}.`;
  if (reason === 'over-budget') {
    const isBare = items.every((item) => item.included_bytes <= item.name.length * 2 + 6);
    const fate = status === 'skipped' ? 'left out' : isBare ? 'listed by name only' : 'listed with a cut description';
    return `${formatNumber(items.length)} of ${count(total, 'skill')} (${nameItems(items)}) ${isOne ? 'is' : 'are'} ${fate} for ${who}: ${why}.`;
  }
  if (status === 'truncated')
    return `${what} keeps ${formatNumber(sent)} of ${count(bytes, 'byte')} for ${who}: ${why}.`;
  const folder = reason === 'folder-not-read' && contextFolderOf(`/${path}`)?.folder;
  const verb = files ? `never ${isOne ? 'reaches' : 'reach'}` : `${isOne ? 'is' : 'are'} not listed for`;
  return `${what} ${verb} ${who}: ${folder ? `${folder} is not read` : why}.`;
}

/** The instruction files that a prompt in the settings holds a second time. */
export function listRepeats({ sources, context = [] }: Briefing): { item: ContextItem; path: string; bytes: number }[] {
  return context
    .filter((item) => item.kind === 'setting' && isTold(item))
    .flatMap((item) =>
      sources
        .filter(({ path, included_bytes }) => included_bytes > 0 && [item.path, ...(item.inputs ?? [])].includes(path))
        .map(({ path, included_bytes: bytes }) => ({ item, path, bytes })),
    );
}

export const SEND_PROMPT_ONCE = 'Give the agent a prompt of its own.';
