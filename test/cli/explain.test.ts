import { execFileSync, spawnSync } from 'node:child_process';
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { LOADERS } from '../../src/clients/loaders.js';
import { listSurprises } from '../../src/diagnosis/surprises.js';
import { check, explain, why } from '../../src/index.js';
import { renderExplanation } from '../../src/report/explain/text.js';
import { widthOf } from '../../src/text/width.js';
import { briefed, CLI, cliEnv, commit, git, homeOf, writeRepo } from '../support/repo.js';

const line = 'Keep each change small and say why.\n'.padStart(64, '-');
const STARVED = {
  'AGENTS.md': line.repeat(480),
  'pkg/AGENTS.md': `${line.repeat(60)}${'## Testing\n'.padStart(64, '\n')}${line.repeat(30)}${'## Releases\n'.padStart(64, '\n')}${line.repeat(36)}`,
};
const flat = (text) => text.replace(/\s+/g, ' ');
const said = async (tree, options = {}, rest = {}) => {
  const root = writeRepo(tree, rest);
  return flat(
    renderExplanation(await explain({ ...options, dir: join(root, options.dir ?? '.') }), { width: 80, color: false }),
  );
};

describe('the answer', () => {
  test('is the default command, and its JSON has the exact cut', () => {
    const { json, status } = briefed(writeRepo(STARVED), ['pkg', '--format', 'json']);
    expect([status, json.schema, json.briefings.map(({ client }) => client)]).toEqual([
      0,
      'briefed/explain/v1',
      ['codex', 'claude-code', 'copilot-cli', 'gemini-cli'],
    ]);
    expect(json.briefings[0].sources[1]).toMatchObject({
      path: 'pkg/AGENTS.md',
      status: 'truncated',
      reason: 'over-budget',
      bytes: 8192,
      included_bytes: 2048,
      excluded: [[2048, 8192]],
    });
  });

  test('has hashes that do not depend on where the checkout is', async () => {
    const [a, b] = await Promise.all([1, 2].map(() => explain({ dir: writeRepo(STARVED), client: 'all' })));
    expect(a.root).not.toBe(b.root);
    expect(a.briefings.map(({ hashes }) => hashes)).toEqual(b.briefings.map(({ hashes }) => hashes));
  });

  test('fits the terminal with every client and with wide characters', async () => {
    const root = writeRepo({ ...STARVED, [`${'日本語/'.repeat(8)}CLAUDE.md`]: 'Rule\n' });
    const text = renderExplanation(await explain({ dir: root, client: 'all' }), { width: 80, color: true });
    expect(text).toContain('Windsurf');
    expect(Math.max(...text.split('\n').map(widthOf))).toBeLessThanOrEqual(80);
  });

  test('for one client is a tree with headroom and the reason for each other file', async () => {
    const text = await said({ 'CLAUDE.md': '@a.md\n', 'a.md': 'A\n', 'GEMINI.md': 'G\n' }, { client: 'claude' });
    expect(text).toMatch(/CLAUDE\.md 6 B ~2 tok.*└ a\.md 2 B.*Not sent GEMINI\.md.*this name is not read/);
    expect(await said({ 'AGENTS.md': 'x'.repeat(768) }, { client: 'codex' })).toContain(
      'Headroom: 32,000 of 32,768 bytes',
    );
  });

  test('for one client lines up the reasons, and gives a long path a line of its own', async () => {
    const long = `${'deep/'.repeat(9)}AGENTS.md`;
    const dir = writeRepo({ 'AGENTS.md': 'A\n', 'CLAUDE.md': 'C\n', 'web/AGENTS.md': 'W\n', [long]: 'D\n' });
    commit(dir);
    const text = renderExplanation(await explain({ dir, client: 'codex' }), { width: 80, color: false });
    expect(text.split('Not sent\n')[1].split('\n\n')[0].split('\n')).toEqual([
      '  CLAUDE.md      this name is not read',
      `  ${long}`,
      '                 it is below the launch directory, and never loads whatever file',
      '                 is touched',
      '  web/AGENTS.md  likewise',
    ]);
  });

  test('says what stands for the root outside git', async () => {
    const tree = { 'AGENTS.md': 'A\n', 'web/AGENTS.md': 'W\n' };
    expect(await said(tree, { dir: 'web' }, { git: [] })).toMatch(/no git repository here, so the root is \S+web\./);
    expect(await said(tree, { dir: 'web' })).not.toContain('no git repository');
  });

  test('in a pipe, fits the terminal that stderr has', () => {
    const terminal = 'data:text/javascript,process.stderr.isTTY=true;process.stderr.columns=60';
    const { stdout } = spawnSync(process.execPath, ['--import', terminal, CLI, 'pkg'], {
      cwd: writeRepo(STARVED),
      env: { ...cliEnv(), COLUMNS: '' },
      encoding: 'utf8',
    });
    expect(stdout).toContain('Surprises');
    expect(Math.max(...stdout.split('\n').map(widthOf))).toBeLessThanOrEqual(60);
  });

  test('blames a checkout without links once, and not the files that it hides', async () => {
    const link = { link: 'AGENTS.md' };
    const dir = writeRepo({ 'a/AGENTS.md': 'A\n', 'a/CLAUDE.md': link, 'b/AGENTS.md': 'B\n', 'b/CLAUDE.md': link });
    commit(dir);
    for (const name of ['a', 'b']) rmSync(join(dir, name, 'CLAUDE.md'));
    git(dir, '-c', 'core.symlinks=false', 'checkout', '--', '.');
    const { briefings } = await explain({ dir, client: 'claude' });
    expect(listSurprises(briefings)).toEqual([
      expect.stringMatching(
        /^a\/CLAUDE\.md and b\/CLAUDE\.md tell Claude Code only the name AGENTS\.md.*core\.symlinks/,
      ),
    ]);
  });

  test('advises the same bridge as check, which harms no other client in use', async () => {
    const tree = {
      'AGENTS.md': 'Root\n',
      'CLAUDE.md': '@AGENTS.md\n',
      '.github/copilot-instructions.md': 'Copilot\n',
      'web/AGENTS.md': 'Web\n',
    };
    const dir = writeRepo(tree);
    const { remedy } = (await check({ dir })).findings.find(({ rule }) => rule === 'unreachable');
    expect(remedy).toContain('as a link');
    expect(await said(tree)).toContain(remedy);
    expect((await why({ dir, words: 'web' })).answers.find(({ client }) => client === 'claude-code').remedy).toBe(
      remedy,
    );
  });

  test("does not take a page about agents for one client's misspelled file", async () => {
    const text = await said({ 'AGENTS.md': 'Root\n', 'docs/agents.md': 'About agents\n' }, { client: 'claude' });
    expect([text.includes('docs/agents.md'), text.includes('1 more file')]).toEqual([false, true]);
  });

  test('says which sub-agents are told, as the survey measured', async () => {
    expect(await said({ 'CLAUDE.md': 'A\n' }, { client: 'claude' })).toContain(
      'The Explore sub-agent does not get the launch files',
    );
    const { rows } = JSON.parse(readFileSync('docs/reference/survey.json', 'utf8'));
    for (const { id, versions, subagents } of LOADERS.filter((loader) => loader.versions.length > 0)) {
      const { answers } = rows.find(({ client, version }) => client === id && version === versions.at(-1));
      expect([id, subagents?.default ?? false]).toEqual([id, answers.subagent === 'receives']);
    }
  });

  test('--print shows the text that is sent, with an inlined import in its place', () => {
    const root = writeRepo({
      'GEMINI.md': 'First\n@a.md\nLast\n',
      'a.md': 'Middle\n',
      'CLAUDE.md': '<!-- hidden -->\n\nShown\n',
    });
    const { stdout } = briefed(root, ['--print', '-c', 'gemini,claude']);
    expect(flat(stdout)).toMatch(/First.*Middle.*Last.*Shown/);
    expect(stdout).not.toContain('hidden');
  });

  test('counts ignored files as local, and the home directory only with --home', () => {
    const root = writeRepo({
      'CLAUDE.md': 'A\n',
      'CLAUDE.local.md': 'B\n',
      '.gitignore': '*.local.md',
      '../.claude/CLAUDE.md': 'Mine\n',
    });
    commit(root);
    const sent = (...args) =>
      briefed(root, ['-c', 'claude', '--format', 'json', ...args], {
        env: { HOME: dirname(root) },
      }).json.briefings[0].sources.map(({ path, local }) => [path, local]);
    expect(sent()).toEqual([
      ['CLAUDE.md', false],
      ['CLAUDE.local.md', true],
    ]);
    expect(sent('--home')[0]).toEqual(['../.claude/CLAUDE.md', true]);
  });

  test("honours the user's Codex settings with --home, and the manifest's pins", () => {
    const manifest = 'schema: repo-instructions/v1\nclients:\n  codex:\n    version: "0.147.0"\n';
    const root = writeRepo(
      { 'AGENTS.md': 'x'.repeat(50), '.agent-release.yaml': manifest },
      { home: { '.codex/config.toml': 'project_doc_max_bytes = 20\n' } },
    );
    const { briefings } = briefed(root, ['--home', '--format', 'json'], { env: { HOME: homeOf(root) } }).json;
    expect(briefings.map(({ version, sources }) => [version, sources[0].included_bytes])).toEqual([['0.147.0', 20]]);
  });

  test('takes the target from the current directory, or else from the launch directory', () => {
    const root = writeRepo({ 'pkg/src/a.ts': '' });
    const target = (typed) =>
      briefed(root, ['pkg', '-c', 'codex', '--target', typed, '--format', 'json']).json.briefings[0].target;
    expect(['pkg/src/a.ts', 'src/a.ts', join(root, 'pkg/src/a.ts')].map(target)).toEqual(Array(3).fill('pkg/src/a.ts'));
  });
});

