// Changes some keys of a YAML text, and leaves the rest of it as it was written.
import { yaml } from '../../text/vendor.js';

export function lineEndOf(text: string): string {
  return text.includes('\r\n') ? '\r\n' : '\n';
}

/** Where a key and its value stand, from the start of the key's line to the end of the value's last. */
function spanOf(text: string, keys: readonly string[]): [number, number] | null {
  const { isMap, isNode, isScalar, parseDocument } = yaml();
  const holder = parseDocument(text).getIn(keys.slice(0, -1), true);
  if (!isMap(holder) || holder.flow) return null;
  const pair = holder.items.find(({ key }) => isScalar(key) && key.value === keys.at(-1));
  if (!pair || !isNode(pair.key) || !pair.key.range) return null;
  const start = text.lastIndexOf('\n', pair.key.range[0]) + 1;
  const end = (isNode(pair.value) && pair.value.range?.[1]) || pair.key.range[1];
  const lineEnd = text.indexOf('\n', text.slice(0, end).trimEnd().length);
  return [start, lineEnd < 0 ? text.length : lineEnd + 1];
}

/**
 * Sets a key, or with `undefined` removes it. `model` is a text that has that value under the same key: its
 * spelling and comments are then taken over.
 */
export function setYamlKey(text: string, keys: readonly string[], value: unknown, model = ''): string {
  const [span, modelSpan] = [spanOf(text, keys), spanOf(model, keys)];
  const held = yaml().parseDocument(text).getIn(keys, true);
  if (
    !modelSpan &&
    yaml().isScalar(held) &&
    held.range &&
    held.value !== null &&
    typeof value !== 'object' &&
    value !== undefined
  ) {
    // Only the value is written anew, so a comment on its line stays.
    const isQuoted = held.type === 'QUOTE_DOUBLE' || /\n/.test(String(value));
    const spelled = isQuoted ? JSON.stringify(value) : yaml().stringify(value, { lineWidth: 0 }).trimEnd();
    if (!held.type?.startsWith('BLOCK')) return text.slice(0, held.range[0]) + spelled + text.slice(held.range[1]);
  }
  if (!span && (keys.length > 1 || value === undefined || text.trimStart().startsWith('{'))) {
    const document = yaml().parseDocument(text);
    if (value !== undefined) document.setIn(keys, value);
    else if (document.hasIn(keys)) document.deleteIn(keys);
    else return text;
    return document.toString({ lineWidth: 0, flowCollectionPadding: false }).replace(/\r?\n/g, lineEndOf(text));
  }
  const [start, end] = span ?? [text.length, text.length];
  const written = modelSpan
    ? model.slice(...modelSpan)
    : yaml().stringify({ [keys.at(-1) ?? '']: value }, { lineWidth: 0 });
  const indentOf = (lines: string) => /^ */.exec(lines)?.[0] ?? '';
  const lines = written
    .replace(/\r?\n$/, '')
    .split(/\r?\n/)
    .map((line) =>
      line ? indentOf(text.slice(start, end)) + line.replace(new RegExp(`^${indentOf(written)}`), '') : '',
    );
  const head = start > 0 && text[start - 1] !== '\n' ? text + lineEndOf(text) : text.slice(0, start);
  return head + (value === undefined ? '' : lines.map((line) => line + lineEndOf(text)).join('')) + text.slice(end);
}
