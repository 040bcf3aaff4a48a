import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { BARE_NODE, type Benchmark, CLI, cpuTimes, type Figure, peakMegabytes, withTempDir } from './measure.js';

const CHECK = [process.execPath, CLI, 'check'];
const FILES_PER_INSTRUCTION_FILE = 100;

export const checkBenchmark: Benchmark = ({ repository, peer }) => [
  ...(repository === undefined
    ? withMonorepo(6000, (dir) => measureSpeed(dir, 'a generated repository of 6,000 files', peer))
    : measureSpeed(resolve(repository), 'the given repository', peer)),
  ...measureScale(),
];

/** `peer` is the `claudelint` program of claude-code-lint. Its cache is off, since `check` has none. */
function measureSpeed(dir: string, label: string, peer?: string): Figure[] {
  const peers = peer === undefined ? [] : [[process.execPath, resolve(peer), 'check-all', '--no-cache']];
  const [bare = 0, own = 0, other] = cpuTimes([BARE_NODE, CHECK, ...peers], dir);
  const ratio = (time: number) => ({
    value: time / bare,
    unit: 'x' as const,
    note: `${Math.round(time)} ms of CPU against ${Math.round(bare)} ms for node -e 0`,
  });
  return [
    { name: `check on ${label}`, ...ratio(own), target: 8 },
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
    writeMonorepo(dir, files);
    return work(dir);
  });
}

/**
 * One file in a hundred is an instruction file, for four clients. Each has references to resolve, and some have a
 * stale one, so the history is read too. The number of scoped rules at the root grows with the repository.
 */
export function writeMonorepo(root: string, files: number): void {
  const made = new Set<string>();
  const write = (path: string, text = '') => {
    const dir = dirname(join(root, path));
    if (!made.has(dir)) mkdirSync(dir, { recursive: true });
    made.add(dir);
    writeFileSync(join(root, path), text);
  };
  write('AGENTS.md', guide('the repository', 'package.json'));
  write('CLAUDE.md', '@AGENTS.md\n');
  write('GEMINI.md', '@AGENTS.md\n');
  write('.github/copilot-instructions.md', 'Keep pull requests small.\n');
  write('package.json', JSON.stringify({ scripts: { test: 'true' } }));

  for (let index = 0, left = files / FILES_PER_INSTRUCTION_FILE - 4; left > 0; index++) {
    const dir = `packages/group${index % 20}/lib${index}`;
    const instructions = Object.entries({
      [`${dir}/AGENTS.md`]: guide(dir, index % 25 === 0 ? 'src/part0/gone.ts' : 'src/part0/file0.ts'),
      ...(index % 2 === 0 && { [`${dir}/CLAUDE.md`]: '@AGENTS.md\n' }),
      ...(index % 32 === 0 && { [`.claude/rules/lib${index}.md`]: `---\npaths: ${dir}/**/*.ts\n---\nMind ${dir}.\n` }),
    }).slice(0, left);
    left -= instructions.length;
    for (const [path, text] of instructions) write(path, text);
    write(`${dir}/package.json`, JSON.stringify({ name: `lib${index}`, scripts: { test: 'true' } }));
    const sources = instructions.length * (FILES_PER_INSTRUCTION_FILE - 1) - 1 + (index === 0 ? 395 : 0);
    for (let file = 0; file < sources; file++) write(`${dir}/src/part${file % 10}/file${file}.ts`);
  }

  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', '-c', 'commit.gpgsign=false'];
  for (const args of [['init'], ['add', '-A'], [...identity, '-c', 'gc.auto=0', 'commit', '-m', 'generated']]) {
    execFileSync('git', args, { cwd: root, stdio: 'ignore' });
  }
}

function guide(subject: string, reference: string): string {
  const habits = Array.from({ length: 20 }, (_, index) => `- Keep habit ${index} of ${subject} in mind when you edit.`);
  return [
    `# Working on ${subject}`,
    '',
    `Start at \`${reference}\`, and run \`npm run test\`.`,
    '',
    ...habits,
    '',
  ].join('\n');
}
