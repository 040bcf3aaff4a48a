import { join } from 'node:path';
import { expect, test } from 'vitest';
import { selectFiles } from '../../src/lab/selection.js';
import { relative } from '../../src/tree/paths.js';
import { openWorkingTree } from '../../src/tree/workspace.js';
import { commit, git, writeRepo } from '../support/repo.js';

const INNER = {
  'inner/.gitignore': '.env\nbuild\nCLAUDE.local.md\n',
  'inner/.env': 'SECRET=1',
  'inner/build/out.js': '',
  'inner/CLAUDE.local.md': 'Mine.\n',
  'inner/kept.txt': '',
};

function copiedFiles(root) {
  const { workspace } = openWorkingTree(root);
  const files = [...selectFiles(workspace, []).paths].filter((path) => workspace.view.isFile(path));
  return files.map((path) => relative(workspace.root, path)).sort();
}

test.each([
  ['an inner repository', ['.', 'inner'], false],
  ['a submodule', ['.', 'inner'], true],
  ['a repository in a folder without git', ['inner'], false],
])('of what %s ignores, only instructions are copied', (_, repositories, isTracked) => {
  const root = writeRepo(INNER, { git: [] });
  for (const dir of repositories) git(join(root, dir), 'init', '-q');
  if (isTracked) for (const dir of ['inner', '.']) commit(join(root, dir));
  expect(copiedFiles(root)).toEqual(['inner/.gitignore', 'inner/CLAUDE.local.md', 'inner/kept.txt']);
});

test('where git cannot say what is ignored, dependencies and .env files are left out', () => {
  const tree = { 'a.txt': '', '.env.local': '', 'web/.env': '', 'web/node_modules/p/index.js': '' };
  expect(copiedFiles(writeRepo(tree, { git: [] }))).toEqual(['a.txt']);
});
