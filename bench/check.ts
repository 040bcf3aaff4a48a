import { resolve } from 'node:path';
import {
  BARE_NODE,
  type Benchmark,
  CLI,
  cpuTimes,
  type Figure,
  onNode24,
  peakMegabytes,
  withTempDir,
} from './measure.js';
import { writeToScale } from './repository.js';

const CHECK = [process.execPath, CLI, 'check'];

export const checkBenchmark: Benchmark = ({ repository, peer }) => [
  ...(repository === undefined
    ? withMonorepo(6000, (dir) => measureSpeed(dir, 'a generated repository of 6,000 files', peer))
    : measureSpeed(resolve(repository), 'the given repository', peer)),
  ...measureScale(),
];

/** `peer` is the `claudelint` program of claude-code-lint. Its cache is off, since `check` has none. */
function measureSpeed(dir: string, label: string, peer?: string): Figure[] {
  const peers = peer === undefined ? [] : [[process.execPath, resolve(peer), 'check-all', '--no-cache']];
  const [bare = 0, own = 0, other] = cpuTimes([BARE_NODE, CHECK, ...peers], dir, 21);
  const ratio = (time: number) => ({
    value: time / bare,
    unit: 'x' as const,
    note: `${Math.round(time)} ms of CPU against ${Math.round(bare)} ms for node -e 0`,
  });
  return [
    { name: `check on ${label}`, ...ratio(own), target: onNode24(8) },
    ...(other === undefined ? [] : [{ name: `claude-code-lint on ${label}`, ...ratio(other) }]),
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
