// Bundles the package into dist/.
import { chmodSync, cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { build } from 'esbuild';
import { collectLicenses } from './build/licenses.mjs';
import { defineTexts } from './build/texts.mjs';
import { root } from './setup.mjs';

const dist = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20.20',
  // jsonc-parser's `main` is a UMD file whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  // Names are kept, for the stack traces of BRIEFED_DEBUG.
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  logLevel: 'warning',
  metafile: true,
};

// Each `import()` of the source becomes a chunk that is loaded on first use.
const modules = {
  ...common,
  format: 'esm',
  splitting: true,
  // The CommonJS libraries in a chunk use `__filename`, and require Node's own modules.
  define: { BUNDLED_VERSION: JSON.stringify(version), __filename: 'import.meta.url', ...(await defineTexts()) },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};
// For an error that a program does not catch, Node prints the whole line that threw it.
const library = { ...modules, lineLimit: 160, outExtension: { '.js': '.mjs' } };

async function importSource(path) {
  const { outputFiles } = await build({ ...common, format: 'esm', entryPoints: [path], write: false });
  return import(`data:text/javascript,${encodeURIComponent(outputFiles[0].text)}`);
}

const { LAZY_LIBRARIES } = await importSource('src/text/vendor.ts');
rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...modules, entryPoints: { cli: 'src/cli/bin.ts' }, chunkNames: 'cli-[name]-[hash]' }),
  build({ ...modules, entryPoints: { hook: 'src/cli/hook-alone.ts' } }),
  build({ ...library, entryPoints: { index: 'src/index.ts' }, chunkNames: 'index-[name]-[hash]' }),
  build({ ...library, entryPoints: { runtime: 'src/runtime/index.ts' }, chunkNames: 'runtime-[name]-[hash]' }),
  build({
    ...common,
    format: 'cjs',
    minify: true,
    // Under Node, yaml offers some seventy CommonJS files. Its ES modules bundle flat, and so load sooner.
    alias: { yaml: './node_modules/yaml/browser/index.js' },
    outExtension: { '.js': '.cjs' },
    entryPoints: Object.fromEntries(LAZY_LIBRARIES.map((name) => [`vendor/${name}`, name])),
  }),
]);
// Stored files are validated against these.
cpSync(join(root, 'schemas'), join(dist, 'schemas'), { recursive: true });
chmodSync(join(dist, 'cli.js'), 0o755);
writeFileSync(join(dist, 'package.json'), '{ "type": "module" }\n');
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), collectLicenses(root, results));
