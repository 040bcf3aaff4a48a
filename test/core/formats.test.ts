import { expect, test } from 'vitest';
import { BASELINE_FORMAT } from '../../src/check/baseline.js';
import { readFormat } from '../../src/storage/format.js';

const bytesOf = (value) => Buffer.from(JSON.stringify(value));
const ENTRY = { fingerprint: 'f', rule: 'truncated', path: 'AGENTS.md', severity: 'error' };

test('an earlier format opens through each migration in turn, and is then validated', () => {
  const migrations = {
    'test/first': ({ entry }) => ({ schema: 'test/second', entries: [entry] }),
    'test/second': ({ entries }) => ({ schema: BASELINE_FORMAT.id, findings: entries }),
  };
  const open = (entry) =>
    readFormat({ ...BASELINE_FORMAT, migrations }, bytesOf({ schema: 'test/first', entry }), 'file');
  expect(open(ENTRY)).toEqual({ schema: BASELINE_FORMAT.id, findings: [ENTRY] });
  expect(() => open({ ...ENTRY, rule: 1 })).toThrow('findings.0.rule is not usable');
});

test('a later version is refused, and a key that a later release adds is let through', () => {
  const open = (value) => readFormat(BASELINE_FORMAT, bytesOf(value), 'file');
  expect(() => open({ schema: 'briefed/baseline/v2' })).toThrow('upgrade briefed');
  expect(open({ schema: BASELINE_FORMAT.id, findings: [], more: 1 }).findings).toEqual([]);
});
