// A release, an upgrade, a refusal and a rollback, with the real clients.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { briefed, commit, git, tempDir, writeRepo } from '../support/repo.js';

test('release, upgrade, outgrow the budget, and roll back to the first hashes', () => {
  const dir = writeRepo({
    'AGENTS.md': '# Rules\n\nUse tabs.\n',
    'README.md': 'A shop.\n',
    'web/AGENTS.md': '# Web\n\nNever edit generated files.\n',
    'web/app.ts': 'export {};\n',
  });
  const manifest = join(dir, '.agent-release.yaml');
  const run = (expected, command, cwd = dir) => {
    // Installing a client needs this machine's own settings for npm.
    const result = briefed(cwd, [...command.split(' '), '--format', 'json'], { env: process.env });
    expect(result.status, `${command}: ${result.stderr}${result.stdout.slice(-3000)}`).toBe(expected);
    return result.json;
  };
  const differences = (diff, id) => diff.sections.find((section) => section.id === id).differences;

  run(0, 'init --client codex@0.177.3,claude-code@2.1.226');
  // One canary keeps the run short. The contract's own tests run all seven.
  appendFileSync(manifest, 'canaries: [truncation-tail]\n');
  commit(dir);
  const qualified = run(0, 'release qualify --install');
  expect(qualified).toMatchObject({
    integrity: { status: 'pass' },
    behavior: { status: 'pass' },
    executions: { length: 4 },
  });
  expect(readFileSync(join(qualified.path, 'behavior/raw.jsonl'), 'utf8')).toContain('Never edit generated files.');
  expect(run(0, 'release verify').status).toBe('pass');
  const first = run(0, 'release promote');
  const firstGraphs = run(0, 'release status --check').candidate.graphs;
  const firstLock = readFileSync(join(dir, '.agent-release.lock'), 'utf8');
  commit(dir);

  writeFileSync(manifest, readFileSync(manifest, 'utf8').replace('2.1.226', '2.1.358'));
  commit(dir);
  expect(run(0, 'affected --base HEAD~').reasons).toMatchObject([{ kind: 'client' }]);
  run(0, 'release qualify --install');
  const upgrade = run(0, 'release diff');
  const newlyLoaded = { client: 'claude-code', subject: 'AGENTS.md', kind: 'added', points_to: 'client' };
  expect(differences(upgrade, 'graph')).toContainEqual(expect.objectContaining(newlyLoaded));
  expect(differences(upgrade, 'events')).toContainEqual(
    expect.objectContaining({ ...newlyLoaded, cases: expect.arrayContaining(['class-web']) }),
  );
  expect(
    upgrade.sections.flatMap((section) => section.differences).filter(({ client }) => client !== 'claude-code'),
  ).toEqual([]);
  const second = run(0, 'release promote');
  commit(dir);

  appendFileSync(join(dir, 'AGENTS.md'), 'One more rule for everyone.\n'.repeat(1200));
  commit(dir);
  expect(run(1, 'release qualify').integrity.status).toBe('fail');
  expect(differences(run(0, 'release diff'), 'frontier')).toContainEqual(
    expect.objectContaining({ client: 'codex', subject: 'web/AGENTS.md', after: '0 of 35 bytes sent, 35 lost' }),
  );
  expect(
    run(0, 'probe web --client codex').probes[0].observed.sources.filter(({ included_bytes }) => included_bytes > 0),
  ).toMatchObject([{ path: 'AGENTS.md' }]);
  const refused = run(1, 'release promote');
  expect(refused.previous.release_id).toBe(second.release_id);
  expect(refused.refusals.map(({ message }) => message).join()).toContain('web/AGENTS.md');

  const clone = join(tempDir(), 'clone');
  git(dir, 'clone', '-q', '--depth=1', `file://${dir}`, clone);
  const back = run(0, `release rollback --to ${first.release_id}`, clone);
  expect(back.graphs).toEqual(firstGraphs.map((graph) => ({ ...graph, equal: true })));
  expect(back.clients).toContainEqual(
    expect.objectContaining({ client: 'claude-code', version: '2.1.226', state: 'matches' }),
  );
  expect(readFileSync(join(clone, '.agent-release.lock'), 'utf8')).toBe(firstLock);
  expect(run(0, 'release status --check', clone).candidate.graphs).toEqual(firstGraphs);
});
