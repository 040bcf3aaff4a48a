// Finding and reading the files that define a skill, a sub-agent or a command.
import type { ContextEntry, ContextKind, ContextVerdict } from '../../briefing/context.js';
import { parseFrontmatter, splitFrontmatter, type YamlDialect } from '../../text/frontmatter.js';
import { isRecord } from '../../text/structured.js';
import { child, comparePaths } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { nameByPath } from '../context-files.js';
import { readText } from './parts.js';

/** How a client walks a folder. Links to folders are always followed. */
export interface FolderWalk {
  /** The names that count: `SKILL.md`, or an ending. */
  names: RegExp;
  /** How many folders down a file may lie. By default any number, and none. */
  depth?: readonly [least: number, most: number];
  /** True when a folder that holds such a file is searched no further. */
  stops?: boolean;
  /** The folders that are passed over. */
  skips?: RegExp;
  skipsLinkedFiles?: boolean;
}

export const SKILL_FILE = /^SKILL\.md$/;
export const MARKDOWN = /\.md$/;
export const HIDDEN = /^\./;

/** Depth first and by name, each real folder once. */
export function findDefinitions(view: FileView, folder: string, walk: FolderWalk): string[] {
  const [least, most] = walk.depth ?? [0, Number.POSITIVE_INFINITY];
  const visit = (dir: string, above: readonly string[]): string[] => {
    const realPath = view.realPath(dir);
    if (above.length > most || above.includes(realPath)) return [];
    const entries = view.list(dir).map((entry) => ({ ...entry, path: child(dir, entry.name) }));
    const own = entries.filter(
      ({ name, kind, path }) =>
        above.length >= least &&
        walk.names.test(name) &&
        view.isFile(path) &&
        !(walk.skipsLinkedFiles && kind === 'link'),
    );
    const folders =
      walk.stops && own.length > 0
        ? []
        : entries.filter(({ name, path }) => !walk.skips?.test(name) && view.isDir(path));
    return [...own.map(({ path }) => path), ...folders.flatMap(({ path }) => visit(path, [...above, realPath]))];
  };
  return view.isDir(folder) ? visit(folder, []).sort(comparePaths) : [];
}

/** What a client makes of one file. With a verdict, the file is not offered. */
export interface Definition {
  kind: ContextKind;
  path: string;
  key?: string;
  definition?: unknown;
  /** The frontmatter, for a client that needs more of it later. */
  fields?: Record<string, unknown>;
  name: string;
  description: string;
  /** The description before a limit on one description cut it, and that limit. */
  uncut?: { description: string; limit: number; setting?: string };
  verdict?: ContextVerdict;
}

/** Reads one file's text. `name` is the one that its path gives it. */
export type DefinitionReader = (text: string, name: string, path: string) => Partial<Omit<Definition, 'path'>>;

/** The definitions in a folder. `id` names the way in which they are read, since every launch below meets them again. */
export function readDefinitions(
  view: FileView,
  id: string,
  [kind, folder]: [ContextKind, string],
  walk: FolderWalk,
  read: DefinitionReader,
): readonly Definition[] {
  if (!view.isDir(folder)) return [];
  return view.remember(`${id} ${kind} ${folder}`, () =>
    findDefinitions(view, folder, walk).map((path) => {
      const name = nameByPath(path);
      return { kind, path, name, description: '', ...read(readText(view, path), name, path) };
    }),
  );
}

export function refused(detail: string): { verdict: ContextVerdict } {
  return { verdict: { status: 'skipped', reason: 'bad-definition', detail } };
}

/** A definition that its author keeps from the language model with this key. */
export function optedOut(detail: string): { verdict: ContextVerdict } {
  return { verdict: { status: 'skipped', reason: 'manual', detail } };
}

/** A definition with a name that the client keeps for itself. `detail` is the key that would let it have the name. */
export function reserved(detail?: string): { verdict: ContextVerdict } {
  return { verdict: { status: 'skipped', reason: 'reserved-name', detail } };
}

