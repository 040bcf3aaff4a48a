// The life of a team's releases, with the workflow of `init --ci` and the real clients.
import { appendFileSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { briefed, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { hostOf } from './actions.js';

const MANIFEST = '.agent-release.yaml';
const resultsOf = (jobs) => Object.fromEntries(Object.entries(jobs).map(([name, { result }]) => [name, result]));

test('two branches merge, CI releases them cheaply, and an upgrade is reverted under a later rule', () => {
  const dir = writeRepo({
    'AGENTS.md': '# Rules\n\nUse tabs.\n',
    'CLAUDE.md': '@AGENTS.md\n',
    'web/AGENTS.md': '# Web\n\nNever edit generated files.\n',
    'web/app.ts': 'export {};\n',
  });
  const read = (path) => readFileSync(join(dir, path), 'utf8');
  const run = (...args) => briefed(dir, [...args, '--format', 'json']);
  git(dir, 'checkout', '-qB', 'main');
  run('init', '--ci', '--package', 'briefed.tgz', '--client', 'codex@0.177.3,claude-code@2.1.226');
  appendFileSync(join(dir, MANIFEST), 'canaries: [truncation-tail]\n');
  commit(dir);
  const origin = join(tempDir(), 'origin');
  git(dir, 'clone', '--quiet', '--bare', '.', origin);
  git(dir, 'remote', 'add', 'origin', origin);
  const host = hostOf(origin, '.github/workflows/instruction-release.yml');
  const expectRun = (expected, ...args) => {
    const jobs = host.run(...args);
    expect(
      resultsOf(jobs),
      Object.values(jobs)
        .map(({ log }) => log)
        .join(''),
    ).toMatchObject(expected);
    return jobs;
  };
  /** Pushes main, and merges the pull request that CI then makes. */
  const release = () => {
    git(dir, 'push', '--quiet', 'origin', 'main');
    const jobs = expectRun(
      { classify: 'success', qualify: 'success', evidence: 'skipped', release: 'success' },
      'push',
    );
    git(dir, 'pull', '--quiet', '--ff-only', 'origin', 'briefed/release');
    git(dir, 'push', '--quiet', 'origin', 'main');
    const { status, json } = run('release', 'status', '--check');
    expect(status).toBe(0);
    return { ...json, log: jobs.release.log };
  };

  expect(release().log).not.toContain('reused');
  expect(host.pullRequests()).toEqual([expect.stringContaining('--head briefed/release --base main')]);
  expectRun({ classify: 'success', qualify: 'skipped', release: 'skipped' }, 'push');

  const edits = { first: 'AGENTS.md', second: 'web/AGENTS.md' };
  for (const [branch, path] of Object.entries(edits)) {
    git(dir, 'checkout', '-qb', branch, 'main');
    writeFiles(dir, { [path]: `${read(path)}A rule of the ${branch} branch.\n` });
    commit(dir);
    git(dir, 'push', '--quiet', 'origin', branch);
  }
  expectRun(
    { classify: 'success', qualify: 'success', evidence: 'success', release: 'skipped' },
    'pull_request',
    'first',
  );
  git(dir, 'checkout', '-q', 'main');
  for (const branch of Object.keys(edits)) git(dir, 'merge', '--quiet', '--no-edit', branch);
  git(dir, 'push', '--quiet', 'origin', 'main');
  const scheduled = expectRun({ classify: 'failure', evidence: 'success', release: 'skipped' }, 'schedule');
  expect(scheduled.evidence.log).not.toContain('reused');
  const merged = release();
  expect(merged.log).toMatch(/reused +\d+ trials/);
  expect(merged.evidence).toEqual({
    path: null,
    url: expect.stringContaining('https://ci.test/acme/shop/actions/runs/'),
  });

  writeFileSync(join(dir, MANIFEST), read(MANIFEST).replace('2.1.226', '2.1.358'));
  commit(dir);
  const upgrade = release().last_known_good.release_id;
  writeFiles(dir, { 'AGENTS.md': `${read('AGENTS.md')}A later rule.\n` });
  commit(dir);
  // Only the two fixture cases and the negative controls are the same experiments as before.
  expect(release().log).toMatch(/reused +8 trials/);

  expect(run('release', 'revert', upgrade).json).toMatchObject({ status: 'reverted', steps: [{ path: MANIFEST }] });
  expect([read(MANIFEST).includes('2.1.226'), read('AGENTS.md').includes('A later rule.')]).toEqual([true, true]);
  commit(dir);
  expect(run('release', 'status', '--check').status).toBe(1);
  expect(release().clients).toMatchObject([{ version: '2.1.226' }, { version: '0.177.3' }]);
});
