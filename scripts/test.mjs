// `npm test`: sets up a fresh clone, then runs the tests that need no real client.
import { installAndBuild, installTools, runOrExit } from './setup.mjs';

const args = process.argv.slice(2);
const project = args.includes('--project') ? [] : ['--project', 'unit'];
installTools();
installAndBuild();
runOrExit(process.execPath, ['node_modules/vitest/vitest.mjs', 'run', ...project, ...args]);
