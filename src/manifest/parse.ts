import { findLoader } from '../clients/select.js';
import { fieldsOf } from '../protocol/json.js';
import { hashJson } from '../text/hash.js';
import { isRecord } from '../text/structured.js';
import type { BaseFile, BaseFinder } from './bases.js';
import { findInconsistencies } from './consistency.js';
import { parseYamlFile } from './document.js';
import { INHERITED_KEYS, inherit } from './inherit.js';
import { describeIssues, type KeyMistake, spellKeys } from './mistakes.js';
import { MANIFEST_FILE, MANIFEST_SCHEMA } from './names.js';
import { manifestSchema } from './schema.js';
import type { KeyPath, Manifest, ManifestMistake, ParsedManifest } from './types.js';

const PLACEHOLDER = /^<\w[\w .-]*>$/;
/** Under these keys, `<div>` is what the author meant. */
const FREE_TEXT = new Set(['argv', 'value', 'prompt', 'contains', 'content']);

const MAX_BASES = 8;
const NO_BASES: BaseFinder = () => ({ fault: 'cannot be looked for here' });

export function parseManifest(text: string, findBase: BaseFinder = NO_BASES): ParsedManifest {
  return parseLayer(text, findBase, []).parsed;
}

/** `below` are the bases on the way to this text, which is the last of them. `values` are those before any default. */
function parseLayer(
  text: string,
  findBase: BaseFinder,
  below: readonly BaseFile[],
): { parsed: ParsedManifest; values?: Record<string, unknown> } {
  const file = parseYamlFile(text);
  if ('message' in file) return { parsed: { manifest: null, mistakes: [file] } };
  const locate = (faults: readonly KeyMistake[]): ManifestMistake[] =>
    faults.map(({ keys, message }) => ({ line: file.lineOf(keys), message })).sort((a, b) => a.line - b.line);
  const refuse = (faults: readonly KeyMistake[]) => ({ parsed: { manifest: null, mistakes: locate(faults) } });

  const otherFormat = describeOtherFormat(file.value);
  if (otherFormat) return refuse([{ keys: ['schema'], message: otherFormat }]);

  const placeholders: KeyMistake[] = [];
  const own = fieldsOf(withoutBlanks(file.value, [], placeholders));
  const base = typeof own.extends === 'string' ? openBase(own.extends, findBase, below) : null;
  if (base && 'fault' in base) return refuse([{ keys: ['extends'], message: base.fault }]);
  const { value: input, mistakes } = base ? inherit(base.values, own) : { value: own, mistakes: [] };
  const result = manifestSchema.safeParse(input);
  if (!result.success) {
    const byKey = new Map(placeholders.map((fault) => [spellKeys(fault.keys), fault]));
    const faults = describeIssues(manifestSchema, input, result.error.issues);
    // A misspelled key is also a missing one. The first says it all.
    const isExplained = ({ keys, message }: KeyMistake) =>
      message.endsWith('is missing; add it') &&
      faults.some((other) => other.message.endsWith(`did you mean "${keys.at(-1)}"?`));
    return refuse(
      faults.filter((fault) => !isExplained(fault)).map((fault) => byKey.get(spellKeys(fault.keys)) ?? fault),
    );
  }
  const inconsistencies = [...mistakes, ...findInconsistencies(result.data)];
  if (inconsistencies.length > 0) return refuse(inconsistencies);

  const pins = Object.entries(result.data.clients).map(([name, pin]) => ({
    id: findLoader(name)?.id ?? name,
    name,
    pin,
  }));
  const asWritten = (key: string | number, depth: number, keys: KeyPath) =>
    (depth === 1 && keys[0] === 'clients' && pins.find(({ id }) => id === key)?.name) || key;
  const manifest: Manifest = {
    ...result.data,
    bases: base?.bases ?? [],
    clients: Object.fromEntries(pins.map(({ id, pin }) => [id, pin])),
    lineOf: (...keys) => file.lineOf(keys.map(asWritten)),
    placeholders: locate(placeholders),
  };
  return { parsed: { manifest, mistakes: [] }, values: input };
}

function openBase(
  name: string,
  findBase: BaseFinder,
  below: readonly BaseFile[],
): { values: Record<string, unknown>; bases: Manifest['bases'] } | { fault: string } {
  const file = findBase(name, below.at(-1) ?? null);
  if ('fault' in file) return { fault: `the base "${name}" ${file.fault}` };
  if ([MANIFEST_FILE, ...below.map(({ path }) => path)].includes(file.path))
    return { fault: `extending "${name}" leads back to ${file.path}, which makes a cycle; remove one of the two` };
  if (below.length >= MAX_BASES) return { fault: `a manifest has at most ${MAX_BASES} bases, one above another` };
  const { parsed, values = {} } = parseLayer(file.text, findBase, [...below, file]);
  const [mistake] = parsed.manifest?.placeholders ?? parsed.mistakes;
  if (mistake) return { fault: `in the base ${file.path}, line ${mistake.line}: ${mistake.message}` };
  const sha256 = hashJson(INHERITED_KEYS.map((key) => values[key] ?? null));
  return { values, bases: [{ ...file, sha256 }, ...(parsed.manifest?.bases ?? [])] };
}

function describeOtherFormat(value: unknown): string | null {
  const start = `start it with "schema: ${MANIFEST_SCHEMA}"`;
  if (value === null) return `the manifest is empty; ${start}, or remove it and run "briefed init"`;
  if (!isRecord(value) || value.schema === undefined) return `the manifest does not name its schema; ${start}`;
  const version = /^repo-instructions\/v(\d+)$/.exec(String(value.schema))?.[1];
  return Number(version) > 1
    ? `${value.schema} is newer than this briefed, which reads ${MANIFEST_SCHEMA}; upgrade briefed`
    : null;
}

/** Drops placeholders, which it collects, and keys with no value. A client with no value is still a client. */
function withoutBlanks(value: unknown, keys: KeyPath, placeholders: KeyMistake[]): unknown {
  if (typeof value === 'string' && PLACEHOLDER.test(value) && !keys.some((key) => FREE_TEXT.has(String(key)))) {
    const message = `${spellKeys(keys)} still holds the placeholder ${value}; write the real value, or remove it`;
    placeholders.push({ keys, message });
    return typeof keys.at(-1) === 'number' ? value : null;
  }
  if (Array.isArray(value)) return value.map((item, index) => withoutBlanks(item, [...keys, index], placeholders));
  if (!isRecord(value)) return value === null && keys.length === 2 && keys[0] === 'clients' ? {} : value;
  return Object.fromEntries(
    Object.entries(value)
      .map(([key, item]) => [key, withoutBlanks(item, [...keys, key], placeholders)])
      .filter(([, item]) => item !== null),
  );
}
