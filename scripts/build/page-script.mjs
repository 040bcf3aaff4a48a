import { build } from 'esbuild';
import { root } from '../setup.mjs';

/** The definition of `PAGE_SCRIPT`: the code that an HTML report runs in the browser, as one text. */
export async function definePageScript() {
  const { outputFiles } = await build({
    absWorkingDir: root,
    entryPoints: ['src/report/html/browser/start.ts'],
    bundle: true,
    minify: true,
    target: 'es2023',
    write: false,
  });
  return { PAGE_SCRIPT: JSON.stringify(outputFiles[0].text) };
}
