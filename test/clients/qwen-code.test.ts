// What `explain` says beyond the order and bytes that the measured layouts check.
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { parseRule } from '../../src/clients/qwen-code/rules.js';
import { invertRanges } from '../../src/text/ranges.js';
import { predictLayout, sourceAt } from '../support/predict.js';

const qwen = (tree, rest) => predictLayout('qwen-code', tree, rest);
const reasons = ({ sources }) => Object.fromEntries(sources.map(({ path, reason }) => [path, reason]));

test('each file that is not sent has its reason', () => {
  const tree = {
    '../../AGENTS.md': 'x',
    '.qwen/QWEN.md': 'x',
    '.qwen/rules/comment.md': '<!-- nothing else -->',
    '.qwen/rules/link.md': { link: '../../CLAUDE.md' },
    '.qwen/rules/notes.txt': 'x',
    'CLAUDE.md': 'x',
    'QWEN.local.md': 'x',
    'pkg/.qwen/rules/a.md': 'x',
    'pkg/AGENTS.md': 'x',
  };
  expect(Object.values(reasons(qwen(tree)))).toEqual([
    'above-root',
    'place-not-searched',
    'empty',
    'link-not-followed',
    'name-not-read',
    'name-not-read',
    'place-not-searched',
    'place-not-searched',
    'below-launch',
  ]);
});

test('an untrusted folder sends none of its files', () => {
  const briefing = qwen({ 'AGENTS.md': 'a', '.qwen/rules/a.md': 'r' }, { trusted: false });
  expect(reasons(briefing)).toEqual({ 'AGENTS.md': 'untrusted', '.qwen/rules/a.md': 'untrusted' });
});

test.each([
  ['paths: ["src/**", "*.ts"]', { status: 'conditional', scope: 'src/**,*.ts', triggers: ['read', 'write'] }],
  ['paths: **/*.ts', { status: 'conditional', scope: '**/*.ts' }],
  ['globs: "*.ts"', { status: 'loaded', reason: 'scope-ignored', key: 'globs' }],
  ['paths: []', { status: 'loaded', reason: 'scope-ignored', key: 'paths' }],
  [`paths: "${'*a'.repeat(30)}"`, { status: 'unknown', reason: 'beyond-limit' }],
])('a rule with %s', (frontmatter, expected) => {
  const path = '.qwen/rules/a.md';
  expect(sourceAt(qwen({ [path]: `---\n${frontmatter}\n---\ntext` }), path)).toMatchObject(expected);
});

test('a missing import stays as it is written', () => {
  expect(qwen({ 'AGENTS.md': 'Use @scope/pkg' }).imports).toMatchObject([
    { outcome: 'import-missing', mangled: false },
  ]);
});

test('the stripped ranges leave what removing comments again and again leaves', () => {
  const texts = fc
    .array(fc.constantFrom('<!--', '-->', '<!', '--', 'é', '>'), { maxLength: 20 })
    .map((parts) => `x${parts.join('')}`);
  const strip = (text) =>
    /<!--.*?-->/.test(text) ? strip(text.replace(/<!--.*?-->/g, '')) : text.replaceAll('<!--', '');
  const holds = fc.property(texts, (text) => {
    const bytes = Buffer.from(text);
    const kept = invertRanges(parseRule(bytes).stripped, bytes.length).map((range) => bytes.subarray(...range));
    expect(kept.join('')).toBe(strip(text));
  });
  fc.assert(holds, { seed: 3, numRuns: 1000 });
});

test('long rules lose their middle on a write, at the lines that were measured, and nothing on a read', () => {
  const rule = (count, word) =>
    `---\npaths: src/**\n---\n${Array.from({ length: count }, (_, at) => `${word} ${at} é ${'x'.repeat(80)}\n`).join('')}`;
  const tree = {
    '.qwen/rules/a.md': rule(150, 'aa'),
    '.qwen/rules/b.md': `${rule(0, '')}Short rule.\n`,
    '.qwen/rules/c.md': rule(500, 'cc'),
    'src/a.ts': '',
  };
  expect(qwen(tree, { target: 'src/n.ts', trigger: 'write' }).sources).toMatchObject([
    {
      status: 'truncated',
      excluded: [
        [0, 22],
        [9922, 13562],
      ],
    },
    { path: '.qwen/rules/c.md', reason: 'over-budget', excluded: [[0, 5142]] },
    { path: '.qwen/rules/b.md', included_bytes: 0 },
  ]);
  expect(qwen(tree, { target: 'src/a.ts' }).sources.map(({ excluded }) => excluded)).toEqual(Array(3).fill([[0, 22]]));
});
