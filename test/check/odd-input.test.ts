import { describe, expect, test } from 'vitest';
import { brief, findingsOf, manifest } from './support.js';

const CLEAN = {
  'AGENTS.md': '# Rules\n\n- Run `npm run verify`.\n- See `src/a.ts`.\n',
  'CLAUDE.md': '@AGENTS.md\n',
  '.claude/rules/a.md': '---\npaths:\n  - "src/**"\n---\nRule\n',
  'package.json': '{"scripts": {"verify": "true"}}\n',
  'src/a.ts': '',
  ...manifest('typed_contracts:', '  - {key: k, value: [npm, run, verify], source: AGENTS.md}'),
};

test.each([
  ['a BOM', (text) => `\uFEFF${text}`],
  ['CRLF', (text) => text.replaceAll('\n', '\r\n')],
  ['a BOM and CRLF', (text) => `\uFEFF${text.replaceAll('\n', '\r\n')}`],
  ['trailing white space', (text) => text.replaceAll('\n', ' \t\n')],
  ['no final newline', (text) => text.trimEnd()],
])('files saved with %s are clean', async (_, save) => {
  const tree = Object.fromEntries(Object.entries(CLEAN).map(([path, text]) => [path, save(text)]));
  expect(brief(await findingsOf(tree))).toEqual([]);
});

test.each([
  ['tabs', 'paths:\n\t- "src/**"', []],
  ['a space before the colon', 'paths : src/**', []],
  ['no space after it', 'paths:src/**', ['ignored-scope-key']],
  ['no-break spaces', 'paths:\n\u00a0\u00a0- "src/**"', ['ignored-scope-key']],
  ['a full-width colon', 'paths：src/**', ['ignored-scope-key']],
  ['curly quotes', 'paths: “src/**”', ['dead-glob']],
  ['an indented key', '  paths: lib/**', ['dead-glob']],
])('frontmatter with %s works, or is named', async (_, frontmatter, rules) => {
  const findings = await findingsOf({ '.claude/rules/a.md': `---\n${frontmatter}\n---\nRule\n`, 'src/a.ts': '' });
  expect(findings.map(({ rule }) => rule)).toEqual(rules);
});

describe('encoding', () => {
  test.each([
    ['Persian with joiners and marks', 'می\u200cخواهم \u200f\u2067npm\u2069 را'],
    ['Thai with word breaks', 'ใช้\u200bเสมอ'],
    ['Chinese and Hindi', '使用\u3000两个空格 क्\u200dष'],
    ['emoji', '👩\u200d💻 ⚠\ufe0f 🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}'],
    ['a no-break space', 'Attention\u00a0: tabs'],
  ])('%s is clean', async (_, text) => {
    expect(await findingsOf({ 'AGENTS.md': `# Rules\n${text}\n` })).toEqual([]);
  });

  test.each([
    ['UTF-16', Buffer.from('\uFEFF# Rules\n', 'utf16le'), 'error', 1, 'UTF-16'],
    ['UTF-16 without a BOM', Buffer.from('# Rules\n', 'utf16le'), 'error', 1, 'UTF-16'],
    ['a legacy quote', Buffer.from('# Rules\nIt\x92s so\n', 'latin1'), 'warning', 2, 'at byte 10 (0x92)'],
    ['a lone carriage return', '# Rules\rText\r', 'warning', 1, 'carriage return'],
    ['a zero-width space', 'a\nrun\u200btests', 'warning', 2, 'U+200B'],
    ['a direction override', 'a\n\nallow \u202eyned\u202c', 'error', 3, 'U+202E'],
    ['tag characters', 'Be kind\u{e0068}\u{e0069}', 'error', 1, '2 invisible tag characters'],
  ])('%s is named', async (_, content, severity, line, words) => {
    expect(await findingsOf({ 'AGENTS.md': content })).toMatchObject([
      { rule: 'encoding', severity, line, message: expect.stringContaining(words) },
    ]);
  });
});

describe('limits', () => {
  const aliases = [
    'a0: &a0 [x, x]',
    ...Array.from({ length: 30 }, (_, at) => `a${at + 1}: &a${at + 1} [*a${at}, *a${at}]`),
  ].join('\n');

  test('an import bomb is refused', async () => {
    const levels = Array.from({ length: 5 }, (_, at) => [`f${at}.md`, `@f${at + 1}.md\n`.repeat(40)]);
    await expect(findingsOf({ 'GEMINI.md': '@f0.md\n', ...Object.fromEntries(levels), 'f5.md': 'x' })).rejects.toThrow(
      /20,?000 imports/,
    );
  });

  test('an alias bomb is refused in a manifest, and named in frontmatter', async () => {
    await expect(findingsOf(manifest(aliases))).rejects.toThrow(/alias/i);
    const findings = await findingsOf({ '.claude/rules/a.md': `---\n${aliases}\npaths: *a30\n---\nA\n` });
    expect(findings).toMatchObject([{ rule: 'ignored-scope-key', message: expect.stringMatching(/alias/i) }]);
  });

  test.each(['{a,b}'.repeat(40), `${'*a'.repeat(40)}b`, '{1..99999999}/**'])('the glob %s is not run', async (glob) => {
    const file = { [`${'a'.repeat(200)}.ts`]: '' };
    for (const tree of [
      { '.claude/rules/a.md': `---\npaths: "${glob}"\n---\nA\n` },
      { '.github/instructions/a.instructions.md': `---\napplyTo: "${glob}"\n---\nA\n` },
      manifest(`declared_references: {globs: ["${glob}"]}`),
    ]) {
      expect(await findingsOf({ ...tree, ...file })).toMatchObject([
        { rule: 'dead-glob', severity: 'error', message: expect.stringContaining('limits of') },
      ]);
    }
  });
});
