// What a release of one changed line costs, beside the first release of the same repository.
import { execFileSync } from 'node:child_process';
import { appendFileSync, mkdirSync, statSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { cacheDirectory } from '../src/storage/scratch.js';
import { type Benchmark, CLI, cleanEnvironment, type Figure, withTempDir } from './measure.js';

const AUTHOR = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid'];

/** With `--repository`, also on a clone of that one, with four clients. */
export const releaseBenchmark: Benchmark = ({ repository }) => [
  ...withTempDir((dir) => {
    const root = join(dir, 'repo');
    mkdirSync(join(root, 'web'), { recursive: true });
    const files = {
      'AGENTS.md': '# Rules\n\nUse tabs.\n',
      'CLAUDE.md': '@AGENTS.md\n',
      'web/AGENTS.md': '# Web\n\nBe brief.\n',
      'web/app.ts': 'export {};\n',
    };
    for (const [path, text] of Object.entries(files)) writeFileSync(join(root, path), text);
    execFileSync('git', ['init', '--quiet', root]);
    return measure(dir, 'a small repository, two clients', 'codex,claude-code', { time: 0.3, size: 12 });
  }),
  ...(repository === undefined
    ? []
    : withTempDir((dir) => {
        execFileSync('git', ['clone', '--quiet', repository, join(dir, 'repo')]);
        return measure(dir, 'your repository, four clients', 'codex,claude-code,copilot-cli,gemini-cli', { size: 25 });
      })),
];

function measure(dir: string, name: string, clients: string, targets: { time?: number; size: number }): Figure[] {
  const [cwd, cache] = [join(dir, 'repo'), join(dir, 'cache')];
  const git = (...args: string[]) =>
    execFileSync('git', [...AUTHOR, ...args], { cwd, encoding: 'utf8', maxBuffer: 1 << 28 });
  const briefed = (env: NodeJS.ProcessEnv, ...args: string[]) =>
    execFileSync(process.execPath, [CLI, ...args], { cwd, env, stdio: 'pipe' });
  const commit = () => [git('add', '--all'), git('commit', '--quiet', '--message', 'change')];

  // The clients are this machine's, and the cache of trials starts empty.
  briefed(process.env, 'clients', 'install', clients);
  mkdirSync(cache);
  for (const part of ['clients', 'node']) symlinkSync(join(cacheDirectory(), part), join(cache, part));
  const env = { ...cleanEnvironment(), BRIEFED_CACHE_DIR: cache };
  briefed(env, 'init', '--client', clients);
  if (targets.time === undefined) {
    writeFileSync(join(cwd, 'GEMINI.md'), '@AGENTS.md\n');
    briefed(env, 'check', '--update-baseline');
  }
  const release = () => {
    commit();
    const started = performance.now();
    briefed(env, 'release', 'qualify');
    briefed(env, 'release', 'promote');
    const elapsed = performance.now() - started;
    commit();
    return elapsed;
  };
  const first = release();
  appendFileSync(join(cwd, 'AGENTS.md'), '\nPrefer small functions to large ones.\n');
  const second = release();
  const added = git('show', '--format=', '--unified=0')
    .split('\n')
    .filter((line) => /^\+(?!\+\+ )/.test(line));
  const whole = git('show', '--format=', '--name-only')
    .trim()
    .split('\n')
    .map((path) => statSync(join(cwd, path)).size);
  return [
    {
      name: `release: time of a one-line edit, against the first release, on ${name}`,
      value: second / first,
      unit: 'x',
      target: targets.time,
      note: `${(second / 1000).toFixed(1)} s against ${(first / 1000).toFixed(1)} s`,
    },
    {
      name: `release: lines that it commits, on ${name}`,
      value: Buffer.byteLength(added.join('')) / 1000,
      unit: 'KB',
      target: targets.size,
      note: `${added.length} lines, in ${whole.length} files of ${(whole.reduce((sum, size) => sum + size) / 1000).toFixed(1)} KB in all`,
    },
  ];
}
