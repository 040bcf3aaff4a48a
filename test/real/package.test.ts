// The package as a user installs it, outside the checkout. It needs a package registry, but no client.
import { execFileSync } from 'node:child_process';
import { cpSync, existsSync, readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { expect, test } from 'vitest';
import { commit, git, PROJECT, tempDir, writeRepo } from '../support/repo.js';

const run = (cwd, command, ...args) => execFileSync(command, args, { cwd, encoding: 'utf8', stdio: 'pipe' });

/** A repository that holds the working tree as it is now. */
function freshClone() {
  const dir = tempDir();
  const files = git(PROJECT, 'ls-files', '-z', '--cached', '--others', '--exclude-standard').split('\0');
  for (const file of files.filter((one) => one && existsSync(join(PROJECT, one))))
    cpSync(join(PROJECT, file), join(dir, file), { verbatimSymlinks: true });
  git(dir, 'init', '-q');
  commit(dir);
  return dir;
}

function installAndRun(source) {
  const app = tempDir();
  writeFileSync(join(app, 'package.json'), '{"private":true,"type":"module"}');
  run(app, 'npm', 'install', '--no-audit', '--no-fund', source);
  const root = writeRepo({ 'AGENTS.md': 'A long rule.\n', '.codex/config.toml': 'project_doc_max_bytes = 4\n' });
  const { briefings } = JSON.parse(
    run(root, join(app, 'node_modules/.bin/briefed'), '--client', 'codex', '--format', 'json'),
  );
  expect(briefings[0].sources[0].included_bytes).toBe(4);
  return { app, root };
}

test('a fresh clone explains the example, and the tarball that it packs runs and has its types', () => {
  const clone = freshClone();
  expect(run(clone, 'npm', 'start').replace(/\s+/g, ' ')).toMatch(/web\/AGENTS\.md keeps .* for Codex/);
  run(clone, 'npm', 'pack');
  const { app, root } = installAndRun(
    join(
      clone,
      readdirSync(clone).find((name) => name.endsWith('.tgz')),
    ),
  );

  const program = `import { explain } from 'briefed';
    import { discoverInstructions } from 'briefed/runtime';
    const dir = ${JSON.stringify(root)};
    const { briefings } = await explain({ dir, client: 'codex' });
    const { files } = await discoverInstructions({ root: dir, cwd: dir });
    console.log(briefings[0]?.sources[0]?.status, files.length);`;
  writeFileSync(join(app, 'use.ts'), `${program}\n// @ts-expect-error\nexplain({ trigger: 'kick' });\n`);
  writeFileSync(join(app, 'use.js'), program);
  expect(run(app, process.execPath, 'use.js').trim()).toBe('truncated 1');
  const flags = [
    '--noEmit',
    '--strict',
    '--module',
    'nodenext',
    '--target',
    'es2023',
    '--types',
    'node',
    '--typeRoots',
    join(PROJECT, 'node_modules/@types'),
  ];
  expect(run(app, process.execPath, join(PROJECT, 'node_modules/typescript/bin/tsc'), ...flags, 'use.ts')).toBe('');
});

test('it installs from a git URL', () => {
  installAndRun(`git+${pathToFileURL(freshClone())}`);
});
