// `npm run generate`: writes the reference pages and JSON Schemas. A test fails when they are out of date.
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { generateAll } from './docs/all.js';

for (const [path, text] of Object.entries(await generateAll())) {
  mkdirSync(dirname(path), { recursive: true });
  writeFileSync(path, text);
}
