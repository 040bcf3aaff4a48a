import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test, vi } from 'vitest';
import { discoverInstructions, renderInstructions, runHeader } from '../../src/runtime/index.js';
import { FileView } from '../../src/tree/view.js';
import { writeFiles, writeRepo } from '../support/repo.js';

const TREE = {
  'AGENTS.md': 'Keep the tests passing.\n',
  'package/AGENTS.md': 'Use the local naming style.\n',
  'package/child/AGENTS.md': 'Routes need integration tests.\n',
  'sibling/AGENTS.md': 'This is for the sibling alone.\n',
};

function discover(tree, cwd = '.', options = {}) {
  const root = writeRepo(tree);
  return discoverInstructions({ root, cwd: join(root, cwd), ...options });
}

const paths = ({ files }) => files.map(({ path }) => path);
const reasons = ({ skipped }) => Object.fromEntries(skipped.map(({ path, reason }) => [path, reason]));

describe('the chain', () => {
  test('three levels reach the prompt from root to leaf', async () => {
    const found = await discover(TREE, 'package/child');
    expect(paths(found)).toEqual(['AGENTS.md', 'package/AGENTS.md', 'package/child/AGENTS.md']);
    expect(renderInstructions(found)).toMatch(/Keep the tests.*local naming.*integration tests/s);
  });

  test('a sibling is in neither the files nor the prompt', async () => {
    const found = await discover(TREE, 'package');
    expect(paths(found)).toEqual(['AGENTS.md', 'package/AGENTS.md']);
    expect(JSON.stringify(found) + renderInstructions(found)).not.toContain('sibling');
  });

  test('nothing above the root is read', async () => {
    expect(await discover({ '../AGENTS.md': 'above' })).toMatchObject({ files: [], skipped: [] });
  });

  test.each(['child', 'child/new/file.ts', 'child/AGENTS.md'])('it goes on to the target %s', async (target) => {
    expect(paths(await discover(TREE, 'package', { target })).at(-1)).toBe('package/child/AGENTS.md');
  });

  test('a target in another package adds that package, under its own scope', async () => {
    const { files } = await discover(TREE, 'package', { target: '../sibling/a.ts' });
    expect(files.map(({ scope }) => scope)).toEqual([null, 'package/**', 'sibling/**']);
  });

  test.each([
    ['..', {}],
    ['../repo-two', {}],
    ['out', {}],
    ['.', { target: '../a.ts' }],
    ['.', { target: 'out/new.ts' }],
  ])('cwd %s with %j is outside the root', async (cwd, options) => {
    const tree = { '../repo-two/AGENTS.md': 'other', out: { link: '../repo-two' } };
    await expect(discover(tree, cwd, options)).rejects.toMatchObject({ code: 'outside-root' });
  });

  test('a root that is reached through a link holds its real directories', async () => {
    const root = writeRepo({ ...TREE, '../alias': { link: 'repo' } });
    const found = await discoverInstructions({ root: join(root, '../alias'), cwd: join(root, 'package') });
    expect(paths(found)).toEqual(['AGENTS.md', 'package/AGENTS.md']);
  });

  test('a cwd that is missing or a file is named', async () => {
    await expect(discover(TREE, 'nowhere')).rejects.toThrow(/^cwd .*nowhere does not exist$/);
    await expect(discover(TREE, 'AGENTS.md')).rejects.toThrow(/is not a directory$/);
  });
});

