// Builds the package for `npm pack`, an install from git, and the Action.
import { existsSync } from 'node:fs';
import { join } from 'node:path';
import { install, root, runOrExit } from './setup.mjs';

// A global install from git, as pre-commit makes, leaves the build's own dependencies out.
for (const name of Object.keys(process.env))
  if (/^npm_config_(?:global|prefix|location)$/i.test(name)) delete process.env[name];
if (!existsSync(join(root, 'node_modules/esbuild'))) install();
runOrExit(process.execPath, ['scripts/build.mjs']);
