import { errorMessage } from '../errors.js';
import { stripBom } from './decode.js';
import { lineLocator } from './lines.js';
import { jsonc, toml, yaml } from './vendor.js';

/** `jsonc` allows comments. `json5ish` also allows trailing commas. */
export type DataFormat = 'json' | 'jsonc' | 'json5ish' | 'toml' | 'yaml';

export type Parsed = { ok: true; value: unknown } | { ok: false; message: string; line: number | null };

/** How many aliases a YAML document may expand. It stops alias bombs. */
export const MAX_YAML_ALIASES = 100;

/** Parses settings or frontmatter. It never throws, and it drops a leading BOM. */
export function parseData(source: string, format: DataFormat): Parsed {
  const text = stripBom(source);
  try {
    if (format === 'toml') return { ok: true, value: toml().parse(text) };
    if (format === 'yaml')
      return { ok: true, value: yaml().parse(text, { maxAliasCount: MAX_YAML_ALIASES, logLevel: 'error' }) };
    return parseJson(text, format);
  } catch (error) {
    const { line, linePos } = error as { line?: number; linePos?: { line: number }[] };
    const message = (errorMessage(error).split('\n')[0] ?? '').replace(/ at line \d+, column \d+:?$/, '');
    return { ok: false, message, line: line ?? linePos?.[0]?.line ?? null };
  }
}

function parseJson(text: string, format: DataFormat): Parsed {
  try {
    return { ok: true, value: JSON.parse(text) };
  } catch {
    // The slower parser allows comments, and says where a fault is.
    const errors: import('jsonc-parser').ParseError[] = [];
    const value: unknown = jsonc().parse(text, errors, {
      disallowComments: format === 'json',
      allowTrailingComma: format === 'json5ish',
    });
    const [first] = errors;
    if (!first) return { ok: true, value };
    const message = jsonc()
      .printParseErrorCode(first.error)
      .replace(/\B[A-Z]/g, ' $&')
      .toLowerCase();
    return { ok: false, message, line: lineLocator(text)(first.offset) };
  }
}

export function isRecord(value: unknown): value is Record<string, unknown> {
  return typeof value === 'object' && value !== null && !Array.isArray(value);
}

/** The value under a path of keys, or undefined where the path breaks off. */
export function valueAt(value: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce(fieldOf, value);
}

function fieldOf(value: unknown, key: string): unknown {
  return isRecord(value) && Object.hasOwn(value, key) ? value[key] : undefined;
}

/** The strings in a list, or a lone string as a list. Anything else is an empty list. */
export function stringsOf(value: unknown): string[] {
  return (Array.isArray(value) ? value : [value]).filter((item) => typeof item === 'string');
}

/** Merges objects key by key. Any other value in `over` replaces the one in `base`. */
export function mergeData(base: unknown, over: unknown): unknown {
  if (!isRecord(base) || !isRecord(over)) return over === undefined ? base : over;
  const keys = new Set([...Object.keys(base), ...Object.keys(over)]);
  return Object.fromEntries([...keys].map((key) => [key, mergeData(valueAt(base, key), valueAt(over, key))]));
}

/** The string under a path of keys, or null. */
export function stringAt(value: unknown, ...keys: readonly string[]): string | null {
  const found = valueAt(value, ...keys);
  return typeof found === 'string' ? found : null;
}

/** The strings at any depth whose key matches. */
export function valuesUnder(value: unknown, wanted: RegExp, key = ''): string[] {
  if (typeof value === 'string') return wanted.test(key) ? [value] : [];
  if (Array.isArray(value)) return value.flatMap((item) => valuesUnder(item, wanted, key));
  return isRecord(value) ? Object.entries(value).flatMap(([name, item]) => valuesUnder(item, wanted, name)) : [];
}
