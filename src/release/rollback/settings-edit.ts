// Puts a settings file's loader keys back. Its other keys, its comments and its layout stay as they are.

import { isSame } from '../../briefing/pairing.js';
import { type DataFormat, isRecord, parseData, valueAt } from '../../text/structured.js';
import { jsonc, toml } from '../../text/vendor.js';
import { lineEndOf, setYamlKey } from './yaml-edit.js';

/** `undefined` removes the key. */
export interface KeyEdit {
  keys: readonly string[];
  value: unknown;
}

/** Null when the text cannot be parsed, or the result is not exactly what was asked for. */
export function editSettings(source: string, format: DataFormat, edits: readonly KeyEdit[]): string | null {
  const bom = source.startsWith('\uFEFF') ? '\uFEFF' : '';
  const original = source.slice(bom.length);
  const before = dataOf(original, format);
  if (!before) return null;
  const set = format === 'toml' ? setTomlKey : format === 'yaml' ? setYamlKey : setJsonKey;
  let text = original;
  try {
    for (const { keys, value } of edits) text = set(text, keys, value);
  } catch {
    // A key's parent is not a mapping.
    return null;
  }
  const after = dataOf(text, format);
  const rest = (data: unknown) => edits.reduce((left, { keys }) => without(left, keys), data) ?? {};
  const holds = edits.every(({ keys, value }) => isSame([valueAt(after, ...keys)], [value]));
  return after && holds && isSame(rest(before), rest(after)) ? bom + text : null;
}

/** True when nothing would be lost with the file: no key, and no comment. */
export function isEmptySettings(text: string): boolean {
  return /^\s*(?:\{\s*\}\s*)?$/.test(text);
}

function dataOf(text: string, format: DataFormat): Record<string, unknown> | null {
  if (text.trim() === '') return {};
  const parsed = parseData(text, format);
  const value = parsed.ok ? (parsed.value ?? {}) : null;
  return isRecord(value) ? value : null;
}

/** The data without a key, and without the mappings that hold nothing else. */
function without(data: unknown, [key, ...deeper]: readonly string[]): unknown {
  if (key === undefined) return undefined;
  if (!isRecord(data)) return data;
  const entries = Object.entries({ ...data, [key]: without(valueAt(data, key), deeper) }).filter(
    ([, value]) => value !== undefined,
  );
  return entries.length > 0 ? Object.fromEntries(entries) : undefined;
}

function setJsonKey(source: string, keys: readonly string[], value: unknown): string {
  const { applyEdits, findNodeAtLocation, modify, parseTree } = jsonc();
  const text = source.trim() === '' ? '{}\n' : source;
  const nodeAt = (within: string, path: readonly string[]) => {
    const tree = parseTree(within, [], { allowTrailingComma: true });
    return tree && findNodeAtLocation(tree, [...path]);
  };
  const node = nodeAt(text, keys);
  if (node && value !== undefined) {
    const isOneLine = !text.slice(node.offset, node.offset + node.length).includes('\n');
    if (isOneLine) return text.slice(0, node.offset) + JSON.stringify(value) + text.slice(node.offset + node.length);
  }
  if (value === undefined) {
    if (!node?.parent) return text;
    const left = removeProperty(text, node.parent.offset, node.parent.length);
    const parent = keys.slice(0, -1);
    const holder = nodeAt(left, parent);
    const isEmptied =
      parent.length > 0 && holder && isEmptySettings(left.slice(holder.offset, holder.offset + holder.length));
    return isEmptied ? setJsonKey(left, parent, undefined) : left;
  }
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const formattingOptions = { insertSpaces: !indent.startsWith('\t'), tabSize: indent.length, eol: lineEndOf(text) };
  const isCompact = !text.trim().includes('\n') && !isEmptySettings(text);
  // Put first, the new key leaves the lines of the others alone.
  return applyEdits(
    text,
    modify(text, [...keys], value, { getInsertionIndex: () => 0, ...(isCompact ? {} : { formattingOptions }) }),
  );
}

