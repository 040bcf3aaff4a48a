import { readFileSync } from 'node:fs';
import Ajv from 'ajv';
import { expect, test } from 'vitest';
import { briefed, commit, writeFiles, writeRepo } from '../support/repo.js';

test.each([
  ['explain', 'web', '--client', 'all', '--target', 'web/a.ts', '--print'],
  ['check'],
  ['diff', '--base', 'HEAD'],
  ['affected', '--base', 'HEAD'],
  ['init'],
  ['clients', 'list'],
  ['doctor'],
])('the JSON of %s fits the schema that it names', (...args) => {
  const root = writeRepo({
    'AGENTS.md': 'See `web/gone.ts`.\n',
    'CLAUDE.md': '@AGENTS.md\n@gone.md\n',
    'web/a.ts': '',
  });
  commit(root);
  writeFiles(root, { 'web/AGENTS.md': `# Long\n${'A rule.\n'.repeat(5000)}` });
  const { json } = briefed(root, [...args, '--format', 'json']);
  const [, name, version] = json.schema.split('/');
  const fits = new Ajv({ strict: false }).compile(JSON.parse(readFileSync(`schemas/${name}.${version}.json`, 'utf8')));
  expect(fits(json), JSON.stringify(fits.errors)).toBe(true);
  expect(fits({ schema: json.schema })).toBe(false);
});
