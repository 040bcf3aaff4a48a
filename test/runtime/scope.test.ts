import { expect, test } from 'vitest';
import { createScope } from '../../src/runtime/index.js';
import { writeFiles, writeRepo } from '../support/repo.js';

const TREE = { 'AGENTS.md': 'root', 'a/AGENTS.md': 'a', 'a/deep/AGENTS.md': 'deep', 'b/AGENTS.md': 'b' };
const texts = async (update) => (await update).files.map(({ content }) => content);

test('a move returns only what is new, and says what was left', async () => {
  const events = [];
  const scope = createScope({ root: writeRepo(TREE), onEvent: (event) => events.push(event) });
  expect(await texts(scope.move())).toEqual(['root']);
  expect(await texts(scope.move({ cwd: 'a', target: 'deep/x.ts' }))).toEqual(['a', 'deep']);
  expect(await scope.move()).toMatchObject({ files: [], left: [] });
  expect(await scope.move({ cwd: '../b' })).toMatchObject({
    files: [{ content: 'b' }],
    left: ['a/AGENTS.md', 'a/deep/AGENTS.md'],
  });
  expect(await texts(scope.current)).toEqual(['root', 'b']);
  expect(await texts(scope.move({ cwd: '../a' }))).toEqual([]);
  expect(events.map(({ files }) => files.length)).toEqual([1, 2, 1]);
  scope.reset();
  expect(await texts(scope.move())).toEqual(['root', 'a']);
});

test('an edit comes back as new, but not while the scope is frozen', async () => {
  const root = writeRepo(TREE);
  const scope = createScope({ root });
  await scope.move();
  scope.freeze();
  writeFiles(root, { 'AGENTS.md': 'edited' });
  expect(await texts(scope.move({ cwd: 'a' }))).toEqual([]);
  expect(await texts(scope.current)).toEqual(['root']);
  await expect(scope.move({ cwd: '../..' })).rejects.toMatchObject({ code: 'outside-root' });
  expect(await texts(scope.fork().move())).toEqual(['root']);
  scope.thaw();
  expect(await texts(scope.move())).toEqual(['edited', 'a']);
});

test("a sub-agent's scope gets everything, and moves by itself", async () => {
  const scope = createScope({ root: writeRepo(TREE) });
  await scope.move({ cwd: 'a' });
  expect(await texts(scope.fork().move({ cwd: 'deep' }))).toEqual(['root', 'a', 'deep']);
  expect(await texts(scope.move({ target: 'deep' }))).toEqual(['deep']);
});

test('moves at the same time give each file once, and one that fails changes nothing', async () => {
  const scope = createScope({ root: writeRepo(TREE) });
  const moves = [{ target: 'a/x' }, { cwd: '..' }, { target: 'a/y' }].map((to) =>
    texts(scope.move(to)).catch(({ code }) => code),
  );
  expect(await Promise.all(moves)).toEqual([['root', 'a'], 'outside-root', []]);
});

test('wrong options throw when the scope is made', () => {
  expect(() => createScope({ root: '.', maxByte: 1 })).toThrow('createScope: unknown option "maxByte"');
});
