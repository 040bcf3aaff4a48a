import { describe, expect, test } from 'vitest';
import { brief, filler, findingsOf, manifest } from './support.js';

const RULES = '# Rules\n\nIndent with two spaces.\n';
const OTHER = '# Web\n\nComponents are functions.\n';
const BRIDGED = { 'AGENTS.md': RULES, 'CLAUDE.md': '@AGENTS.md\n' };
const scoped = (frontmatter) => `---\n${frontmatter}\n---\nValidate every input.\n`;
const chain = (length) =>
  Object.fromEntries(
    Array.from({ length }, (_, at) => [`d/${at}.md`, at + 1 < length ? `Step ${at}\n@${at + 1}.md\n` : 'End\n']),
  );

/** Each case lists every error and warning, so a surplus finding fails it too. */
const CASES = {
  'clean layouts': [
    ['no instructions', { 'README.md': 'x' }, []],
    ['the usual bridge', { ...BRIDGED, 'src/a.ts': '' }, []],
    ['a link as the bridge', { 'AGENTS.md': RULES, 'CLAUDE.md': { link: 'AGENTS.md' } }, []],
    ['the link the other way', { 'CLAUDE.md': RULES, 'AGENTS.md': { link: 'CLAUDE.md' } }, []],
    ['generated copies', { 'AGENTS.md': RULES, 'CLAUDE.md': `<!-- for Claude -->\n${RULES}`, 'GEMINI.md': RULES }, []],
    ['a shared file that points at the other', { 'CLAUDE.md': RULES, 'AGENTS.md': 'Read CLAUDE.md first.\n' }, []],
    ['nested AGENTS.md alone', { 'AGENTS.md': RULES, 'web/AGENTS.md': OTHER }, []],
    [
      'prose with an @',
      { 'CLAUDE.md': 'Use @scope/pkg, @param, @types/node and @/lib/a.ts. Ask @ana or a@b.org.\n' },
      [],
    ],
    ['an import in code', { 'GEMINI.md': '```py\n@app.route("/")\n```\nUse `@scope/pkg`.\n' }, []],
    ['a personal import', { 'CLAUDE.md': 'Rules\n@~/mine.md\n@notes.md\n', '.gitignore': 'notes.md\n' }, []],
    [
      'pages about agents',
      { 'AGENTS.md': RULES, 'docs/agents.md': OTHER, 'llm/gemini.md': 'a', 'llm/openai.md': 'b' },
      [],
    ],
    [
      'vendored files and test data',
      { 'AGENTS.md': RULES, 'vendor/x/CLAUDE.md': '@gone.md\n', 'tests/fixtures/AGENTS.md': filler(40_000) },
      [],
    ],
    ['a file that a skill carries', { ...BRIDGED, '.agents/skills/a/AGENTS.md': filler(40_000) }, []],
    ['a project template', { ...BRIDGED, 'cli/template/AGENTS.md': OTHER }, []],
    ['another repository inside', { 'AGENTS.md': RULES, 'sub/CLAUDE.md': '@gone.md\n' }, [], { git: ['.', 'sub'] }],
    ['a good name of a client not asked about', { 'AGENTS.md': RULES, 'GEMINI.md': OTHER }, [], { clients: 'codex' }],
  ],
  truncated: [
    ['exactly at the budget', { 'AGENTS.md': filler(32_768) }, ['warning near-budget AGENTS.md:512']],
    [
      'at the root, once for all directories',
      { 'AGENTS.md': filler(40_000), 'a/.codex/config.toml': '' },
      ['error truncated AGENTS.md:513'],
    ],
    [
      'by the chain',
      { 'AGENTS.md': filler(20_480), 'web/AGENTS.md': filler(20_000, 'web') },
      ['warning truncated web/AGENTS.md:193'],
    ],
    [
      'by the chain, in a declared directory',
      {
        'AGENTS.md': filler(20_480),
        'web/AGENTS.md': filler(20_000, 'web'),
        ...manifest('execution_classes: [{id: web, cwd: web}]'),
      },
      ['error truncated web/AGENTS.md:193'],
    ],
    [
      'through a link into vendored files',
      { 'AGENTS.md': { link: 'vendor/a.md' }, 'vendor/a.md': filler(40_000) },
      ['error truncated AGENTS.md:513'],
    ],
    [
      'not under a raised budget',
      { 'AGENTS.md': filler(40_000), '.codex/config.toml': 'project_doc_max_bytes = 65536\n' },
      [],
    ],
  ],
  shadowed: [
    [
      'by an override',
      { 'AGENTS.md': RULES, 'AGENTS.override.md': '@AGENTS.md\nMine\n' },
      ['warning shadowed AGENTS.md:1'],
    ],
    [
      'although it is short and names itself',
      { 'AGENTS.md': 'Keep AGENTS.md short.\n', 'AGENTS.override.md': OTHER },
      ['warning shadowed AGENTS.md:1'],
    ],
    ['by an empty file', { 'AGENTS.md': RULES, 'AGENTS.override.md': '' }, ['warning shadowed AGENTS.md:1']],
    ['by a local file', { 'AGENTS.md': RULES, 'CLAUDE.local.md': OTHER }, ['warning shadowed AGENTS.md:1']],
    [
      'by an ancestor',
      { 'AGENTS.md': RULES, '../CLAUDE.md': OTHER },
      ['warning shadowed AGENTS.md:1'],
      { clients: 'claude' },
    ],
    [
      'by a nested file',
      { 'AGENTS.md': RULES, 'web/CLAUDE.md': OTHER },
      ['warning shadowed AGENTS.md:1'],
      { clients: 'claude' },
    ],
    [
      'by several nested files, once',
      { 'AGENTS.md': RULES, 'api/CLAUDE.md': OTHER, 'web/CLAUDE.md': OTHER },
      ['warning shadowed AGENTS.md:1'],
      { clients: 'claude' },
    ],
  ],
  unreachable: [
    [
      'nested, under a root bridge',
      { 'AGENTS.md': RULES, 'CLAUDE.md': { link: 'AGENTS.md' }, 'web/AGENTS.md': OTHER },
      ['warning unreachable web/AGENTS.md:1'],
    ],
    ['a bridge without the @', { 'AGENTS.md': RULES, 'CLAUDE.md': 'AGENTS.md\n' }, ['error unreachable CLAUDE.md:1']],
    ['a bridge in words', { 'AGENTS.md': RULES, 'CLAUDE.md': 'See AGENTS.md for the rules.\n' }, []],
    [
      'an import for a client without imports',
      { 'CLAUDE.md': RULES, 'AGENTS.md': '@CLAUDE.md\n' },
      ['warning unreachable CLAUDE.md:1'],
    ],
    [
      'an import in the shared file',
      { 'AGENTS.md': 'Rules\n@docs/a.md\n', 'docs/a.md': OTHER },
      ['warning unreachable AGENTS.md:2'],
    ],
    [
      'a bridge outside git, which no setting concerns',
      { 'AGENTS.md': RULES, 'GEMINI.md': '@AGENTS.md\n', 'web/GEMINI.md': OTHER },
      [],
      { clients: 'gemini', git: [] },
    ],
    [
      'two bridges without the @, which are no duplicates',
      { 'AGENTS.md': RULES, 'CLAUDE.md': 'AGENTS.md\n', 'web/AGENTS.md': OTHER, 'web/CLAUDE.md': 'AGENTS.md\n' },
      ['error unreachable CLAUDE.md:1', 'error unreachable web/CLAUDE.md:1'],
    ],
    ['an old version', { 'AGENTS.md': RULES }, ['warning unreachable AGENTS.md:1'], { clients: 'claude@2.1.226' }],
    ['a dangling link', { 'CLAUDE.md': { link: 'gone.md' } }, ['error unreachable CLAUDE.md:1']],
    [
      'a stray root marker',
      { 'AGENTS.md': RULES, 'web/AGENTS.md': OTHER, 'web/.git': { dir: true } },
      ['warning unreachable AGENTS.md:1'],
    ],
  ],
  names: [
    ['lower case', { 'agents.md': RULES }, ['warning wrong-case agents.md:1']],
    [
      'lower case in a package',
      { 'CLAUDE.md': RULES, 'web/claude.md': OTHER, 'web/README.md': 'x' },
      ['warning wrong-case web/claude.md:1'],
    ],
    [
      'a link in lower case, where its file loads anyway',
      { 'AGENTS.md': RULES, 'claude.md': { link: 'AGENTS.md' } },
      [],
      { clients: 'claude' },
    ],
    [
      'a link in lower case, where a launch below loses its file',
      { 'AGENTS.md': RULES, 'claude.md': { link: 'AGENTS.md' }, 'web/CLAUDE.md': OTHER },
      ['warning shadowed AGENTS.md:1', 'warning wrong-case claude.md:1'],
      { clients: 'claude' },
    ],
    ['no s', { 'AGENT.md': RULES }, ['warning unrecognized-name AGENT.md:1']],
    [
      'a local name that nobody reads',
      { 'AGENTS.md': RULES, 'AGENTS.local.md': OTHER },
      ['warning unrecognized-name AGENTS.local.md:1'],
    ],
    ['a second extension', { 'CLAUDE.md.txt': RULES }, ['warning unrecognized-name CLAUDE.md.txt:1']],
    ['the wrong folder', { 'copilot-instructions.md': RULES }, ['warning unrecognized-name copilot-instructions.md:1']],
    [
      'the wrong ending',
      { '.github/instructions/api.md': RULES },
      ['warning unrecognized-name .github/instructions/api.md:1'],
    ],
    ['an odd name that is imported', { 'CLAUDE.md': '@AGENT.md\n', 'AGENT.md': RULES }, []],
  ],
  imports: [
    ['missing', { 'CLAUDE.md': 'Rules\n@docs/gone.md\n' }, ['error broken-import CLAUDE.md:2']],
    [
      'missing, in a nested file',
      { 'CLAUDE.md': RULES, 'web/CLAUDE.md': '@gone.md\n' },
      ['error broken-import web/CLAUDE.md:1'],
    ],
    [
      'missing, in a scoped rule',
      { '.claude/rules/a.md': `${scoped('paths: src/**')}@gone.md\n`, 'src/a.ts': '' },
      ['error broken-import .claude/rules/a.md:5'],
    ],
    [
      'written from the root',
      { '.claude/CLAUDE.md': '@notes/a.md\n', 'notes/a.md': RULES },
      ['error broken-import .claude/CLAUDE.md:1'],
    ],
    ['with a space', { 'CLAUDE.md': '@my docs/a.md\n', 'my docs/a.md': RULES }, ['error broken-import CLAUDE.md:1']],
    [
      'with punctuation',
      { 'GEMINI.md': 'Follow @flow.md, always.\n', 'flow.md': RULES },
      ['error broken-import GEMINI.md:1'],
    ],
    ['in another script', { 'CLAUDE.md': '@规则.md\n', '规则.md': RULES }, ['error broken-import CLAUDE.md:1']],
    ['in another script, after ./', { 'CLAUDE.md': '@./规则.md\n', '规则.md': RULES }, []],
    ['commented out', { 'CLAUDE.md': 'Rules\n\n<!--\n@a.md\n-->\n', 'a.md': RULES }, []],
    ['a cycle', { 'CLAUDE.md': 'A\n@b.md\n', 'b.md': 'B\n@CLAUDE.md\n' }, ['warning import-cycle b.md:2']],
    [
      'a cycle with no text',
      { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': '@AGENTS.md\n' },
      ['error import-cycle AGENTS.md:1'],
    ],
    ['four hops', { 'CLAUDE.md': '@d/0.md\n', ...chain(4) }, []],
    ['five hops', { 'CLAUDE.md': '@d/0.md\n', ...chain(5) }, ['error import-depth d/3.md:2']],
    ['lost from a subdirectory', { ...BRIDGED, 'web/CLAUDE.md': OTHER }, ['warning import-dropped CLAUDE.md:1']],
    [
      'lost from a declared one',
      { ...BRIDGED, 'web/a': '', ...manifest('execution_classes: [{id: web, cwd: web}]') },
      ['error import-dropped CLAUDE.md:1'],
    ],
    ...[
      ['web/**/*.ts', ['warning import-dropped .claude/rules/a.md:5']],
      ['*.ts', ['warning import-dropped .claude/rules/a.md:5']],
      ['api/**/*.ts', []],
    ].map(([glob, expected]) => [
      `lost in web/ by a rule for ${glob}`,
      {
        '.claude/rules/a.md': `${scoped(`paths: ["${glob}"]`)}@../../style.md\n`,
        'style.md': RULES,
        'web/CLAUDE.md': OTHER,
        'web/a.ts': '',
        'api/a.ts': '',
      },
      ['warning idle-scope .claude/rules/a.md:5', ...expected],
    ]),
    [
      'lost where no class launches',
      { ...BRIDGED, 'web/CLAUDE.md': OTHER, ...manifest('execution_classes: [{id: top}]') },
      [],
    ],
    [
      'from outside the repository',
      { 'CLAUDE.md': '@../team.md\n', '../team.md': RULES },
      ['warning import-dropped CLAUDE.md:1'],
    ],
    ['prose that is replaced', { 'GEMINI.md': 'Use @scope/pkg here.\n' }, ['warning mangled-mention GEMINI.md:1']],
  ],
  scopes: [
    [
      'globs for paths',
      { '.claude/rules/a.md': scoped('globs: src/**'), 'src/a.ts': '' },
      ['warning ignored-scope-key .claude/rules/a.md:2'],
    ],
    [
      'paths for globs',
      { '.cursor/rules/a.mdc': scoped('paths: src/**'), 'src/a.ts': '' },
      ['warning ignored-scope-key .cursor/rules/a.mdc:2'],
    ],
    [
      'applyTo for paths',
      { '.qwen/rules/a.md': scoped('applyTo: src/**'), 'src/a.ts': '' },
      ['warning ignored-scope-key .qwen/rules/a.md:2'],
    ],
    [
      'globs for applyTo',
      { '.github/instructions/a.instructions.md': scoped('globs: src/**'), 'src/a.ts': '' },
      ['warning ignored-scope-key .github/instructions/a.instructions.md:2'],
    ],
    [
      'after a blank line',
      { '.claude/rules/a.md': `\n${scoped('paths: src/**')}`, 'src/a.ts': '' },
      ['warning ignored-scope-key .claude/rules/a.md:2'],
    ],
    [
      'globs on a rule that is meant to be always on',
      { '.claude/rules/a.md': scoped('globs: src/**\nalwaysApply: true') },
      [],
    ],
    [
      'a live glob beside an idle one',
      { '.claude/rules/a.md': scoped('paths: ["**/*.ts", "**/*.jsx"]'), 'src/a.ts': '' },
      [],
    ],
    [
      'no match',
      { '.claude/rules/a.md': scoped('paths:\n  - "lib/**"'), 'src/a.ts': '' },
      ['warning dead-glob .claude/rules/a.md:3'],
    ],
    [
      'one folder gone',
      { '.claude/rules/a.md': scoped('paths:\n  - src/**\n  - lib/**'), 'src/a.ts': '' },
      ['warning dead-glob .claude/rules/a.md:4'],
    ],
    [
      "another client's dialect",
      { '.claude/rules/a.md': scoped('paths: ./src/**'), 'src/a.ts': '' },
      ['warning dead-glob .claude/rules/a.md:2'],
    ],
    ['its own dialect', { '.claude/rules/a.md': scoped('paths: "*.ts"'), 'src/a.ts': '' }, []],
    ['a route group', { '.claude/rules/a.md': scoped('paths: "app/(auth)/**"'), 'app/(auth)/a.ts': '' }, []],
    ['ignored output', { '.claude/rules/a.md': scoped('paths: gen/**'), '.gitignore': 'gen/\n' }, []],
  ],
  others: [
    ['a copy in the chain', { 'AGENTS.md': RULES, 'web/AGENTS.md': RULES }, ['warning duplicate web/AGENTS.md:1']],
    ['an import of what is loaded anyway', BRIDGED, ['warning duplicate CLAUDE.md:1'], { clients: 'copilot' }],
    [
      'broken settings',
      { 'CLAUDE.md': RULES, '.claude/settings.json': '{\n"a": ,\n}' },
      ['warning invalid-settings .claude/settings.json:2'],
    ],
  ],
};

describe.each(Object.entries(CASES))('%s', (_, cases) => {
  test.each(cases.map(([name, tree, expected, options]) => ({ name, tree, expected, options })))(
    '$name',
    async ({ tree, expected, options }) => {
      expect(brief(await findingsOf(tree, options))).toEqual(expected);
    },
  );
});

test.each([
  [
    'a missing bridge',
    { 'CLAUDE.md': RULES, 'web/AGENTS.md': OTHER },
    'claude',
    /the root's CLAUDE.md turns off.*Create CLAUDE.md beside it, holding the line @AGENTS.md/,
  ],
  [
    'a bridge that is there',
    { 'CLAUDE.md': RULES, 'AGENTS.md': OTHER },
    'claude',
    /: CLAUDE.md turns off.*Add the line @AGENTS.md to the CLAUDE.md beside it/,
  ],
  ['a client without imports', { 'CLAUDE.md': RULES }, 'codex', /Create AGENTS.md beside it, as a link/],
  ['a client without names', { 'AGENTS.md': RULES }, 'aider', /list AGENTS.md under "read" in .aider.conf.yml/],
  [
    'a file hidden from below',
    { 'AGENTS.md': RULES, 'web/CLAUDE.md': OTHER },
    'claude',
    /in web\/: web\/CLAUDE.md turns off.*Create CLAUDE.md beside it, as a link/,
  ],
  [
    'a misspelled bridge',
    { 'AGENTS.md': RULES, 'claude.md': { link: 'AGENTS.md' }, 'web/CLAUDE.md': OTHER },
    'claude',
    /Rename claude.md to CLAUDE.md/,
  ],
  ["another client's bridge", BRIDGED, 'copilot', /needs this import. Make CLAUDE.md a symbolic link to AGENTS.md/],
  [
    'an import that nobody needs',
    { 'AGENTS.md': RULES, '.github/copilot-instructions.md': 'Mine\n@../AGENTS.md\n' },
    'copilot',
    /Remove the import/,
  ],
])('the remedy fits %s', async (_, tree, clients, expected) => {
  const [{ message, remedy }] = await findingsOf(tree, { clients });
  expect(`${message} ${remedy}`).toMatch(expected);
});

test('a cut names its byte, its setting and the headings lost', async () => {
  const [finding] = await findingsOf({ 'AGENTS.md': `# Style\n${filler(33_000)}## Testing\nx\n## Releases\ny\n` });
  expect(finding.message).toMatch(/byte 32,768 of 33,035.*project_doc_max_bytes.*"Style", "Testing" and "Releases"/);
});

test('a fault that clients and directories share is one finding', async () => {
  const findings = await findingsOf({
    'AGENTS.md': 'A\n@./gone.md\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'GEMINI.md': { link: 'AGENTS.md' },
    'web/GEMINI.md': OTHER,
  });
  expect(findings.filter(({ rule }) => rule === 'broken-import')).toMatchObject([
    { path: 'AGENTS.md', line: 2, clients: ['claude-code', 'gemini-cli'] },
  ]);
});

test('the loss of a root import in an ordinary directory is a note', async () => {
  expect(await findingsOf({ ...BRIDGED, 'src/a.ts': '' })).toMatchObject([
    { rule: 'import-dropped', severity: 'note', directories: ['src'] },
  ]);
});

test('opposed sentences are a note when they share a briefing, whatever the manifest says', async () => {
  const tree = {
    'AGENTS.md': '- Always use npm.\n',
    'a/AGENTS.md': 'Intro.\n\n**Never** use `npm`.\n',
    ...manifest('check: {rules: {contradiction: error}}'),
  };
  expect(brief(await findingsOf(tree), { notes: true })).toEqual(['note contradiction a/AGENTS.md:3']);
  expect(await findingsOf({ 'a/AGENTS.md': 'Always use npm.\n', 'b/AGENTS.md': 'Never use npm.\n' })).toEqual([]);
});
