import { execFileSync } from 'node:child_process';
import { cpSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { DRIVERS } from '../../src/clients/drivers.js';
import { briefed, commit, PROJECT, tempDir, writeFiles, writeRepo } from '../support/repo.js';

const FACTS = `import type { ClientFacts } from '../model/facts.js';
export const toyFacts: ClientFacts = {
  id: 'toy', title: 'Toy', versions: ['1.0.0', '1.0.0'], order: 'defined', imports: null,
  names: ['TOYBOX.md'], markers: ['TOYBOX.md'], settingsFiles: [], settings: {},
};`;
const LOADER = `import { child } from '../../tree/paths.js';
import type { Loader } from '../model/loader.js';
import { toyFacts } from './facts.js';
export const toyLoader: Loader = {
  ...toyFacts,
  launch({ view, cwd }, ledger) {
    if (view.isFile(child(cwd, 'TOYBOX.md'))) ledger.send(child(cwd, 'TOYBOX.md'), 'discovered');
    return { whyNot: () => ({ status: 'skipped', reason: 'off-path' }) };
  },
};`;

/** Builds a copy of briefed that has one more folder, and one more entry in each of two registries. */
function buildWithToy() {
  const copy = tempDir();
  for (const name of ['src', 'scripts', 'docs', 'tsconfig.json', 'schemas', 'package.json'])
    cpSync(join(PROJECT, name), join(copy, name), { recursive: true });
  symlinkSync(join(PROJECT, 'node_modules'), join(copy, 'node_modules'), 'junction');
  writeFiles(copy, { 'src/clients/toy/facts.ts': FACTS, 'src/clients/toy/loader.ts': LOADER });
  for (const [registry, module, name] of [
    ['facts', 'facts', 'toyFacts'],
    ['loaders', 'loader', 'toyLoader'],
  ]) {
    const path = join(copy, `src/clients/${registry}.ts`);
    const text = readFileSync(path, 'utf8').replace('\n];', `\n  ${name},\n];`);
    writeFileSync(path, `import { ${name} } from './toy/${module}.js';\n${text}`);
  }
  execFileSync(process.execPath, ['scripts/build.mjs'], { cwd: copy });
  return join(copy, 'dist/cli.js');
}

test('a client that is one folder and its registry lines shows in explain, check, diff and affected', () => {
  const root = writeRepo({ 'TOYBOX.md': 'Play fair.\n' });
  commit(root);
  writeFiles(root, { 'TOYBOX.md': 'Play fair.\n<<<<<<< ours\n' });
  commit(root);
  const cli = buildWithToy();
  const run = (line, options = { cli }) => briefed(root, [...line.split(' '), '--format', 'json'], options).json;

  expect(run('explain').briefings).toContainEqual(
    expect.objectContaining({
      client: 'toy',
      sources: [expect.objectContaining({ path: 'TOYBOX.md', status: 'loaded' })],
    }),
  );
  expect(run('check').findings).toMatchObject([{ rule: 'conflict-marker', path: 'TOYBOX.md' }]);
  expect(run('diff --base HEAD~').effects).toMatchObject([{ path: 'TOYBOX.md', where: [{ client: 'toy' }] }]);
  expect(run('affected --base HEAD~').reasons).toMatchObject([{ kind: 'instruction', path: 'TOYBOX.md' }]);
  expect(run('affected --base HEAD~', {}).affected).toBe(false);
}, 120_000);

test('the scheduled survey covers every client that can be run', () => {
  const { jobs } = parse(readFileSync(join(PROJECT, '.github/workflows/survey.yml'), 'utf8'));
  const listed = Object.values(jobs).flatMap((job) => job.strategy?.matrix.client ?? []);
  expect(listed.sort()).toEqual(DRIVERS.map(({ id }) => id).sort());
});
