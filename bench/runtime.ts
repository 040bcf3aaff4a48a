import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { pathToFileURL } from 'node:url';
import { type Benchmark, cleanEnvironment, cpuTimes, median, withTempDir } from './measure.js';

const LEVELS = 5;
const FILE_BYTES = 4096;
const ROUNDS = 500;
const SENTENCE = '- Run `npm test` before you send a change — and never copy secrets into the logs.\n';

/** Times each discovery in a process of its own, so that the built entry is what runs. */
const DISCOVER = `
  const [entry, root, cwd, guarded] = process.argv.slice(1);
  const { discoverInstructions, defaultGuard } = await import(entry);
  const guard = guarded ? (text) => defaultGuard(text) : undefined;
  const times = [];
  for (let round = 0; round < ${ROUNDS}; round++) {
    const start = performance.now();
    const { files } = await discoverInstructions({ root, cwd, guard });
    times.push(performance.now() - start);
    if (files.length !== ${LEVELS + 1}) throw new Error('a file was not loaded');
  }
  console.log(JSON.stringify(times));`;

export const runtimeBenchmark: Benchmark = () =>
  withTempDir((root) => {
    const entry = pathToFileURL(resolve('dist/runtime.mjs')).href;
    let cwd = root;
    for (let level = 0; level <= LEVELS; level++) {
      cwd = level === 0 ? root : join(cwd, `level-${level}`);
      mkdirSync(cwd, { recursive: true });
      writeFileSync(join(cwd, 'AGENTS.md'), `# Level ${level}\n`.padEnd(FILE_BYTES, SENTENCE));
    }
    const discover = (...flags: string[]) => {
      const args = ['--input-type=module', '-e', DISCOVER, entry, root, cwd, ...flags];
      return median(JSON.parse(execFileSync(process.execPath, args, { env: cleanEnvironment(), encoding: 'utf8' })));
    };

    // The baseline is an empty module, so that both pay for starting Node's module loader.
    writeFileSync(join(root, 'bare.mjs'), '');
    writeFileSync(join(root, 'entry.mjs'), `import ${JSON.stringify(entry)};`);
    const [bare = 0, loaded = 0] = cpuTimes(
      [
        [process.execPath, 'bare.mjs'],
        [process.execPath, 'entry.mjs'],
      ],
      root,
      31,
    );
    const note = `${LEVELS + 1} files of ${FILE_BYTES / 1024} KiB`;
    return [
      { name: 'runtime: discovery five levels deep, warm', value: discover(), unit: 'ms', target: 2, note },
      { name: 'runtime: the same, with every text new to the guard', value: discover('guarded'), unit: 'ms', note },
      { name: 'runtime: CPU that the entry adds to start-up', value: loaded - bare, unit: 'ms', target: 15 },
    ];
  });
