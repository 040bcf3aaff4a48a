// V8 compiles a function when it is first called. So the commands that people wait for are run once on a small
// repository, and what was compiled by then is kept beside their bundles.
import { spawnSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';

const GUIDE =
  '# Guide\n\n<!-- note -->\n\nRun `npm run build`, and see `src/gone.ts`, [it](src/a.ts) and `@scope/pkg`.\n\n```sh\ncd src && make all\n```\n';
const FILES = {
  'AGENTS.md': `${GUIDE}\n- See **@src/notes.md**, or @param\n`,
  'CLAUDE.md': `@AGENTS.md\n\n${GUIDE}`,
  'GEMINI.md': '@AGENTS.md\n',
  'src/AGENTS.md': GUIDE.repeat(300),
  'src/CLAUDE.md': GUIDE,
  'src/notes.md': GUIDE,
  'src/a.ts': '',
  'src/old.ts': 'export {};\n',
  'lib/CLAUDE.md':
    '# Lib\n\nNever use `src/old.ts` – or [this](gone.md). Start at `src/old.ts`, e.g. with\u200b\n\n```\nsrc/\n├── a.ts\n└── b/\n```\n\n```ts\nimport a from "./a.js";\n```\n\n@gone.md\n',
  '.github/copilot-instructions.md': GUIDE,
  '.claude/skills/a/SKILL.md': `---\nname: a\n---\n${GUIDE}`,
  'package.json': '{ "scripts": { "test": "" } }',
  '.gitignore': '*.log\n/gone*\nsrc/**/old\n!src/gone.ts\ngone\n',
  '.claude/settings.json': '{}',
  '.codex/config.toml': 'model = "m"\n',
  '.claude/rules/a.md': `---\npaths: ["src/**/*.{ts,js}"]\n---\n${GUIDE}`,
  '.claude/rules/b.md': '---\npaths:\n  - "**/a.ts"\n  - lib/**\nglobs: "*"\n---\nB\n',
  '.cursor/rules/a.mdc': `---\nglobs: *.ts\nalwaysApply: false\n---\n${GUIDE}`,
  '.github/instructions/a.instructions.md': `---\napplyTo: "**/*.ts"\n---\n${GUIDE}`,
};
const RUNS = [
  ['check'],
  ['check', '--base', 'HEAD^'],
  ['explain', 'src', '--client', 'all'],
  ['--client', 'all'],
  ['init'],
  ['explain', '--target', 'src/a.ts', '--format', 'json'],
  ['check', '--format', 'json'],
];

const SAVE = `
  const [, cli] = process.argv;
  const { loaded, CACHE_ENDING } = require(cli);
  process.on('exit', () => {
    for (const [file, script] of loaded) require('node:fs').writeFileSync(file + CACHE_ENDING, script.createCachedData());
  });`;

/** A run that fails only leaves the cache smaller. */
export function cacheBytecode(cli) {
  const cwd = mkdtempSync(join(tmpdir(), 'briefed-build-'));
  const env = Object.fromEntries(Object.entries(process.env).filter(([name]) => !name.startsWith('GIT_')));
  const run = (command, ...args) => spawnSync(command, args, { cwd, env, stdio: 'ignore' });
  const commit = () => {
    run('git', 'add', '.');
    const settings = [
      'user.name=build',
      'user.email=build@example.invalid',
      'commit.gpgsign=false',
      'core.hooksPath=none',
    ];
    run('git', ...settings.flatMap((setting) => ['-c', setting]), 'commit', '-m', 'warm');
  };
  try {
    for (const [path, text] of Object.entries(FILES)) {
      mkdirSync(dirname(join(cwd, path)), { recursive: true });
      writeFileSync(join(cwd, path), text);
    }
    run('git', 'init');
    commit();
    // A move gives the history something to find.
    run('git', 'mv', 'src/old.ts', 'src/new.ts');
    commit();
    for (const args of RUNS) run(process.execPath, '-e', SAVE, cli, ...args);
  } finally {
    rmSync(cwd, { recursive: true, force: true });
  }
}
