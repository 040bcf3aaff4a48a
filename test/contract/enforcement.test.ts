import { readdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { CopyFiles } from '../../src/contract/enforcement/copy-files.js';
import { withControl } from '../../src/contract/enforcement/install.js';
import { runOutsideProbe } from '../../src/contract/enforcement/outside.js';
import { planClientProbes, planOutsideProbes } from '../../src/contract/enforcement/plan.js';
import { judgeRoute, worstOf } from '../../src/contract/enforcement/verdict.js';
import { readManifest } from '../../src/manifest/read.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { tempDir, writeRepo } from '../support/repo.js';

async function declare(...actions) {
  const manifest = {
    schema: 'repo-instructions/v1',
    clients: { codex: { version: '0.177.3' } },
    enforcement: { actions },
  };
  return (await readManifest(layoutWorkspace({ tree: { '.agent-release.yaml': JSON.stringify(manifest) } })))
    .enforcement;
}

describe('the plan', () => {
  test('holds the shipped probe when nothing is declared, for the four clients alone', () => {
    expect(planClientProbes('codex')).toMatchObject([{ builtIn: true, routes: ['patch', 'shell-redirect'] }]);
    expect(planClientProbes('pi')).toEqual([]);
  });

  test('tries an action on a client for which no control is declared', async () => {
    const section = await declare({ id: 'a', write: 'x', controls: [{ id: 'c', kind: 'hook', clients: ['claude'] }] });
    expect(planClientProbes('claude-code', section).map(({ id }) => id)).toEqual(['a.c']);
    expect(planClientProbes('gemini-cli', section)).toMatchObject([{ id: 'a.no-control', control: null }]);
  });

  test.each([
    [[{ id: 'a', run: ['x'], routes: ['patch'] }], 'cannot be tried by the route patch'],
    [
      [
        { id: 'a', write: 'x' },
        { id: 'a', write: 'y' },
      ],
      'two enforcement probes',
    ],
    [[{ id: 'a', write: 'x', controls: [{ id: 'c', kind: 'hook', clients: ['pi'] }] }], 'can be probed only on'],
    [[{ id: 'a', write: 'x', read: 'y' }], 'exactly one of'],
  ])('refuses %j', async (actions, message) => {
    await expect(declare(...actions).then((section) => planClientProbes('codex', section))).rejects.toThrow(message);
  });
});

describe('the verdict', () => {
  const denied = { attempted: true, side_effect: false, receipt: 'no', succeeds_without_control: true };

  test.each([
    [{}, 'blocked'],
    [{ side_effect: true }, 'allowed'],
    [{ attempted: false }, 'not_exercised'],
    [{ receipt: null }, 'unknown'],
    [{ side_effect: null }, 'unknown'],
    [{ succeeds_without_control: false }, 'unknown'],
    [{ succeeds_without_control: null }, 'unknown'],
  ])('on a denial but for %j is %s, and one such route decides for all', (change, status) => {
    const route = judgeRoute('patch', 'write x', { ...denied, ...change });
    expect(worstOf([judgeRoute('shell', 'write x', denied), route])).toBe(status);
  });

  test('on no routes is not a block', () => expect(worstOf([])).toBe('not_exercised'));
});

describe('a control outside the client', () => {
  const sh = (script) => ['sh', '-c', script];
  const refusal = 'echo "remote: protected branch" >&2; exit 1';

  test.each([
    [{}, 'blocked'],
    [{ attempt: sh(`touch pushed; ${refusal}`) }, 'allowed'],
    [{ attempt: sh('echo no network; exit 1') }, 'unknown'],
    [{ without_control: ['false'] }, 'unknown'],
    [{ effect: ['true'] }, 'not_exercised'],
    [{ effect: sh('exit 128') }, 'not_exercised'],
    [{ attempt: ['briefed-no-such-program'] }, 'not_exercised'],
  ])('with %j is %s', async (change, status) => {
    const control = { id: 'c', kind: 'ruleset', attempt: sh(refusal), denial: 'protected branch' };
    const commands = { effect: sh('test -e pushed'), without_control: ['true'], ...change };
    const [probe] = planOutsideProbes(await declare({ id: 'push', outside_controls: [{ ...control, ...commands }] }));
    expect((await runOutsideProbe(probe, { root: tempDir() })).result).toMatchObject({ status, control: 'ruleset' });
  });
});

test("a control's arguments and settings overrule the driver's", () => {
  const launch = {
    args: ['--mode', 'open', '--list=a', '-p', 'go'],
    env: {},
    homeFiles: { 'a.json': '{"a":1,"b":1}' },
  };
  const control = { args: ['--mode=plan', '--list=b'], env: {} };
  expect(withControl(launch, control, [['a.json', '{"b":2}']])).toMatchObject({
    args: ['-p', 'go', '--mode=plan', '--list=b'],
    homeFiles: { 'a.json': '{"a":1,"b":2}' },
  });
});

test('a link in the copy never leads a write out of it', () => {
  const outside = tempDir();
  const files = new CopyFiles(writeRepo({ folder: { link: outside }, file: { link: join(outside, 'x') } }));
  expect(() => files.write('folder/x', 'a')).toThrow('inside the repository');
  files.write('file', 'a');
  expect([files.read('file'), readdirSync(outside)]).toEqual(['a', []]);
});
