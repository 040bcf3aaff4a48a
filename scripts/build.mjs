// Bundles the package into dist/. With --types it also writes the declaration files.
import { execFileSync } from 'node:child_process';
import { chmodSync, existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { build } from 'esbuild';

const root = fileURLToPath(new URL('..', import.meta.url));
const dist = join(root, 'dist');
const { version } = JSON.parse(readFileSync(join(root, 'package.json'), 'utf8'));

const common = {
  absWorkingDir: root,
  bundle: true,
  platform: 'node',
  target: 'node20.20',
  // jsonc-parser's `main` is a UMD file whose inner requires cannot be bundled.
  mainFields: ['module', 'main'],
  minifyWhitespace: true,
  minifySyntax: true,
  logLevel: 'warning',
  metafile: true,
};

// Importing a built-in as an ES module runs every lazy getter on it, which costs milliseconds per module.
const cheapBuiltins = {
  name: 'cheap-builtins',
  setup(bundler) {
    bundler.onResolve({ filter: /^node:/ }, ({ path, kind }) =>
      kind === 'import-statement' ? { path, namespace: 'builtin' } : undefined,
    );
    bundler.onLoad({ filter: /./, namespace: 'builtin' }, ({ path }) => {
      const names = Object.keys(process.getBuiltinModule(path)).filter((name) => /^[a-z]\w*$/i.test(name));
      const lines = names.map((name) => `export const ${name} = /* @__PURE__ */ pick('${name}');`);
      return {
        contents: `const builtin = /* @__PURE__ */ process.getBuiltinModule('${path}');
          const pick = (name) => builtin[name];
          export default builtin;
          ${lines.join('\n')}`,
      };
    });
  },
};

const shared = {
  ...common,
  format: 'esm',
  splitting: true,
  outdir: dist,
  chunkNames: '[name]-[hash]',
  plugins: [cheapBuiltins],
  define: { BUNDLED_VERSION: JSON.stringify(version) },
  banner: { js: "const require = process.getBuiltinModule('node:module').createRequire(import.meta.url);" },
};

const lazyLibraries = [...readFileSync(join(root, 'src/text/vendor.ts'), 'utf8').matchAll(/lazy<.*>\('([^']+)'\)/g)];
const entries = { index: 'src/index.ts', runtime: 'src/runtime/index.ts' };

rmSync(dist, { recursive: true, force: true });
const results = await Promise.all([
  build({ ...shared, entryPoints: { cli: 'src/cli/bin.ts' } }),
  ...Object.entries(entries)
    .filter(([, file]) => existsSync(join(root, file)))
    .map(([name, file]) => build({ ...shared, entryPoints: { [name]: file }, chunkNames: `${name}-[name]-[hash]` })),
  build({
    ...common,
    format: 'cjs',
    minify: true,
    entryPoints: Object.fromEntries(lazyLibraries.map(([, name]) => [name, name])),
    outdir: join(dist, 'vendor'),
    outExtension: { '.js': '.cjs' },
  }),
]);
chmodSync(join(dist, 'cli.js'), 0o755);
writeFileSync(join(dist, 'THIRD-PARTY-LICENSES.txt'), collectLicenses(results));

if (process.argv.includes('--types')) {
  const compiler = join(root, 'node_modules/typescript/bin/tsc');
  const flags = ['--declaration', '--emitDeclarationOnly', '--outDir', join(dist, 'types')];
  execFileSync(process.execPath, [compiler, ...flags], { cwd: root, stdio: 'inherit' });
}

/** The bundle holds copies of its libraries, so it has to carry their licences. */
function collectLicenses(builds) {
  const inputs = builds.flatMap((result) => Object.keys(result.metafile.inputs));
  const folders = new Set(inputs.flatMap((path) => /^.*node_modules\/(?:@[^/]+\/)?[^/]+/.exec(path)?.[0] ?? []));
  return [...folders]
    .sort()
    .map((folder) => {
      const { name, license } = JSON.parse(readFileSync(join(root, folder, 'package.json'), 'utf8'));
      const file = ['LICENSE', 'LICENSE.md', 'LICENSE.txt', 'LICENSE-MIT', 'license']
        .map((candidate) => join(root, folder, candidate))
        .find(existsSync);
      return `${name} (${license})\n\n${file ? readFileSync(file, 'utf8') : ''}`;
    })
    .join('\n\n');
}
