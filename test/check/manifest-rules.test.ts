import { expect, test } from 'vitest';
import { brief, filler, findingsOf, manifest } from './support.js';

const TREE = {
  'AGENTS.md': '# Rules\n\nVerify with `npm run\nverify`.\n',
  'CLAUDE.md': '@AGENTS.md\n',
  'package.json': '{"scripts": {"verify": "true"}}',
  Makefile: 'lint:\n\ttrue\n',
  'run.sh': { text: '#!/bin/sh\n', executable: true },
  'plain.sh': '#!/bin/sh\n',
  'src/a.ts': '',
};
const command = (argv, cwd = '.') => `declared_references: {commands: [{id: c, cwd: ${cwd}, argv: [${argv}]}]}`;
const contract = (value, scope = '**', conflict = 'error') =>
  `  - {key: k, scope: "${scope}", value: ${value}, source: AGENTS.md, conflict: ${conflict}}`;
const at = (rule, line = 2, severity = 'error') => [`${severity} ${rule} .agent-release.yaml:${line}`];

test.each([
  ['a path that exists', ['declared_references: {paths: [src, src/a.ts]}'], []],
  ['a path that does not', ['declared_references:', '  paths:', '    - src', '    - lib'], at('declared-reference', 5)],
  ['a script', [command('npm, run, verify', 'src')], []],
  ['a missing script', [command('npm, run, verfy')], at('declared-reference')],
  ['a target', [command('make, lint')], []],
  ['a missing target', [command('make, test')], at('declared-reference')],
  ['a program of the repository', [command('./run.sh')], []],
  ['one without its run bit', [command('./plain.sh')], at('declared-reference')],
  ['the same through an interpreter', [command('sh, plain.sh')], []],
  ['a missing directory', [command('ls', 'lib')], at('declared-reference')],
  ['a glob that matches nothing', ['declared_references: {globs: ["lib/**"]}'], at('declared-reference')],
  [
    'fixtures that hold',
    ['declared_references: {globs: [{pattern: "src/*.ts", matches: [src/b.ts], misses: [src/x/b.ts]}]}'],
    [],
  ],
  [
    'a positive fixture that fails',
    ['declared_references: {globs: [{pattern: "src/*.ts", matches: [src/x/b.ts]}]}'],
    at('dead-glob'),
  ],
  [
    'a negative fixture that fails',
    ['declared_references: {globs: [{pattern: "src/**", misses: [src/x/b.ts]}]}'],
    at('dead-glob'),
  ],
  ['a class without its directory', ['execution_classes: [{id: a, cwd: lib}]'], at('declared-reference')],
  ['a class without its target', ['execution_classes: [{id: a, target_path: lib/a.ts}]'], at('declared-reference')],
  ['a placeholder', ['repository: {commit: "<git-sha>"}'], at('declared-reference')],
  ['a stated value', ['typed_contracts:', contract('[npm, run, verify]')], []],
  ['a value that is only part of a word', ['typed_contracts:', contract('pm')], at('declared-reference', 3)],
  ['a conflict', ['typed_contracts:', contract('npm'), contract('verify', 'lib/**')], at('contract-conflict', 4)],
  [
    'a conflict over a file',
    ['typed_contracts:', contract('npm', '**/*.ts'), contract('verify', 'src/**')],
    at('contract-conflict', 4),
  ],
  ['scopes apart', ['typed_contracts:', contract('npm', 'src/**'), contract('verify', 'lib/**')], []],
  ['an allowed exception', ['typed_contracts:', contract('npm'), contract('verify', 'src/**', 'allow')], []],
  ['sources with a name to spare', ['clients: {codex: {sources: [AGENTS.override.md, AGENTS.md]}}'], []],
  ['a source that is gone', ['clients: {codex: {sources: [AGENTS.md, web/AGENTS.md]}}'], at('declared-source')],
  ['a source that is never loaded', ['clients: {codex: {sources: [AGENTS.md, CLAUDE.md]}}'], at('declared-source')],
  ['a loaded file that is not listed', ['clients: {claude_code: {sources: [CLAUDE.md]}}'], at('declared-source')],
  [
    'the same as a declared import',
    ['clients: {claude_code: {sources: [CLAUDE.md], imports: [{from: CLAUDE.md, to: AGENTS.md}]}}'],
    [],
  ],
  [
    'an import that is not there',
    ['clients: {claude_code: {imports: [{from: CLAUDE.md, to: Makefile}]}}'],
    at('declared-source'),
  ],
  [
    'an import declared as a link',
    ['clients: {claude_code: {imports: [{from: CLAUDE.md, to: AGENTS.md, bridge: symlink}]}}'],
    at('declared-source'),
  ],
  ['a fixed setting', ['clients: {claude_code: {settings: {import_max_hops: 4, claude_md_excludes: []}}}'], []],
  ['a fixed setting misstated', ['clients: {claude_code: {settings: {import_max_hops: 9}}}'], at('declared-source')],
])('%s', async (_, lines, expected) => {
  expect(brief(await findingsOf({ ...TREE, ...manifest(...lines) }))).toEqual(expected);
});

test("a declared setting must agree with the repository's own", async () => {
  const withBudget = (bytes) => ({
    ...TREE,
    '.codex/config.toml': 'project_doc_max_bytes = 65536\n',
    ...manifest(`clients: {codex: {settings: {project_doc_max_bytes: ${bytes}}}}`),
  });
  expect(await findingsOf(withBudget(65_536))).toEqual([]);
  expect(await findingsOf(withBudget(32_768))).toMatchObject([
    { rule: 'declared-source', message: expect.stringContaining('.codex/config.toml makes it 65536') },
  ]);
});

test('a file past the line target is a note', async () => {
  const withLines = (lines) => ({
    'CLAUDE.md': filler(lines * 64),
    ...manifest('clients: {claude_code: {settings: {authoring_line_target: 10}}}'),
  });
  expect(await findingsOf(withLines(10))).toEqual([]);
  expect(brief(await findingsOf(withLines(11)), { notes: true })).toEqual(['note line-target CLAUDE.md:11']);
});
