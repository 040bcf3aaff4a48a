import { findLoader } from '../clients/select.js';
import { isRecord } from '../text/structured.js';
import { findInconsistencies } from './consistency.js';
import { parseYamlFile } from './document.js';
import { describeIssues, type KeyMistake, spellKeys } from './mistakes.js';
import { MANIFEST_SCHEMA } from './names.js';
import { manifestSchema } from './schema.js';
import type { KeyPath, ManifestMistake, ParsedManifest } from './types.js';

const PLACEHOLDER = /^<\w[\w .-]*>$/;
/** Under these keys, `<div>` is what the author meant. */
const FREE_TEXT = new Set(['argv', 'value', 'prompt', 'contains', 'content']);

export function parseManifest(text: string): ParsedManifest {
  const file = parseYamlFile(text);
  if ('message' in file) return { manifest: null, mistakes: [file] };
  const locate = (faults: readonly KeyMistake[]): ManifestMistake[] =>
    faults.map(({ keys, message }) => ({ line: file.lineOf(keys), message })).sort((a, b) => a.line - b.line);
  const refuse = (faults: readonly KeyMistake[]): ParsedManifest => ({ manifest: null, mistakes: locate(faults) });

  const otherFormat = describeOtherFormat(file.value);
  if (otherFormat) return refuse([{ keys: ['schema'], message: otherFormat }]);

  const placeholders: KeyMistake[] = [];
  const input = withoutBlanks(file.value, [], placeholders);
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
  const inconsistencies = findInconsistencies(result.data);
  if (inconsistencies.length > 0) return refuse(inconsistencies);

  const pins = Object.entries(result.data.clients).map(([name, pin]) => ({
    id: findLoader(name)?.id ?? name,
    name,
    pin,
  }));
  const asWritten = (key: string | number, depth: number, keys: KeyPath) =>
    (depth === 1 && keys[0] === 'clients' && pins.find(({ id }) => id === key)?.name) || key;
  return {
    manifest: {
      ...result.data,
      clients: Object.fromEntries(pins.map(({ id, pin }) => [id, pin])),
      lineOf: (...keys) => file.lineOf(keys.map(asWritten)),
      placeholders: locate(placeholders),
    },
    mistakes: [],
  };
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
