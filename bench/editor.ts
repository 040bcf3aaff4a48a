import { execFileSync, spawnSync } from 'node:child_process';
import { existsSync, mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { dirname, join } from 'node:path';
import { setTimeout } from 'node:timers/promises';
import { startEditor } from '../test/support/editor.js';
import { type Benchmark, CLI, cleanEnvironment, type Figure, median } from './measure.js';
import { writeMonorepo } from './repository.js';

const EDITS = 1000;
const TYPED = '\n- Keep each change small, and read `README.md` before you edit `package.json`.';

export const editorBenchmark: Benchmark = async ({ repository }) => {
  if (repository !== undefined) return measureTyping(repository, 'the given repository');
  const dir = realpathSync(mkdtempSync(join(tmpdir(), 'briefed-bench-')));
  try {
    writeMonorepo(dir);
    return await measureTyping(dir, 'a generated repository of 6,000 files');
  } finally {
    rmSync(dir, { recursive: true, force: true });
  }
};

/** A module that writes down, on a signal, what survives a collection. The resident size shows when V8 collects, not that. */
function reportHeap(file: string): string {
  const report = `const fs = process.getBuiltinModule('fs'), file = ${JSON.stringify(file)};
    process.on('SIGUSR2', () => {
      gc();
      const { heapUsed, external } = process.memoryUsage();
      fs.writeFileSync(file + '.new', String(heapUsed + external));
      fs.renameSync(file + '.new', file);
    });`;
  return `data:text/javascript,${encodeURIComponent(report)}`;
}

/** Types into the root file, which every launch reads. Both sides are elapsed time, as a person waits for it. */
async function measureTyping(root: string, label: string): Promise<Figure[]> {
  const elapsed = async (work: () => unknown) => {
    const started = performance.now();
    await work();
    return performance.now() - started;
  };
  const checks: number[] = [];
  for (let round = 0; round < 5; round++)
    checks.push(
      await elapsed(() => spawnSync(process.execPath, [CLI, 'check'], { cwd: root, env: cleanEnvironment() })),
    );

  const heapFile = join(mkdtempSync(join(tmpdir(), 'briefed-bench-')), 'heap');
  const command = [process.execPath, '--expose-gc', '--import', reportHeap(heapFile), CLI];
  const editor = await startEditor(root, command, cleanEnvironment());
  const heldMegabytes = async () => {
    process.kill(editor.pid, 'SIGUSR2');
    while (!existsSync(heapFile)) await setTimeout(50);
    const bytes = Number(readFileSync(heapFile, 'utf8'));
    rmSync(heapFile);
    return bytes / 1e6;
  };
  let text = readFileSync(join(root, 'AGENTS.md'), 'utf8');
  await editor.type('AGENTS.md', text);
  const [times, sizes]: [number[], number[]] = [[], []];
  for (let edit = 0; edit < EDITS; edit++) {
    text += TYPED[edit % TYPED.length];
    times.push(await elapsed(() => editor.type('AGENTS.md', text)));
    if (edit % 50 === 49) sizes.push(await heldMegabytes());
  }
  const resident = Number(execFileSync('ps', ['-o', 'rss=', '-p', `${editor.pid}`])) / 1000;
  await editor.stop();
  rmSync(dirname(heapFile), { recursive: true });
  const [keystroke, check] = [median(times), median(checks)];
  // The server keeps the results for a bounded number of texts, so its heap rises and falls.
  const [early, late] = [Math.max(...sizes.slice(0, 10)), Math.max(...sizes.slice(10))];
  return [
    {
      name: `diagnostics after a keystroke on ${label}, against check`,
      value: keystroke / check,
      unit: 'x',
      target: 0.2,
      note: `${Math.round(keystroke)} ms against ${Math.round(check)} ms`,
    },
    {
      name: `memory in use over the second half of ${EDITS} edits, against the first`,
      value: late / early,
      unit: 'x',
      target: 1.15,
      note: `${Math.round(late)} MB against ${Math.round(early)} MB; the process holds ${Math.round(resident)} MB`,
    },
  ];
}
