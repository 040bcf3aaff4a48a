import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { discoverInstructions } from '../../src/runtime/index.js';
import { brief } from '../check/support.js';
import { briefed, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import {
  CODEX,
  filesIn,
  formatsOf,
  predicted,
  releaseByCli,
  repoWith,
  repoWithSecrets,
  SECRET,
  secretsIn,
  start,
  useEncodingFilter,
} from './support.js';

describe('a secret in each private place', () => {
  /** The commands that run a client are in `test/real/safety.test.ts`. */
  const COMMANDS = [
    ['explain', '--client all --all'],
    ['explain', 'web --target web/a.ts --client all --all'],
    ['check', '--client all --notes'],
    ['check', '--client all --notes --base HEAD~'],
    ['check', '--client all --fix --dry-run'],
    ['check', '--client all --fix'],
    ['check', '--client all --update-baseline'],
    ['diff', '--client all --all --base HEAD~'],
    ['diff', '--client all --all --base HEAD'],
    ['diff', '--all --from claude-code --to codex'],
    ['affected', '--base HEAD~'],
    ['release qualify', '--keep-going'],
    ['release verify', ''],
    ['release promote', '--all'],
    ['release status', ''],
    ['release diff', '--from candidate'],
    ['release rollback', '--dry-run'],
    ['init', '--ci'],
    ['canary plant', 'AGENTS.md'],
    ['canary remove', ''],
  ];

  test('is in no output and no written file, whatever the command and the format', async () => {
    const root = repoWithSecrets(predicted({ clients: { ...CODEX, claude_code: '2.1.358' } }));
    const top = join(root, '../../..');
    const before = filesIn(top);
    const leaks = [];
    for (const [command, options] of COMMANDS) {
      const runs = formatsOf(command).map(async (format) => {
        const line = `${command} ${options} --format ${format}`;
        const { output } = await start(root, line.split(/ +/));
        expect(output, line).not.toMatch(/unknown option|fault in briefed/);
        leaks.push(...secretsIn(output).map((secret) => `${line}: ${secret}`));
      });
      await Promise.all(runs);
    }
    const written = Object.entries(filesIn(top)).filter(([path]) => !(path in before));
    expect(written.map(([path]) => path)).toContain(join(root, '.briefed-baseline.json'));
    expect([...leaks, ...written.flatMap(([path, text]) => secretsIn(text).map((one) => `${path}: ${one}`))]).toEqual(
      [],
    );
  }, 600_000);

  test('is shown to a user who asks', () => {
    const root = repoWithSecrets();
    const sent = ['env', 'gitconfig', 'skipped', 'assumed', 'filtered', 'excluded', 'above', 'personal'];
    for (const args of [['--print'], ['--format', 'html', '--show-private']])
      expect(secretsIn(briefed(root, ['explain', '-c', 'claude', ...args]).stdout)).toEqual(
        expect.arrayContaining(sent.map((place) => SECRET + place)),
      );
    expect(briefed(root, ['check', '--show-private']).stdout).toContain(`${SECRET}personal`);
  });

  test('leaves the path and the size of its file in a finding', () => {
    const { findings } = briefed(repoWithSecrets(), ['check', '-c', 'claude', '--format', 'json']).json;
    expect(findings.find(({ rule }) => rule === 'invalid-settings')).toMatchObject({
      path: '.claude/settings.local.json',
      message: expect.stringMatching(/\d+ bytes/),
      excerpt: null,
    });
  });
});

describe('private-import', () => {
  const found = (root, ...args) =>
    brief(
      briefed(root, ['check', '-c', 'claude,gemini', '--format', 'json', ...args]).json.findings.filter(
        ({ rule }) => rule === 'private-import',
      ),
    );

  test('names each import and link that sends a private file, and no personal instruction file', () => {
    expect(found(repoWithSecrets())).toEqual([
      'error private-import CLAUDE.md:2',
      'error private-import CLAUDE.md:3',
      ...[4, 5, 6, 7, 8].map((line) => `warning private-import CLAUDE.md:${line}`),
      'warning private-import GEMINI.md:1',
    ]);
  });

  test('stops the pull request that adds one, although CI has no such file', () => {
    const root = repoWith({ 'CLAUDE.md': '@.env.example\n', '.env.example': 'DB=\n', '.gitignore': '.env\n' });
    expect(found(root)).toEqual([]);
    writeFiles(root, { 'CLAUDE.md': '@.env.example\n@.env\n' });
    commit(root);
    expect(found(root, '--base', 'HEAD~')).toEqual(['error private-import CLAUDE.md:2']);
  });
});

describe('a release is made from what git holds', () => {
  const TREE = { 'CLAUDE.md': '@notes.md\n', 'notes.md': 'Tracked.\n', ...predicted() };

  test.each(['--skip-worktree', '--assume-unchanged'])('%s puts no local text in it', (flag) => {
    const root = repoWith(TREE);
    git(root, 'update-index', flag, 'notes.md');
    writeFiles(root, { 'notes.md': SECRET });
    releaseByCli(root);
    const stored = Object.values(filesIn(join(root, '.agent-release')));
    expect(stored).toContain('Tracked.\n');
    expect(secretsIn([...stored, ...Object.values(filesIn(join(root, '.evidence')))].join())).toEqual([]);
  });

  test('a file that git holds encoded is refused by name, and is no change in a clean tree', () => {
    const root = writeRepo({ ...TREE, 'notes.md': SECRET, '.gitattributes': 'notes.md filter=crypt\n' });
    useEncodingFilter(root);
    commit(root);
    const { status, json } = briefed(root, ['release', 'qualify', '--keep-going', '--format', 'json']);
    expect([status, json.refusals]).toMatchObject([1, [{ message: expect.stringContaining('notes.md') }]]);
    expect(briefed(root, ['release', 'promote', '--all']).status).not.toBe(0);
    expect(briefed(root, ['diff', '--base', 'HEAD', '--format', 'json']).json).toMatchObject({
      compared: true,
      changes: [],
    });
    expect(Object.entries(filesIn(root)).flatMap(([path, text]) => (text.includes(SECRET) ? path : []))).toEqual([
      join(root, 'notes.md'),
    ]);
  });
});

describe('the runtime', () => {
  test.each(['.git/config', '.env', 'config/prod.env', 'ignored.json'])('follows nothing to %s', async (path) => {
    const tree = { [path]: SECRET, '.gitignore': 'ignored.json\n' };
    const linked = writeRepo({ ...tree, 'AGENTS.md': { link: path } });
    const importing = writeRepo({ ...tree, 'CLAUDE.md': `@${path}\n` });
    const cases = [
      { root: linked },
      { root: linked, emulate: 'codex' },
      { root: linked, emulate: 'codex', confine: true },
      { root: importing, emulate: 'claude-code' },
    ];
    for (const options of cases) {
      const result = await discoverInstructions(options);
      expect(JSON.stringify(result)).not.toContain(SECRET);
      expect(result.skipped).toMatchObject([{ reason: 'private' }]);
      expect(JSON.stringify(await discoverInstructions({ ...options, followPrivate: true }))).toContain(SECRET);
    }
  });
});

describe("the hook's audit log", () => {
  function logOf(tool_name, tool_input) {
    const root = repoWith({ 'policy.yaml': 'audit_log: audit.jsonl\n' });
    const input = JSON.stringify({ hook_event_name: 'PreToolUse', cwd: root, tool_name, tool_input });
    expect(briefed(root, ['hook', '-c', 'claude-code', '--policy', 'policy.yaml'], { input }).status).toBe(0);
    expect(git(root, 'status', '--porcelain')).toBe('');
    return readFileSync(join(root, 'audit.jsonl'), 'utf8');
  }

  test('masks values given as passwords, keys and tokens, and stays out of git', () => {
    const commands = [
      `PGPASSWORD=${SECRET} psql`,
      `login --password=${SECRET}`,
      `login --api-key '${SECRET} ${SECRET}'`,
      `mysql -u root -p${SECRET}`,
      `curl -H "Authorization: Token ${SECRET}" -u me:${SECRET} https://me:${SECRET}@example.com/?access_token=${SECRET}`,
      `curl -d '{"client_secret": "${SECRET}"}'`,
      `aws configure set aws_secret_access_key ${SECRET}`,
      `echo ${SECRET} | docker login --password-stdin`,
    ];
    const log = logOf('Bash', { command: [...commands, 'git commit -m "Sort the keyboard list"'].join('\n') });
    expect(log).not.toContain(SECRET);
    for (const kept of ['PGPASSWORD=', ' psql', 'example.com', 'Sort the keyboard list']) expect(log).toContain(kept);
    const content = `API_KEY=${SECRET}\ndb:\n  password: two ${SECRET}\n`;
    expect(logOf('Write', { file_path: join(tempDir(), 'a.txt'), content })).not.toContain(SECRET);
    expect(logOf('mcp__db__connect', { host: 'db', apiToken: SECRET })).not.toContain(SECRET);
  });
});
