// The parts from which the manifest's sections are built.
import { posix } from 'node:path';
import * as z from 'zod/mini';

/** Adds the sentence that the manual and the JSON Schema show. */
export function doc<Schema extends z.ZodMiniType>(description: string, schema: Schema): Schema {
  return schema.check(z.describe(description));
}

/** A key that may be left out. */
export function optional<Schema extends z.ZodMiniType>(description: string, schema: Schema) {
  return doc(description, z.optional(schema));
}

/** A key with a default. */
export function withDefault<Schema extends z.ZodMiniType>(description: string, schema: Schema, value: z.input<Schema>) {
  return doc(description, z.prefault(schema, value as never));
}

/** A list that is empty when it is left out. */
export function list<Item extends z.ZodMiniType>(description: string, item: Item) {
  return withDefault(description, z.array(item), []);
}

/** A string of a certain form. `expected` completes the sentence "it must be ...". */
export function matching(pattern: RegExp, expected: string) {
  return z.string().check(z.regex(pattern, `must be ${expected}`));
}

export function wholeNumber(least: number) {
  return z.int().check(z.gte(least, `must be at least ${least}`));
}

export const amount = z.number().check(z.gte(0, 'must not be negative'));
export const text = z.string().check(z.minLength(1, 'must not be empty'));

/** Safe as a file name and as a word of a command. */
export const identifier = matching(/^[A-Za-z0-9][\w.-]{0,63}$/, 'a name of up to 64 letters, digits, ".", "_" and "-"');

export const digest = matching(/^[0-9a-f]{64}$/, 'a SHA-256 digest: 64 lower-case hex digits');

export const argv = z.array(z.string()).check(z.minLength(1, 'must name a program'));

/** Relative to the repository's root. It is read without `./` and a final `/`. */
export const repositoryPath = text.check(
  z.overwrite((path) => (path === '' ? path : posix.normalize(path).replace(/(?<=.)\/$/, ''))),
  z.refine((path) => !path.includes('\\'), 'must use "/" between folders, on every platform'),
  z.refine(
    (path) => !/^(?:\/|~\/|[A-Za-z]:\/|\.\.(?:\/|$))/.test(path) && !path.includes('\0'),
    "must lie inside the repository; write it relative to the repository's root",
  ),
);
