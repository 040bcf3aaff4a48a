// Holds the manual to the program. Some of its commands start real clients.
import { spawnSync } from 'node:child_process';
import { mkdirSync, readdirSync, readFileSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, test } from 'vitest';
import { EXAMPLE } from '../../scripts/example.mjs';
import { CLI, cliEnv, commit, homeOf, newCache, PROJECT, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { runFor } from './past-runs.js';

const pagesIn = (folder) => readdirSync(folder).flatMap((name) => (name.endsWith('.md') ? `${folder}/${name}` : []));
const blocksOf = (page) => [...readFileSync(page, 'utf8').matchAll(/^```(\w+)(?: title="(.*)")?\n([\s\S]*?)^```/gm)];

/** A shell in a new repository, with `briefed` on its PATH and in a `node_modules` above it. */
function openShell(tree) {
  const root = writeRepo(tree);
  commit(root);
  const bin = tempDir();
  symlinkSync(CLI, join(bin, 'briefed'));
  mkdirSync(join(root, '../node_modules'));
  symlinkSync(PROJECT, join(root, '../node_modules/briefed'));
  const env = cliEnv({
    PATH: `${bin}:${process.env.PATH}`,
    HOME: homeOf(root),
    COLUMNS: '80',
    BRIEFED_CACHE_DIR: newCache(),
  });
  const run = (script) => spawnSync('bash', ['-ec', `exec 2>&1\n${script}`], { cwd: root, env, encoding: 'utf8' });
  return { root, run };
}

/** What a guide takes to have happened before it starts. */
const EARLIER = {
  'docs/guides/past-runs.md': (root) =>
    runFor(root, 'claude-code@2.1.319', { steps: [['write', 'web/checkout/tax.ts']] }),
};

/** Digests, times and dates differ from run to run. */
const steady = (text) =>
  text.replace(/\b[0-9a-f]{7,}\b|\b[\d.,]+ m?s\b|\d{4}-\d\d-\d\d|\d\d:\d\d(?::\d\d)?/g, '#').replace(/ +$/gm, '');

/** A line of three dots stands for any lines. */
function patternOf(shown) {
  const parts = steady(shown).split(/^\.\.\.\n/m);
  return new RegExp(`^${parts.map((part) => part.replace(/[\\^$.*+?()[\]{}|]/g, '\\$&')).join('(?:.*\\n)*')}$`);
}

test.each(['README.md', ...pagesIn('docs/guides')])(
  '%s shows what its commands print for the example',
  async (page) => {
    const { root, run } = openShell(EXAMPLE);
    await EARLIER[page]?.(root);
    let compared = 0;
    for (const [, language, file, text] of blocksOf(page)) {
      if (file) writeFiles(root, { [file]: text });
      if (language !== 'console') continue;
      for (const [, command, shown] of text.matchAll(/^\$ ((?:.*\\\n)*.*)\n((?:(?!\$ ).*\n)*)/gm)) {
        const { status, stdout } = run(command);
        if (shown === '') expect(status, `${command}\n${stdout}`).toBe(0);
        else expect(steady(stdout), command).toMatch(patternOf(shown));
        compared += shown.length;
      }
    }
    expect(compared).toBeGreaterThan(0);
  },
);

const scripts = pagesIn('docs/reference')
  .map((page) => [page, blocksOf(page).flatMap(([, language, , text]) => (language === 'sh' ? text : []))])
  .filter(([, blocks]) => blocks.length > 0);

test.each(scripts)('the commands in %s run', (_, blocks) => {
  const { run } = openShell({ 'AGENTS.md': '# Rules\n\nKeep each change small.\n', 'src/app.ts': 'export {};\n' });
  const { status, stdout } = run(blocks.join(''));
  expect(status, stdout.slice(-2000)).toBe(0);
});
