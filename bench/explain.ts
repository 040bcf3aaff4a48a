import { spawnSync } from 'node:child_process';
import type { ProbeResult } from '../src/api/probe.js';
import {
  BARE_NODE,
  type Benchmark,
  type BenchOptions,
  CLI,
  cleanEnvironment,
  cpuTimes,
  type Figure,
  median,
  onNode24,
  peakMegabytes,
  withTempDir,
} from './measure.js';
import { writeMonorepo } from './repository.js';

const PROBE_ROUNDS = 3;

function inRepository(options: BenchOptions, work: (root: string) => Figure[]): Figure[] {
  if (options.repository) return work(options.repository);
  return withTempDir((root) => {
    writeMonorepo(root);
    return work(root);
  });
}

export const explainBenchmark: Benchmark = (options) =>
  inRepository(options, (root) => {
    const variants = [['explain'], ['explain', '--client', 'all'], ['why', 'never mock']];
    const [bare = 1, ...times] = cpuTimes(
      [BARE_NODE, ...variants.map((args) => [process.execPath, CLI, ...args])],
      root,
      21,
    );
    return [
      ...times.map(
        (time, index): Figure => ({
          name: `${variants[index]?.join(' ')}: CPU against node -e 0`,
          value: time / bare,
          unit: 'x',
          target: onNode24(4),
          note: `${time.toFixed(0)} ms against ${bare.toFixed(0)} ms`,
        }),
      ),
      {
        name: 'explain --client all: peak memory',
        value: peakMegabytes(['explain', '--client', 'all'], root),
        unit: 'MB',
        target: 120,
      },
    ];
  });

/** The client's time includes the start of its sandbox and relay, so those are measured apart, with a client that only exits. */
export const probeBenchmark: Benchmark = (options) =>
  inRepository(options, (root) => {
    const timeProbe = (...args: string[]) => {
      const started = performance.now();
      const { stdout, stderr } = spawnSync(process.execPath, [CLI, 'probe', '--format', 'json', ...args], {
        cwd: root,
        env: cleanEnvironment(),
        encoding: 'utf8',
        maxBuffer: 1 << 28,
      });
      if (!stdout) throw new Error(stderr);
      const { probes, copying } = JSON.parse(stdout) as ProbeResult;
      return { total: performance.now() - started, client: probes[0]?.milliseconds ?? 0, copying };
    };
    const both = timeProbe('--client', 'codex,claude-code', '--install');
    const sandbox = timeProbe('--client', 'codex', '--bin', '/bin/true').client;
    const runs = Array.from({ length: PROBE_ROUNDS }, () => timeProbe('--client', 'codex'));
    const added = median(runs.map(({ total, client, copying }) => total - client - copying.milliseconds)) + sandbox;
    return [
      {
        name: "probe: wall time added to the client's own",
        value: added,
        unit: 'ms',
        target: 1000,
        note: `Codex itself took ${median(runs.map(({ client }) => client)) - sandbox} ms`,
      },
      {
        name: 'probe: making and removing the copy',
        value: median(runs.map(({ copying }) => copying.milliseconds)),
        unit: 'ms',
        note: `copies made for two clients: ${both.copying.copies}`,
      },
    ];
  });
