import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { byteOffset, decodeText, decodeUtf8, detectEncoding, firstInvalidByte } from '../../src/text/decode.js';
import { parseFrontmatter, splitFrontmatter } from '../../src/text/frontmatter.js';
import { expandBraces, isTameGlob, splitGlobList } from '../../src/text/globs.js';
import { findCodeSpans, findHeadings } from '../../src/text/markdown.js';
import { printable, printableJson } from '../../src/text/printable.js';
import { covers, invertRanges, mergeRanges, totalLength } from '../../src/text/ranges.js';
import { parseData } from '../../src/text/structured.js';
import { compareVersions, nearestVersion } from '../../src/text/versions.js';

const SEEDED = { seed: 1, numRuns: 400 };

describe('decoding', () => {
  test('an index into the decoded text leads to the byte at which that text ends', () => {
    const bytes = fc
      .array(fc.constantFrom(0x41, 0xc3, 0xa9, 0xe2, 0x82, 0xac, 0xf0, 0x9f, 0x99, 0xed, 0xff, 0x80))
      .map((list) => Buffer.from(list));
    fc.assert(
      fc.property(bytes, (data) => {
        let index = 0;
        for (const character of decodeUtf8(data)) {
          index += character.length;
          expect(data.subarray(0, byteOffset(data, index)).toString()).toBe(decodeUtf8(data).slice(0, index));
        }
      }),
      SEEDED,
    );
  });

  test.each([
    ['utf-16le', Buffer.from('\uFEFFRule é', 'utf16le')],
    ['utf-16le', Buffer.from('Rule é', 'utf16le')],
    ['utf-16be', Buffer.from('\uFEFFRule é', 'utf16le').swap16()],
    ['utf-8-bom', Buffer.from('\uFEFFRule é')],
  ])('%s is recognised and read as it was meant', (encoding, bytes) => {
    expect([detectEncoding(bytes), decodeText(bytes)]).toEqual([encoding, 'Rule é']);
  });

  test('the first invalid byte is found', () => {
    expect(firstInvalidByte(Buffer.concat([Buffer.from('é '), Buffer.from([0x92])]))).toBe(3);
  });
});

describe('frontmatter', () => {
  test('the direct reader gives what the YAML parser gives', () => {
    const scalar = fc.oneof(
      fc.constantFrom(
        'true',
        'null',
        'No',
        '12',
        '"a/**"',
        "'b'",
        '**/*.ts',
        'a: b',
        'a #c',
        'src/{a,b}',
        '[x]',
        '~',
        'e1',
        '"a\\n"',
      ),
      fc.string({ maxLength: 6 }),
    );
    const line = fc.oneof(
      fc.tuple(fc.constantFrom('paths', 'a', 'null', 'True'), scalar).map(([key, value]) => `${key}: ${value}`),
      fc.constantFrom('paths:', 'b:', ''),
      fc.tuple(fc.constantFrom('', '  '), scalar).map(([indent, value]) => `${indent}- ${value}`),
    );
    fc.assert(
      fc.property(
        fc.array(line, { maxLength: 4 }),
        (lines) => void expect(parseFrontmatter(lines.join('\n'))).toEqual(parseData(lines.join('\n'), 'yaml')),
      ),
      { seed: 1, numRuns: 3000 },
    );
  });

  test('it is found behind a BOM and with CRLF, and not when it is left open', () => {
    expect(splitFrontmatter('\uFEFF---\r\na: 1\r\n---\r\nBody')).toEqual({ source: 'a: 1\r\n', end: 17 });
    expect(splitFrontmatter('---\na: 1\n')).toBeNull();
  });

  test('a bare star and an alias bomb are faults, not exceptions', () => {
    const levels = Array.from(
      { length: 20 },
      (_, level) => `a${level + 1}: &a${level + 1} [*a${level}, *a${level}, *a${level}]`,
    );
    expect(parseFrontmatter('paths: **/*.ts\n').ok).toBe(false);
    expect(parseFrontmatter(['a0: &a0 x', ...levels].join('\n')).ok).toBe(false);
  });
});

test('settings faults have a line', () => {
  expect(parseData('{\n"a": 1,\n}', 'jsonc')).toMatchObject({ ok: false, line: 3 });
  expect(parseData('{\n// note\n"a": 1,\n}', 'json5ish')).toEqual({ ok: true, value: { a: 1 } });
  expect(parseData('a = 1\nb = = 2', 'toml')).toMatchObject({ ok: false, line: 2 });
});

test('headings and code spans are not looked for in fences', () => {
  const text = '# One\n```\n# not\n`no`\n```\n## Two ##\n`yes` and ``a ` b``\n\n`open\n\nclosed`';
  expect(findHeadings(text).map(({ text: title, line }) => [title, line])).toEqual([
    ['One', 1],
    ['Two', 6],
  ]);
  expect(findCodeSpans(text).map((range) => text.slice(...range))).toEqual(['`yes`', '``a ` b``']);
});

test('globs split outside braces, and one that would blow up is refused', () => {
  expect(splitGlobList('a/*.{ts,tsx}, b/**')).toEqual(['a/*.{ts,tsx}', 'b/**']);
  expect(expandBraces('{a,b{1,2}}/{x}')).toEqual(['a/{x}', 'b1/{x}', 'b2/{x}']);
  expect(['src/**/*.ts', '{a,b}'.repeat(30), `${'*a'.repeat(20)}b`, '{1..99999}'].map(isTameGlob)).toEqual([
    true,
    false,
    false,
    false,
  ]);
});

test('ranges and their inverse share out every position', () => {
  fc.assert(
    fc.property(fc.array(fc.tuple(fc.nat(30), fc.nat(30))), (ranges) => {
      const [merged, rest] = [mergeRanges(ranges), invertRanges(ranges, 30)];
      expect(totalLength(merged) + totalLength(rest)).toBe(30);
      for (let at = 0; at < 30; at++) expect(covers(merged, at)).toBe(!covers(rest, at));
    }),
    SEEDED,
  );
});

test('nothing that can steer a terminal is printed raw, and JSON keeps its value', () => {
  const hostile = 'a\x1b[2J\x07\x9b\u202E\r\n';
  expect(printable(hostile)).toBe('a\\x1b[2J\\x07\\x9b\\u202e\\r\\n');
  expect(printableJson(hostile).trim()).toMatch(/^[ -~]+$/);
  expect(JSON.parse(printableJson({ hostile }))).toEqual({ hostile });
});

test('versions compare by number', () => {
  expect(['1.0.102', '1.0.78', '1.0.78-beta.1'].sort(compareVersions)).toEqual(['1.0.78-beta.1', '1.0.78', '1.0.102']);
  expect(nearestVersion('0.170.0', ['0.147.0', '0.177.3'])).toBe('0.177.3');
});

test('frontmatter past the limit is refused with that cause, unless it is plain', () => {
  const block = (length) => `description: |\n  ${'x'.repeat(length)}\n`;
  expect(parseFrontmatter(block(65_000)).ok).toBe(true);
  expect(parseFrontmatter(block(66_000))).toMatchObject({ ok: false, message: expect.stringContaining('65536') });
  expect(parseFrontmatter(`description: ${'x'.repeat(66_000)}\n`).ok).toBe(true);
});
