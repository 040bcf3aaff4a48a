import Ajv from 'ajv/dist/2020.js';
import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { manifestJsonSchema } from '../../scripts/docs/manifest.js';
import { pinsOf, readManifest, tryReadManifest } from '../../src/manifest/read.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { FULL_EXAMPLE } from './full-example.js';

const HEAD = 'schema: repo-instructions/v1\n';
const workspaceWith = (content) => layoutWorkspace({ tree: { '.agent-release.yaml': content } });
const read = (content) => readManifest(workspaceWith(content));

test('a repository without a manifest has no pins', async () => {
  const manifest = await readManifest(layoutWorkspace({ tree: {} }));
  expect([manifest, pinsOf(manifest)]).toEqual([null, {}]);
});

test('every field is read, and placeholders are named and left out', async () => {
  const manifest = await read(FULL_EXAMPLE);
  expect(Object.keys(pinsOf(manifest))).toEqual(['codex', 'claude-code', 'copilot-cli', 'gemini-cli']);
  expect(pinsOf(manifest)['claude-code']).toMatchObject({ version: '2.1.226', settings: { import_max_hops: 4 } });
  expect(manifest.execution_classes[1]).toMatchObject({ root: '.', cwd: 'apps/billing' });
  expect(manifest.declared_references.globs[0]).toEqual({ pattern: 'apps/**/*.ts', matches: [], misses: [] });
  expect(manifest.repository.commit).toBeUndefined();
  expect(manifest.placeholders.map(({ line }) => line)).toEqual([4, 8, 11, 12, 22, 23]);
  expect(manifest.placeholders[0].message).toContain('repository.commit still holds the placeholder <git-sha>');
});

test('a key is found by its canonical client id, or at the nearest key that is written', async () => {
  const { lineOf } = await read(FULL_EXAMPLE);
  expect(lineOf('clients', 'claude-code', 'sources', 1)).toBe(31);
  expect(lineOf('clients', 'claude-code', 'requested_model')).toBe(26);
});

test('a BOM and CRLF make no difference', async () => {
  const saved = `\uFEFF${FULL_EXAMPLE.replaceAll('\n', '\r\n')}`;
  expect(JSON.stringify(await read(saved))).toBe(JSON.stringify(await read(FULL_EXAMPLE)));
});

test('a manifest in UTF-16 is refused with its cause', async () => {
  await expect(read(Buffer.from(`\uFEFF${FULL_EXAMPLE}`, 'utf16le'))).rejects.toThrow(/UTF-16.*save it as UTF-8/);
});

describe('a mistake has a line and a way out', () => {
  const bomb = [...'bcdefgh'].map((name, at) => `${name}: &${name} [${`*${'abcdefg'[at]},`.repeat(9)}]\n`).join('');
  test.each([
    ['clinets: {}', 2, 'did you mean "clients"?'],
    ['clients:\n  codx: {}', 3, 'did you mean "codex"?'],
    ['clients:\n  codex:\n    verison: "1.0.0"', 4, 'did you mean "version"?'],
    ['clients:\n  codex:\n    version: 1.0', 4, 'put it in quotes'],
    ['clients:\n  codex:\n    version: latest', 4, 'an exact version'],
    ['clients:\n  claude:\n  claude_code:', 4, 'repeats "claude-code"'],
    ['clients:\n  cursor:\n    support: qualified', 4, 'support: predicted'],
    ['clients:\n  codex:\n    settings:\n      authoring_line_target: many', 5, 'must be a whole number'],
    ['clients:\n  codex:\n    settings: { project_doc_max_byte: 1 }', 4, 'did you mean "project_doc_max_bytes"?'],
    ['clients:\n  codex:\n    settings: { project_doc_max_bytes: 32k }', 4, 'must be a whole number'],
    ['clients:\n  codex:\n    trials: 1', 4, 'indent it less'],
    ['clients:\n\tcodex: {}', 3, 'indent with spaces'],
    ['clients:\n\u00A0\u00A0codex: {}', 3, 'use plain spaces'],
    ['repository:\n  owners:\n    - @team', 4, 'put the value in quotes'],
    ['repository:\n  owners: "@team"', 3, 'must be a list'],
    ['declared_references:\n  globs:\n    - *.md', 4, 'put the value in quotes'],
    ['declared_references:\n  globs:\n    - { patern: a }', 4, 'did you mean "pattern"?'],
    ['declared_references:\n  paths: [a/../../b]', 3, 'must lie inside the repository'],
    ['declared_references:\n  paths: [a\\b]', 3, 'must use "/"'],
    ['execution_classes:\n  - cwd: a', 3, 'execution_classes[0].id is missing'],
    ['execution_classes:\n  - id: "<class-id>"', 3, 'placeholder <class-id>'],
    ['execution_classes:\n  - id: a\n  - id: a', 4, 'repeats "a"'],
    ['execution_classes: [{ id: web }]\nstages:\n  - { id: a, execution_classes: [wbe] }', 4, 'did you mean "web"?'],
    ['typed_contracts:\n  - { key: a, value: b, source: c, conflict: eror }', 3, 'did you mean "error"?'],
    ['<<<<<<< HEAD\ntrials: 1', 2, 'merge conflict'],
    [`a: &a [x]\n${bomb}`, 3, 'aliases expand more than 100 times'],
    ['a: &a [*a]', 1, 'hold themselves'],
    [`a: ${'['.repeat(50_000)}`, 2, 'nest more than 32 deep'],
    [`# ${'x'.repeat(300_000)}`, 1, 'at most 262,144 bytes'],
  ])('case %#', async (body, line, said) => {
    const { mistakes } = await tryReadManifest(workspaceWith(`${HEAD}${body}\n`));
    expect(mistakes).toEqual([{ line, message: expect.stringContaining(said) }]);
  });

  test.each([
    ['', 'is empty'],
    [`\`\`\`yaml\n${HEAD}\`\`\`\n`, 'Markdown code fence'],
    ['# A comment\rschema: repo-instructions/v1\r', 'lone CR'],
    ['trials: 1', 'does not name its schema'],
    ['schema: repo-instructions/v2\nnew_key: 1', 'repo-instructions/v2 is newer'],
    [{ dir: true }, 'must be a regular file'],
  ])('the whole file: %j', async (content, said) => {
    await expect(read(content)).rejects.toThrow(new RegExp(`^\\.agent-release\\.yaml:1: .*${said}`));
  });

  test('the other spelling of the name is not passed over', async () => {
    await expect(readManifest(layoutWorkspace({ tree: { '.agent-release.yml': HEAD } }))).rejects.toThrow('rename it');
  });
});

test('the JSON Schema accepts what the reader accepts, and flags a placeholder or an unknown key', () => {
  const validate = new Ajv({ strict: false }).compile(manifestJsonSchema());
  expect(validate(parse(FULL_EXAMPLE.replace(/^.*"<.*>"\n/gm, '')))).toBe(true);
  expect(validate(parse(FULL_EXAMPLE))).toBe(false);
  expect(validate(parse(`${HEAD}clinets: {}`))).toBe(false);
});
