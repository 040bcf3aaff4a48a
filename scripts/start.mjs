// `npm start [-- arguments]`: sets up a fresh clone, then runs briefed on a small example or on the path given.
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { EXAMPLE } from './example.mjs';
import { installAndBuild, root, runOrExit } from './setup.mjs';

const args = process.argv.slice(2);
installAndBuild();
const cli = join(root, 'dist/cli.js');
// npm runs scripts from the package's root, and says in INIT_CWD where it was called.
if (args.length > 0) runOrExit(process.execPath, [cli, ...args], { cwd: process.env.INIT_CWD ?? process.cwd() });
else {
  const dir = mkdtempSync(join(tmpdir(), 'briefed-example-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  for (const [path, text] of Object.entries(EXAMPLE)) {
    mkdirSync(dirname(join(dir, path)), { recursive: true });
    writeFileSync(join(dir, path), text);
  }
  for (const git of [
    ['init', '--quiet'],
    ['add', '.'],
  ])
    runOrExit('git', git, { cwd: dir, stdio: 'ignore' });
  console.error('An example monorepo. To explain your own: npm start -- /path/to/repository\n');
  runOrExit(process.execPath, [cli, 'web'], { cwd: dir });
}
