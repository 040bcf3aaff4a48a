import { isRecord, type Parsed, parseData } from './structured.js';

export interface Frontmatter {
  /** The text between the two `---` lines. */
  source: string;
  /** The index at which the body starts. */
  end: number;
}

/** Frontmatter as an author would expect it to be found: after an optional BOM, with either line end. */
export function splitFrontmatter(text: string): Frontmatter | null {
  const opening = /^\uFEFF?---[ \t]*\r?\n/.exec(text);
  if (!opening) return null;
  const closing = /^---[ \t]*(?:\r?\n|$(?![\s\S]))/gm;
  closing.lastIndex = opening[0].length;
  const found = closing.exec(text);
  return found && { source: text.slice(opening[0].length, found.index), end: found.index + found[0].length };
}

/**
 * A client's parser, named after a library that behaves alike. All but `strict` let a value in quotes or brackets go on in
 * lines that are not indented, let a comment follow it without a space, and refuse control characters. `js-yaml` takes
 * those above 127 in quotes. `serde` lets a key repeat, if the client does not read it.
 */
export type YamlDialect = 'strict' | 'js-yaml' | 'libyaml' | 'serde';

/** In characters. The parser's time grows faster than the number of keys, and than that of faults. */
export const MAX_FRONTMATTER = 65_536;

const CONTROL = /(?![\t\r\n\u0085])\p{Cc}/u;
const ENCLOSED_VALUE =
  /^(?=( *))( *(?:[\w-]+:|-)[ \t]+)("(?:[^"\\]|\\[\s\S])*"|'(?:[^']|'')*'|\[[^[\]]*\]|\{[^{}]*\})(#?)/gm;

/** Parses frontmatter as YAML. The usual shapes are read directly, which saves loading the parser. */
export function parseFrontmatter(source: string, dialect: YamlDialect = 'strict'): Parsed {
  if (holdsRefusedCharacter(source, dialect)) return { ok: false, message: 'It holds a control character', line: null };
  const plain = parsePlainMapping(source);
  if (plain) return { ok: true, value: plain };
  if (source.length > MAX_FRONTMATTER)
    return { ok: false, message: `briefed parses at most ${MAX_FRONTMATTER} characters of it`, line: null };
  const parsed = parseData(source, 'yaml');
  if (parsed.ok || dialect === 'strict') return parsed;
  const indented = source.replace(
    ENCLOSED_VALUE,
    (_, indent, key, value, comment) => key + value.replaceAll('\n', `\n${indent} `) + (comment && ' #'),
  );
  const adapted = dialect === 'serde' ? renameRepeats(indented) : indented;
  return adapted === source ? parsed : parseData(adapted, 'yaml');
}

function holdsRefusedCharacter(source: string, dialect: YamlDialect): boolean {
  if (dialect === 'strict' || !CONTROL.test(source)) return false;
  const inQuotes = (entry: string) => entry.replace(/[\u007f-\u009f]/g, '');
  return dialect !== 'js-yaml' || CONTROL.test(source.replace(ENCLOSED_VALUE, inQuotes));
}

function renameRepeats(source: string): string {
  const seen = new Set<string>();
  return source.replace(/^(?!name:|description:|metadata:)[\w-]+(?=:)/gm, (key, at) => {
    const name = seen.has(key) ? `${key}-${at}` : key;
    seen.add(key);
    return name;
  });
}

/** The keys of frontmatter that is a valid YAML mapping, else null. */
export function frontmatterFields(source: string, dialect?: YamlDialect): Record<string, unknown> | null {
  const parsed = parseFrontmatter(source, dialect);
  return parsed.ok && isRecord(parsed.value) ? parsed.value : null;
}

/** Only `key: scalar` lines and block lists of scalars. Null for anything else. */
function parsePlainMapping(source: string): Record<string, unknown> | null {
  const fields = new Map<string, unknown>();
  let list: { key: string; items: unknown[]; indent?: string } | undefined;
  for (const line of source.split(/\r?\n/)) {
    if (line === '') continue;
    const [, indent, item] = /^( *)- (.+)$/.exec(line) ?? [];
    if (item !== undefined) {
      const value = parseScalar(item);
      if (!list || value === undefined || (list.indent ?? indent) !== indent) return null;
      list.indent = indent;
      list.items.push(value);
      fields.set(list.key, list.items);
      continue;
    }
    const [, key, scalar] = /^([a-z][\w-]{0,80}):(?: (.+))?$/i.exec(line) ?? [];
    const value = scalar === undefined ? null : parseScalar(scalar);
    if (key === undefined || parseScalar(key) !== key || value === undefined || fields.has(key)) return null;
    fields.set(key, value);
    list = scalar === undefined ? { key, items: [] } : undefined;
  }
  return fields.size > 0 ? Object.fromEntries(fields) : null;
}

function parseScalar(text: string): string | boolean | undefined {
  if (text === 'true' || text === 'false') return text === 'true';
  if (/^(?:"[ !#-[\]-~]*"|'[ -&(-~]*')$/.test(text)) return text.slice(1, -1);
  const isPlain = /^[a-z][ -"$-9;-~]*$/i.test(text) && !text.endsWith(' ') && !/^(?:true|false|null)$/i.test(text);
  return isPlain ? text : undefined;
}
