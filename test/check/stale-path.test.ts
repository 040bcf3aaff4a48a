import { execFileSync } from 'node:child_process';
import { rmSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { check } from '../../src/api/check.js';
import { commit, git, tempDir, writeFiles, writeRepo } from '../support/repo.js';
import { shown, staleAt, staleIn } from './stale-support.js';

const TREE = {
  '.gitignore': 'dist/\n*.local.md\n',
  '.gitmodules': '[submodule "theme"]\n\tpath = docs/theme\n',
  '.github/pull_request_template.md': '',
  'docs/guide.md': '',
  'docs/User Guide.md': '',
  'docs/adr/0007-queues.md': '',
  'docs/设计.md': '',
  'scripts/build.sh': { text: '#!/bin/sh\n', executable: true },
  'src/app.ts': '',
  'src/db.ts': '',
  'src/engine/locking.ts': '',
  'src/routes/[id]/page.tsx': '',
  'web/src/theme/colors.css': '',
  lib: { link: 'src' },
};
const inRoot = (text) => shown(staleIn({ ...TREE, 'AGENTS.md': text }));

describe('without history', () => {
  it.each(['Write `src/app.ts`, never `src/App.ts`.', 'Name a class after its file, such as `App.ts`.'])(
    'does not blame the case in %j',
    (text) => expect(String(inRoot(text))).not.toMatch(/error|warning/),
  );

  it.each([
    ['a link', 'Read [the notes](docs/notes.md#top).', 'error docs/notes.md#top'],
    ['a link definition', '[notes]: docs/notes.md', 'error docs/notes.md'],
    ['an image', '<img src="docs/map.png">', 'error docs/map.png'],
    ['a Cursor link', '[db](mdc:src/database.ts)', 'error mdc:src/database.ts'],
    ['the wrong case', 'Use `.github/PULL_REQUEST_TEMPLATE.md`.', 'error .github/PULL_REQUEST_TEMPLATE.md'],
    [
      'the wrong case of a template',
      'Fill in the template `.github/PULL_REQUEST_TEMPLATE.md`.',
      'warning .github/PULL_REQUEST_TEMPLATE.md',
    ],
    ['the wrong case after a condition', 'If you change a table, update `src/DB.ts`.', 'warning src/DB.ts'],
    ['the wrong case of an example to read', 'For an example, see `src/App.ts`.', 'error src/App.ts'],
    ['a file that lies deeper', 'Locks: `src/locking.ts:40`', 'error src/locking.ts:40'],
    ['a pointer in prose', 'See src/billing.ts for prices.', 'error src/billing.ts'],
    ['a script', '```sh\n./scripts/deploy.sh --prod\n```', 'error ./scripts/deploy.sh'],
    [
      'a script after cd',
      '```sh\ncd scripts && bash ./deploy.sh\ncd ..\npython scripts/seed.py\n```',
      'error scripts/seed.py',
    ],
    ['an entry of a list', '- `src/` - code\n- `docs/` - manual\n- `tools/` - creates reports', 'error tools/'],
    ['one of a brace list', '- `src/{app,db,mail}.ts`\n- `src/app.ts`', 'error src/{app,db,mail}.ts'],
    ['a drawn tree', '```\nshop/\n├── docs/\n├── src/\n│   ├── app.ts\n│   └── mail.ts  # sends\n```', 'error mail.ts'],
    ['an indented tree', '```\nsrc/\n  app.ts\n  db.ts\n  jobs/\n    nightly.ts\n```', 'error jobs/'],
    ['a file of a directory that exists', 'Prices come from `src/billing.ts`.', 'warning src/billing.ts'],
    ['an import', "```ts\nimport { bill } from './src/billing.js';\n```", 'warning ./src/billing.js'],
    [
      'text in another script',
      '- `src/app.ts` 入口\n- `src/db.ts` 数据库\n- `src/mail.ts` 邮件',
      'warning src/mail.ts',
    ],
  ])('finds %s', (_, text, expected) => {
    expect(inRoot(text)).toContain(expected);
  });

  it('leaves the addresses of a site and the links of a sample page alone, and reads on after it', () => {
    const sample = '```mdx\n```sh\nls\n```\n[Setup](docs/setup.md)\n```\n';
    expect(staleIn({ ...TREE, 'AGENTS.md': `<a href="/auth"><img src="/docs/logo.png"></a>\n\n${sample}` })).toEqual(
      [],
    );
    expect(inRoot('```md\n# Page\n```\n[Setup](docs/setup.md)\n```\nls\n```\n')).toContain('error docs/setup.md');
  });

  it.each([
    ['[Notes](docs/notes.md)', 'docs/old%20%28v2%29/notes.md.'],
    ['```sh\nbash docs/run.sh\n```', "'docs/old (v2)/run.sh'."],
  ])('spells a new place with a space as %j needs it', (text, spelled) => {
    const moved = { 'docs/old (v2)/notes.md': '', 'docs/old (v2)/run.sh': '' };
    expect(staleIn({ ...TREE, ...moved, 'AGENTS.md': text })[0].remedy).toContain(spelled);
  });

  it('names only the directories in which the path begins to exist', () => {
    const [{ message }] = staleIn({ ...TREE, 'docs/adr/AGENTS.md': 'See src/billing.ts for prices.' });
    expect(message).toBe('src/billing.ts does not exist.');
  });

  it.each([
    [
      'paths that exist',
      '`src/app.ts:3`, ./docs/guide.md, `src\\db.ts`, `lib/app.ts`, [x](/docs/设计.md) and `src/routes/[id]/page.tsx`',
    ],
    ['names with spaces', 'See `docs/User Guide.md` or [it](docs/User%20Guide.md) or [it](<docs/User Guide.md>).'],
    ['shorthand', 'See `theme/colors.css`, `locking.ts` and `engine/`.'],
    [
      'a module without its ending',
      "See `src/db`, `src/app.js` and `docs/adr/0007`.\n```ts\nimport x from '../engine/locking.js';\n```",
    ],
    ['packages, branches and prose', 'See `@scope/pkg/sub.js`, `origin/main`, `feat/`, `text/html`, and/or TCP/IP.'],
    [
      'places outside',
      'See `~/.config/a.toml`, `/etc/hosts.conf`, `../other/README.md` and https://example.com/src/x.ts.',
    ],
    ['what git ignores', 'See `dist/main.js`, `docs/mine.local.md` and `node_modules/x/index.js`.'],
    ['a submodule', 'See `docs/theme/layout.html`.'],
    [
      'patterns and placeholders',
      'See `src/**/*.test.ts`, `src/<name>.ts`, `src/my-feature.ts`, `.test.ts` and `$OUT/a.js`.',
    ],
    ['an example', 'Put each job in a file, e.g. `src/billing.ts`.'],
    ['a removal', '`src/billing.ts` was removed.'],
    ['a file to make', 'Create `src/billing.ts` first.'],
    ['an optional file', 'If `docs/team.md` exists, read it.'],
    ['output', '```sh\nnode src/app.ts > docs/report.md\n```'],
    ['a comment or a quoted link', '<!-- See src/billing.ts -->\n```md\n[x](docs/notes.md)\n```\n`[x](docs/notes.md)`'],
    ['a command in another checkout', '```sh\ncd ~/other\n./scripts/deploy.sh\n```'],
  ])('stays quiet about %s', (_, text) => {
    expect(inRoot(text)).toEqual([]);
  });

  it('keeps a doubtful reference as a note that gives the doubt', () => {
    expect(staleIn({ ...TREE, 'AGENTS.md': 'Create `src/billing.ts` first.' })).toMatchObject([
      { severity: 'note', message: expect.stringContaining('yet to be made') },
    ]);
  });

  it('reads a nested file from itself and from the root, and says what it tried', () => {
    const findings = staleIn({
      ...TREE,
      'web/AGENTS.md': 'See `src/theme/colors.css` and `docs/guide.md`.\nSee `src/nav.ts`.',
    });
    expect(findings).toMatchObject([{ line: 2, message: 'src/nav.ts does not exist in web/ or the root.' }]);
  });

  it("checks a skill's own files, but not those of the projects that it is for", () => {
    const skill = '.claude/skills/pdf';
    const text = 'Run `scripts/merge.py`.\n\nSee `src/index.ts` and [more](forms.md).';
    expect(shown(staleIn({ ...TREE, [`${skill}/SKILL.md`]: text, [`${skill}/scripts/split.py`]: '' }))).toEqual([
      'error scripts/merge.py',
      'error forms.md',
    ]);
  });

  it('takes a template for a description of another project', () => {
    expect(shown(staleIn({ ...TREE, 'templates/app/AGENTS.md': 'See `src/billing.ts`.' }))).toEqual([]);
  });

  it('gives the same lines and columns with a BOM, CRLF or UTF-16', () => {
    const text = '# Notes\n\n```\nsrc/\n\tapp.ts\n\tdb.ts\n\tmail.ts\n```\n\nSee `src/billing.ts`.\n';
    const spots = (content) => staleIn({ ...TREE, 'AGENTS.md': content }).map(({ line, column }) => [line, column]);
    const saved = `\uFEFF${text.replaceAll('\n', '\r\n')}`;
    expect(spots(text)).toEqual([
      [7, 2],
      [10, 6],
    ]);
    expect(spots(saved)).toEqual(spots(text));
    expect(spots(Buffer.from(saved, 'utf16le'))).toEqual(spots(text));
  });

  it('never reports a path that exists, whatever surrounds it', () => {
    const piece = fc.constantFrom(
      ...['`', '```', '\n', '\n\n', '- ', '| ', 'See ', '(', ')', '**', ',', '# '],
      ' src/app.ts ',
      ' `docs/guide.md` ',
      ' [a](src/db.ts) ',
    );
    fc.assert(
      fc.property(fc.array(piece, { maxLength: 30 }), (pieces) => {
        expect(inRoot(pieces.join(''))).toEqual([]);
      }),
      { seed: 1, numRuns: 200 },
    );
  });

  it.each(['[', '](', '`', 'a/', '{a,b}/', '<!--', '├── ', ' ', '"', '$(', '# a ', '`src/no.ts` '])(
    'gets through a long run of %j',
    (unit) => {
      const run = unit.repeat(40_000 / unit.length);
      expect(
        inRoot(`[x](docs/notes.md)\n\n${run}\n\n\`\`\`sh\n${run}\n\`\`\`\n\n\`\`\`\nsrc/\n${run}\n\`\`\``)[0],
      ).toBe('error docs/notes.md');
    },
  );
});

describe('with history', () => {
  const BODY = 'export const one = 1;\nexport const two = 2;\n';
  const start = (text) => {
    const root = writeRepo({ 'AGENTS.md': text, 'src/app.ts': 'app', 'src/legacy/queue.ts': BODY });
    commit(root);
    return root;
  };

  it('blames the rename, follows later ones, and fixes the link with its label', async () => {
    const root = start('Jobs: [`src/legacy/queue.ts`](src/legacy/queue.ts#L2).\r\n');
    git(root, 'mv', 'src/legacy/queue.ts', 'src/jobs.ts');
    const moved = commit(root);
    git(root, 'mv', 'src/jobs.ts', 'src/work.ts');
    commit(root);
    expect(staleAt(root)).toMatchObject([
      { severity: 'error', blame: { commit: moved, from: 'src/legacy/queue.ts', to: 'src/work.ts' } },
    ]);
    await check({ dir: root, fix: true });
    expect(git(root, 'diff', '-U0')).toContain('+Jobs: [`src/work.ts`](src/work.ts#L2).');
  });

  it('follows a directory, a glob and an import', () => {
    const root = start("Jobs: `src/legacy/`\n\nAll of `src/legacy/**`\n\n```ts\nimport './src/legacy/queue.js';\n```");
    git(root, 'mv', 'src/legacy', 'src/jobs');
    commit(root);
    expect(staleAt(root).map(({ fix }) => fix?.edits[0].to)).toEqual(['src/jobs', 'src/jobs', 'src/jobs/queue.js']);
  });

  it('sees a removal that is not committed', () => {
    const root = start('Jobs go through `src/legacy/queue.ts`.');
    rmSync(join(root, 'src/legacy'), { recursive: true });
    expect(staleAt(root)).toMatchObject([{ severity: 'error', blame: { commit: null, to: null }, fix: null }]);
  });

  it('trusts a line that stood while the file did, in any language', () => {
    const root = start('Очередь: `src/legacy/queue.ts`.');
    git(root, 'rm', '-q', 'src/legacy/queue.ts');
    commit(root);
    expect(shown(staleAt(root))).toEqual(['error src/legacy/queue.ts']);
  });

  it('leaves alone a line that tells of the removal', () => {
    const root = start('Jobs go through `src/legacy/queue.ts`.');
    git(root, 'rm', '-q', 'src/legacy/queue.ts');
    writeFiles(root, { 'AGENTS.md': 'There is no `src/legacy/queue.ts` any more.' });
    commit(root);
    expect(staleAt(root)).toMatchObject([{ severity: 'note' }]);
  });

  it('tells a move into a package from shorthand for it', () => {
    const root = start('Jobs: `src/legacy/queue.ts`');
    writeFiles(root, { 'server/README.md': '' });
    git(root, 'mv', 'src', 'server/src');
    commit(root);
    expect(shown(staleAt(root))).toEqual(['error src/legacy/queue.ts']);
    writeFiles(root, { 'AGENTS.md': 'Paths start in `server/`.\n\nJobs: `src/legacy/queue.ts`' });
    expect(shown(staleAt(root))).toEqual([]);
  });

  it('does not miss what a sparse checkout leaves out', () => {
    const root = start('See [jobs](src/legacy/queue.ts).');
    git(root, 'sparse-checkout', 'set', 'docs');
    expect(staleAt(root)).toEqual([]);
  });

  it('names a namesake last, since the remedy refers to it', () => {
    const root = writeRepo({ 'AGENTS.md': 'For example, run `src/old/queue.ts`.\n', 'src/jobs/queue.ts': '' });
    expect(staleAt(root)).toMatchObject([
      {
        message: expect.stringMatching(/only an example\. Or it may be src\/jobs\/queue\.ts\.$/),
        remedy: 'If that is the one, write src/jobs/queue.ts.',
      },
    ]);
  });

  it('finds a moved file by its name in a shallow clone', () => {
    const root = start('Jobs: `src/legacy/queue.ts`');
    git(root, 'mv', 'src/legacy/queue.ts', 'src/queue.ts');
    commit(root);
    const clone = join(tempDir(), 'clone');
    git(root, 'clone', '-q', '--depth=1', `file://${root}`, clone);
    expect(staleAt(clone)).toMatchObject([
      { severity: 'error', remedy: 'If that is the one, write src/queue.ts.', fix: null },
    ]);
  });

  const file = (path, text) => `M 100644 inline ${path}\ndata ${text.length}\n${text}\n`;

  /** A repository of 300 commits, of which the numbered ones change something. */
  function writeHistory(changes) {
    const root = writeRepo({});
    const stream = Array.from(
      { length: 300 },
      (_, at) =>
        `commit refs/heads/main\ncommitter t <t@example.invalid> ${at + 1} +0000\ndata 0\n${changes[at] ?? ''}`,
    );
    execFileSync('git', ['fast-import', '--quiet'], { cwd: root, input: stream.join('\n') });
    git(root, 'checkout', '-q', '-f', 'main');
    return root;
  }

  it('names the very commit in a long history, and sees a short-lived file', () => {
    const root = writeHistory({
      0: file('AGENTS.md', 'Use `a/one.ts`.\n\nUse `b/two.ts`.') + file('a/one.ts', BODY),
      100: 'D a/one.ts\n',
      200: file('b/two.ts', BODY),
      210: 'D b/two.ts\n',
    });
    const blamed = staleAt(root).map(({ blame }) => blame?.commit);
    expect(blamed).toEqual([git(root, 'rev-parse', 'HEAD~199'), git(root, 'rev-parse', 'HEAD~89')]);
  });

  it('names the very commit for each of several files that went long ago', () => {
    const root = writeHistory({
      0: file('AGENTS.md', 'Use `a/one.ts`.\n\nUse `b/two.ts`.') + file('a/one.ts', BODY) + file('b/two.ts', BODY),
      100: 'D a/one.ts\n',
      210: 'D b/two.ts\n',
    });
    const commits = ['HEAD~199', 'HEAD~89'].map((name) => git(root, 'rev-parse', name));
    expect(staleAt(root).map(({ blame }) => blame?.commit)).toEqual(commits);
  });
});
