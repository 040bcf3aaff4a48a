import { expect, test } from 'vitest';
import { briefed, writeRepo } from '../support/repo.js';

const COMMANDS = [
  ['probe', '--client', 'codex'],
  ['survey', '--client', 'codex'],
  ['contract', 'run', '--trials', '1', '--client', 'codex'],
  ['contract', 'merge', 'shard'],
  ['contract', 'compile', '--client', 'codex'],
];

test.each(COMMANDS)('%s %s refuses an --out below a file before it does anything', (...args) => {
  const { status, stderr } = briefed(writeRepo({ file: '' }), [...args, '--out', 'file/out']);
  expect([status, stderr]).toEqual([2, expect.stringMatching(/not a folder that you can write in|cannot write file/)]);
});
