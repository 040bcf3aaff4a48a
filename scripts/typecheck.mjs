// `npm run typecheck`. The `tsc` on PATH can be the older one with which the declaration files are bundled.
import { installTools, runOrExit } from './setup.mjs';

installTools();
for (const project of ['.', 'src/report/html/browser'])
  runOrExit(process.execPath, ['node_modules/typescript/bin/tsc', '--noEmit', '--project', project]);
