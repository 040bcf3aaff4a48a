import fc from 'fast-check';
import { expect, test } from 'vitest';
import { findBoundaries } from '../../src/probe/boundaries.js';

/** Each letter is what one release does, and `-` is one that cannot be tried. */
function search(history) {
  const asked = [];
  const boundaries = findBoundaries({
    releases: [...history].map((_, index) => String(index)),
    first: history[0],
    last: history.at(-1),
    isSame: (a, b) => a === b,
    attempt: async (version) => {
      asked.push(version);
      return history[version] === '-' ? null : history[version];
    },
  });
  return { asked, boundaries };
}

async function all(history) {
  const found = [];
  for await (const { before, after, untried } of search(history).boundaries)
    found.push([before.version, ...untried, after.version].join());
  return found;
}

test('finds the first change in about log n tries, none of them twice', async () => {
  const length = fc.integer({ min: 1, max: 200 });
  await fc.assert(
    fc.asyncProperty(length, length, async (old, changed) => {
      const { asked, boundaries } = search('a'.repeat(old) + 'b'.repeat(changed));
      expect((await boundaries.next()).value.after.version).toBe(String(old));
      expect(asked.length).toBeLessThanOrEqual(Math.ceil(Math.log2(old + changed)));
      expect(new Set(asked).size).toBe(asked.length);
    }),
    { seed: 3 },
  );
});

test('tries nothing when the ends are the same', async () => {
  const { asked, boundaries } = search('abba');
  expect((await boundaries.next()).done).toBe(true);
  expect(asked).toEqual([]);
});

test('steps over releases that cannot be tried', async () => {
  expect(await all('aab---bbb')).toEqual(['1,2']);
});

test('names the untried releases that hide a boundary', async () => {
  expect(await all('aa---bb')).toEqual(['1,2,3,4,5']);
});

test('goes on to each later change', async () => {
  expect(await all('aabbbbcddd')).toEqual(['1,2', '5,6', '6,7']);
});