test.each([
  [
    'a starved file',
    STARVED,
    { dir: 'pkg', client: 'codex' },
    /pkg\/AGENTS\.md keeps 2,048 of 8,192 bytes for Codex because the files before it, chiefly AGENTS\.md,.*lost from line 33: Testing and Releases.*project_doc_max_bytes/,
  ],
  [
    'a file below the launch',
    STARVED,
    { client: 'codex', target: 'pkg/a.ts' },
    /pkg\/AGENTS\.md never reaches Codex.*Start in pkg\//,
  ],
  [
    'an override',
    { 'AGENTS.md': 'A\n', 'AGENTS.override.md': '' },
    { client: 'codex' },
    /AGENTS\.md does not reach Codex: AGENTS\.override\.md takes its place/,
  ],
  [
    'a personal file',
    { 'AGENTS.md': 'A\n', 'CLAUDE.local.md': 'B\n' },
    { client: 'claude' },
    /CLAUDE\.local\.md turns off.*Create CLAUDE\.md/,
  ],
  [
    'a root file',
    { 'CLAUDE.md': 'A\n', 'a/AGENTS.md': 'B\n' },
    { client: 'claude' },
    /the root's CLAUDE\.md turns off.*Create CLAUDE\.md beside it, holding the line/,
  ],
  [
    'a file beside it',
    { 'CLAUDE.md': 'A\n', 'AGENTS.md': 'B\n' },
    { client: 'claude' },
    /Add the line @AGENTS\.md to the CLAUDE\.md beside it/,
  ],
  [
    'a file hidden from below',
    { 'AGENTS.md': 'A\n', 'a/CLAUDE.md': 'B\n' },
    { dir: 'a', client: 'claude' },
    /Create CLAUDE\.md beside it, as a link/,
  ],
  [
    'two imports from below',
    { 'CLAUDE.md': '@a.md\n@b.md\n', 'a.md': 'A\n', 'b.md': 'B\n', 'c/f': '' },
    { dir: 'c', client: 'claude' },
    /a\.md and b\.md do not reach Claude Code: CLAUDE\.md imports them from/,
  ],
  [
    'a second copy',
    { 'AGENTS.md': 'A\n', 'CLAUDE.md': '@AGENTS.md\n' },
    { client: 'copilot' },
    /is sent twice to Copilot/,
  ],
  [
    'four files',
    Object.fromEntries([['CLAUDE.md', 'Root'], ...[...'abcd'].map((dir) => [`${dir}/AGENTS.md`, dir])]),
    { client: 'claude' },
    /c\/AGENTS\.md and d\/AGENTS\.md do not reach.*beside each/,
  ],
  [
    'a misspelled name',
    { 'AGENTS.md': 'A\n', 'claude.md': 'B\n' },
    { client: 'claude,cursor' },
    /2\.1\.\d+ docs .*claude\.md \* wrong case/,
  ],
  ['an old version', { 'AGENTS.md': 'A\n' }, { client: 'claude@2.1.226' }, /upgrade to 2\.1\.\d+/],
  [
    'a bridge without its @',
    { 'AGENTS.md': 'A\n', 'CLAUDE.md': 'AGENTS.md\n' },
    { client: 'claude' },
    /tells Claude Code only the name AGENTS\.md.*Write @AGENTS\.md/,
  ],
  [
    'a bridge from below',
    { 'AGENTS.md': 'A\n', 'CLAUDE.md': '@AGENTS.md\n', 'a/f': '' },
    { dir: 'a', client: 'claude' },
    /imports it from outside a\//,
  ],
  [
    'an import from the root',
    { '.claude/CLAUDE.md': '@notes/a.md\n', 'notes/a.md': 'A\n' },
    { client: 'claude' },
    /Write @\.\.\/notes\/a\.md/,
  ],
  [
    'a space in an import',
    { 'CLAUDE.md': '@my docs/a.md\n', 'my docs/a.md': 'A\n' },
    { client: 'claude' },
    /so my docs\/a\.md is not found/,
  ],
  [
    'a package name',
    { 'GEMINI.md': 'Use @scope/pkg here\n' },
    { client: 'gemini' },
    /@scope\/pkg \(GEMINI\.md:1\) is taken for an import.*backticks/,
  ],
  [
    'another key',
    { '.claude/rules/r.md': '---\nglobs: "src/**"\n---\nR\n' },
    { client: 'claude' },
    /always on for Claude Code, because the key "globs"/,
  ],
  ['a name in lower case', { 'gemini.md': 'G\n' }, { client: 'gemini' }, /must be spelled GEMINI\.md/],
  [
    'an empty .git',
    { 'AGENTS.md': 'A\n', 'a/.git': { dir: true } },
    { dir: 'a', client: 'codex' },
    /stops at \.git.*project_root_markers/,
  ],
  ['UTF-16', { 'AGENTS.md': Buffer.from('\uFEFFRule', 'utf16le') }, { client: 'codex' }, /is UTF-16.*Save it as UTF-8/],
  [
    'a bad byte',
    { 'AGENTS.md': Buffer.from('it\x92s', 'latin1') },
    { client: 'codex' },
    /not valid UTF-8 at byte 2, so it is altered/,
  ],
  [
    'broken settings',
    { 'AGENTS.md': 'A\n', '.codex/config.toml': '\na = = 1' },
    { client: 'codex' },
    /\.codex\/config\.toml:2 cannot be used by Codex/,
  ],
  [
    'a write',
    { 'a/AGENTS.md': 'A\n' },
    { client: 'copilot', target: 'a/new.ts', trigger: 'write' },
    /a\/AGENTS\.md does not reach Copilot CLI after writing a\/new\.ts, only after reading/,
  ],
  [
    'a directory as the target',
    { 'a/AGENTS.md': 'A\n' },
    { client: 'codex', target: 'a' },
    /after reading a, which is a directory/,
  ],
  [
    'several overrides',
    { 'AGENTS.md': 'A\n', 'AGENTS.override.md': 'B\n', 'a/AGENTS.md': 'C\n', 'a/AGENTS.override.md': 'D\n' },
    { dir: 'a', client: 'codex' },
    /AGENTS\.md and a\/AGENTS\.md do not reach Codex: a nearby AGENTS\.override\.md/,
  ],
  ['a loop of links', { 'AGENTS.md': { link: 'AGENTS.md' } }, { client: 'codex' }, /it is a loop of links/],
])('says what is surprising about %s', async (_, tree, options, sentence) => {
  expect(await said(tree, options)).toMatch(sentence);
});

