import { execFileSync } from 'node:child_process';
import { existsSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { type Benchmark, CLI, cpuTimes, type Figure, onNode24, peakMegabytes, withTempDir } from './measure.js';
import { writeToScale } from './repository.js';

const AGNIX = '0.59.3';
const CHECK = [process.execPath, CLI, 'check'];

export const checkBenchmark: Benchmark = ({ repository }) => [
  ...(repository === undefined
    ? withMonorepo(6000, (dir) => measureSpeed(dir, 'a generated repository of 6,000 files'))
    : measureSpeed(resolve(repository), 'the given repository')),
  ...measureScale(),
];

/** The fastest linter of instruction files that we know of. Its wheel holds the program, which runs with no network. */
function installAgnix(): string[] {
  const dir = resolve('.build', `agnix-${AGNIX}`);
  const pip = ['-m', 'pip', 'install', '--quiet', '--no-deps', '--only-binary=:all:', '--target', dir];
  if (!existsSync(dir)) execFileSync('python3', [...pip, `agnix==${AGNIX}`], { stdio: 'pipe' });
  return ['unshare', '--map-root-user', '--net', join(dir, 'bin/agnix'), '.'];
}

function measureSpeed(dir: string, label: string): Figure[] {
  const [agnix = 0, repeated = 0] = cpuTimes([installAgnix(), CHECK], dir, 15);
  // Each of these runs has a cache of its own, named for its shell.
  const [first = 0] = withTempDir((caches) =>
    cpuTimes([['sh', '-c', 'BRIEFED_CACHE_DIR="$0/$$" exec "$@"', caches, ...CHECK]], dir, 3),
  );
  const against = (time: number) => ({
    value: time / agnix,
    unit: 'x' as const,
    note: `${Math.round(time)} ms of CPU against ${Math.round(agnix)} ms`,
  });
  return [
    { name: `check on ${label}, against agnix ${AGNIX}`, ...against(repeated), target: onNode24(1) },
    { name: `check on ${label}, with an empty cache`, ...against(first) },
  ];
}

function measureScale(): Figure[] {
  const time = (dir: string) => cpuTimes([CHECK], dir, 3)[0] ?? Number.NaN;
  const small = withMonorepo(20_000, time);
  return withMonorepo(200_000, (dir): Figure[] => {
    const large = time(dir);
    const note = `${Math.round(large)} ms of CPU against ${Math.round(small)} ms`;
    return [
      { name: 'check on 200,000 files against 20,000', value: large / small, unit: 'x', target: 12, note },
      { name: 'check on 200,000 files, peak memory', value: peakMegabytes(['check'], dir), unit: 'MB', target: 500 },
    ];
  });
}

function withMonorepo<Result>(files: number, work: (dir: string) => Result): Result {
  return withTempDir((dir) => {
    writeToScale(dir, files);
    return work(dir);
  });
}
