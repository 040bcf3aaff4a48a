// Layouts that were reduced from real repositories, each with the kind of fault that it stands for.

import { execFileSync } from 'node:child_process';
import { readdirSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, onTestFinished, test, vi } from 'vitest';
import { check } from '../../src/index.js';
import { briefed, commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { brief } from './support.js';

const skill = (body) => `---\nname: s\ndescription: d\n---\n${body}\n`;
const link = (to) => ({ link: to });

/** Null removes a file. */
function edit(dir, changes) {
  for (const [path, content] of Object.entries(changes)) {
    if (content === null) git(dir, 'rm', '-q', path);
    else writeFiles(dir, { [path]: content });
  }
}

/** A repository with one commit for each set of changes. */
function history(tree, ...changes) {
  const dir = writeRepo(tree);
  commit(dir);
  for (const change of changes) {
    edit(dir, change);
    commit(dir);
  }
  return dir;
}

const shown = async (dir, options = {}) => brief((await check({ dir, ...options })).findings);

describe('what is no fault, or what the owners chose, is at most a note', () => {
  test.each(
    Object.entries({
      'a wrapped remark in a drawing': [
        {
          'CLAUDE.md':
            '```\npkg/\n├── a.sh     ← the shim\n├── b.sh     ← the other\n├── data/    ← generated mirror of\n│              data/ (never\n│              hand-edit) at all\n└── c.sh\n```\n',
          'pkg/a.sh': '',
          'pkg/b.sh': '',
          'pkg/c.sh': '',
          'pkg/data/x': '',
        },
      ],
      'a skill that is shipped to other projects': [
        {
          'AGENTS.md': 'Hi\n',
          '.tool/rules/a.md': 'a',
          '.tool/commands/a.md': 'b',
          'skills/tool/SKILL.md': skill('Add rules in `.tool/rules/`, commands in `.tool/commands/`'),
        },
        { '.tool/commands/a.md': null },
      ],
      'instructions for the workflows': [
        { 'CLAUDE.md': 'Root.\n', '.github/CLAUDE.md': 'Workflow rule.\n', '.github/ci.yml': 'x: 1\n' },
      ],
      'a template': [
        { 'CLAUDE.md': 'Hi\n', 'AGENTS.md': 'Hi\n', 'docs/templates/AGENTS.md': 'For a new workspace.\n' },
      ],
      'a nested file that the root links to': [
        {
          'CLAUDE.md': '@AGENTS.md\n',
          'AGENTS.md': 'Before you edit tests, read [tests/AGENTS.md](tests/AGENTS.md).\n',
          'tests/AGENTS.md': 'Use fakes.\n',
        },
      ],
      'a file that the agent is told to read': [
        { 'CLAUDE.md': 'You MUST first read [AGENTS.md](AGENTS.md).\n', 'AGENTS.md': 'Use fakes.\n' },
      ],
      'generated files that git ignores': [
        {
          '.gitignore': 'AGENTS.md\nCLAUDE.md\n',
          '.github/copilot-instructions.md': 'Use pnpm.\n',
          '.claude/settings.json': '{}',
          '.codex/config.toml': '',
        },
      ],
      'a file that a site serves': [
        { 'AGENTS.md': 'Hi\n', 'CLAUDE.md': '@AGENTS.md\n', 'docs/_static/CLAUDE.md': 'For users.\n' },
      ],
      "a package's own skills, in a repository that links others": [
        {
          '.agents/skills/s/SKILL.md': skill('Ours.'),
          '.claude/skills/s': link('../../.agents/skills/s'),
          'lib/.agents/skills/t/SKILL.md': skill('For users.').replace('name: s', 'name: t'),
        },
      ],
      'one more rule among those that are called by name': [
        { '.cursor/rules/a.mdc': '---\nalwaysApply: false\n---\nA\n', '.cursor/rules/b.mdc': 'B\n' },
      ],
      'two guides': [{ 'CLAUDE.md': 'Contributor guide.\n', 'AGENTS.md': 'Product documentation for agents.\n' }],
      "a framework's stub": [
        {
          'AGENTS.md': 'Use fakes.\n',
          'CLAUDE.md': '@AGENTS.md\n',
          'app/package.json': '{}',
          'app/AGENTS.md': '<!-- BEGIN:framework -->\nWritten by the dev server.\n<!-- END:framework -->\n',
          'app/CLAUDE.md': '@AGENTS.md\n',
        },
      ],
      'a placeholder that was once real': [
        {
          'AGENTS.md': 'Hi\n',
          '.claude/skills/s/SKILL.md': skill('- One file: `runner test spec/unit/ExampleSpec.php`.'),
          'spec/unit/ExampleSpec.php': 'x',
          'spec/unit/CartSpec.php': 'y',
        },
        { 'spec/unit/ExampleSpec.php': null },
      ],
      'a name that the text rejects': [
        { 'CLAUDE.md': 'Hi\n', 'conf/site-a.json': '{"a":1,"b":2}\n' },
        { 'conf/site-a.json': null, 'conf/site.json': '{"a":1,"b":2}\n' },
        {
          'CLAUDE.md':
            'Settings live in `conf/site.json`. Naming it per tool instead, `conf/site-a.json`, breaks the loader.\n',
        },
      ],
    }),
  )('%s', async (_, [tree, ...changes]) => {
    const { findings, fixes } = await check({ dir: history(tree, ...changes), dryRun: true });
    expect(brief(findings)).toEqual([]);
    expect(fixes).toEqual([]);
  });

  test('the same layouts without the sign of a choice are warnings', async () => {
    const nested = {
      'CLAUDE.md': 'Hi\n',
      'AGENTS.md': 'Hi\n',
      'app/templates/AGENTS.md': 'Escape.\n',
      'app/templates/a.html': '',
    };
    expect(await shown(history(nested))).toEqual(['warning unreachable app/templates/AGENTS.md:1']);
    const stub = {
      'AGENTS.md': 'Use fakes.\n',
      'CLAUDE.md': '@AGENTS.md\n',
      'app/CLAUDE.md': '<!-- BEGIN:x -->\nA.\n<!-- END:x -->\nOurs.\n',
    };
    expect(await shown(history(stub))).toContain('warning import-dropped CLAUDE.md:1');
    const guides = history({ 'CLAUDE.md': 'One guide.\n', 'AGENTS.md': 'Another.\n' });
    expect(await shown(guides, { client: 'claude' })).toEqual(['warning unreachable AGENTS.md:1']);
  });
});

describe('references', () => {
  test('a file is not guessed from a name that any directory may have', async () => {
    const dir = history({
      'CLAUDE.md': 'Copy [epics/TEMPLATE.md](epics/TEMPLATE.md).\n',
      'epics/E-1.md': '',
      'tickets/TEMPLATE.md': '',
    });
    expect((await check({ dir })).findings).toMatchObject([
      { severity: 'error', message: 'epics/TEMPLATE.md does not exist.' },
    ]);
  });

  test('tasks of Task, mise and rake', async () => {
    const files = {
      'Taskfile.yml':
        'version: 3\nincludes:\n  docs: ./docs\ntasks:\n  lint:fix:\n    aliases: [lf]\n    cmds: [echo]\n',
      'mise.toml': '[tasks.test]\nrun="echo"\nalias="t"\n',
      '.mise/tasks/db/seed.sh': '',
      Rakefile: 'task :new\nnamespace :db do\n  task load: :new\nend\n',
    };
    const stale = 'Lint: `task lint-fix`.\nTest: `mise run unit`.\n`bundle exec rake old`.\n';
    const sound =
      '`task lint:fix`, `task lf`, `task docs:x`, `mise run t`, `mise r db:seed`, `rake db:load[a]`, `mise install`\n';
    expect(await shown(history({ ...files, 'AGENTS.md': stale + sound }))).toEqual(
      [1, 2, 3].map((line) => `error stale-command AGENTS.md:${line}`),
    );
    const open = { 'AGENTS.md': '`rake db:migrate`\n', Rakefile: 'Rails.application.load_tasks\n' };
    expect(await shown(history(open))).toEqual([]);
  });

  test('anchors', async () => {
    const dir = history({
      'AGENTS.md':
        'See [templates](docs/a.md#templates) and\n`docs/a.md#templates`.\n[a](docs/a.md#prompt-templates) [b](docs/a.md#own) [c](docs/a.md#L3) [d](docs/a.md#the-run-step--more-1)\n',
      'docs/a.md': '# Prompt templates\n<a id="own"></a>\n\nThe `run` step & more\n---\n',
    });
    const { findings } = await check({ dir });
    expect(brief(findings)).toEqual(['warning stale-path AGENTS.md:1', 'warning stale-path AGENTS.md:2']);
    expect(findings[0].data.meant).toBe('docs/a.md#prompt-templates');
  });

  test("a skill's misnamed folder, and its table from before a port", async () => {
    const misnamed = history({
      'AGENTS.md': 'Hi\n',
      '.claude/skills/s/SKILL.md': skill('Read `references/user.md`.'),
      '.claude/skills/s/reference/user.md': 'u',
    });
    expect(await shown(misnamed)).toEqual(['error stale-path .claude/skills/s/SKILL.md:5']);
    const table = skill('| File | Purpose |\n|--|--|\n| `src/config.py` | settings |\n| `src/router.py` | routing |');
    const ported = history({
      'AGENTS.md': 'Hi\n',
      '.claude/skills/s/SKILL.md': table,
      'src/config.ts': '',
      'src/index.ts': '',
    });
    expect(await shown(ported)).toEqual([7, 8].map((line) => `warning stale-path .claude/skills/s/SKILL.md:${line}`));
    expect(await shown(history({ '.claude/skills/s/SKILL.md': table, 'src/index.ts': '' }))).toEqual([]);
  });

  test("commands, sub-agents, hooks and a skill's own files", async () => {
    const hook = (command) => ({ hooks: [{ type: 'command', command }] });
    const hooks = {
      SessionStart: [hook('bash .claude/hooks/gone.sh')],
      Stop: [
        hook('"$CLAUDE_PROJECT_DIR"/.claude/hooks/lost.sh'),
        hook('node "$CLAUDE_PROJECT_DIR/src/k.ts"'),
        hook('[ -f a.sh ] && sh a.sh'),
      ],
    };
    const dir = history(
      {
        'CLAUDE.md': 'Hi\n',
        'src/old.ts': 'x',
        'src/k.ts': '',
        'package.json': '{"scripts":{"test":"x"}}',
        '.claude/commands/c.md': 'Read `src/old.ts`. Run `npm run gone`.\n',
        '.claude/agents/a.md': '---\nname: a\ndescription: d\n---\nRead `src/old.ts`.\n',
        '.claude/skills/s/SKILL.md': skill('See [r](references/r.md)'),
        '.claude/skills/s/references/r.md': 'Read `src/old.ts`. See [more](../api/more.md).\n',
        '.claude/settings.json': JSON.stringify({ hooks }),
      },
      { 'src/old.ts': null },
    );
    expect(await shown(dir)).toEqual([
      'error stale-path .claude/agents/a.md:5',
      'error stale-path .claude/commands/c.md:1',
      'error stale-command .claude/commands/c.md:1',
      'error stale-command .claude/settings.json:1',
      'error stale-command .claude/settings.json:1',
      'error stale-path .claude/skills/s/references/r.md:1',
    ]);
  });

  test('a broken import of a rule that is only listed', async () => {
    const dir = history({
      '.github/copilot-instructions.md': '@.github/instructions/a.instructions.md\n',
      '.github/instructions/a.instructions.md': "---\napplyTo: '**/*.ts'\n---\nA\n",
      'a.ts': '',
    });
    expect(await shown(dir)).toEqual(['error broken-import .github/copilot-instructions.md:1']);
  });

  test('a removal of long ago counts without any flag', async () => {
    const dir = history(
      {
        'AGENTS.md': 'Single test: `go test ./lib/old -run TestA`. See `OldThing`.\n',
        'lib/old/a.go': 'type OldThing int\n',
        'lib/cur/b.go': 'package cur\n',
      },
      { 'lib/old/a.go': null },
    );
    const empty = 'commit refs/heads/main\ncommitter a <a@example.com> 0 +0000\ndata 0\n';
    execFileSync('git', ['fast-import', '--quiet'], {
      cwd: dir,
      input: `${empty}from ${git(dir, 'rev-parse', 'HEAD')}\n${empty.repeat(599)}`,
    });
    expect(await shown(dir)).toEqual(['error stale-path AGENTS.md:1', 'error stale-symbol AGENTS.md:1']);
  });
});

describe('symbols', () => {
  const symbolsIn = async (dir, options = {}) =>
    (await check({ dir, ...options })).findings
      .filter(({ rule, severity }) => rule === 'stale-symbol' && severity !== 'note')
      .map(({ severity, data }) => `${severity} ${data.written}`);

  const before = {
    'AGENTS.md':
      'Dragging is handled by `useNodeDrag()` in `src/drag.ts`. Set `APP_OLD_KEY`.\n\nUse `Cart.sumLines`, `shop.billing` and `price_rules`.\n\nCall `keptHelper()`, `forwardRef` and `neverExisted()`.\n',
    'src/drag.ts':
      "import { forwardRef } from 'x';\nexport function useNodeDrag(){process.env.APP_OLD_KEY; forwardRef()}\nconst keptHelper = 1;\n",
    'src/cart.ts': 'class Cart {\n  sumLines(lines) {\n  }\n}\n',
    'shop/billing.py': 'x = 1\n',
    'shop/price_rules.py': 'y = 1\n',
  };
  const after = {
    'src/drag.ts': 'export function useCanvasDrag(){process.env.APP_KEY}',
    'src/cart.ts': 'class Cart {}\nconst keptHelper = 1;\n',
    'shop/billing.py': null,
    'shop/price_rules.py': null,
    'CHANGELOG.md': 'useNodeDrag is gone.\n',
  };
  const lost = ['useNodeDrag', 'APP_OLD_KEY', 'sumLines', 'shop.billing', 'price_rules'].map((name) => `error ${name}`);

  test('are stale when the code defined them and holds them no more', async () => {
    const dir = history(before, after, { 'a.txt': '' });
    expect(await symbolsIn(dir)).toEqual(lost);
    const { findings } = await check({ dir });
    expect(findings[0].message).toContain(`It left src/drag.ts in ${git(dir, 'rev-parse', 'HEAD^').slice(0, 10)}`);
    expect(await symbolsIn(dir, { base: 'HEAD~2' })).toEqual(lost);
    expect(await symbolsIn(dir, { base: 'HEAD^' })).toEqual([]);
  });

  test('also before the removal is committed', async () => {
    const dir = history(before);
    expect(await symbolsIn(dir)).toEqual([]);
    edit(dir, after);
    expect(await symbolsIn(dir)).toEqual(lost);
  });

  test('a text that speaks of the removal is right, and one written later is only doubted', async () => {
    const dir = history({ ...before, 'AGENTS.md': '`useNodeDrag()`\n' }, after, {
      'AGENTS.md': '`useNodeDrag()` was removed.\n\nSet `APP_OLD_KEY`.\n',
    });
    expect(await symbolsIn(dir)).toEqual(['warning APP_OLD_KEY']);
  });

  test('what the cache remembers of a long search hides no name that is asked for later', async () => {
    const cache = tempDir();
    vi.stubEnv('BRIEFED_CACHE_DIR', cache);
    onTestFinished(() => vi.unstubAllEnvs());
    const files = (text) =>
      Object.fromEntries(Array.from({ length: 510 }, (_, at) => [`src/${at}.ts`, `${text}${at} = 1;\n`]));
    const dir = history(
      { ...files('const oldName'), 'AGENTS.md': 'Use `oldName1` and `neverThere`.\n' },
      files('const newName'),
    );
    for (const _ of ['cold', 'warm']) expect(await symbolsIn(dir)).toEqual(['error oldName1']);
    expect(readdirSync(join(cache, 'facts'))).not.toEqual([]);
    writeFiles(dir, { 'AGENTS.md': 'Use `oldName1` and `oldName2`.\n' });
    expect(await symbolsIn(dir)).toEqual(['error oldName1', 'warning oldName2']);
  });

  test('a sparse checkout does not lose what it leaves out', async () => {
    const dir = history(before, { 'src/drag.ts': '', 'lib/drag.ts': before['src/drag.ts'] });
    git(dir, 'sparse-checkout', 'set', 'src', 'shop');
    expect(await symbolsIn(dir)).toEqual([]);
  });
});

describe('bridges', () => {
  const linked = {
    'AGENTS.md': 'Root\n',
    'CLAUDE.md': link('AGENTS.md'),
    'a/AGENTS.md': 'A\n',
    'a/CLAUDE.md': link('AGENTS.md'),
    'b/AGENTS.md': 'B\n',
  };

  test.each([
    ['where the repository uses links', linked],
    [
      'where an import would be dropped below',
      { 'AGENTS.md': 'Root\n', 'CLAUDE.md': 'Root\n', 'b/AGENTS.md': 'B\n', 'b/sub/CLAUDE.md': 'S\n' },
    ],
  ])('are links %s', async (_, tree) => {
    const dir = history(tree);
    const { fixes, findings } = await check({ dir, fix: true });
    expect(fixes).toMatchObject([{ status: 'applied', description: 'Link b/CLAUDE.md to b/AGENTS.md' }]);
    expect(readlinkSync(join(dir, 'b/CLAUDE.md'))).toBe('AGENTS.md');
    expect(brief(findings)).toEqual([]);
  });
});

describe('the first screen', () => {
  const screen = (tree, ...args) => briefed(history(tree), args, { env: { COLUMNS: '200' } }).stdout;

  test('has no surprise about a client that is not in use, unless it is asked for', () => {
    const tree = {
      'AGENTS.md': 'Hi\n',
      'docs/providers/gemini.md': '# Using Gemini\n',
      'docs/providers/mistral.md': '# Using Mistral\n',
    };
    expect(screen(tree)).not.toMatch(/Surprises|gemini\.md/);
    expect(screen(tree, '-c', 'gemini').match(/^! .*/gm)).toEqual([
      expect.stringMatching(/^! Nothing reaches Gemini CLI.*holding the line @AGENTS\.md/),
    ]);
  });

  test("leaves a skill's own AGENTS.md alone, gives a link no row of its own, and leads on", () => {
    const text = screen({
      'AGENTS.md': 'Hi\n',
      'CLAUDE.md': link('AGENTS.md'),
      'app/.agents/skills/s/SKILL.md': skill('The long form is in AGENTS.md.'),
      'app/.agents/skills/s/AGENTS.md': 'Long form of the skill.\n',
    });
    expect(text).not.toContain('skills/s/AGENTS.md');
    expect(text).toMatch(/^AGENTS\.md = CLAUDE\.md +sent +sent /m);
    expect(text.trimEnd().split('\n').at(-1)).toMatch(/briefed check.*briefed why/);
  });

  test('calls a nested file a surprise only once the work is there', () => {
    const tree = { 'AGENTS.md': 'Hi\n', 'web/AGENTS.md': 'Web\n', 'web/a.ts': '' };
    expect(screen(tree)).not.toContain('Surprises');
    expect(screen(tree, '-t', 'web/a.ts')).toContain('! web/AGENTS.md never reaches Codex from here');
  });

  test('never totals what is not known as 0', () => {
    const text = screen({
      '.agents/AGENTS.md': 'Use fakes.\n',
      'AGENTS.md': link('.agents/AGENTS.md'),
      '.cursor/mcp.json': '{}',
    });
    expect(text).toMatch(/^tokens \(estimate\) .* \?$/m);
  });
});
