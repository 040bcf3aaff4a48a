import { readdirSync, rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { releaseDiff, releaseRollback, releaseStatus } from '../../src/api/release.js';
import { applyChanges, listChanges } from '../../src/release/store/changes.js';
import { git } from '../support/repo.js';
import { standIn } from './stand-in.js';
import { change, LOCK, MANIFEST, manifest, read, release, released, useIsolatedMachine } from './support.js';

useIsolatedMachine();

test('the changes between two documents make the second of the first, to the byte', () => {
  const { value } = fc.letrec((tie) => ({
    value: fc.oneof(
      { maxDepth: 3 },
      fc.constantFrom(0, 1, 'a', null, true),
      fc.array(tie('value'), { maxLength: 6 }),
      fc.record({ x: tie('value'), 'a/b': tie('value'), 0: tie('value') }, { requiredKeys: ['x', 'a/b'] }),
    ),
  }));
  const plain = value.map((one) => JSON.parse(JSON.stringify(one)));
  fc.assert(
    fc.property(plain, plain, (before, after) => {
      const changes = JSON.parse(JSON.stringify(listChanges(before, after)));
      return JSON.stringify(applyChanges(before, changes)) === JSON.stringify(after);
    }),
    { seed: 16, numRuns: 2000 },
  );
  const many = (x) => [{ x }, { x }, { x }, { x: 1 }];
  expect(applyChanges(many(1), listChanges(many(1), many(2)))).toEqual(many(2));
});

test('a stored change cannot reach a prototype', () => {
  expect(() => applyChanges({}, [{ at: '/__proto__/polluted', set: 1 }])).toThrow('there is no __proto__');
});

test('a one-line edit commits little, and every release of the chain opens and rolls back', async () => {
  const { dir, id } = await released();
  const ids = [id];
  for (const rule of ['One.', 'Two.', 'Three.']) {
    change(dir, { 'AGENTS.md': `# Rules\n\nUse tabs.\n${rule}\n` });
    ids.push(await release(dir));
    const written = git(dir, 'show', '--name-only', '--format=').split('\n');
    expect(written).toHaveLength(4);
    expect(written.reduce((sum, path) => sum + read(dir, path).length, 0)).toBeLessThan(12_000);
  }
  rmSync(join(dir, '.evidence'), { recursive: true });
  expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: true, evidence: { path: null, url: null } });
  const { sections } = await releaseDiff({ dir, from: ids[1], to: ids[2] });
  expect(sections.find((one) => one.id === 'events').differences).toContainEqual(
    expect.objectContaining({ subject: 'AGENTS.md' }),
  );
  expect(await releaseRollback({ dir, to: ids[2] })).toMatchObject({ verified: true });
  expect(read(dir, 'AGENTS.md')).toContain('Two.');

  const objects = join(dir, '.agent-release/objects');
  rmSync(
    join(
      objects,
      readdirSync(objects).find((name) => read(objects, name).includes('"briefed/snapshot/v1"')),
    ),
  );
  await expect(releaseStatus({ dir })).rejects.toThrow('on which the release builds, is missing');
  expect(read(dir, LOCK)).toContain(ids[2]);
});

test("release diff gives an upgrade's effects outside the classes, and labels the fixture's", async () => {
  const { dir } = await released({ 'CLAUDE.md': 'Own.\n', 'jobs/CLAUDE.md': 'Jobs.\n', 'jobs/a.ts': '' });
  change(dir, { [MANIFEST]: manifest({ claude: '2.1.358' }) });
  standIn.tamper = (result) => result.run.kind === 'fixture' && result.discovery.paths.pop();
  await release(dir);
  const { sections, upgrades } = await releaseDiff({ dir, from: 'previous' });
  const differences = (id) => sections.find((one) => one.id === id).differences;
  expect(upgrades).toMatchObject([{ clients: [{ before: 'claude-code@2.1.226', after: 'claude-code@2.1.358' }] }]);
  expect(differences('graph')).toContainEqual(
    expect.objectContaining({ subject: 'jobs/CLAUDE.md', directories: ['.'] }),
  );
  expect(
    differences('events')
      .filter(({ fixture }) => fixture)
      .map(({ cases }) => cases),
  ).toContainEqual(['truncation-tail']);
});
