// Clients that validate frontmatter or settings refuse a whole file for one value of the wrong type.
import { isRecord } from '../../text/structured.js';

export interface FieldType {
  /** Completes "it is not". */
  name: string;
  fits(value: unknown): boolean;
}

/** The types that each key may have. In `mcp.*.command`, the star stands for every key. Any other key always fits. */
export type FieldTypes = Readonly<Record<string, readonly FieldType[]>>;

const isText = (value: unknown) => typeof value === 'string';

export const TEXT: FieldType = { name: 'text', fits: isText };
export const TEXTS: FieldType = {
  name: 'a list of text',
  fits: (value) => Array.isArray(value) && value.every(isText),
};
export const NUMBER: FieldType = { name: 'a number', fits: (value) => typeof value === 'number' };
export const TRUTH: FieldType = { name: 'true or false', fits: (value) => typeof value === 'boolean' };
export const MAPPING: FieldType = { name: 'a mapping', fits: isRecord };
/** A key with nothing after it. */
export const EMPTY: FieldType = { name: 'empty', fits: (value) => value === null };

export function oneOf(...words: string[]): FieldType {
  return { name: `one of ${words.join(', ')}`, fits: (value) => words.includes(value as string) };
}

export function mappingOf(name: string, fits: (value: unknown, key: string) => boolean): FieldType {
  return { name, fits: (value) => isRecord(value) && Object.entries(value).every(([key, one]) => fits(one, key)) };
}

/** Gives the same types to several keys, which are set apart by spaces. */
export function eachKey(keys: string, ...types: FieldType[]): FieldTypes {
  return Object.fromEntries(keys.split(' ').map((key) => [key, types]));
}

/** Says which value has none of its types. Null when all fit. */
export function findMisfit(fields: Readonly<Record<string, unknown>>, types: FieldTypes): string | null {
  for (const [pattern, allowed] of Object.entries(types)) {
    const [key] =
      valuesAt(fields, pattern.split('.')).find(([, value]) => !allowed.some(({ fits }) => fits(value))) ?? [];
    const names = () => allowed.flatMap((type) => (type === EMPTY ? [] : type.name));
    if (key !== undefined) return `its "${key}" is not ${names().join(' or ')}`;
  }
  return null;
}

function valuesAt(value: unknown, [step, ...rest]: readonly string[], keys: string[] = []): [string, unknown][] {
  if (step === undefined) return value === undefined ? [] : [[keys.join('.'), value]];
  if (!isRecord(value)) return [];
  return (step === '*' ? Object.keys(value) : [step]).flatMap((key) => valuesAt(value[key], rest, [...keys, key]));
}
