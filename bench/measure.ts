// What the benchmarks share. Each figure is compared with a baseline from the same run.
import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';

export const CLI = installPackage();
export const BARE_NODE = [process.execPath, '-e', '0'];

/** Packs the build and installs it in a temporary folder, so that the command is measured as a user has it. */
function installPackage(): string {
  const dir = mkdtempSync(join(tmpdir(), 'briefed-installed-'));
  process.on('exit', () => rmSync(dir, { recursive: true, force: true }));
  const npm = (...args: string[]) =>
    execFileSync('npm', [...args, '--ignore-scripts', '--silent'], { encoding: 'utf8' });
  npm('install', '--prefix', dir, '--no-audit', join(dir, npm('pack', '--pack-destination', dir).trim()));
  return join(dir, 'node_modules/briefed/dist/cli.js');
}

/** A target that depends on how fast code loads holds from Node 24, which keeps compiled code between runs. */
export function onNode24(target: number): number | undefined {
  return Number.parseInt(process.versions.node, 10) >= 24 ? target : undefined;
}

/** One line of the report. It fails when `value` is above `target`. */
export interface Figure {
  name: string;
  value: number;
  unit: 'x' | 'ms' | 'KB' | 'MB';
  target?: number;
  note?: string;
}

export interface BenchOptions {
  /** A checkout of a real repository, in place of the generated one. */
  repository?: string;
}

export type Benchmark = (options: BenchOptions) => Figure[] | Promise<Figure[]>;

/** The median CPU time of each command in milliseconds, its children included. The commands take turns. */
export function cpuTimes(commands: readonly (readonly string[])[], cwd: string, rounds = 11, input = ''): number[] {
  const samples = commands.map((): number[] => []);
  for (let round = 0; round <= rounds; round++) {
    for (const [index, command] of commands.entries()) {
      const script = 'TIMEFORMAT="%3U %3S"; time "$@" >/dev/null 2>&1';
      const { status, stderr } = spawnSync('bash', ['-c', script, 'bash', ...command], {
        cwd,
        env: cleanEnvironment(),
        encoding: 'utf8',
        input,
      });
      if (status !== 0 && status !== 1) throw new Error(`${command.join(' ')} exited with ${status}`);
      // The first round only warms the disk cache.
      if (round > 0)
        samples[index]?.push(
          stderr
            .trim()
            .split(' ')
            .reduce((sum, seconds) => sum + Number(seconds) * 1000, 0),
        );
    }
  }
  return samples.map(median);
}

/** The most memory that a run of the CLI holds, in megabytes. */
export function peakMegabytes(args: readonly string[], cwd: string, env: NodeJS.ProcessEnv = {}): number {
  return withTempDir((dir) => {
    const file = join(dir, 'peak');
    const report = `process.on('exit',()=>process.getBuiltinModule('fs').writeFileSync(${JSON.stringify(file)},''+process.resourceUsage().maxRSS))`;
    const { status } = spawnSync(
      process.execPath,
      ['--import', `data:text/javascript,${encodeURIComponent(report)}`, CLI, ...args],
      {
        cwd,
        env: { ...cleanEnvironment(), ...env },
        stdio: 'ignore',
      },
    );
    if (status !== 0 && status !== 1) throw new Error(`${args.join(' ')} exited with ${status}`);
    return (Number(readFileSync(file, 'utf8')) * 1024) / 1e6;
  });
}

export function withTempDir<Result>(work: (dir: string) => Result): Result {
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'briefed-bench-')));
  try {
    return work(dir);
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
}

export function median(values: readonly number[]): number {
  return values.toSorted((a, b) => a - b)[values.length >> 1] ?? Number.NaN;
}

/** Variables such as `NODE_EXTRA_CA_CERTS` can triple the start-up time of bare Node, which would flatter a ratio. */
export function cleanEnvironment(): NodeJS.ProcessEnv {
  const { PATH, HOME, BRIEFED_CACHE_DIR, XDG_CACHE_HOME } = process.env;
  return { PATH, HOME, BRIEFED_CACHE_DIR, XDG_CACHE_HOME };
}
