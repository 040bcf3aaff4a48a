import { expect, test } from 'vitest';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { contentIn, withChanges } from '../../src/tree/overlay.js';
import { relative } from '../../src/tree/paths.js';
import { walkTree } from '../../src/tree/walk.js';

const file = (text) => ({ kind: 'file', bytes: Buffer.from(text) });

test('an overlay writes, links and removes, and its list of files is that of a walk', () => {
  const tree = { 'a.md': 'old', 'only/b.md': 'b', 'gone/deep/c.md': 'c', flat: 'a file', 'kept.md': 'kept' };
  const before = layoutWorkspace({ tree });
  const after = withChanges(
    before,
    new Map([
      ['a.md', file('new')],
      ['only/b.md', null],
      ['gone', null],
      ['flat/inside.md', file('inside')],
      ['new/link.md', { kind: 'link', bytes: Buffer.from('../a.md') }],
    ]),
  );
  const { view, root } = after;
  expect(after.files().map((path) => [relative(root, path), `${view.read(path)}`])).toEqual([
    ['a.md', 'new'],
    ['flat/inside.md', 'inside'],
    ['kept.md', 'kept'],
    ['new/link.md', 'new'],
  ]);
  expect(after.files()).toEqual(walkTree(view, root));
  expect([view.exists(`${root}/only`), view.exists(`${root}/gone/deep`)]).toEqual([false, false]);
  expect(contentIn(after, 'new/link.md').kind).toBe('link');
  expect(`${contentIn(before, 'a.md').bytes}`).toBe('old');
});
