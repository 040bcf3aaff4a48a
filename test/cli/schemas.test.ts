// `briefed().json` checks every document against its schema. The commands that need a client are in test/real.
import { expect, test } from 'vitest';
import { briefed, commit, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { validatorOf } from '../support/schemas.js';

function expectSchema(root, id, args, options = {}) {
  const { json } = briefed(root, [...args, '--format', 'json'], options);
  expect(json.schema).toBe(`briefed/${id}/v1`);
  expect(validatorOf(json.schema)({ schema: json.schema })).toBe(false);
  return json;
}

test.each([
  ['explain', 'explain web --client all --target web/a.ts --print'],
  ['check', 'check'],
  ['check', 'check --fix --dry-run'],
  ['rules', 'check --explain'],
  ['diff', 'diff --base HEAD'],
  ['affected', 'affected --base HEAD'],
  ['init', 'init'],
  ['clients', 'clients list'],
  ['clients-verify', 'clients verify'],
  ['doctor', 'doctor'],
  ['contract-compile', 'contract compile --client codex --out out'],
])('%s is the schema of "%s"', (id, line) => {
  const root = writeRepo({
    'AGENTS.md': 'See `web/gone.ts`.\n',
    'CLAUDE.md': '@AGENTS.md\n@gone.md\n',
    'web/a.ts': '',
  });
  commit(root);
  writeFiles(root, { 'web/AGENTS.md': `# Long\n${'A rule.\n'.repeat(5000)}` });
  expectSchema(root, id, line.split(' '), { env: { BRIEFED_CACHE_DIR: tempDir() } });
});

test('each step of a manual canary has its schema', () => {
  const root = writeRepo({ 'AGENTS.md': 'Use tabs.\n' });
  commit(root);
  expectSchema(root, 'canary-plant', ['canary', 'plant', 'AGENTS.md']);
  expectSchema(root, 'canary-score', ['canary', 'score', '-'], { input: 'None.' });
  const saved = briefed(root, ['canary', 'score', '-'], { input: Buffer.from('None.', 'utf16le') });
  expect([saved.status, saved.stderr]).toEqual([2, expect.stringContaining('save it as UTF-8')]);
  expectSchema(root, 'canary-remove', ['canary', 'remove']);
});

test('each step of a release has its schema', () => {
  const waive = ['discovery', 'scope', 'compliance', 'task_outcome', 'enforcement'].map((name) => `${name}: no client`);
  const manifest = `schema: repo-instructions/v1
repository: { owners: [test@example.invalid] }
execution_classes: [{ id: top }]
clients: { codex: { version: 0.177.3, support: predicted } }
policy: { waive: { ${waive.join(', ')} } }
`;
  const root = writeRepo({ '.agent-release.yaml': manifest });
  const step = (name, ...args) => expectSchema(root, `release-${name}`, ['release', name, ...args]);
  const ids = ['Use tabs.\n', 'Use spaces.\n'].map((text) => {
    writeFiles(root, { 'AGENTS.md': text });
    commit(root);
    expect(step('qualify').refusals).toEqual([]);
    for (const gate of ['integrity', 'behavior']) step('approve', '--gate', gate, '--owner', 'test@example.invalid');
    const { release_id, refusals } = step('promote', '--all');
    expect(refusals).toEqual([]);
    commit(root);
    return release_id;
  });
  step('status');
  step('verify');
  step('diff', '--from', ids[0]);
  step('rollback', '--dry-run');
});
