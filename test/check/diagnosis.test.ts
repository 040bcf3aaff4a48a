import { expect, test } from 'vitest';
import { listSurprises } from '../../src/diagnosis/surprises.js';
import { check, explain } from '../../src/index.js';
import { commit, writeFiles, writeRepo } from '../support/repo.js';

const chain = Object.fromEntries([1, 2, 3, 4, 5, 6].map((n) => [`${n}.md`, `Step.\n@${n + 1}.md\n`]));

test.each([
  ['truncated', 'codex', { 'AGENTS.md': 'A rule.\n'.repeat(5000) }, { reason: 'over-budget', included_bytes: 32_768 }],
  ['shadowed', 'codex', { 'AGENTS.md': 'One.\n', 'AGENTS.override.md': 'Two.\n' }, { cause: 'AGENTS.override.md' }],
  ['unreachable', 'claude-code', { 'AGENTS.md': 'One.\n', 'CLAUDE.md': 'Two.\n' }, { reason: 'fallback-disabled' }],
  ['unreachable', 'claude-code', { 'AGENTS.md': 'One.\n', 'CLAUDE.md': 'AGENTS.md\n' }, { written: 'AGENTS.md' }],
  ['unreachable', 'codex', { 'AGENTS.md': { link: 'gone.md' } }, { reason: 'dangling-link' }],
  ['wrong-case', 'codex', { 'agents.md': 'One.\n' }, { path: 'agents.md', cause: 'AGENTS.md' }],
  ['import-depth', 'claude-code', { 'CLAUDE.md': '@1.md\n', ...chain }, { reason: 'import-depth' }],
  [
    'broken-import',
    'claude-code',
    { 'CLAUDE.md': '@Style.md\n', 'style.md': 'One.\n' },
    { slip: 'case', meant: 'style.md' },
  ],
  ['mangled-mention', 'gemini-cli', { 'GEMINI.md': 'Use @scope/pkg here.\n' }, { written: 'scope/pkg' }],
  ['encoding', 'codex', { 'AGENTS.md': { base64: 'b2uS' } }, { byte: 2 }],
])('%s has its arguments, and the remedy that explain gives for %s', async (rule, client, tree, data) => {
  const dir = writeRepo(tree);
  commit(dir);
  const finding = (await check({ dir, client })).findings.find((one) => one.rule === rule);
  expect(finding.data).toMatchObject(data);
  expect(listSurprises((await explain({ dir, client })).briefings).join('\n')).toContain(finding.remedy);
});

test('the arguments do not quote a private file', async () => {
  const dir = writeRepo({ 'CLAUDE.md': 'One.\n', '.gitignore': 'CLAUDE.local.md\n' });
  commit(dir);
  writeFiles(dir, { 'CLAUDE.local.md': '@secret-plan.md\n' });
  const dataOf = async (showPrivate) => (await check({ dir, showPrivate })).findings.map(({ data }) => data);
  expect(await dataOf(false)).toEqual([null]);
  expect(await dataOf(true)).toEqual([{ written: 'secret-plan.md' }]);
});
