// Runs one of the project's TypeScript scripts on Node 20, which cannot strip types itself.
import { rmSync } from 'node:fs';
import { basename, join } from 'node:path';
import { installAndBuild, installTools, root, runOrExit } from './setup.mjs';

const [script, ...args] = process.argv.slice(2);
installTools();
if (script.startsWith('bench/')) installAndBuild();
const { build } = await import('esbuild');
// Named for this process, so that two scripts can run at once.
const outfile = join(root, '.build', `${basename(script, '.ts')}-${process.pid}.mjs`);
process.on('exit', () => rmSync(outfile, { force: true }));
const define = await (await import('./build/texts.mjs')).defineTexts();
await build({
  entryPoints: [script],
  outfile,
  define,
  bundle: true,
  packages: 'external',
  platform: 'node',
  format: 'esm',
});
runOrExit(process.execPath, [outfile, ...args]);