export const NO_FRONTMATTER = 'it does not start with frontmatter between two --- lines';
export const NO_NAME = 'its frontmatter has no name as text';
export const NO_DESCRIPTION = 'its frontmatter has no description as text';

export interface Header {
  fields: Record<string, unknown>;
  body: string;
}

/** Frontmatter as YAML, or else what is wrong with it. `mend` gives a second try at a source that does not parse. */
export function readHeader(text: string, dialect: YamlDialect, mend?: (source: string) => string): Header | string {
  const found = splitFrontmatter(text);
  if (!found) return NO_FRONTMATTER;
  const first = parseFrontmatter(found.source, dialect);
  const parsed = first.ok || !mend ? first : parseFrontmatter(mend(found.source), dialect);
  if (!parsed.ok) return `its frontmatter is not valid YAML (${parsed.message.toLowerCase()})`;
  return { fields: isRecord(parsed.value) ? parsed.value : {}, body: text.slice(found.end) };
}

/** Puts quotes around each unquoted value at the top level that `isAwkward` picks. */
export function quoteValues(source: string, isAwkward: (value: string) => boolean): string {
  return source.replace(/^([\w-]+):[ \t]+([^\s"'|>].*?)[ \t]*$/gm, (line, key, value) =>
    isAwkward(value) ? `${key}: ${JSON.stringify(value)}` : line,
  );
}

/** A string, a number or a truth value as text. */
export function scalarText(value: unknown): string | undefined {
  return ['string', 'number', 'boolean'].includes(typeof value) ? String(value) : undefined;
}

export function entryOf({ kind, name, path, key, definition }: Definition, verdict: ContextVerdict): ContextEntry {
  return { kind, name, path, key, definition, ...verdict };
}

/** Whether a key of frontmatter is switched on, as a truth value or as its text. */
export function isOn(value: unknown): boolean {
  return value === true || value === 'true';
}

/** The key by which most clients let an author keep a skill from the language model. */
export const FOR_USER_ONLY = 'disable-model-invocation';

export function excludedBy(setting: string, cause: string): { verdict: ContextVerdict } {
  return { verdict: { status: 'skipped', reason: 'excluded', setting, cause } };
}

/** The last value of a key in frontmatter that need not be YAML: the rest of its line and the indented lines below. */
export function scanValue(source: string, key: string): string | undefined {
  const found = [...source.matchAll(new RegExp(`^${key}[ \\t]*:(.*(?:\\r?\\n[ \\t]+[^\\s#].*)*)`, 'gm'))].at(-1)?.[1];
  return found
    ?.replace(/^\s*[>|][-+]?(?=\s|$)/, '')
    .trim()
    .replace(/\s*\n\s*/g, ' ')
    .replace(/^(["'])(.*)\1$/, '$2');
}

/** The longest stretch of a prompt between placeholders such as `${skills}`, which is sent as it is written. */
export function longestFixedPart(template: string): string {
  return template
    .split(/\$\{\w+\}/)
    .reduce((longest, part) => (part.trim().length > longest.length ? part.trim() : longest), '');
}

/**
 * The fields of frontmatter that is not YAML, where each is the rest of its line. `quotes` are the marks that are taken
 * off a value, and `indent` matches what may precede a key.
 */
export function scanLines(source: string, quotes: string, indent = ''): Record<string, unknown> {
  const lines = source.matchAll(new RegExp(`^${indent}([\\w-]+)[ \\t]*:(.*)`, 'gm'));
  const unquote = (text: string) =>
    /^(?:true|false)$/.test(text) ? text === 'true' : text.replace(new RegExp(`^([${quotes}])(.*)\\1$`), '$2');
  return Object.fromEntries([...lines].map(([, key, rest = '']) => [key, unquote(rest.trim())]));
}
