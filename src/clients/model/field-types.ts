// Clients that validate frontmatter refuse a whole definition for one value of the wrong type.
import { isRecord } from '../../text/structured.js';

export interface FieldType {
  /** Completes "it is not". */
  name: string;
  fits(value: unknown): boolean;
}

/** The types that each key may have. A key that is absent, or not named here, always fits. */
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

/** Says which value has none of its types. Null when all fit. */
export function findMisfit(fields: Readonly<Record<string, unknown>>, types: FieldTypes): string | null {
  const [key, allowed = []] =
    Object.entries(types).find(
      ([name, each]) => fields[name] !== undefined && !each.some(({ fits }) => fits(fields[name])),
    ) ?? [];
  const names = allowed.flatMap((type) => (type === EMPTY ? [] : type.name));
  return key === undefined ? null : `its "${key}" is not ${names.join(' or ')}`;
}