describe('bad input', () => {
  test.each([
    [['nowhere/at-all'], /does not exist/],
    [['AGENTS.md'], /is a file, not a directory/],
    [['lint'], /did you mean "check"/],
    [['rollback'], /did you mean "release rollback"/],
    [['check', '--json'], /use --format json/],
    [['chek'], /did you mean "check"/],
    [['--client', 'codx'], /did you mean "codex"/],
    [['--client', 'codex@latest'], /nearest measured one is codex@/],
    [['--trigger', 'write'], /--target/],
    [['--format', 'yaml'], /Allowed choices/],
  ])('%j gives one line and exit 2', (args, cause) => {
    const { status, stdout, stderr } = briefed(writeRepo({ 'AGENTS.md': 'A\n' }), args);
    expect([status, stdout, stderr.trimEnd().split('\n').length]).toEqual([2, '', 1]);
    expect(stderr).toMatch(cause);
  });

  test('a message is broken between words when stderr is a terminal', () => {
    const terminal = 'data:text/javascript,Object.assign(process.stderr,{isTTY:true,columns:40})';
    const { stderr } = spawnSync(process.execPath, ['--import', terminal, CLI, '--client', 'codex@latest'], {
      cwd: writeRepo({}),
      env: cliEnv(),
      encoding: 'utf8',
    });
    expect(stderr).toMatch(/^briefed: .*\n {2}\S/);
    expect(Math.max(...stderr.split('\n').map(widthOf))).toBeLessThanOrEqual(40);
  });

  test.skipIf(process.platform === 'win32')('a FIFO is never opened', async () => {
    const root = writeRepo({});
    execFileSync('mkfifo', ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'], { cwd: root });
    const { briefings } = await explain({ dir: root, client: 'all' });
    expect(briefings[0].sources[0]).toMatchObject({ path: 'AGENTS.md', status: 'skipped', reason: 'not-a-file' });
    expect(briefings.flatMap(({ sources }) => sources).filter(({ status }) => status === 'loaded')).toEqual([]);
  });

  test('a file of 100 MB', async () => {
    const root = writeRepo({});
    writeFileSync(join(root, 'AGENTS.md'), Buffer.alloc(100 * 1024 * 1024, line));
    const { briefings } = await explain({ dir: root, client: 'codex,claude,copilot' });
    expect(briefings.map(({ sources }) => sources[0].reason)).toEqual(['over-budget', 'too-large', 'discovered']);
  });

  test.skipIf(process.platform === 'win32')('an unreadable file, as an ordinary user', () => {
    const root = writeRepo({ 'AGENTS.md': 'A\n' });
    const top = join(root, '../../..');
    cpSync(dirname(CLI), join(top, 'dist'), { recursive: true });
    cpSync(process.execPath, join(top, 'node'));
    writeFileSync(join(top, 'package.json'), '{"type":"module"}');
    chmodSync(top, 0o755);
    chmodSync(join(root, 'AGENTS.md'), 0);
    const user = process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {};
    const { stdout } = spawnSync(join(top, 'node'), [join(top, 'dist/cli.js'), '-c', 'codex', '--format', 'json'], {
      cwd: root,
      env: cliEnv(),
      ...user,
    });
    expect(JSON.parse(stdout).briefings[0].sources[0]).toMatchObject({
      status: 'skipped',
      reason: 'unreadable',
      sha256: null,
    });
  });

  test.skipIf(process.platform === 'win32')('a closed pipe ends it quietly', () => {
    const root = writeRepo({ 'CLAUDE.md': line.repeat(20_000) });
    const { status, stderr } = spawnSync(
      'bash',
      ['-o', 'pipefail', '-c', '"$@" | head -c 1', '-', process.execPath, CLI, '--print'],
      { cwd: root, env: cliEnv(), encoding: 'utf8' },
    );
    expect([status, stderr]).toEqual([0, '']);
  });

  test.skipIf(process.platform === 'win32').each([[[]], [['-c', 'codex']], [['--print']], [['--format', 'json']]])(
    'control characters do not reach the terminal with %j',
    (args) => {
      const hostile = 'x\x1b[2J\x9b\u202E';
      const root = writeRepo({ [`${hostile}/AGENTS.md`]: `# ${hostile}\n${line.repeat(600)}\n# ${hostile}\n` });
      const { stdout } = briefed(root, [hostile, ...args]);
      expect(stdout).toContain('[2J');
      expect(stdout.replaceAll('\n', '')).not.toMatch(/[\p{Cc}\u202E]/u);
    },
  );
});
