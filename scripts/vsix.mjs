// Packs the VS Code extension, with the built command inside it, as briefed-<version>.vsix or as the given path.
import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { basename, join, resolve } from 'node:path';
import { collectLicenses } from './build/licenses.mjs';
import { install, installAndBuild, root, runOrExit } from './setup.mjs';

const source = join(root, 'editors/vscode');
const stage = join(root, '.build/vsix');
const readJson = (path) => JSON.parse(readFileSync(path, 'utf8'));
const { version } = readJson(join(root, 'package.json'));
const out = resolve(process.env.INIT_CWD ?? '.', process.argv[2] ?? `briefed-${version}.vsix`);

installAndBuild();
install(source);
rmSync(stage, { recursive: true, force: true });
const bundle = await (await import('esbuild')).build({
  absWorkingDir: root,
  entryPoints: [join(source, 'extension.js')],
  outfile: join(stage, 'extension.cjs'),
  bundle: true,
  minify: true,
  platform: 'node',
  external: ['vscode'],
  metafile: true,
});
const isOfCommand = (path) => !/^(?:index|runtime)/.test(basename(path));
cpSync(join(root, 'dist'), join(stage, 'server'), { recursive: true, filter: isOfCommand });
cpSync(join(root, 'LICENSE'), join(stage, 'LICENSE'));
writeFileSync(join(stage, 'THIRD-PARTY-LICENSES.txt'), collectLicenses(root, [bundle]));
const { devDependencies: _, ...manifest } = readJson(join(source, 'package.json'));
const files = ['extension.cjs', 'server', 'LICENSE', 'THIRD-PARTY-LICENSES.txt'];
writeFileSync(join(stage, 'package.json'), JSON.stringify({ ...manifest, version, files }, null, 2));
const vsce = join(source, 'node_modules/@vscode/vsce/vsce');
runOrExit(process.execPath, [vsce, 'package', '--no-dependencies', '--allow-missing-repository', '--out', out], {
  cwd: stage,
});
