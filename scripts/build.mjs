// Bundles the package into dist/. With --types it also writes the declaration files, and with --quick it
// caches no bytecode.
import { execFileSync } from 'node:child_process';
import { chmodSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { build } from 'esbuild';
import * as zod from 'zod/mini';
import { collectLicenses } from './build/licenses.mjs';
import { cheapBuiltins, commandEntries } from './build/plugins.mjs';
import { cacheBytecode } from './build/warm.mjs';
import { root } from './setup.mjs';

const dist = join(root, 'dist');
const read = (path) => readFileSync(join(root, path), 'utf8');
const version = JSON.stringify(JSON.parse(read('package.json')).version);
const commands = [
  ...read('src/cli/dispatch.ts')
    .split('as const')[0]
    .matchAll(/'(\w+)'/g),
].map(([, name]) => name);
const lazyLibraries = [...read('src/text/vendor.ts').matchAll(/lazy<.*>\('([^']+)'\)/g)].map(([, name]) => name);

// The whole of zod is ten times as large as the parts that are used.
const zodNames = new Set(
  readdirSync(join(root, 'src'), { recursive: true })
    .filter((file) => file.endsWith('.ts'))
    .map((file) => read(`src/${file}`))
    .filter((source) => source.includes("import * as z from 'zod/mini'"))
    .flatMap((source) => source.match(/(?<=\bz\s*\.)\w+(?![\w.])/g))
    .filter((name) => name in zod),
);

const common = {
  absWorkingDir: root,
  outdir: dist,
  bundle: true,
  platform: 'node',
  target: 'node20.20',
  // jsonc-parser's `main` is a UMD file whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  legalComments: 'none',
  logLevel: 'warning',
  metafile: true,
};

const library = {
  ...common,
  format: 'esm',
  splitting: true,
  outExtension: { '.js': '.mjs' },
  plugins: [cheapBuiltins],
  define: { BUNDLED_VERSION: version },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};

// What src/cli/bin.ts loads. It supplies `require`, and cannot supply `import()`.
const script = { ...common, format: 'cjs', outExtension: { '.js': '.cjs' }, supported: { 'dynamic-import': false } };

const program = {
  ...script,
  plugins: [cheapBuiltins, commandEntries(root, commands)],
  define: { BUNDLED_VERSION: version, 'import.meta.url': 'bundle.url' },
  banner: { js: "'use strict';const bundle={get url(){return require('node:url').pathToFileURL(__filename).href}};" },
};

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...common, format: 'cjs', entryPoints: { cli: 'src/cli/bin.ts' } }),
  build({
    ...program,
    minifyIdentifiers: true,
    entryPoints: Object.fromEntries(commands.map((name) => [`cli-${name}`, `command:${name}`])),
  }),
  // These keep their names, for the stack traces of BRIEFED_DEBUG.
  build({
    ...program,
    entryPoints: { 'cli-help': 'command:help', 'cli-html': 'src/cli/html.ts', 'cli-stated': 'src/release/stated.ts' },
  }),
  build({
    ...script,
    minify: true,
    entryPoints: Object.fromEntries(lazyLibraries.map((name) => [`vendor/${name}`, name])),
  }),
  build({
    ...script,
    minify: true,
    outdir: undefined,
    outfile: join(dist, 'vendor/zod.cjs'),
    stdin: { contents: `export { ${[...zodNames]} } from 'zod/mini';`, resolveDir: root },
  }),
  build({ ...library, entryPoints: { index: 'src/index.ts' }, chunkNames: 'index-[name]-[hash]' }),
  build({ ...library, entryPoints: { runtime: 'src/runtime/index.ts' }, chunkNames: 'runtime-[name]-[hash]' }),
]);

// esbuild leaves other scripts raw inside regular expressions.
for (const file of readdirSync(dist, { recursive: true }).filter((name) => basename(name).endsWith('.cjs'))) {
  const escapeUnit = (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, '0')}`;
  writeFileSync(join(dist, file), read(`dist/${file}`).replace(/[\u0080-\uFFFF]/g, escapeUnit));
}
chmodSync(join(dist, 'cli.js'), 0o755);
writeFileSync(join(dist, 'package.json'), '{ "type": "commonjs" }\n');
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), collectLicenses(root, results));
if (!process.argv.includes('--quick')) cacheBytecode(join(dist, 'cli.js'));

if (process.argv.includes('--types')) {
  const flags = ['--declaration', '--emitDeclarationOnly', '--outDir', join(dist, 'types')];
  execFileSync(process.execPath, [join(root, 'node_modules/typescript/bin/tsc'), ...flags], {
    cwd: root,
    stdio: 'inherit',
  });
  writeFileSync(join(dist, 'types/package.json'), '{ "type": "module" }\n');
}
