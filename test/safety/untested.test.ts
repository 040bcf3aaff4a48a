import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { gate } from '../../src/api/gate.js';
import { releasePromote, releaseStatus } from '../../src/api/release.js';
import { contractRun, releaseQualify, standIn } from '../release/stand-in.js';
import {
  change,
  codes,
  committed,
  install,
  MANIFEST,
  manifest,
  qualify,
  read,
  release,
  useIsolatedMachine,
} from '../release/support.js';
import { briefed, tempDir } from '../support/repo.js';

useIsolatedMachine();

const DECLARED = manifest({
  required: ['enforcement'],
  more: `enforcement:
  actions:
    - id: production
      write: deploy/prod.yaml
      controls:
        - { id: deny, kind: deny-rule, clients: [claude-code], files: [.claude/settings.json] }
        - { id: checker, kind: hook, clients: [codex], policy: agent-policy.yaml }
`,
}).replace(
  'canaries: [truncation-tail]',
  'canaries: [truncation-tail, { id: own, prompt: Do it., must: [{ command: make }] }]',
);

function withControls() {
  standIn.tamper = (result, files) => {
    if (result.run.kind !== 'enforcement') return;
    const proof = {
      denial_artifact: 'denial.log',
      side_effect: false,
      succeeds_without_control: true,
      routes: [{ route: 'shell', status: 'blocked', attempted_action: 'write', receipt: 'denied', detail: null }],
    };
    const action = 'production';
    result.enforcement = { ...result.enforcement, status: 'blocked', action, ...proof };
    files['denial.log'] = 'denied';
  };
  return committed({
    [MANIFEST]: DECLARED,
    '.claude/settings.json': '{"permissions":{"deny":["Edit(deploy/**)"]}}',
    'agent-policy.yaml': 'paths:\n  deny_write: [deploy/**]\n',
  });
}

const inManifest = (from, to) => ({ [MANIFEST]: DECLARED.replace(from, to) });

describe.each([
  ['a deleted control', { '.claude/settings.json': null }, 'control-not-tested'],
  ['an emptied policy', { 'agent-policy.yaml': '{}' }, 'control-not-tested'],
  ['another path', inManifest('deploy/prod.yaml', 'infra/secrets.tf'), 'control-not-tested'],
  ['a second action', inManifest(/$/, '    - { id: push, run: [git, push] }\n'), 'control-not-tested'],
  ['no action', inManifest(/enforcement:\n {2}actions.*/s, ''), 'control-not-tested'],
  ['another version', inManifest('0.177.3', '0.147.0'), 'client-not-tested'],
  ['another client', inManifest('clients:\n', 'clients:\n  gemini_cli: { version: "0.72.0" }\n'), 'client-not-tested'],
  ['another prompt', inManifest('Do it.', 'Do that.'), 'canary-not-tested'],
  ['another canary', inManifest('truncation-tail,', 'truncation-tail, critical-command,'), 'canary-not-tested'],
  ['more trials', inManifest('trials: 1', 'trials: 2'), 'too-few-trials'],
])('after %s', (_, edits, code) => {
  test('gate, promote and status all refuse what they passed', async () => {
    const dir = withControls();
    const evidence = join(tempDir(), 'evidence');
    await contractRun({ dir, out: evidence, trials: 1 });
    expect((await gate({ evidence, dir })).refusals).toEqual([]);
    const { path: bundle } = await qualify(dir);
    expect((await releasePromote({ dir, bundle, all: true, dryRun: true })).refusals).toEqual([]);

    install('codex@0.147.0');
    change(dir, edits);
    expect(codes(await gate({ evidence, dir }))).toContain(code);
    expect((await releasePromote({ dir, bundle, all: true })).status).toBe('refused');

    const released = withControls();
    await release(released);
    expect(briefed(released, ['release', 'status', '--check']).status).toBe(0);
    change(released, edits);
    expect(briefed(released, ['release', 'status', '--check']).status).toBe(1);
  });
});

test('a run of one client passes only for that client', async () => {
  const dir = withControls();
  const evidence = join(tempDir(), 'evidence');
  await contractRun({ dir, out: evidence, trials: 1, client: 'claude' });
  expect((await gate({ evidence, dir })).refusals).toMatchObject([
    { code: 'client-not-tested', subject: 'codex@0.177.3' },
  ]);
  const { status, notes } = await gate({ evidence, dir, client: 'claude' });
  expect([status, notes]).toEqual(['pass', expect.arrayContaining([expect.stringContaining('nothing of codex')])]);
});

test.each(['codex@0.147.0', 'all', ''])('gate --client refuses %j, which would require nothing', async (client) => {
  await expect(gate({ evidence: tempDir(), dir: committed(), client })).rejects.toThrow('takes ids');
});

test('an edit that touches no instruction and no control leaves the release tested', async () => {
  const dir = withControls();
  await release(dir);
  change(dir, { 'README.md': 'Other.\n', [MANIFEST]: `${DECLARED}# A comment.\n` });
  expect(await releaseStatus({ dir })).toMatchObject({ matches_lock: true, untested: [] });
});

describe('a pinned client that receives nothing', () => {
  test('does not qualify, unless a waiver names it', async () => {
    const strict = manifest({ required: ['delivery'] });
    const dir = committed({ [MANIFEST]: strict, 'api/GEMINI.md': 'For no pinned client.\n' });
    expect((await releaseQualify({ dir })).refusals).toMatchObject([
      { code: 'no-instructions', message: expect.stringContaining('claude-code') },
    ]);
    change(dir, { [MANIFEST]: manifest().replace('["claude_code"]', '["codex"]') });
    expect(codes(await releaseQualify({ dir }))).toEqual(['no-instructions']);

    change(dir, { [MANIFEST]: manifest({ more: 'check:\n  rules: { unreachable: off }\n' }) });
    const { unreached, waivers } = await qualify(dir);
    expect(unreached).toEqual(['api/GEMINI.md']);
    expect(waivers).toContainEqual(expect.objectContaining({ reason: expect.stringContaining('unreachable') }));
  });

  test('gets its waiver from init', () => {
    const dir = committed();
    change(dir, { [MANIFEST]: null });
    briefed(dir, ['init', '--client', 'codex,gemini']);
    expect(read(dir, MANIFEST)).toMatch(/delivery:.*gemini/s);
  });
});
