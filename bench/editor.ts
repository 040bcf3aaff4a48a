import { execFileSync, spawnSync } from 'node:child_process';
import { mkdtempSync, readFileSync, realpathSync, rmSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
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

  const editor = await startEditor(root, [process.execPath, CLI], cleanEnvironment());
  let text = readFileSync(join(root, 'AGENTS.md'), 'utf8');
  await editor.type('AGENTS.md', text);
  const [times, sizes]: [number[], number[]] = [[], []];
  for (let edit = 0; edit < EDITS; edit++) {
    text += TYPED[edit % TYPED.length];
    times.push(await elapsed(() => editor.type('AGENTS.md', text)));
    if (edit % 10 === 0) sizes.push(Number(execFileSync('ps', ['-o', 'rss=', '-p', `${editor.pid}`])) / 1000);
  }
  await editor.stop();
  const [keystroke, check] = [median(times), median(checks)];
  // The heap takes some edits to reach its working size.
  const [early, late] = [median(sizes.slice(10, 30)), median(sizes.slice(-20))];
  return [
    {
      name: `diagnostics after a keystroke on ${label}, against check`,
      value: keystroke / check,
      unit: 'x',
      target: 0.2,
      note: `${Math.round(keystroke)} ms against ${Math.round(check)} ms`,
    },
    {
      name: `memory over the last 200 of ${EDITS} edits, against edits 100 to 300`,
      value: late / early,
      unit: 'x',
      target: 1.15,
      note: `${Math.round(late)} MB against ${Math.round(early)} MB`,
    },
  ];
}
