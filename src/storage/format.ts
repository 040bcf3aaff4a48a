// The one reader of stored formats. A format's interface is its only definition: `npm run generate` derives the JSON
// Schema from it, and a file is validated against that schema. Keys that a later release adds are let through.
import { lstatSync, readFileSync } from 'node:fs';
import { createRequire } from 'node:module';
import { BriefedError, errorCode } from '../errors.js';
import { perKey } from '../memo.js';
import { decodeData } from '../text/decode.js';
import { type DataFormat, parseData, valueAt } from '../text/structured.js';
import { findSyntaxHint } from '../text/syntax-hints.js';
import { jsonSchema } from '../text/vendor.js';
import { MAX_READ_BYTES } from '../tree/view.js';
import { IS_BUNDLED } from '../version.js';

/**
 * A SHA-256 in hex. Digests name files, so they must not lead anywhere else.
 * @pattern ^[0-9a-f]{64}$
 */
export type Digest = string;

export interface Format<Value> {
  /** What its documents hold in `schema`. */
  id: Value extends { schema: infer Id } | { $schema: infer Id } ? Id & string : never;
  /** By default, JSON. */
  syntax?: DataFormat;
  /** What to do about a damaged file. */
  remedy: string;
  /** For each earlier id that must go on opening: the same document under the next one. */
  migrations?: Readonly<Record<string, (stored: unknown) => unknown>>;
  /** A fault that a schema cannot express. */
  findFault?(value: Value): string | undefined;
}

/** A fault continues a sentence that starts with the file's name. */
export type Checked<Value> = { value: Value } | { fault: string; line?: number; isNewer?: true };

/** The name of a document's file in `schemas/`. */
export function schemaFileOf(id: string): string {
  return `${id
    .replace(/^briefed\//, '')
    .replace(/[/-](v\d+)$/, '.$1')
    .replaceAll('/', '-')}.json`;
}

const validatorOf = perKey((id: string) => {
  const schema = createRequire(import.meta.url)(`${IS_BUNDLED ? '.' : 'briefed'}/schemas/${schemaFileOf(id)}`);
  return new (jsonSchema().Validator)(schema, '7');
});

/** Only a regular file is opened: a FIFO would hang, and a link could lead out of its folder. */
export function readStoredFile(path: string): Checked<Buffer> {
  try {
    const stats = lstatSync(path);
    if (!stats.isFile()) return { fault: 'is not a regular file' };
    return stats.size > MAX_READ_BYTES ? { fault: 'is larger than 256 MiB' } : { value: readFileSync(path) };
  } catch (error) {
    return { fault: errorCode(error) === 'ENOENT' ? 'is missing' : `cannot be read (${errorCode(error)})` };
  }
}

export function parseStored(file: Checked<Uint8Array>, syntax: DataFormat = 'json'): Checked<unknown> {
  if ('fault' in file) return file;
  const text = decodeData(file.value);
  if (text.trim() === '') return { fault: 'is empty' };
  const parsed = parseData(text, syntax);
  // YAML accepts most of what a merge or an editor does to a file.
  if (parsed.ok && syntax !== 'yaml') return parsed;
  const { line, message } = findSyntaxHint(text) ?? (parsed.ok ? {} : parsed);
  return parsed.ok && !message ? parsed : { fault: `is damaged on line ${line ?? 1}: ${message}`, line: line ?? 1 };
}

export function checkFormat<Value>(format: Format<Value>, file: Checked<Uint8Array>): Checked<Value> {
  const parsed = parseStored(file, format.syntax);
  if ('fault' in parsed) return parsed;
  const idOf = (data: unknown) => String(valueAt(data, 'schema') ?? valueAt(data, '$schema'));
  const { id, migrations = {} } = format;
  let { value } = parsed;
  while (Object.hasOwn(migrations, idOf(value))) value = migrations[idOf(value)]?.(value);
  if (idOf(value) !== id) {
    if (idOf(value).replace(/\d+$/, '') !== id.replace(/\d+$/, '')) return { fault: `is not ${id}` };
    return { fault: `is ${idOf(value)}, but this briefed reads ${id}; upgrade briefed`, isNewer: true };
  }
  const fault = findMisfit(id, value) ?? format.findFault?.(value as Value);
  return fault === undefined ? { value: value as Value } : { fault: `is damaged: ${fault}` };
}

/** Like `checkFormat`, but a fault is thrown. `name` is the file as the user knows it. */
export function readFormat<Value>(
  format: Format<Value>,
  file: Uint8Array | Checked<Uint8Array>,
  name: string,
  code = 'damaged',
): Value {
  const checked = checkFormat(format, file instanceof Uint8Array ? { value: file } : file);
  if ('value' in checked) return checked.value;
  if (checked.isNewer) throw new BriefedError('newer-format', `${name} ${checked.fault}`);
  throw new BriefedError(
    code,
    `${name} ${checked.fault}${checked.fault.includes('; ') ? ', or' : ';'} ${format.remedy}`,
  );
}

/** Of the errors, the one that lies deepest in the document says most. */
function findMisfit(id: string, value: unknown): string | undefined {
  const places = validatorOf(id)
    .validate(value)
    .errors.map(({ instanceLocation, keyword, error }) => {
      const keys = instanceLocation.split('/').slice(1).map(decodeURIComponent);
      const missing = keyword === 'required' ? /"(.*)"/.exec(error)?.[1] : undefined;
      if (missing !== undefined) return { keys: [...keys, missing], fault: 'is missing' };
      const choices = keyword === 'enum' ? /\[(.*)\]/.exec(error)?.[1] : undefined;
      return { keys, fault: `is not usable${choices ? `: it must be one of ${choices.replaceAll(',', ', ')}` : ''}` };
    });
  const [deepest] = places.sort((a, b) => b.keys.length - a.keys.length || b.fault.length - a.fault.length);
  return deepest && `${deepest.keys.join('.')} ${deepest.fault}`;
}
