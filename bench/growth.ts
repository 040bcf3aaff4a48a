// Ten times the scoped rules and packages must cost at most ten times as much, in every command that plans launches.
import { execFileSync } from 'node:child_process';
import { appendFileSync } from 'node:fs';
import { join } from 'node:path';
import { type Benchmark, CLI, cleanEnvironment, cpuTimes, type Figure, peakMegabytes, withTempDir } from './measure.js';
import { commitAll, writeScopedRules } from './repository.js';

const SIZES = [40, 400] as const;
const COMMANDS = [
  'explain',
  'explain --format html',
  'check',
  'check --fix --dry-run',
  'diff --base HEAD~',
  'affected --base HEAD~',
  'release status',
  'release qualify',
];

export const growthBenchmark: Benchmark = () => {
  const [small = [], large = []] = SIZES.map(measure);
  return large.flatMap(({ time, megabytes }, at): Figure[] => {
    const base = small[at]?.time ?? Number.NaN;
    const name = `${COMMANDS[at]} on ${SIZES[1]} rules and packages`;
    const note = `${Math.round(time)} ms of CPU against ${Math.round(base)} ms`;
    return [
      { name: `${name} against ${SIZES[0]}`, value: time / base, unit: 'x', target: 10, note },
      { name: `${name}, peak memory`, value: megabytes, unit: 'MB', target: 300 },
    ];
  });
};

/** The last commit edits the root file, which every launch reads, so that no launch can be reused. */
function measure(size: number): { time: number; megabytes: number }[] {
  return withTempDir((dir) => {
    writeScopedRules(dir, size);
    for (const args of [['qualify'], ['promote', '--all']])
      execFileSync(process.execPath, [CLI, 'release', ...args], { cwd: dir, env: cleanEnvironment(), stdio: 'pipe' });
    commitAll(dir);
    appendFileSync(join(dir, 'AGENTS.md'), '- Keep one more habit.\n');
    commitAll(dir);
    return COMMANDS.map((command) => ({
      time: cpuTimes([[process.execPath, CLI, ...command.split(' ')]], dir, 3)[0] ?? Number.NaN,
      megabytes: peakMegabytes(command.split(' '), dir),
    }));
  });
}
