import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect } from 'vitest';
import { perKey } from '../../src/memo.js';
import { schemaFileOf } from '../../src/storage/format.js';

/** The validator is not the one that briefed ships, so each is a check on the other. */
export const validatorOf = perKey((id) => {
  const schema = JSON.parse(readFileSync(new URL(`../../schemas/${schemaFileOf(id)}`, import.meta.url), 'utf8'));
  return new Ajv({ strict: false }).compile(schema);
});

/** Returns the document, and fails the test when it names a schema of briefed's that it does not fit. */
export function fitting(document) {
  if (!String(document?.schema).startsWith('briefed/')) return document;
  const fits = validatorOf(document.schema);
  expect(fits(document), `${document.schema}: ${JSON.stringify(fits.errors)}`).toBe(true);
  return document;
}
