// `npm run bench [-- <name>...] [--repository <checkout>]`. It exits 1 when a target is missed.
import { cpus } from 'node:os';
import { resolve } from 'node:path';
import { parseArgs } from 'node:util';
import { checkBenchmark } from './check.js';
import { debriefBenchmark } from './debrief.js';
import { editorBenchmark } from './editor.js';
import { explainBenchmark, probeBenchmark } from './explain.js';
import { growthBenchmark } from './growth.js';
import { hookBenchmark } from './hook.js';
import type { Benchmark } from './measure.js';
import { releaseBenchmark } from './release.js';
import { runtimeBenchmark } from './runtime.js';

const BENCHMARKS: Record<string, Benchmark> = {
  explain: explainBenchmark,
  check: checkBenchmark,
  hook: hookBenchmark,
  editor: editorBenchmark,
  debrief: debriefBenchmark,
  growth: growthBenchmark,
  runtime: runtimeBenchmark,
  probe: probeBenchmark,
  release: releaseBenchmark,
};

const { values, positionals } = parseArgs({
  allowPositionals: true,
  options: { repository: { type: 'string' } },
});
const fromCaller = (path: string | undefined) => path && resolve(process.env.INIT_CWD ?? '.', path);
console.log(`Node ${process.versions.node}, ${cpus().length} x ${cpus()[0]?.model}`);

for (const name of positionals.length > 0 ? positionals : Object.keys(BENCHMARKS)) {
  try {
    const benchmark = BENCHMARKS[name];
    if (!benchmark) throw new Error(`the benchmarks are ${Object.keys(BENCHMARKS).join(', ')}`);
    for (const { name: label, value, unit, target, note } of await benchmark({
      repository: fromCaller(values.repository),
    })) {
      const isMissed = target !== undefined && !(value <= target);
      if (isMissed) process.exitCode = 1;
      const verdict = target === undefined ? '' : isMissed ? 'MISS' : 'ok';
      const remarks = [target !== undefined && `target ${target} ${unit}`, note].filter(Boolean).join('; ');
      console.log(
        `${verdict.padEnd(5)}${`${value.toFixed(value < 100 ? 2 : 0)} ${unit}`.padStart(10)}  ${label}${remarks && ` (${remarks})`}`,
      );
    }
  } catch (error) {
    console.log(`${name} did not run: ${(error as Error).message.trim()}`);
    process.exitCode = 1;
  }
}
