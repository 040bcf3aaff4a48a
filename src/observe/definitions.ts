// Finds the file behind an entry in a client's list of skills or sub-agents, by its name and its words alone.
import type { ContextKind } from '../briefing/context.js';
import { CONTEXT_FOLDERS, contextFolderOf, nameByPath } from '../clients/context-files.js';
import { quoteValues, readHeader, scalarText, scanValue } from '../clients/model/definitions.js';
import { readText } from '../clients/model/parts.js';
import { isSettingsLike } from '../clients/names.js';
import type { Selection } from '../lab/selection.js';
import { groupBy } from '../memo.js';
import { unescapeXml } from '../protocol/additions.js';
import { fieldsOf } from '../protocol/json.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import { isRecord, parseData } from '../text/structured.js';
import { basename, dirname, resolve } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';

export interface KnownDefinition {
  kind: ContextKind;
  path: string;
  key?: string;
  names: string[];
  /** All that it says of itself, as its author wrote it. */
  description: string;
  /** The texts from which a client may take a description, each squeezed. */
  texts: string[];
}

/** A text without what clients and formats disagree on: white space, control characters, quotes, escapes and the marks of headings. */
export function squeeze(text: string): string {
  return unescapeXml(text).replace(/\\n|[\s\p{Cc}"'\\#]/gu, '');
}

/** Without the mark of a cut, or a client's own note in brackets, whole or cut, at its end. */
export function withoutEnding(text: string): string {
  return text
    .trimEnd()
    .replace(/\s\((?:[^()\n]|\([^()\n]*\))*\)$|\s\((?:from \S*\/|scoped to )[^()\n]*…$/, '')
    .replace(/(?:\.\.\.|…)$/, '');
}

export function parseSettings(view: FileView, path: string): unknown {
  const format = path.endsWith('.toml') ? 'toml' : /\.ya?ml$/.test(path) ? 'yaml' : 'json5ish';
  const parsed = parseData(readText(view, path), format);
  return parsed.ok ? parsed.value : undefined;
}

export class Definitions {
  readonly all: readonly KnownDefinition[];
  readonly #byName: Map<string, { definition: KnownDefinition }[]>;

  constructor(view: FileView, { definitions, paths }: Selection) {
    this.all = [
      ...[...definitions].map((path) => readDefinition(view, path)),
      ...[...paths].filter(isSettingsLike).flatMap((path) => listDeclared(view, path)),
    ];
    const named = this.all.flatMap((definition) =>
      [...new Set(definition.names.flatMap(keysOf))].map((key) => ({ key, definition })),
    );
    this.#byName = groupBy(named, ({ key }) => key);
  }

  named(name: string): KnownDefinition[] {
    return [
      ...new Set(
        keysOf(name)
          .flatMap((key) => this.#byName.get(key) ?? [])
          .map(({ definition }) => definition),
      ),
    ];
  }
}

/** How much of the start of a text is in a definition, in whole lines. */
export function describedLength({ texts }: KnownDefinition, text: string): number {
  let [length, before] = [0, ''];
  for (const { 0: line, index } of text.matchAll(/.+/g)) {
    const words = squeeze(withoutEnding(line));
    if (!texts.some((known) => known.includes(before + words))) break;
    before += squeeze(line);
    if (line.trim() !== '' && !/^#+$/.test(line)) length = index + line.length;
  }
  return length;
}

/** A client may put a plugin or a folder before a name, and change its marks and its case. */
function keysOf(name: string): string[] {
  return [name, name.replace(/.*(?:[:/]|--)/, '')].map((one) => one.replace(/[^\p{L}\p{N}]/gu, '').toLowerCase());
}

function readDefinition(view: FileView, path: string): KnownDefinition {
  const text = readText(view, path);
  const header = readHeader(text, 'serde', (source) => quoteValues(source, () => true));
  const source = splitFrontmatter(text)?.source ?? text;
  const fields = path.endsWith('.toml')
    ? fieldsOf(parseSettings(view, path))
    : typeof header === 'string'
      ? { name: scanValue(source, 'name'), description: scanValue(source, 'description') }
      : header.fields;
  const byPlace = /\/skill\.md$/i.test(path) ? 'skill' : /\/commands\//.test(path) ? 'command' : 'agent';
  const kind = CONTEXT_FOLDERS.get(contextFolderOf(path)?.folder ?? '') ?? byPlace;
  const names = [nameByPath(path), basename(path).replace(/\.md$/, ''), scalarText(fields.name) ?? ''];
  return { kind, path, names, ...describe(fields, text) };
}

function listDeclared(view: FileView, path: string): KnownDefinition[] {
  const settings = fieldsOf(parseSettings(view, path));
  return ['agent', 'agents'].flatMap((table) =>
    Object.entries(fieldsOf(settings[table])).flatMap(([name, fields]): KnownDefinition[] =>
      isRecord(fields)
        ? [
            { kind: 'agent', path, key: `${table}.${name}`, names: [name], ...describe(fields, '') },
            ...readRoleFile(view, path, name, fields),
          ]
        : [],
    ),
  );
}

/** The settings may give a sub-agent its name, and a file of its own the rest. */
function readRoleFile(
  view: FileView,
  settings: string,
  name: string,
  { config_file }: Record<string, unknown>,
): KnownDefinition[] {
  const path = typeof config_file === 'string' && resolve(dirname(settings), config_file);
  if (!path || !view.isFile(path)) return [];
  const role = readDefinition(view, path);
  return role.description === '' ? [] : [{ ...role, names: [name, ...role.names] }];
}

function describe(fields: Record<string, unknown>, whole: string): Pick<KnownDefinition, 'description' | 'texts'> {
  const description = String(fields.description ?? '').trim();
  const when = String(fields.when_to_use ?? fields.whenToUse ?? '');
  const joined = [' - ', ' — ', ' '].map((mark) => description + mark + when);
  return { description, texts: [...joined, whole, whole.replace(/^\s*#.*$/gm, '')].map(squeeze) };
}
