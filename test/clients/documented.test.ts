import { describe, expect, test } from 'vitest';
import { predictLayout, sourceAt } from '../support/predict.js';

const rule = (frontmatter) => `---\n${frontmatter}\n---\nA rule.\n`;
const TEXT = 'Some text.\n';

/** Each row is a file's path, its text, and its status. All of a table's files lie in one repository. */
function expectStatuses(client, rows, situation) {
  const briefing = predictLayout(client, Object.fromEntries(rows), situation);
  expect(briefing.basis).toBe('documented');
  expect(rows.map(([path]) => [path, sourceAt(briefing, path)?.status])).toEqual(
    rows.map(([path, , status]) => [path, status]),
  );
}

describe('copilot-cloud', () => {
  const at = (name) => `.github/instructions/${name}.instructions.md`;

  test('takes the nearest AGENTS.md and the rules that match, without recursion for `*`', () =>
    expectStatuses(
      'copilot-cloud',
      [
        ['.github/copilot-instructions.md', TEXT, 'loaded'],
        ['AGENTS.md', TEXT, 'unknown'],
        ['a/AGENTS.md', TEXT, 'unknown'],
        ['a/b/AGENTS.md', TEXT, 'loaded'],
        ['c/AGENTS.md', TEXT, 'conditional'],
        ['CLAUDE.md', TEXT, 'unknown'],
        ['a/CLAUDE.md', TEXT, 'skipped'],
        [at('deep'), rule('applyTo: "x/**, **/*.py"'), 'loaded'],
        [at('flat'), rule('applyTo: "*.py"'), 'conditional'],
        [at('list'), rule('applyTo:\n  - "**"'), 'unknown'],
        [at('bare'), TEXT, 'unknown'],
        [at('hidden'), rule('applyTo: "**"\nexcludeAgent: "cloud-agent"'), 'skipped'],
        [at('old-name'), rule('applyTo: "**"\nexcludeAgent: coding-agent'), 'unknown'],
        [at('no-review'), rule('applyTo: "**"\nexcludeAgent: "code-review"'), 'loaded'],
      ],
      { target: 'a/b/x.py' },
    ));

  test('reads a lone CLAUDE.md, and says nothing of what it imports', () =>
    expectStatuses('copilot-cloud', [
      ['CLAUDE.md', 'See @docs/style.md.\n', 'loaded'],
      ['docs/style.md', TEXT, 'unknown'],
    ]));

  test('says nothing of a link', () =>
    expectStatuses('copilot-cloud', [
      ['AGENTS.md', { link: 'notes.txt' }, 'unknown'],
      ['notes.txt', TEXT, undefined],
    ]));
});

describe('cursor', () => {
  const at = (name) => `.cursor/rules/${name}`;

  test('goes by the frontmatter of .mdc rules', () =>
    expectStatuses(
      'cursor',
      [
        [at('always.mdc'), rule('globs: *.go\nalwaysApply: true'), 'loaded'],
        [at('sub/bare.mdc'), rule('globs: *.go, **/*.{ts,tsx}\nalwaysApply: false'), 'loaded'],
        [at('root-only.mdc'), rule('globs: *.ts'), 'conditional'],
        [at('quoted.mdc'), rule('globs: "**/*.ts"'), 'unknown'],
        [at('list.mdc'), rule('globs:\n  - "**/*.ts"'), 'unknown'],
        [at('asked.mdc'), rule('description: Styles\nglobs:\nalwaysApply: false'), 'listed'],
        [at('manual.mdc'), TEXT, 'conditional'],
        [at('plain.md'), TEXT, 'skipped'],
        [`a/${at('nested.mdc')}`, rule('alwaysApply: true'), 'unknown'],
        ['.cursorrules', TEXT, 'loaded'],
        ['AGENTS.md', TEXT, 'loaded'],
        ['a/AGENTS.md', TEXT, 'loaded'],
        ['b/agents.md', TEXT, 'unknown'],
        ['CLAUDE.md', TEXT, 'loaded'],
        ['b/CLAUDE.md', TEXT, 'conditional'],
      ],
      { target: 'a/x.ts' },
    ));

  test('says less of the CLI', () =>
    expectStatuses(
      'cursor',
      [
        ['CLAUDE.md', TEXT, 'loaded'],
        ['.cursorrules', TEXT, 'unknown'],
      ],
      { declared: { surface: 'cli' } },
    ));

  test('says nothing of a shell command', () =>
    expectStatuses('cursor', [['a/AGENTS.md', TEXT, 'unknown']], { target: 'a/x', trigger: 'shell' }));
});

