import { readFileSync, realpathSync, rmSync } from 'node:fs';
import { join, posix } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { ancestors, chain, isInside, relative, resolve } from '../../src/tree/paths.js';
import { revisionWorkspace, trackableWorkspace } from '../../src/tree/portable.js';
import { walkTree } from '../../src/tree/walk.js';
import { openWorkingTree } from '../../src/tree/workspace.js';
import { commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';

const LINKS = {
  'real/deep/a.md': 'text',
  'real/b.md': 'beside',
  short: { link: 'real/deep' },
  'through.md': { link: 'short/../b.md' },
  dangling: { link: 'gone' },
  ping: { link: 'pong' },
  pong: { link: 'ping' },
};
const listing = ({ root, files, view }) =>
  Object.fromEntries(files().map((path) => [relative(root, path), view.readLink(path) ?? `${view.read(path)}`]));

test.each([
  ['on disk', () => openWorkingTree(writeRepo(LINKS)).workspace],
  ['in memory', () => layoutWorkspace({ tree: LINKS })],
])('links resolve as the kernel resolves them, %s', (_, open) => {
  const { view, root } = open();
  const found = (path) => [view.resolve(`${root}/${path}`).kind, relative(root, view.realPath(`${root}/${path}`))];
  expect(found('short/a.md')).toEqual(['file', 'real/deep/a.md']);
  expect(found('through.md')).toEqual(['file', 'real/b.md']);
  expect(['dangling', 'ping', 'ping/x', 'real/B.md', 'real/b.md/x'].map((path) => found(path)[0])).toEqual([
    'missing',
    'loop',
    'loop',
    'missing',
    'missing',
  ]);
});

test('the root is the nearest .git, by real path', () => {
  const root = writeRepo({ 'sub/pkg/a': '', alias: { link: 'sub/pkg' } }, { git: ['.', 'sub'] });
  const { workspace, dir } = openWorkingTree(join(root, 'alias'));
  expect([workspace.root, dir]).toEqual([join(realpathSync(root), 'sub'), join(root, 'sub/pkg')]);
});

test('a commit and the trackable tree hold no ignored file and nothing above the root', () => {
  const root = writeRepo({
    'a.md': 'one',
    'l.md': { link: 'a.md' },
    '.gitignore': 'secret*',
    'secret.md': 'x',
    '../up.md': 'x',
  });
  const first = commit(root);
  writeFiles(root, { 'a.md': 'two', 'new.md': 'new' });
  const [then, now] = [revisionWorkspace(root, first), trackableWorkspace(root)];
  expect(listing(then)).toEqual({ '.gitignore': 'secret*', 'a.md': 'one', 'l.md': 'a.md' });
  expect(listing(now)).toEqual({ '.gitignore': 'secret*', 'a.md': 'two', 'l.md': 'a.md', 'new.md': 'new' });
  expect(now.view.exists(`${now.root}/../up.md`)).toBe(false);
  expect(() => revisionWorkspace(root, '--all')).toThrow('knows no commit');
});

test('converted line ends, a sparse checkout and flattened links do not change the trackable tree', () => {
  const origin = writeRepo({
    'a.md': 'one\ntwo\n',
    'kept.md': 'one\r\n',
    'l.md': { link: 'a.md' },
    'far/b.md': 'far\n',
  });
  commit(origin);
  const clone = join(tempDir(), 'clone');
  git(origin, 'clone', '-q', '--sparse', '-c', 'core.autocrlf=true', '-c', 'core.symlinks=false', '.', clone);
  expect(readFileSync(join(clone, 'a.md'), 'utf8')).toBe('one\r\ntwo\r\n');
  expect(listing(trackableWorkspace(clone))).toEqual(listing(revisionWorkspace(origin, 'HEAD')));
});

test('the listing that git helps with is the one that a walk gives', () => {
  const root = writeRepo({
    'a/kept': '',
    'a/gone': '',
    'vendor/node_modules/x': '',
    '.gitignore': 'out\n',
    link: { link: 'a' },
  });
  commit(root);
  rmSync(join(root, 'a/gone'));
  writeFiles(root, {
    'a/new': '',
    'out/deep/AGENTS.md': '',
    'target/CACHEDIR.TAG': '',
    'inner/.git/HEAD': '',
    'inner/é b': '',
  });
  const { view, files } = openWorkingTree(root).workspace;
  expect(files()).toEqual(walkTree(view, root));
  expect(files().map((path) => relative(root, path))).toEqual([
    '.gitignore',
    'a/kept',
    'a/new',
    'inner/é b',
    'link',
    'out/deep/AGENTS.md',
  ]);
});

test('the files are listed through a conflict, a submodule and a file that became a directory', () => {
  const root = writeRepo({ 'a.md': 'base', 'gone.md': '', was: '', 'x\ty\nz.md': '', 'é/😀.md': '', 'b.ts': '' });
  commit(root);
  git(root, 'checkout', '-q', '-b', 'side');
  writeFiles(root, { 'a.md': 'side' });
  const id = commit(root);
  git(root, 'checkout', '-q', 'main');
  writeFiles(root, { 'a.md': 'main' });
  commit(root);
  expect(() => git(root, 'merge', 'side')).toThrow();
  git(root, 'update-index', '--add', '--cacheinfo', `160000,${id},sub.md`);
  for (const name of ['gone.md', 'was']) rmSync(join(root, name));
  writeFiles(root, { 'was/in.md': '', 'sub.md/.git/HEAD': '', 'sub.md/own.md': '', 'new.md': '' });

  const { workspace } = openWorkingTree(root);
  const found = workspace
    .files()
    .filter((path) => path.endsWith('.md'))
    .map((path) => relative(root, path));
  expect(found).toEqual(['a.md', 'new.md', 'sub.md/own.md', 'was/in.md', 'x\ty\nz.md', 'é/😀.md']);
  expect(workspace.files()).toEqual(walkTree(workspace.view, root));
});

test.each([
  ['declared', ['one.js'], false],
  ['declared and not', ['one.js', 'two'], false],
  ['not declared, although another is', ['two'], false],
  ['not declared, in a split index', ['two'], true],
])('the files in submodules are found: %s', (_, names, isSplit) => {
  const root = writeRepo({ '.gitmodules': '[submodule "one"]\n\tpath = one.js\n', 'a.md': '' });
  const id = commit(root);
  for (const name of names) {
    git(root, 'update-index', '--add', '--cacheinfo', `160000,${id},${name}`);
    writeFiles(root, { [`${name}/.git/HEAD`]: '', [`${name}/own.md`]: '' });
  }
  if (isSplit) git(root, 'update-index', '--split-index');
  const { workspace } = openWorkingTree(root);
  expect(workspace.files().map((path) => relative(root, path))).toEqual([
    '.gitmodules',
    'a.md',
    ...names.map((name) => `${name}/own.md`),
  ]);
});

test('the quick ways to resolve and to chain paths agree with the plain ones', () => {
  const path = fc
    .array(fc.constantFrom('a', 'bc', '.d', '.', '..', ''), { maxLength: 4 })
    .map((parts) => parts.join('/'));
  const property = fc.property(path, path, (first, second) => {
    const top = posix.resolve('/', first);
    const bottom = resolve(top, second);
    expect([resolve(first, second), bottom]).toEqual([posix.resolve('/', first, second), posix.resolve(top, second)]);
    expect(chain(top, bottom)).toEqual(
      ancestors(bottom)
        .filter((dir) => isInside(top, dir))
        .reverse(),
    );
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('untracked files and those above the root are local', () => {
  const root = writeRepo({ 'a.md': '', '../up.md': '' });
  commit(root);
  writeFiles(root, { 'b.md': '' });
  const { workspace } = openWorkingTree(root);
  expect(['a.md', 'b.md', '../up.md'].map((path) => workspace.isLocal(join(root, path)))).toEqual([false, true, true]);
});

test('a chain does not mistake a longer name for a child', () => {
  expect([chain('/a', '/a/b/c'), chain('/a', '/ab')]).toEqual([['/a', '/a/b', '/a/b/c'], []]);
});
