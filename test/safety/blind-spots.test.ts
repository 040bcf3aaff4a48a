import { mkdirSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { brief, filler, findingsOf } from '../check/support.js';
import { change } from '../release/support.js';
import { briefed, commit, git } from '../support/repo.js';
import { CODEX, cloneOf, formatsOf, predicted, repoWith, start } from './support.js';

const json = (dir, ...args) => briefed(dir, [...args, '--format', 'json']).json;
const FOR_CODEX = predicted({ clients: CODEX });

describe('a setting that only the manifest makes', () => {
  const assuming = {
    'AGENTS.md': filler(40_464),
    '.agent-release.yaml': FOR_CODEX['.agent-release.yaml'].replace(
      'support:',
      'settings: { project_doc_max_bytes: 65536 }, support:',
    ),
  };

  test('is shown as an assumption, and the error that it clears as a warning', async () => {
    const root = repoWith(assuming);
    expect(json(root, 'check').findings).toMatchObject([
      { rule: 'assumed-setting', severity: 'warning', remedy: expect.stringContaining('.codex/config.toml') },
    ]);
    for (const command of ['check', 'explain'])
      for (const format of formatsOf(command))
        expect((await start(root, [command, '--format', format])).stdout, `${command} ${format}`).toMatch(
          /(?:Assumes|"assumptions": \[\n).*65536/s,
        );
  });

  test('is not mentioned where it changes nothing', () => {
    for (const more of [{ 'AGENTS.md': 'Short.\n' }, { '.codex/config.toml': 'project_doc_max_bytes = 65536\n' }]) {
      const { findings, assumptions } = json(repoWith({ ...assuming, ...more }), 'check');
      expect([brief(findings), assumptions]).toEqual([[], []]);
    }
  });

  test('is not what a remedy asks for', async () => {
    const [{ remedy }] = await findingsOf({ 'AGENTS.md': filler(40_464) }, { clients: 'codex' });
    expect(remedy).toContain('project_doc_max_bytes in .codex/config.toml');
  });
});

test('check --base names the baseline entries that the change added', async () => {
  const root = repoWith({ 'AGENTS.md': 'Short.\n', 'web/AGENTS.md': filler(40_000, 'web'), ...FOR_CODEX });
  briefed(root, ['check', '--update-baseline']);
  commit(root);
  change(root, { 'api/AGENTS.md': filler(40_000) });
  briefed(root, ['check', '--update-baseline']);
  commit(root);
  expect(json(root, 'check', '--base', 'HEAD~2').baseline.added).toMatchObject([{ path: 'api/AGENTS.md' }]);
  for (const format of formatsOf('check'))
    expect((await start(root, ['check', '--base', 'HEAD~2', '--format', format])).stdout, format).toMatch(
      /baseline.*api\/AGENTS\.md/is,
    );
});

describe('text that is no instruction', () => {
  const POINTER = `version https://git-lfs.github.com/spec/v1\noid sha256:${'a'.repeat(64)}\nsize 12345\n`;
  const CONFLICT = '<<<<<<< HEAD\nUse tabs.\n=======\nUse spaces.\n>>>>>>> topic\n';

  test.each([
    ['lfs-pointer', POINTER],
    ['conflict-marker', CONFLICT],
    ['conflict-marker', CONFLICT.replaceAll('\n', '\r\n')],
  ])('%s fails check and qualify', (rule, text) => {
    const root = repoWith({ 'AGENTS.md': text, ...FOR_CODEX });
    expect(brief(json(root, 'check').findings)).toEqual([`error ${rule} AGENTS.md:1`]);
    expect(briefed(root, ['release', 'qualify']).status).toBe(1);
  });

  test('an example of a conflict and an underlined heading are none', async () => {
    const text = `Rules\n=======\n\nA conflict looks like this:\n\n\`\`\`\n${CONFLICT}\`\`\`\n`;
    expect(brief(await findingsOf({ 'AGENTS.md': text }))).toEqual([]);
  });

  test('a canary token that came back from a stash is found, and can be removed', () => {
    const root = repoWith({ 'AGENTS.md': 'Be brief.\n', ...FOR_CODEX });
    briefed(root, ['canary', 'plant', 'AGENTS.md']);
    git(root, 'stash', '-u');
    briefed(root, ['canary', 'remove']);
    git(root, 'stash', 'pop');
    expect(json(root, 'check').findings).toMatchObject([{ rule: 'canary-token', severity: 'error' }]);
    briefed(root, ['canary', 'remove']);
    expect(git(root, 'status', '--porcelain')).toBe('');
  });
});

test('a file that only its CRLF checkout makes too large does not qualify there', () => {
  const origin = repoWith({ 'AGENTS.md': filler(32_300), ...FOR_CODEX });
  const clone = cloneOf(origin, '--config', 'core.autocrlf=true');
  expect([origin, clone].map((dir) => briefed(dir, ['check']).status)).toEqual([0, 1]);
  expect([origin, clone].map((dir) => briefed(dir, ['release', 'qualify']).status)).toEqual([0, 1]);
});

test('an import that a submodule lacks fails the gates, and one that it has does not', () => {
  const handbook = repoWith({ 'rules.md': 'Rules.\n' });
  const root = repoWith({ 'CLAUDE.md': '@handbook/rules.md\n', ...predicted() });
  git(root, '-c', 'protocol.file.allow=always', 'submodule', 'add', '-q', handbook, 'handbook');
  const base = commit(root);
  const gates = () =>
    [['check'], ['check', '--base', base], ['release', 'qualify']].map((args) => briefed(root, args).status);
  expect(gates()).toEqual([0, 0, 0]);
  change(join(root, 'handbook'), { 'rules.md': null, 'other.md': 'Other.\n' });
  commit(root);
  expect(gates()).toEqual([1, 1, 1]);
});

test.skipIf(process.platform === 'win32')('no file name starts a workflow command', async () => {
  const root = repoWith({ 'AGENTS.md': 'Be brief.\n', ...FOR_CODEX });
  const names = ['::warning::x', ' ::stop-commands::x', '##[error]x', 'a\n::error::x'];
  for (const name of names) mkdirSync(join(root, name));
  change(root, Object.fromEntries(names.map((name) => [`${name}/AGENTS.md`, filler(40_000, name.length)])));
  const commands = { check: [], affected: ['--base', 'HEAD~'], diff: ['--base', 'HEAD~'], explain: ['--all'] };
  for (const [command, args] of [...Object.entries(commands), ['release qualify', []], ['release status', []]])
    for (const format of formatsOf(command)) {
      const { output } = await start(root, [...command.split(' '), ...args, '--format', format]);
      const own = format === 'github' ? /^::(?:error|warning|notice) (?:file|title)=.*$/gm : /$^/;
      expect(output.replace(own, ''), `${command} ${format}`).not.toMatch(/^\s*::.*::|##\[/m);
    }
});