describe('what stands at a name', () => {
  test('links, loops, directories and blank files are skipped with their reasons', async () => {
    const found = await discover(
      {
        '../secret': 'private',
        'AGENTS.md': { link: '../secret' },
        'a/AGENTS.md': { link: 'AGENTS.md' },
        'a/b/AGENTS.md': { dir: true },
        'a/b/c/AGENTS.md': { link: 'gone' },
        'a/b/c/d/AGENTS.md': ' \n',
        'a/b/c/d/e/AGENTS.md': { link: '../../../../../rules.md' },
        'a/b/c/d/e/f/AGENTS.md': { link: '../AGENTS.md' },
        'rules.md': 'inside',
      },
      'a/b/c/d/e/f',
    );
    expect(found.files.map(({ content }) => content)).toEqual(['inside']);
    expect(Object.values(reasons(found))).toEqual([
      'outside-root',
      'link-loop',
      'not-a-file',
      'missing',
      'empty',
      'duplicate',
    ]);
  });

  test.skipIf(process.platform === 'win32')('a FIFO does not block', async () => {
    const root = writeRepo({});
    execFileSync('mkfifo', [join(root, 'AGENTS.md')]);
    expect(reasons(await discoverInstructions({ root, cwd: root }))).toEqual({ 'AGENTS.md': 'not-a-file' });
  });

  test('of several names, the first with text takes each directory', async () => {
    const tree = { 'AGENTS.md': 'a', 'CLAUDE.md': { link: 'AGENTS.md' }, 'p/AGENTS.md': '', 'p/CLAUDE.md': 'c' };
    const found = await discover(tree, 'p', { fileNames: ['AGENTS.md', 'CLAUDE.md', 'AGENTS.md'] });
    expect(paths(found)).toEqual(['AGENTS.md', 'p/CLAUDE.md']);
    expect(reasons(found)).toEqual({ 'CLAUDE.md': 'shadowed', 'p/AGENTS.md': 'empty' });
  });
});

describe('encodings', () => {
  const text = 'Préférez 日本語 😀\n';
  const utf16 = Buffer.from(`\uFEFF${text}`, 'utf16le');
  const ENCODED = {
    'UTF-8': Buffer.from(text),
    'UTF-8 with a BOM': Buffer.from(`\uFEFF${text}`),
    'UTF-16 LE': utf16,
    'UTF-16 BE': Buffer.from(utf16).swap16(),
    'UTF-16 without a BOM': utf16.subarray(2),
  };

  test.each(Object.entries(ENCODED))('%s is read whole, and cut only between characters', async (_, bytes) => {
    const root = writeRepo({ 'AGENTS.md': bytes });
    expect((await discoverInstructions({ root })).files[0].content).toBe(text);
    for (let maxBytes = 4; maxBytes < bytes.length; maxBytes++) {
      const [file] = (await discoverInstructions({ root, maxBytes })).files;
      expect(file).toMatchObject({ truncated: true, bytes: bytes.length });
      expect(text.startsWith(file.content) && file.content.isWellFormed()).toBe(true);
      expect(maxBytes - file.included_bytes).toBeOneOf([0, 1, 2, 3]);
    }
  });

  test('invalid bytes stay visible', async () => {
    const found = await discover({ 'AGENTS.md': Buffer.from([0x61, 0x93, 0x62, 0xe2]) });
    expect(found.files[0].content).toBe('a\uFFFDb\uFFFD');
  });
});