/** jsonc-parser's own removal takes the neighbours' comments with it. */
function removeProperty(text: string, offset: number, length: number): string {
  const scanner = jsonc().createScanner(text, true);
  let [lastBefore, comma] = [-1, -1];
  for (scanner.scan(); scanner.getTokenOffset() < text.length; scanner.scan()) {
    const at = scanner.getTokenOffset();
    if (at < offset) lastBefore = at;
    if (at < offset + length) continue;
    comma = text[at] === ',' ? at : text[lastBefore] === ',' ? lastBefore : -1;
    break;
  }
  const left = comma < 0 ? text : text.slice(0, comma) + text.slice(comma + 1);
  const start = comma >= 0 && comma < offset ? offset - 1 : offset;
  const [head, tail] = [left.slice(0, start), left.slice(start + length)];
  const isOwnLine = /\n[ \t]*$/.test(head) && /^[ \t]*\r?\n/.test(tail);
  return isOwnLine
    ? head.replace(/[ \t]*$/, '') + tail.replace(/^[ \t]*\r?\n/, '')
    : head + tail.replace(/^[ \t]+(?=")/, '');
}

function setTomlKey(source: string, keys: readonly string[], value: unknown): string {
  // A table that is written under headers of its own is taken out whole, and comes back on one line.
  const statements = splitToml(source).filter(({ table }) => !keys.every((key, at) => table[at] === key));
  const text = statements.map((one) => one.text).join('');
  const assignment = (from: number, comment = '') => {
    const name = keys.slice(from).map((key) => (/^[\w-]+$/.test(key) ? key : JSON.stringify(key)));
    return value === undefined ? '' : `${name.join('.')} = ${inlineToml(value)}${comment}${lineEndOf(text)}`;
  };
  const holder = statements.find(
    ({ table, data }) =>
      table.every((key, at) => keys[at] === key) && valueAt(data, ...keys.slice(table.length)) !== undefined,
  );
  if (holder)
    return statements
      .map((one) => (one === holder ? assignment(one.table.length, finalComment(one.text)) : one.text))
      .join('');
  const header = statements.find(({ table, data }) => data === undefined && isSame(table, keys.slice(0, -1)));
  if (header)
    return statements
      .map((one) => (one === header ? one.text.trimEnd() + lineEndOf(text) + assignment(keys.length - 1) : one.text))
      .join('');
  return assignment(0) + text;
}

/** A `#` starts the comment if what stands before it is the whole statement. */
function finalComment(statement: string): string {
  const marks = [...statement.matchAll(/[ \t]*#/g)];
  const mark = marks.find(({ index }) => parseData(statement.slice(0, index), 'toml').ok);
  return mark ? statement.slice(mark.index).trimEnd() : '';
}

interface TomlStatement {
  text: string;
  /** The table that it stands in, or that it opens. */
  table: string[];
  /** Undefined for a table's header. */
  data: unknown;
}

/** The parser gives no positions, but a statement is the fewest lines that parse alone. */
function splitToml(text: string): TomlStatement[] {
  const statements: TomlStatement[] = [];
  let table: string[] = [];
  let pending = '';
  for (const line of text.split(/(?<=\n)/)) {
    pending += line;
    const parsed = parseData(pending, 'toml');
    if (!parsed.ok) continue;
    const isHeader = pending.trimStart().startsWith('[');
    if (isHeader) table = keyPathOf(parsed.value);
    statements.push({ text: pending, table, data: isHeader ? undefined : parsed.value });
    pending = '';
  }
  return [...statements, { text: pending, table, data: {} }];
}

function keyPathOf(data: unknown): string[] {
  const [entry] = isRecord(data) ? Object.entries(data) : [];
  return entry ? [entry[0], ...keyPathOf(entry[1])] : [];
}

function inlineToml(value: unknown): string {
  if (Array.isArray(value)) return `[${value.map(inlineToml).join(', ')}]`;
  if (!isRecord(value)) return toml().stringify({ value }).trim().replace('value = ', '');
  return `{ ${Object.entries(value)
    .map(([key, item]) => `${JSON.stringify(key)} = ${inlineToml(item)}`)
    .join(', ')} }`;
}
