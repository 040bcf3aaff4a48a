import { readdirSync, readFileSync } from 'node:fs';
import { posix } from 'node:path';
import { expect, test } from 'vitest';

/** A folder imports only from the rows after its own. */
const ROWS = [
  ['cli'],
  ['editor', 'mcp'],
  ['report'],
  ['api'],
  ['release'],
  ['map'],
  ['contract', 'canary'],
  ['check', 'debrief', 'diff', 'probe', 'why'],
  ['diagnosis'],
  ['project', 'observe'],
  ['manifest', 'runtime', 'lab', 'hook'],
  ['predict'],
  ['clients'],
  ['briefing', 'protocol', 'storage'],
  ['tree'],
  ['text'],
  ['errors.ts', 'memo.ts', 'version.ts'],
];

const files = readdirSync('src', { recursive: true })
  .map((file) => file.replaceAll('\\', '/'))
  .filter((file) => file.endsWith('.ts'));
const importsOf = new Map(
  files.map((file) => {
    const found = readFileSync(`src/${file}`, 'utf8').matchAll(/(?:from |import\()'(\.[^']+)\.js'/g);
    return [file, [...found].map(([, path]) => `${posix.join(posix.dirname(file), path)}.ts`)];
  }),
);
const folderOf = (file) => file.split('/')[0];
const rowOf = (file) => ROWS.findIndex((row) => row.includes(folderOf(file)));

function reachedFrom(starts) {
  const reached = new Set(starts);
  for (const file of reached) for (const next of importsOf.get(file) ?? []) reached.add(next);
  return [...reached];
}

test('every source file has a row', () => {
  expect(files.filter((file) => rowOf(file) < 0)).toEqual(['index.ts']);
});

test('a folder imports only from the rows below it', () => {
  const upward = files.flatMap((file) =>
    importsOf
      .get(file)
      .filter((to) => folderOf(to) !== folderOf(file) && rowOf(to) <= rowOf(file))
      .map((to) => `${file} imports ${to}`),
  );
  expect(upward).toEqual([]);
});

test('observation cannot reach a loader model, even indirectly', () => {
  const observers = files.filter(
    (file) => /^(?:lab|observe)\//.test(file) || /\/(?:driver|transcript)\.ts$/.test(file),
  );
  expect(observers.length).toBeGreaterThan(20);
  expect(
    reachedFrom(observers).filter((file) => /^clients\/(?!model).*loaders?\.ts$|^(?:predict|project)\//.test(file)),
  ).toEqual([]);
});

test('loader models do no I/O of their own', () => {
  const models = reachedFrom(['clients/loaders.ts']).filter((file) => file.startsWith('clients/'));
  expect(
    models.filter((file) =>
      /node:(?:fs|child_process|os|net|http)|process\.env/.test(readFileSync(`src/${file}`, 'utf8')),
    ),
  ).toEqual([]);
});

test('every source file is used', () => {
  const used = reachedFrom(['index.ts', 'runtime/index.ts', 'cli/bin.ts', 'report/html/browser/start.ts']);
  expect(files.filter((file) => !used.includes(file))).toEqual([]);
});

test('an exported type has one meaning', () => {
  const names = files.flatMap(
    (file) => readFileSync(`src/${file}`, 'utf8').match(/(?<=^export (?:interface|type|class) )\w+/gm) ?? [],
  );
  expect(names.filter((name, index) => names.indexOf(name) !== index)).toEqual([]);
});