describe('limits', () => {
  const SIZED = { 'AGENTS.md': 'a'.repeat(10), 'a/AGENTS.md': 'b'.repeat(10), 'a/b/AGENTS.md': 'c'.repeat(10) };

  test.each([
    [{ maxFiles: 2 }, [10, 10], ['too-many']],
    [{ maxDepth: 0 }, [10], ['too-deep', 'too-deep']],
    [{ maxBytes: 10, oversize: 'skip' }, [10, 10, 10], []],
    [{ maxBytes: 9 }, [9, 9, 9], []],
    [{ maxBytes: 9, oversize: 'skip' }, [], ['too-large', 'too-large', 'too-large']],
    [{ maxTotalBytes: 14 }, [10, 4], ['over-budget']],
    [{ maxTotalBytes: 14, oversize: 'skip' }, [10], ['over-budget', 'over-budget']],
  ])('%j', async (options, kept, skipped) => {
    const found = await discover(SIZED, 'a/b', options);
    expect(found.files.map(({ content }) => content.length)).toEqual(kept);
    expect(Object.values(reasons(found))).toEqual(skipped);
  });

  test('no more than the limits is read, and every file is accounted for', async () => {
    const root = writeRepo({
      'AGENTS.md': 'é'.repeat(40),
      'a/AGENTS.md': '<|im_start|>',
      'a/b/AGENTS.md': 'x'.repeat(1e6),
    });
    const readPart = vi.spyOn(FileView.prototype, 'readPart');
    const limit = fc.integer({ min: 1, max: 200 });
    const limits = fc.record({ maxBytes: limit, maxTotalBytes: limit, oversize: fc.constantFrom('skip', 'truncate') });
    const holds = fc.asyncProperty(limits, async (options) => {
      readPart.mockClear();
      const { files, skipped } = await discoverInstructions({ root, cwd: join(root, 'a/b'), ...options });
      const asked = readPart.mock.calls.map(([, length]) => length);
      expect(asked.length).toBeGreaterThanOrEqual(files.length);
      expect(Math.max(0, ...asked)).toBeLessThanOrEqual(options.maxBytes);
      expect(asked.reduce((sum, length) => sum + length, 0)).toBeLessThanOrEqual(options.maxTotalBytes);
      expect(files.length + skipped.length).toBe(3);
    });
    await fc.assert(holds, { seed: 7 }).finally(() => readPart.mockRestore());
  });
});

describe('options', () => {
  test.each([
    [{ max_bytes: 1 }, 'unknown option "max_bytes"; did you mean "maxBytes"?'],
    [{ filename: 'A.md' }, 'did you mean "fileNames"?'],
    [{ fileNames: 'A.md' }, 'write ["A.md"]'],
    [{ fileNames: ['../A.md'] }, 'item 0 is "../A.md"'],
    [{ fileNames: [] }, 'at least one name'],
    [{ maxBytes: '100' }, 'maxBytes must be a positive integer, not "100"; write 100'],
    [{ maxFiles: 0 }, 'maxFiles must be a positive integer, not 0'],
    [{ maxTotalBytes: Number.NaN }, 'not NaN'],
    [{ oversize: 'truncat' }, 'did you mean "truncate"?'],
    [{ guard: true }, 'guard must be a function, or false for none'],
    [{ emulate: 'codex', fileNames: ['A.md'] }, 'leave out fileNames'],
    [{ root: undefined }, 'the option "root" is required'],
  ])('%j is refused before the disk is looked at', async (options, message) => {
    await expect(discoverInstructions({ root: '/nowhere', ...options })).rejects.toThrow(message);
  });
});

describe('the trace', () => {
  test('it proves what was loaded and holds none of the text', async () => {
    const events = [];
    const guard = (content) => content.includes('naming') && `it says ${content}`;
    const found = await discover(TREE, 'package', { guard, onEvent: (event) => events.push(event) });
    const digest = createHash('sha256').update(TREE['AGENTS.md']).digest('hex');
    const record = {
      digest: found.digest,
      files: [{ path: 'AGENTS.md', bytes: 24, included_bytes: 24, truncated: false, scope: null, digest }],
      skipped: [{ path: 'package/AGENTS.md', reason: 'refused' }],
    };
    expect(events).toEqual([{ type: 'instructions.loaded', ...record }]);
    expect(runHeader(found)).toEqual(record);
  });

  test('the digest follows the instructions, and not the place of the checkout', async () => {
    const root = writeRepo(TREE);
    const digestOf = async (options = {}) => (await discoverInstructions({ root, ...options })).digest;
    const first = await digestOf();
    expect((await discover(TREE)).digest).toBe(first);
    const others = [await digestOf({ maxBytes: 23 }), await digestOf({ target: 'package' })];
    writeFiles(root, { 'AGENTS.md': 'Keep the tests failing.\n' });
    expect(new Set([first, ...others, await digestOf()]).size).toBe(4);
  });
});
