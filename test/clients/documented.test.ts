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
        ['.cursorrules', TEXT, 'unknown'],
        ['AGENTS.md', TEXT, 'loaded'],
        ['a/AGENTS.md', TEXT, 'loaded'],
        ['b/agents.md', TEXT, 'unknown'],
        ['CLAUDE.md', TEXT, 'unknown'],
      ],
      { target: 'a/x.ts' },
    ));

  test('reads CLAUDE.md in the CLI', () =>
    expectStatuses('cursor', [['CLAUDE.md', TEXT, 'loaded']], { declared: { surface: 'cli' } }));

  test('says nothing of a shell command', () =>
    expectStatuses('cursor', [['a/AGENTS.md', TEXT, 'unknown']], { target: 'a/x', trigger: 'shell' }));
});

describe('windsurf', () => {
  const at = (name) => `.devin/rules/${name}.md`;

  test('goes by `trigger`, and counts its limit in characters', () =>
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
      { target: 'a/x.ts' },
    ));
});

describe('cline', () => {
  test('goes by `paths`', () =>
    expectStatuses(
      'cline',
      [
        ['.clinerules/plain.txt', TEXT, 'loaded'],
        ['.cline/rules/match.md', rule('paths:\n  - "{a,b}/**"'), 'loaded'],
        ['.clinerules/root-only.md', rule('paths: ["*.md"]'), 'conditional'],
        ['.clinerules/never.md', rule('paths: []'), 'skipped'],
        ['.clinerules/broken.md', rule('paths: [never'), 'loaded'],
        ['.clinerules/sub/deep.md', TEXT, 'unknown'],
        ['AGENTS.md', TEXT, 'unknown'],
        ['a/AGENTS.md', TEXT, 'unknown'],
        ['CLAUDE.md', TEXT, 'skipped'],
      ],
      { target: 'a/x.md' },
    ));

  test('reads other formats when it has none of its own', () =>
    expectStatuses('cline', [
      ['AGENTS.md', TEXT, 'loaded'],
      ['.cursorrules', TEXT, 'loaded'],
    ]));
});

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
