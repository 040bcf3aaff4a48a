import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { root } from '../setup.mjs';

/** The texts that the source names as constants: the code that an HTML report runs, and the pages of the rules. */
export async function defineTexts() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['src/report/html/browser/start.ts'],
    bundle: true,
    minify: true,
    target: 'es2023',
    write: false,
  });
  const manual = readFileSync(join(root, 'docs/reference/rules.md'), 'utf8').replaceAll('\r\n', '\n');
  return { PAGE_SCRIPT: JSON.stringify(outputFiles[0].text), RULES_MANUAL: JSON.stringify(manual) };
}
