import { execFile } from 'node:child_process';
import { appendFileSync, chmodSync, cpSync, readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect } from 'vitest';
import { filler } from '../check/support.js';
import { briefed, CLI, cliEnv, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';

/** With clients that are only predicted, the built command releases without running any. */
export function predicted({ clients = { claude_code: '2.1.358' }, more = '' } = {}) {
  const pins = Object.entries(clients).map(([id, version]) => `  ${id}: { version: "${version}", support: predicted }`);
  return {
    '.agent-release.yaml': `schema: repo-instructions/v1
clients:
${pins.join('\n')}
policy:
  waive: { approvals: alone }
${more}`,
  };
}

export const CODEX = { codex: '0.177.3' };

export function repoWith(tree) {
  const root = writeRepo(tree);
  commit(root);
  return root;
}

/** Qualifies and promotes through the built command, and commits the release. */
export function releaseByCli(root) {
  for (const args of [['qualify'], ['promote', '--all']]) {
    const { status, stdout, stderr } = briefed(root, ['release', ...args]);
    expect(status, stdout + stderr).toBe(0);
  }
  commit(root);
}

export function cloneOf(origin, ...options) {
  const clone = join(tempDir(), 'clone');
  git(origin, 'config', 'uploadpack.allowFilter', 'true');
  git(origin, 'clone', '-q', ...options, `file://${origin}`, clone);
  return clone;
}

/** As `briefed`, for commands that can run side by side. `output` is both streams. */
export function start(cwd, args, { env = {}, cli = [process.execPath, CLI], ...options } = {}) {
  return new Promise((resolve) => {
    const [program, ...before] = cli;
    const all = { cwd, env: cliEnv(env), maxBuffer: 1 << 28, ...options };
    execFile(program, [...before, ...args], all, (error, stdout, stderr) =>
      resolve({ status: error?.signal ?? error?.code ?? 0, stdout, output: stdout + stderr }),
    ).stdin.end();
  });
}

/** Root reads any file, so under root the command runs as nobody. `root` must come from `writeRepo`. */
export function asOrdinaryUser(root) {
  const top = join(root, '../../..');
  cpSync(dirname(CLI), join(top, 'dist'), { recursive: true });
  cpSync(process.execPath, join(top, 'node'));
  writeFileSync(join(top, 'package.json'), '{"type":"module"}');
  writeFileSync(join(top, 'gitconfig'), '[safe]\ndirectory = *\n');
  chmodSync(top, 0o755);
  return {
    cli: [join(top, 'node'), join(top, 'dist/cli.js')],
    env: { GIT_CONFIG_GLOBAL: join(top, 'gitconfig') },
    ...(process.getuid() === 0 ? { uid: 65534, gid: 65534 } : {}),
  };
}

/** Every secret starts with this, and resembles no key. */
export const SECRET = 'qzvplum';

/** Text that gives a finding of every rule that quotes, with the secret in each quotation. */
function quotable(place) {
  const word = `${SECRET}${place}`;
  return `# ${word}
Edit \`src/old.ts\` for ${word}, then run \`npm run ${word}\`. See [${word}](${word}.md) and @${word}/gone.md.
Always use tabs for indentation in ${word} files.
Never use tabs for indentation in ${word} files.
<!-- briefed-ignore ${word} -->
<<<<<<< ${word}
=======
>>>>>>> ${word}
`;
}

/** Git holds these two encoded, as it would under git-crypt. */
export function useEncodingFilter(root) {
  git(root, 'config', 'filter.crypt.clean', 'base64');
  git(root, 'config', 'filter.crypt.smudge', 'base64 -d');
}

/** The private files of `repoWithSecrets` that are no instruction files. */
export const DATA_PLACES = ['env', 'gitconfig', 'outside', 'skipped', 'assumed', 'filtered', 'linked', 'excluded'];

/** One secret in each kind of private place, all of them loaded. The first commit loads none. */
export function repoWithSecrets(more = {}) {
  const root = writeRepo({
    'AGENTS.md': 'Be brief.\n',
    'package.json': '{"scripts":{"test":"x"}}',
    'src/old.ts': 'export const old = 1;\n',
    'web/a.ts': 'a\n',
    '.gitignore': '.env\n*.local.*\nlinked.txt\n.codex/\nAGENTS.override.md\n',
    '.gitattributes': 'filtered.md filter=crypt\n',
    'skipped.txt': 'Tracked.\n',
    'assumed.txt': 'Tracked.\n',
    ...more,
  });
  useEncodingFilter(root);
  commit(root);
  git(root, 'mv', 'src/old.ts', 'src/new.ts');
  const imports = ['.env', '.git/config', '../outside.cfg', 'skipped.txt', 'assumed.txt', 'filtered.md', 'mine.txt'];
  writeFiles(root, {
    'CLAUDE.md': `@AGENTS.md\n${imports.map((name) => `@${name}\n`).join('')}`,
    'GEMINI.md': { link: 'linked.txt' },
    'filtered.md': quotable('filtered'),
  });
  commit(root);
  git(root, 'update-index', '--skip-worktree', 'skipped.txt');
  git(root, 'update-index', '--assume-unchanged', 'assumed.txt');
  git(root, 'config', 'http.extraheader', `${SECRET}gitconfig`);
  writeFiles(root, {
    '.git/info/exclude': 'mine.txt\n',
    '.env': `DB=${SECRET}env\n`,
    'mine.txt': quotable('excluded'),
    'linked.txt': quotable('linked'),
    '../outside.cfg': quotable('outside'),
    '../CLAUDE.md': quotable('above'),
    'CLAUDE.local.md': quotable('personal'),
    'web/AGENTS.override.md': `${filler(33_000)}${quotable('override')}`,
    '.claude/rules/a.local.md': `---\npaths: ["${SECRET}glob/**"]\n---\n${quotable('rule')}`,
    '.claude/rules/b.local.md': `---\n${SECRET}key: x\nglobs: "${SECRET}/**"\n---\nRule.\n`,
    '.claude/settings.local.json': `{"env":{"A":"x"\n"TOKEN":"${SECRET}settings"}}`,
    '.codex/config.toml': `project_doc_fallback_filenames = ["${SECRET}fallback.md"]\n`,
  });
  for (const place of ['skipped', 'assumed']) appendFileSync(join(root, `${place}.txt`), quotable(place));
  return root;
}

export const secretsIn = (text) => [...new Set(text.match(new RegExp(`${SECRET}[a-z]*`, 'gi')))];

/** The text of every file below a folder, by its path. */
export function filesIn(dir) {
  return Object.fromEntries(
    readdirSync(dir, { recursive: true, withFileTypes: true })
      .filter((entry) => entry.isFile())
      .map((entry) => join(entry.parentPath, entry.name))
      .map((path) => [path, readFileSync(path, 'utf8')]),
  );
}

/** The choices of a command's `--format`, from its help. */
export function formatsOf(command) {
  const help = briefed(tempDir(), [...command.split(' '), '--help']).stdout.replace(/\s+/g, ' ');
  return JSON.parse(`[${/write the result \(choices: (.*?), default/.exec(help)[1]}]`);
}