describe('windsurf', () => {
  const at = (name) => `.devin/rules/${name}.md`;

  const DEVIN_LOCAL = [
    [at('long'), rule('trigger: always_on') + 'e'.repeat(12_000), 'loaded'],
    ['.windsurf/rules/old.md', rule('trigger: always_on'), 'loaded'],
    ['a/.windsurf/rules/entered.md', rule('trigger: glob\nglobs: **/*.ts'), 'loaded'],
    ['b/.windsurf/rules/below.md', rule('trigger: always_on'), 'conditional'],
    ['.devin/global_rules.md', TEXT, 'loaded'],
    ['.windsurf/global_rules.md', TEXT, 'skipped'],
    ['.cursor/rules/theirs.md', rule('alwaysApply: true'), 'loaded'],
    ['.claude/rules/unsaid.md', TEXT, 'unknown'],
    ['CLAUDE.md', TEXT, 'loaded'],
    ['a/AGENT.md', TEXT, 'loaded'],
    ['b/AGENTS.md', TEXT, 'conditional'],
  ];

  test("Devin Local reads both folders and other clients' files, with no limit", () =>
    expectStatuses('windsurf', DEVIN_LOCAL, { target: 'a/x.ts' }));

  test('its settings switch a family of files off', () =>
    expectStatuses(
      'windsurf',
      [
        ...DEVIN_LOCAL.map(([path, text, status]) => [path, text, /cursor|CLAUDE/.test(path) ? 'skipped' : status]),
        ['.devin/config.json', '{ "read_config_from": { "cursor": false, "claude": false } }', undefined],
      ],
      { target: 'a/x.ts' },
    ));

  test('Cascade goes by `trigger`, and counts its limit in characters', () =>
    expectStatuses(
      'windsurf',
      [
        [at('always'), rule('trigger: always_on') + 'é'.repeat(11_000), 'loaded'],
        [at('long'), rule('trigger: always_on') + 'e'.repeat(12_000), 'unknown'],
        [at('glob'), rule('trigger: glob\nglobs: a/**'), 'loaded'],
        [at('other'), rule('trigger: glob\nglobs: b/**'), 'conditional'],
        [at('unclear'), rule('trigger: glob\nglobs: *.ts'), 'unknown'],
        [at('asked'), rule('trigger: model_decision'), 'listed'],
        [at('manual'), rule('trigger: manual'), 'conditional'],
        [at('bare'), TEXT, 'unknown'],
        ['.windsurf/rules/old.md', rule('trigger: always_on'), 'unknown'],
        ['b/.windsurf/rules/below.md', rule('trigger: always_on'), 'loaded'],
        ['.windsurfrules', TEXT, 'loaded'],
        ['agents.md', TEXT, 'loaded'],
        ['b/AGENTS.md', TEXT, 'conditional'],
      ],
      { target: 'a/x.ts', declared: { agent: 'cascade' } },
    ));
});

test("Cline's extension reads the root with the library of the CLI", () =>
  expectStatuses(
    'cline',
    [
      ['.clinerules/plain.txt', TEXT, 'loaded'],
      ['.clinerules/never.md', rule('paths: []'), 'loaded'],
      ['.clinerules/off.md', rule('disabled: true'), 'skipped'],
      ['.clinerules/broken.md', rule('paths: [never'), 'skipped'],
      ['.clinerules/sub/deep.md', TEXT, 'skipped'],
      ['AGENTS.md', TEXT, 'loaded'],
      ['a/AGENTS.md', TEXT, 'skipped'],
      ['.cursorrules', TEXT, 'unknown'],
      ['CLAUDE.md', TEXT, 'skipped'],
    ],
    { cwd: 'a' },
  ));

describe('amp', () => {
  test('walks past the root, falls back by directory, and follows mentions', () =>
    expectStatuses(
      'amp',
      [
        ['../AGENTS.md', TEXT, 'loaded'],
        ['AGENTS.md', 'See @docs/*.md.\n```\n@code.md\n```\n', 'loaded'],
        ['CLAUDE.md', TEXT, 'skipped'],
        ['code.md', TEXT, undefined],
        ['docs/plain.md', 'Back to @../AGENTS.md\n', 'loaded'],
        ['docs/ts.md', rule("globs:\n  - '*.ts'"), 'loaded'],
        ['docs/near.md', rule("globs: ['./*.ts']"), 'conditional'],
        ['a/AGENT.md', TEXT, 'loaded'],
        ['a/b/AGENT.md', TEXT, 'unknown'],
        ['a/b/CLAUDE.md', TEXT, 'unknown'],
        ['c/CLAUDE.md', TEXT, 'conditional'],
      ],
      { target: 'a/b/x.ts' },
    ));
});
