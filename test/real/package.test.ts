// The package as a user installs it, outside the checkout. It needs a package registry and the Nodes of `.ci/run`.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { homedir, tmpdir } from 'node:os';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { commit, git, PROJECT, tempDir, writeRepo } from '../support/repo.js';

const SHARED = join(tmpdir(), `briefed-package-${process.pid}`);
const CLONE = join(SHARED, 'clone');
const TOOLS = join(process.env.XDG_CACHE_HOME ?? join(homedir(), '.cache'), 'briefed-ci');
const CUT = { 'AGENTS.md': 'A long rule.\n', '.codex/config.toml': 'project_doc_max_bytes = 4\n' };

/** `npm run` passes this project's settings on in variables, which a user's shell does not have. */
const SHELL = Object.fromEntries(
  Object.entries(process.env).filter(([name]) => !/^npm_(?!config_registry)/.test(name)),
);

/** Runs programs with these folders first on PATH. */
function runner(...folders) {
  const env = { ...SHELL, PATH: [...folders, process.env.PATH].join(':') };
  return (cwd, command, ...args) => execFileSync(command, args, { cwd, env, encoding: 'utf8', stdio: 'pipe' });
}
const run = runner();

function pack(dir) {
  const [{ filename, files }] = JSON.parse(run(dir, 'npm', 'pack', '--json'));
  return { path: join(dir, filename), files: files.map((file) => file.path) };
}

function newApp() {
  const app = tempDir();
  writeFileSync(join(app, 'package.json'), '{"private":true,"type":"module"}');
  return app;
}

let example;
let tarball;
beforeAll(() => {
  const files = git(PROJECT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((one) => one && existsSync(join(PROJECT, one))))
    cpSync(join(PROJECT, file), join(CLONE, file), { verbatimSymlinks: true });
  git(CLONE, 'init', '-q');
  commit(CLONE);
  example = run(CLONE, 'npm', 'start');
  tarball = pack(CLONE);
});
afterAll(() => rmSync(SHARED, { recursive: true, force: true }));

test('a fresh clone explains the example, and installs none of the tools for that', () => {
  expect(example.replace(/\s+/g, ' ')).toMatch(/web\/AGENTS\.md keeps .* for Codex/);
  const installed = (name) => existsSync(join(CLONE, 'node_modules', name));
  expect(['esbuild', 'vitest', 'typescript', 'playwright-core'].filter(installed)).toEqual(['esbuild']);
});

test('a second build in another folder gives the same tarball, of at most 3 MB', () => {
  const other = join(tempDir(), 'a longer name');
  git(SHARED, 'clone', '-q', CLONE, other);
  const bytes = readFileSync(tarball.path);
  expect(readFileSync(pack(other).path).equals(bytes)).toBe(true);
  expect(bytes.length).toBeLessThan(3e6);
});

test('the tarball has types for its two entry points, and lists the libraries in it', () => {
  expect(tarball.files.filter((path) => path.endsWith('.d.ts'))).toEqual(['types/index.d.ts', 'types/runtime.d.ts']);
  const app = newApp();
  run(app, 'npm', 'install', '--no-audit', '--no-fund', tarball.path);
  expect(readdirSync(join(app, 'node_modules')).filter((name) => !name.startsWith('.'))).toEqual(['briefed']);
  const list = readFileSync(join(app, 'node_modules/briefed/dist/THIRD-PARTY-LICENSES.txt'), 'utf8');
  expect(list.match(/^marked@\d+/gm)).toEqual(['marked@15', 'marked@18']);

  const program = `import { explain } from 'briefed';
    import { discoverInstructions } from 'briefed/runtime';
    const dir = ${JSON.stringify(writeRepo(CUT))};
    const { briefings } = await explain({ dir, client: 'codex' });
    const { files } = await discoverInstructions({ root: dir, cwd: dir });
    console.log(briefings[0]?.sources[0]?.status, files.length);`;
  writeFileSync(join(app, 'use.ts'), `${program}\n// @ts-expect-error\nexplain({ trigger: 'kick' });\n`);
  writeFileSync(join(app, 'use.js'), program);
  expect(run(app, process.execPath, 'use.js').trim()).toBe('truncated 1');
  const flags = ['--noEmit', '--strict', '--module', 'nodenext', '--target', 'es2023', '--types', 'node'];
  const tsc = [join(PROJECT, 'node_modules/typescript/bin/tsc'), '--typeRoots', join(PROJECT, 'node_modules/@types')];
  expect(run(app, process.execPath, ...tsc, ...flags, 'use.ts')).toBe('');
});

describe.each([
  { npm: '10', node: '20.20', allowGit: [] },
  { npm: '11', node: '24', allowGit: [] },
  { npm: '12', node: '24', allowGit: ['--allow-git=root'] },
])('with npm $npm on Node $node', ({ npm, node, allowGit }) => {
  const home = join(SHARED, `npm-${npm}`);
  const runThere = runner(join(home, 'node_modules/.bin'), join(TOOLS, `node-${node}/bin`));
  const url = `git+${pathToFileURL(CLONE)}`;
  beforeAll(() => {
    mkdirSync(home);
    run(home, 'npm', 'install', '--prefix', home, '--no-audit', '--no-fund', `npm@${npm}`);
    expect(runThere(home, 'npm', '--version')).toMatch(new RegExp(`^${npm}\\.`));
    expect(runThere(home, 'node', '--version')).toMatch(new RegExp(`^v${node}\\.`));
  });

  test.each([
    ['globally from a tarball', 'bin', () => ['--global', tarball.path]],
    ['globally from a git URL', 'bin', () => ['--global', '--install-links', ...allowGit, url]],
    ['into a project from a git URL', 'node_modules/.bin', () => ['--save-dev', ...allowGit, url]],
  ])('it installs %s, and runs', (_, bin, args) => {
    const app = newApp();
    runThere(app, 'npm', 'install', '--no-audit', '--no-fund', '--prefix', app, ...args());
    const briefed = (...words) => JSON.parse(runThere(writeRepo(CUT), join(app, bin, 'briefed'), ...words));
    expect(briefed('--client', 'codex', '--format', 'json').briefings[0].sources[0].included_bytes).toBe(4);
    expect(briefed('why', 'long rule', '--client', 'codex', '--format', 'json').answers[0].status).toBe('truncated');
    expect(() => briefed('check')).toThrow(expect.objectContaining({ status: 1 }));
  });
});
