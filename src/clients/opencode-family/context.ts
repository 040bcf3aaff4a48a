// The real clients show these rules on the layouts named `context-*` in test/data/measured/opencode.jsonl and kilo.jsonl.

import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { skipped } from '../../briefing/ledger.js';
import { groupBy } from '../../memo.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { escapeRegExp } from '../../text/globs.js';
import { isRecord, parseData, stringAt, stringsOf, valueAt } from '../../text/structured.js';
import { child, dirname, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { contextFolderOf } from '../context-files.js';
import {
  type Definition,
  type DefinitionReader,
  excludedBy,
  type Header,
  HIDDEN,
  MARKDOWN,
  NO_DESCRIPTION,
  NO_NAME,
  optedOut,
  readDefinitions,
  readHeader,
  refused,
  SKILL_FILE,
} from '../model/definitions.js';
import { findMisfit } from '../model/field-types.js';
import { resolveWithHome } from '../model/imports.js';
import { AS_LINE, asXml, BY_CHANCE, offer, settleNames } from '../model/offers.js';
import { lastValue, readText } from '../model/parts.js';
import { listServers } from '../model/programs.js';
import { findPlaceholders, isConfined } from './config.js';
import { COMMAND_TYPES } from './field-types.js';
import type { Flavour, FlavourContext } from './flavour.js';

const AS_SKILL = asXml('    ');
const UNDESCRIBED = 'This subagent should only be called manually by the user.';
/** The sub-agents of both clients. */
const OWN_SUBAGENTS = ['general', 'explore'];
/** The agents of both that the user talks to, or that work unseen. */
const OWN_PRIMARY_AGENTS = ['build', 'plan', 'title', 'summary', 'compaction'];

export function offerContext(launch: FlavourContext, ledger: Ledger): void {
  const { flavour, home, userDir, extraDir, searched, readsProject, layers } = launch;
  const owners = [...(readsProject ? searched : []), ...(home ? [home] : [])];
  const lenders = (readsProject && flavour.lenders?.(launch)) || [];
  const foldersOf = (dirs: string[]) =>
    dirs.flatMap((dir) => flavour.folders.toReversed().map((name) => child(dir, name)));
  // A later folder overrules an earlier one.
  const folders = [userDir, ...foldersOf([...lenders, ...owners]), extraDir].filter((dir) => dir !== null);
  if (flavour.stopsForBadFile) failForBadFile(launch, folders, ledger);
  ledger.context.push(
    ...offerAgents(launch, folders),
    ...offerSkills(launch, folders, [
      ...lenders,
      ...(flavour.confinesSkills && !launch.worktree ? [launch.cwd] : searched),
    ]),
    ...listServers(launch, layers, 'mcp'),
  );
}

/** The commands are never offered to the language model, but they are read before the first request. */
function failForBadFile({ view, flavour }: FlavourContext, folders: readonly string[], ledger: Ledger): void {
  for (const [kind, types] of [
    ['agent', flavour.agentTypes],
    ['command', COMMAND_TYPES],
  ] as const) {
    const read: DefinitionReader = (text) => {
      const header = readLeniently(text, flavour);
      const misfit = typeof header !== 'string' && findMisfit(header.fields, types);
      return misfit ? refused(misfit) : {};
    };
    const found = folders
      .flatMap((dir) => [child(dir, kind), child(dir, `${kind}s`)])
      .flatMap((folder) => readDefinitions(view, `${flavour.name} types`, [kind, folder], { names: MARKDOWN }, read));
    for (const { path, verdict } of found.filter((one) => one.verdict)) {
      ledger.problem(path, 'invalid', String(verdict?.detail));
      ledger.fail('client-fails', { cause: path });
    }
  }
}

function offerSkills(launch: FlavourContext, own: readonly string[], sharing: readonly string[]): ContextEntry[] {
  const { flavour, view, cwd, home, layers } = launch;
  const read = (folder: string, skips?: RegExp, boundary = flavour.boundaryOf?.(launch, folder)) =>
    readDefinitions(view, `${flavour.name} ${skips}`, ['skill', folder], { names: SKILL_FILE, skips }, (text) =>
      readSkill(text, flavour),
    ).map((one) => confine(view, one, boundary));
  const readShared = (dir: string, name: string) => {
    const setting = launch.skillsHiddenBy(name);
    const found = read(child(dir, `${name}/skills`));
    return setting ? found.map((one) => ({ ...one, verdict: skipped('excluded', { setting }) })) : found;
  };
  const listed = lastValue(layers, 'skills', 'paths');
  // Only the user's own settings may name a folder outside the project, and only by its whole path.
  const readListed = (path: string) => {
    const isOwn = /^~?\//.test(path) && !flavour.boundaryOf?.(launch, listed.origin);
    return read(resolveWithHome(launch, cwd, path), HIDDEN, isOwn ? null : flavour.boundaryOf?.(launch, cwd));
  };
  const all = [
    ...[...(home ? [home] : []), ...sharing].flatMap((dir) =>
      ['.claude', '.agents'].flatMap((name) => readShared(dir, name)),
    ),
    ...own.flatMap((dir) => ['skill', 'skills'].flatMap((name) => read(child(dir, name), HIDDEN))),
    ...stringsOf(listed.value).flatMap(readListed),
  ];
  const isOutside = ({ verdict }: Definition) => verdict?.reason === 'link-outside';
  const found = all.filter((one) => !isOutside(one));
  // A skill without a description is loaded and not listed, so it may take the place of another of its name.
  const unlisted = new Set(
    found.flatMap(({ name, fields, verdict }) => (fields && verdict?.reason === 'bad-definition' ? name : [])),
  );
  return [...settleNames(view, found, 'chance'), ...all.filter(isOutside)].map((one) =>
    offer(
      { ...(unlisted.has(one.name) && { verdict: BY_CHANCE }), ...findDenial(launch, 'skill', one.name), ...one },
      AS_SKILL,
    ),
  );
}

function confine(view: FileView, one: Definition, boundary: string | null = null): Definition {
  const isInside = boundary === null || isConfined(boundary, view.realPath(one.path));
  return isInside ? one : { ...one, verdict: skipped('link-outside', { cause: boundary }) };
}

/** The last pattern that matches a name decides. */
function findDenial({ layers }: FlavourContext, tool: 'skill' | 'task', name: string) {
  const rules = layers.flatMap(({ origin, values }) => {
    const value = valueAt(values, 'permission', tool);
    return Object.entries(isRecord(value) ? value : value ? { '*': value } : {}).map(([pattern, action]) => ({
      pattern,
      action,
      origin,
    }));
  });
  const rule = rules.findLast(({ pattern }) =>
    new RegExp(`^${pattern.split(/\*+/).map(escapeRegExp).join('.*')}$`).test(name),
  );
  return rule?.action === 'deny' ? excludedBy(`permission.${tool}`, rule.origin) : undefined;
}

/** Frontmatter need not be closed. If it is, a value with a colon gets a second try. */
function readLeniently(text: string, { mendColons }: Flavour): Header | string {
  const isOpen = /^\uFEFF?---\r?\n/.test(text) && !splitFrontmatter(text);
  return readHeader(isOpen ? `${text}\n---\n` : text, 'js-yaml', (source) =>
    (isOpen ? source : mendColons(source)).replace(/^\t+/gm, '  '),
  );
}

/**
 * Whether the second try changes the frontmatter, as it does a CRLF between two lines or a bare value with a colon. If
 * not, the parser's cache answers that try with no fields, and a broken agent is kept without them.
 */
function isRewritten(text: string): boolean {
  const [, source = ''] = /^---\r?\n([\s\S]*?)\r?\n---/.exec(text) ?? [];
  return /\r\n|^[a-z_]\w* *: *[^ "'\n].*:/im.test(source);
}

function readSkill(text: string, flavour: Flavour): ReturnType<DefinitionReader> {
  const header = readLeniently(text, flavour);
  if (typeof header === 'string') return refused(header);
  const { name, description } = header.fields;
  if (typeof name !== 'string') return refused(NO_NAME);
  return typeof description === 'string'
    ? { name, description }
    : { name, fields: header.fields, ...refused(NO_DESCRIPTION) };
}

/** All the definitions of one name are merged, key by key. */
function offerAgents(launch: FlavourContext, folders: readonly string[]): ContextEntry[] {
  const { flavour, view, layers } = launch;
  const declared = layers.flatMap(({ origin: path, values: { agent } }) =>
    Object.entries(isRecord(agent) ? agent : {}).flatMap(([name, fields]): Definition[] =>
      isRecord(fields)
        ? [{ kind: 'agent', name, path, key: `agent.${name}`, description: '', fields, definition: fields }]
        : [],
    ),
  );
  const found = folders
    .flatMap((dir) => [child(dir, 'agent'), child(dir, 'agents')])
    .flatMap((folder) =>
      readDefinitions(view, flavour.name, ['agent', folder], { names: MARKDOWN }, (text, _, path) => {
        const found = readLeniently(text, flavour);
        if (typeof found === 'string' && isRewritten(text)) return refused(found);
        const header = typeof found === 'string' ? { fields: {}, body: text } : found;
        const name = stringAt(header.fields, 'name') ?? relative(folder, path).slice(0, -'.md'.length);
        const misfit = findMisfit(header.fields, flavour.agentTypes);
        return { name, fields: { ...header.fields, prompt: header.body.trim() }, ...(misfit && refused(misfit)) };
      }).map((one) => confine(view, one, flavour.boundaryOf?.(launch, folder))),
    );
  const primary = [...OWN_PRIMARY_AGENTS, ...(flavour.primaryAgents ?? [])];
  const isDefined = (wanted: string) =>
    [...declared, ...found].some(({ name, verdict }) => name === wanted && !verdict);
  const chosen = lastValue(layers, 'default_agent').value ?? flavour.defaultAgents.find(isDefined);
  return [...groupBy([...declared, ...found], ({ name }) => name)].flatMap(([name, all]) => {
    const parts = all.filter(({ verdict }) => !verdict);
    const giver = (key: string) => parts.findLast(({ fields }) => fields?.[key] !== undefined);
    const field = (key: string) => giver(key)?.fields?.[key];
    const shown = giver('description') ?? parts.at(-1);
    const others = all.flatMap((one) =>
      one === shown
        ? []
        : offer({ verdict: { status: 'skipped', reason: 'shadowed', cause: shown?.path }, ...one }, AS_LINE),
    );
    if (!shown) return others;
    const places = parts.flatMap(({ key, path }) => (key === undefined ? contextFolderOf(path)?.owner : []));
    if (new Set(places).size < places.length) return all.map((one) => offer({ ...one, verdict: BY_CHANCE }, AS_LINE));
    const isPrimary = field('mode') === undefined ? primary.includes(name) : field('mode') === 'primary';
    const off =
      field('disable') === true ? optedOut('disable') : isPrimary ? optedOut('mode') : findDenial(launch, 'task', name);
    const description =
      stringsOf(field('description'))[0] ?? ([...primary, ...OWN_SUBAGENTS].includes(name) ? null : UNDESCRIBED);
    return [
      ...(name === chosen ? sendPrompt(launch, giver('prompt')) : []),
      ...(description === null ? [] : [offer({ ...shown, description, ...off }, AS_LINE)]),
      ...others,
    ];
  });
}

function sendPrompt(launch: FlavourContext, agent: Definition | undefined): ContextEntry[] {
  const text = stringAt(agent?.fields, 'prompt');
  if (!agent || !text?.trim()) return [];
  const { name, path } = agent;
  const written = agent.key ? parseData(readText(launch.view, path), 'json5ish') : null;
  const inputs = findPlaceholders((written?.ok && stringAt(written.value, 'agent', name, 'prompt')) || '')
    .filter(({ kind }) => kind === 'file')
    .map(({ argument }) => resolveWithHome(launch, dirname(path), argument));
  const setting = `agent.${name}.prompt`;
  return [
    {
      kind: 'setting',
      name: setting,
      path,
      key: agent.key && setting,
      status: 'loaded',
      reason: 'replaces-prompt',
      setting,
      text,
      inputs,
    },
  ];
}
