// Brings a file to a client through a list in the client's own settings.
import type { Loader } from '../../clients/model/loader.js';
import { isRuleFile } from '../../clients/names.js';
import { findFileList } from '../../predict/assumptions.js';
import { lineLocator } from '../../text/lines.js';
import { parseData, stringsOf, valueAt } from '../../text/structured.js';
import { jsonc } from '../../text/vendor.js';
import { basename, child, dirname, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { readDocument } from '../source-text.js';
import type { Replacement } from './edit-bytes.js';
import type { Edit } from './edits.js';
import type { Need, Way } from './ways.js';

/** `isHabit` is true when the settings already have such a list. Null for a client without one, or a file that it cannot name. */
export function planSetting(
  workspace: Workspace,
  loader: Loader,
  { path, dir }: Need,
): { way: Way; isHabit: boolean } | null {
  const { view, root } = workspace;
  const { lists, replacesDefault } = loader.addsFilesBy ?? {};
  const place = findFileList(loader);
  // A path in the root's settings is sent in every directory.
  if (!place || (lists === 'names' ? dirname(path) !== dir || isRuleFile(path) : dir !== root)) return null;
  const [own = loader.settingsFiles[0]] = loader.settingsFiles.filter((file) => view.isFile(child(root, file.path)));
  if (!own) return null;
  const file = child(root, own.path);
  const keys = place.key.split('.');
  const text = readDocument(workspace, file);
  const parsed = text.trim() === '' ? null : parseData(text, own.format);
  if (parsed?.ok === false) return null;
  const held = valueAt(parsed?.value, ...keys);
  const entry = lists === 'names' ? basename(path) : relative(root, path);
  const earlier = held === undefined && replacesDefault ? loader.names : stringsOf(held);
  if (earlier.includes(entry)) return null;
  const edit =
    own.format === 'toml' || own.format === 'yaml'
      ? setLine(file, text, place.key, own.format, [...earlier, entry])
      : setJson(file, text, keys, [...earlier, entry]);
  if (!edit) return null;
  const description = `List ${entry} under "${place.key}" in ${own.path}`;
  const edits: Edit[] = view.exists(file) ? [edit] : [{ kind: 'create', path: file, text: edit.to }];
  return {
    way: { kind: 'setting', description, advice: `For ${loader.title}, l${description.slice(1)}.`, edits },
    isHabit: held !== undefined,
  };
}

function replaceAt(path: string, text: string, index: number, length: number, to: string): Replacement {
  const column = index - (index === 0 ? -1 : text.lastIndexOf('\n', index - 1));
  return { kind: 'replace', path, line: lineLocator(text)(index), column, from: text.slice(index, index + length), to };
}

/** Comments and the layout stay as they are. */
function setJson(path: string, text: string, keys: string[], value: readonly string[]): Replacement | null {
  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  ';
  const [edit] = jsonc().modify(text, keys, value, {
    formattingOptions: { insertSpaces: indent[0] === ' ', tabSize: indent.length },
  });
  return edit ? replaceAt(path, text, edit.offset, edit.length, edit.content + (text === '' ? '\n' : '')) : null;
}

/** A key at the top level. A list that takes several lines is left to its author. */
function setLine(
  path: string,
  text: string,
  key: string,
  format: 'toml' | 'yaml',
  value: readonly string[],
): Replacement | null {
  const line = `${key}${format === 'toml' ? ' =' : ':'} [${value.map((one) => JSON.stringify(one)).join(', ')}]`;
  const held = new RegExp(`^${key} *[=:] *\\[[^\\]\\n]*\\]`, 'm').exec(text);
  if (held) return replaceAt(path, text, held.index, held[0].length, line);
  return text.includes(key) || text.startsWith('---')
    ? null
    : replaceAt(path, text, 0, 0, line + (text.includes('\r\n') ? '\r\n' : '\n'));
}
