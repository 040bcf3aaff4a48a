// Turns what the schema rejects into sentences.
import type * as z from 'zod/mini';
import { isRecord } from '../text/structured.js';
import { didYouMean } from '../text/suggest.js';
import { listOf } from '../text/words.js';
import type { KeyPath } from './types.js';

/** A mistake that has not been given its line yet. */
export interface KeyMistake {
  keys: KeyPath;
  message: string;
}

const KINDS: Record<string, string> = {
  string: 'text',
  number: 'a number',
  int: 'a whole number',
  boolean: 'true or false',
  array: 'a list',
  object: 'a mapping of keys to values',
  record: 'a mapping of keys to values',
};

/** `clients.codex.sources[0]`. */
export function spellKeys(keys: KeyPath): string {
  const spelled = keys.map((key) => (typeof key === 'number' ? `[${key}]` : `.${key}`)).join('');
  return spelled.replace(/^\./, '') || 'the manifest';
}

/** A value as a message shows it. */
export function spellValue(value: unknown): string {
  if (Array.isArray(value)) return 'a list';
  if (isRecord(value)) return 'a mapping';
  if (typeof value !== 'string') return value === null ? 'empty' : String(value);
  return JSON.stringify(value.length > 70 ? `${value.slice(0, 67)}...` : value);
}

/** Ends a message about a word that is not among the choices. */
export function suggestAmong(word: string, choices: readonly string[], noun: string): string {
  return didYouMean(word, choices) || (choices.length > 0 ? `; the ${noun} are ${listOf(choices)}` : '; remove it');
}

export function describeIssues(
  schema: z.core.$ZodType,
  input: unknown,
  issues: readonly z.core.$ZodIssue[],
): KeyMistake[] {
  const describe = (issue: z.core.$ZodIssue, above: KeyPath): KeyMistake[] => {
    const keys = [...above, ...(issue.path as KeyPath)];
    const value = keys.reduce((held, key) => (held as Record<string, unknown> | undefined)?.[key], input);
    const fault = (message: string) => [{ keys, message: `${spellKeys(keys)} ${message}` }];
    if (issue.code === 'unrecognized_keys') return issue.keys.map((key) => unknownKey(schema, keys, key));
    if (value === undefined) return fault('is missing; add it');
    if (issue.code === 'invalid_type') return fault(wrongType([issue.expected], value));
    if (issue.code === 'invalid_value') {
      const choices = issue.values.map(String);
      return fault(
        `must be ${listOf(choices, 12, 'or')}, not ${spellValue(value)}${didYouMean(String(value), choices)}`,
      );
    }
    if (issue.code === 'invalid_union' && issue.errors.length > 0) {
      const kindWanted = ([first]: z.core.$ZodIssue[]) =>
        first?.code === 'invalid_type' && first.path.length === 0 ? first.expected : null;
      const closest = issue.errors.find((branch) => kindWanted(branch) === null);
      if (closest) return closest.flatMap((inner) => describe(inner, keys));
      const kinds = issue.errors.flatMap((branch) => kindWanted(branch) ?? []);
      return fault(wrongType(kinds, value));
    }
    const rule = issue.message === 'Invalid input' ? describeBound(issue) : issue.message;
    return fault(typeof value === 'object' ? rule : `is ${spellValue(value)}, but ${rule}`);
  };
  return issues.flatMap((issue) => describe(issue, []));
}

function describeBound(issue: z.core.$ZodIssue): string {
  if (issue.code === 'too_small') return `must be ${issue.inclusive ? 'at least' : 'more than'} ${issue.minimum}`;
  if (issue.code === 'too_big') return `must be ${issue.inclusive ? 'at most' : 'less than'} ${issue.maximum}`;
  return 'is not allowed here; see docs/reference/manifest.md';
}

function wrongType(expected: readonly string[], value: unknown): string {
  const wanted = listOf([...new Set(expected.map((kind) => KINDS[kind] ?? kind))], 5, 'or');
  const isScalar = typeof value !== 'object';
  let remedy = '';
  if (isScalar && expected.includes('string')) remedy = '; put it in quotes';
  else if (isScalar && expected.includes('array')) remedy = '; write it as [first, second]';
  else if (typeof value === 'string' && /^(?:[\d.]+|true|false)$/.test(value)) remedy = '; remove the quotes';
  return `must be ${wanted}, not ${spellValue(value)}${remedy}`;
}

function unknownKey(schema: z.core.$ZodType, keys: KeyPath, key: string): KeyMistake {
  const place = keys.length > 0 ? ` in ${spellKeys(keys)}` : '';
  const home = [...keys.keys()].reverse().find((depth) => keysAt(schema, keys.slice(0, depth)).includes(key));
  const remedy =
    home === undefined
      ? suggestAmong(key, keysAt(schema, keys), 'keys there')
      : `; it belongs directly in ${spellKeys(keys.slice(0, home))}, so indent it less`;
  return { keys: [...keys, key], message: `unknown key "${key}"${place}${remedy}` };
}

/** The keys that the mapping at a path may have. */
function keysAt(schema: z.core.$ZodType | undefined, keys: KeyPath): string[] {
  const def = (schema as z.core.$ZodTypes | undefined)?._zod.def;
  const [key, ...rest] = keys;
  if (!def) return [];
  if ('innerType' in def) return keysAt(def.innerType, keys);
  if (def.type === 'pipe') return keysAt(def.in, keys);
  if (def.type === 'union') return def.options.flatMap((option) => keysAt(option, keys));
  if (def.type === 'object') return key === undefined ? Object.keys(def.shape) : keysAt(def.shape[key], rest);
  if (key === undefined) return [];
  return keysAt(def.type === 'array' ? def.element : def.type === 'record' ? def.valueType : undefined, rest);
}
