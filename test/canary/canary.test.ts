import * as fs from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { canaryPlant, canaryRemove, canaryScore } from '../../src/api/canary.js';
import { lineBytes, planLine, withoutLine } from '../../src/canary/line.js';
import { sha256 } from '../../src/text/hash.js';
import { briefed, commit, git, tempDir, writeRepo } from '../support/repo.js';

/** Everything under a folder: kind, mode, number of hard links and content. */
function snapshot(dir) {
  return fs
    .readdirSync(dir, { recursive: true })
    .sort()
    .map((name) => {
      const path = join(dir, name);
      const stats = fs.lstatSync(path);
      const content = stats.isSymbolicLink()
        ? fs.readlinkSync(path)
        : stats.isFile()
          ? fs.readFileSync(path, 'hex')
          : null;
      return [name, stats.mode, stats.nlink, content];
    });
}

test.each([
  ['a repository', ['.']],
  ['a plain folder', []],
])('remove restores every file in %s', async (_, gitDirs) => {
  const tree = {
    'AGENTS.md': 'no final newline',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'GEMINI.md': { link: 'docs/not-yet.md' },
    'crlf.md': { text: 'a\r\nb\r\n', executable: true },
    'empty.md': '',
    'locked.md': 'read only\n',
    'utf16.md': Buffer.from('\ufeffwide', 'utf16le'),
    'latin1.md': Buffer.from([0xe9, 0x0a]),
  };
  const dir = writeRepo(tree, { git: gitDirs });
  fs.chmodSync(join(dir, 'locked.md'), 0o444);
  fs.linkSync(join(dir, 'crlf.md'), join(dir, 'hard-link.md'));
  const before = snapshot(dir);

  const { files } = await canaryPlant({ dir, files: [...Object.keys(tree), '.cursor/rules/z.mdc', '.cursor/a/b.md'] });
  expect(new Set(files.map(({ token }) => token)).size).toBe(9);
  const shared = files.find(({ path }) => path === 'AGENTS.md');
  expect(shared.names).toEqual(['AGENTS.md', 'CLAUDE.md']);
  expect(fs.readFileSync(join(dir, 'CLAUDE.md'), 'utf8')).toBe(`no final newline\n\nCanary token: ${shared.token}\n`);
  expect(fs.readFileSync(join(dir, 'utf16.md'), 'utf16le')).toContain('Canary token');
  expect((await canaryPlant({ dir, files: ['AGENTS.md'] })).files).toEqual(files);

  await canaryRemove({ dir: join(dir, '.cursor') });
  expect(snapshot(dir)).toEqual(before);
  expect((await canaryRemove({ dir })).files).toEqual([]);
});

test.each([
  ['a\n', (text) => `top\n${text}end\n`, 'top\na\nend\n'],
  ['a', (text) => `${text}end\n`, 'a\nend\n'],
  ['a', (text) => text.replace('a\n', 'b\n'), 'b'],
  ['a\n', (text) => text.replaceAll('\n', '\r\n'), 'a\r\n'],
  ['a\n', (text) => `${text.trimEnd()} mine\n`, 'a\n\n mine\n'],
  ['a\n', () => 'all new\n', 'all new\n'],
  [null, (text) => `${text}mine\n`, 'mine\n'],
])('an edit made meanwhile to %j is kept (%#)', async (original, edit, expected) => {
  const dir = writeRepo(original === null ? {} : { 'AGENTS.md': original });
  const path = join(dir, 'AGENTS.md');
  await canaryPlant({ dir, files: ['AGENTS.md'] });
  fs.writeFileSync(path, edit(fs.readFileSync(path, 'utf8')));
  fs.chmodSync(path, 0o600);
  expect((await canaryRemove({ dir })).files[0].outcome).toBe('edits-kept');
  expect([fs.readFileSync(path, 'utf8'), fs.statSync(path).mode & 0o777]).toEqual([expected, 0o600]);
});

test('a crash at any byte of the write leaves a file that is restored', () => {
  const bytesOf = fc
    .oneof(fc.uint8Array(), fc.string({ unit: fc.constantFrom('a', '\n', '\r\n') }))
    .map((data) => Buffer.from(data));
  const property = fc.property(bytesOf, fc.nat(60), (original, written) => {
    const planting = {
      ...planLine(original, 'BRIEFED-0123456789'),
      original: { bytes: original.length, sha256: sha256(original) },
    };
    const left = Buffer.concat([original, lineBytes(original, planting).subarray(0, written)]);
    expect(withoutLine(left, planting)).toEqual({ bytes: original, isOriginal: true });
  });
  fc.assert(property, { seed: 5 });
});

test('a file that the user deleted stays deleted, and one that was moved loses its canary', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'a\n', 'CLAUDE.md': 'b\n' });
  await canaryPlant({ dir, files: ['AGENTS.md', 'CLAUDE.md'] });
  fs.rmSync(join(dir, 'AGENTS.md'));
  fs.renameSync(join(dir, 'CLAUDE.md'), join(dir, 'GEMINI.md'));
  expect((await canaryRemove({ dir })).files.map(({ path, outcome }) => [path, outcome])).toEqual([
    ['AGENTS.md', 'gone'],
    ['GEMINI.md', 'restored'],
  ]);
  expect([fs.readdirSync(dir), fs.readFileSync(join(dir, 'GEMINI.md'), 'utf8')]).toEqual([
    ['.git', 'GEMINI.md'],
    'b\n',
  ]);
});

test.each([
  ['docs', 'it is a directory'],
  ['loop.md', 'loop of links'],
  ['out.md', 'leads out of the repository'],
  ['AGENTS.md/below.md', 'is not a directory'],
  ['.git/HEAD', "git's own folder"],
])('one bad name, %s, plants nothing', async (name, message) => {
  const dir = writeRepo({
    'AGENTS.md': 'a',
    docs: { dir: true },
    'loop.md': { link: 'loop.md' },
    'out.md': { link: '../x' },
    '../x': '',
  });
  const before = snapshot(join(dir, '..'));
  await expect(canaryPlant({ dir, files: ['AGENTS.md', name] })).rejects.toThrow(message);
  expect(snapshot(join(dir, '..'))).toEqual(before);
});

test('score is labelled self-report, and names tokens that were never planted', async () => {
  const dir = writeRepo({ 'AGENTS.md': 'a\n' });
  commit(dir);
  const [{ token }] = briefed(dir, ['canary', 'plant', 'AGENTS.md', 'CLAUDE.md', '--format', 'json']).json.files;
  expect(git(dir, 'status', '--short')).toBe('M AGENTS.md\n?? CLAUDE.md');
  const answer = `**${token.toLowerCase()}**, BRIEFED-0000000000`;
  expect(await canaryScore({ dir, answer })).toMatchObject({
    evidence: 'self-report',
    files: [{ reported: true }, { reported: false }],
    unknown_tokens: ['BRIEFED-0000000000'],
  });
  expect(briefed(dir, ['canary', 'score', '-'], { input: answer }).stdout).toMatch(
    /CLAUDE.md +not reported[\s\S]*self-report/,
  );
  await expect(canaryScore({ dir: tempDir(), answer })).rejects.toThrow('no canary is planted');
});
