import { rmSync } from 'node:fs';
import { join } from 'node:path';
import MarkdownIt from 'markdown-it';
import { describe, expect, it } from 'vitest';
import { diff } from '../../src/api/diff.js';
import { isLoss } from '../../src/diff/loss.js';
import { renderDiffMarkdown } from '../../src/report/diff/markdown.js';
import { renderDiff } from '../../src/report/diff/text.js';
import { briefed, commit, git, writeFiles, writeRepo } from '../support/repo.js';

const filler = (bytes) => 'A line of filler.\n'.repeat(Math.ceil(bytes / 18));
const WEB = `# Web\n${filler(1000)}## Testing\n${filler(500)}## Releases\nTag it.\n`;
const TERMINAL = { width: 200, color: false };

/** Commits `before`, writes `after` over it (null deletes), and compares the working tree with the commit. */
async function change(before, after, options = {}) {
  const root = writeRepo(before);
  commit(root);
  for (const [path, entry] of Object.entries(after)) {
    rmSync(join(root, path), { force: true, recursive: true });
    if (entry !== null) writeFiles(root, { [path]: entry });
  }
  return diff({ dir: root, base: 'HEAD', ...options });
}
const summary = ({ changes }) => changes.map(({ client, cwd, kind, path }) => `${client} ${cwd} ${kind} ${path}`);

describe('between revisions', () => {
  it('reports nothing for a change to code, or to a file that git ignores', async () => {
    const result = await change(
      { 'AGENTS.md': 'a\n', '.gitignore': '*.override.md\n' },
      { 'a.ts': '', 'AGENTS.override.md': 'mine' },
    );
    expect(result).toMatchObject({ changes: [], launches: [], directories: 1 });
    expect(renderDiff(result, TERMINAL)).toContain('Agents are told the same text.');
  });

  it('compares with a base whose manifest has the wrong name', async () => {
    const manifest = 'schema: repo-instructions/v1\n';
    const result = await change(
      { 'AGENTS.md': 'a\n', '.agent-release.yml': manifest },
      { 'AGENTS.md': 'b\n', '.agent-release.yml': null, '.agent-release.yaml': manifest },
    );
    expect(summary(result)).toEqual(['codex . changed AGENTS.md']);
  });

  it('tells of a new nested file once, for the launch beside it and the touch from above', async () => {
    const result = await change({ 'CLAUDE.md': 'a\n', 'web/a.ts': '' }, { 'web/CLAUDE.md': 'b\n' });
    expect(result.effects).toHaveLength(2);
    for (const text of [renderDiff(result, TERMINAL), renderDiffMarkdown(result)]) {
      expect(text.match(/now gets/g)).toHaveLength(1);
      expect(text).toContain('The same holds in the root, once a file in its directory is touched.');
    }
  });

  it.each([
    ['as it is', 'one\ntwo\nthree\n'],
    ['with another title', '# AGENTS\ntwo\nthree\n'],
  ])('calls a rename a loss for the client that does not read the new name: %s', async (_, text) => {
    const result = await change(
      { 'CLAUDE.md': 'root\n', 'web/CLAUDE.md': 'one\ntwo\nthree\n' },
      { 'web/CLAUDE.md': null, 'web/AGENTS.md': text },
      { client: 'claude,copilot' },
    );
    const [first, ...rest] = renderDiffMarkdown(result).match(/^- .*/gm);
    expect(first).toContain(
      '**Lost:** Claude Code no longer gets `web/CLAUDE.md` in `web/`: it is now `web/AGENTS.md`, and',
    );
    expect(rest.join()).toContain('Copilot CLI no longer gets `web/CLAUDE.md` in `web/`: it is now `web/AGENTS.md`.');
    expect(renderDiff(result, TERMINAL)).toContain(`${rest.length + 1} effects on what agents are told, and 1 of them`);
  });

  it('follows a rename to a name that looks like a page', async () => {
    const result = await change(
      { 'CLAUDE.md': 'root\n', 'docs/CLAUDE.md': 'text\n' },
      { 'docs/CLAUDE.md': null, 'docs/claude.md': 'text\n' },
    );
    expect(renderDiff(result, TERMINAL)).toMatch(
      /it is now docs\/claude.md, and the name must be spelled.*1 effect on/s,
    );
  });

  it('takes no other new file for a successor', async () => {
    const { effects } = await change(
      { 'CLAUDE.md': 'root\n', 'web/CLAUDE.md': 'one\ntwo\nthree\n' },
      { 'web/CLAUDE.md': null, 'web/AGENTS.md': 'one\nother\n', 'api/AGENTS.md': 'one\ntwo\nthree\n' },
      { client: 'claude' },
    );
    expect(effects.map(({ file, successor }) => [file, successor])).toEqual(Array(2).fill(['deleted', null]));
  });

  it('tells a file that is only named from one that is sent', async () => {
    const path = '.github/instructions/a.instructions.md';
    const rule = (head, text) => ({ [path]: `---\napplyTo: "${head}"\n---\n${text}\n`, 'src/a.ts': '' });
    const edited = await change(rule('src/**', 'a'), rule('src/**', 'b'), { client: 'copilot' });
    expect(renderDiff(edited, TERMINAL)).toContain(`${path} is edited. Copilot CLI gets only its name.`);
    const widened = await change(rule('src/**', 'a'), rule('**', 'a'), { client: 'copilot' });
    expect(summary(widened)).toEqual([`copilot-cli . added ${path}`]);
    const narrowed = await change(rule('**', 'a'), rule('src/**', 'a'), { client: 'copilot' });
    expect(summary(narrowed)).toEqual([`copilot-cli . removed ${path}`]);
  });

  it('says which kinds of touch are new, or gone', async () => {
    const dir = writeRepo({ 'CLAUDE.md': 'a\n', 'web/CLAUDE.md': 'b\n', 'web/a.ts': '' });
    const say = async (from, to) => renderDiff(await diff({ dir, client: 'claude', from, to }), TERMINAL);
    expect(await say('2.1.226', '2.1.358')).toMatch(
      /web\/CLAUDE.md now also loads when a file is shown with cat or written,/,
    );
    expect(await say('2.1.358', '2.1.226')).toContain('no longer loads when a file is shown with cat or written,');
  });

  it('shows an edit at the end of a long line', async () => {
    const line = (end) => `${'A long paragraph goes on. '.repeat(30)}${end}\n`;
    const result = await change({ 'AGENTS.md': line('Always push.') }, { 'AGENTS.md': line('Never push.') });
    for (const text of [renderDiff(result, { ...TERMINAL, width: 80 }), renderDiffMarkdown(result)])
      expect(text).toMatch(/-….*on\. Always push\.\n *\+….*on\. Never push\./);
    expect(renderDiff(result, TERMINAL, true)).toContain(`+${line('Never push.')}`);
  });

  it('groups one edit over clients and directories, with its patch and tokens', async () => {
    const result = await change(
      { 'AGENTS.md': 'one\ntwo\n', 'CLAUDE.md': '@AGENTS.md\n', 'web/AGENTS.md': 'web\n' },
      { 'AGENTS.md': 'one\ntwo\nthree is longer\n' },
    );
    expect(result.effects).toMatchObject([
      {
        kind: 'changed',
        patch: '@@ -1,2 +1,3 @@\n one\n two\n+three is longer',
        token_change: 4,
        where: [
          { client: 'codex', directories: ['.', 'web'] },
          { client: 'claude-code', directories: ['.'] },
        ],
      },
    ]);
    expect(result.launches[0].moved).toEqual(['sources', 'effective']);
  });

  it('names the sections that an edit to another file pushes out of the budget', async () => {
    const result = await change({ 'AGENTS.md': filler(30_000), 'web/AGENTS.md': WEB }, { 'AGENTS.md': filler(32_000) });
    expect(result.changes.find(({ kind }) => kind === 'truncated')).toMatchObject({
      cwd: 'web',
      path: 'web/AGENTS.md',
      frontier: { before: null, after: 32_768 - filler(32_000).length },
      effect: 0,
    });
    expect(renderDiffMarkdown(result)).toContain(
      "pushes “Testing” and “Releases” of `web/AGENTS.md` out of Codex's budget in `web/`.",
    );
  });

  it('sees a section lost although the cut stays at its byte, and one regained', async () => {
    const [short, long] = [31_500, 32_000].map((bytes) => ({ 'AGENTS.md': filler(bytes) + WEB }));
    expect((await change(short, long)).effects[0]).toMatchObject({ kind: 'truncated', lost_headings: ['Testing'] });
    expect((await change(long, short)).effects[0]).toMatchObject({ kind: 'truncated', regained_headings: ['Testing'] });
  });

  it('says that an edit past the cut changes nothing that is sent', async () => {
    const result = await change({ 'AGENTS.md': `${filler(40_000)}a` }, { 'AGENTS.md': `${filler(40_000)}b` });
    expect(result.launches[0].moved).toEqual(['sources']);
    expect(renderDiff(result, TERMINAL)).toContain('only in text that Codex never gets');
  });

  it('gives the reason why a file that is still there is lost', async () => {
    const result = await change({ 'AGENTS.md': 'a\n' }, { 'AGENTS.override.md': 'b\n' });
    expect(summary(result)).toEqual(['codex . removed AGENTS.md', 'codex . added AGENTS.override.md']);
    expect(renderDiffMarkdown(result)).toContain(
      '**Lost:** Codex no longer gets `AGENTS.md`: AGENTS.override.md takes its place.',
    );
  });

  it('moves only the graph for a rename', async () => {
    const result = await change({ 'CLAUDE.md': 'a\n' }, { 'CLAUDE.md': null, '.claude/CLAUDE.md': 'a\n' });
    expect(result.launches.map(({ moved }) => moved)).toEqual([['graph']]);
  });

  it('reports reordered imports', async () => {
    const result = await change(
      { 'CLAUDE.md': '@a.md\n@b.md\n', 'a.md': 'a', 'b.md': 'b' },
      { 'CLAUDE.md': '@b.md\n@a.md\n' },
    );
    expect(result.changes.map(({ kind }) => kind)).toEqual(['changed', 'reordered']);
  });

  it('compares a directory that one side lacks with its parent', async () => {
    const nested = { 'AGENTS.md': 'a\n', 'web/AGENTS.md': 'w\n' };
    expect(summary(await change({ 'AGENTS.md': 'a\n' }, nested))).toEqual(['codex web added web/AGENTS.md']);
    expect(summary(await change(nested, { web: null }))).toEqual(['codex web removed web/AGENTS.md']);
  });

  it('does not blame a new or deleted directory for how a client treats any subdirectory', async () => {
    const bridged = { 'AGENTS.md': 'a\n', 'CLAUDE.md': '@AGENTS.md\n' };
    const nested = { ...bridged, 'web/CLAUDE.md': 'w\n' };
    const paths = ({ effects }) => [...new Set(effects.map(({ kind, path }) => `${kind} ${path}`))];
    expect(paths(await change(bridged, nested))).toEqual(['added web/CLAUDE.md']);
    expect(paths(await change(nested, { web: null }))).toEqual(['removed web/CLAUDE.md']);
  });

  it('sees a scoped rule that no launch loads, and what it imports', async () => {
    const rule = (glob) => `---\npaths:\n  - "${glob}"\n---\nSee @../../style.md\n`;
    // Claude Code sends an import at launch unless it has a scope of its own.
    const style = (word) => `---\npaths:\n  - "src/**"\n---\n${word}\n`;
    const tree = {
      'CLAUDE.md': 'a\n',
      '.claude/rules/ts.md': rule('src/**'),
      'src/a.ts': '',
      'style.md': style('tabs'),
    };
    const rescoped = await change(tree, { '.claude/rules/ts.md': rule('**/*.ts') });
    expect(rescoped.changes).toMatchObject([{ kind: 'changed', phase: 'lazy' }]);
    expect(renderDiff(rescoped, TERMINAL)).toContain('now applies to **/*.ts, not src');
    expect((await change(tree, { 'style.md': style('spaces') })).changes).toMatchObject([
      { path: 'style.md', target: 'src/a.ts' },
    ]);
  });

  it('tells a change of settings from a change of text', async () => {
    const result = await change({ 'AGENTS.md': WEB }, { '.codex/config.toml': 'project_doc_max_bytes = 100\n' });
    expect(result.launches).toMatchObject([
      { moved: ['settings', 'effective'], settings: [{ name: 'project_doc_max_bytes', before: 32_768, after: 100 }] },
    ]);
  });

  it('reads both revisions from git, and leaves out what the base gained when asked', async () => {
    const root = writeRepo({ 'AGENTS.md': 'a\n', 'web/AGENTS.md': 'w\n' });
    const fork = commit(root);
    writeFiles(root, { 'AGENTS.md': 'on main\n' });
    commit(root);
    git(root, 'checkout', '-q', '-b', 'topic', fork);
    writeFiles(root, { 'web/AGENTS.md': 'on topic\n' });
    commit(root);
    writeFiles(root, { 'AGENTS.md': 'not committed\n' });
    const paths = ({ effects }) => effects.map(({ path }) => path);
    const exact = await diff({ dir: root, base: 'main', head: 'topic' });
    expect([paths(exact), exact.diverged]).toEqual([['AGENTS.md', 'web/AGENTS.md'], true]);
    expect(paths(await diff({ dir: root, base: 'main', head: 'topic', mergeBase: true }))).toEqual(['web/AGENTS.md']);
    expect(summary(await diff({ dir: join(root, 'web'), base: 'HEAD' }))).toEqual(['codex web changed AGENTS.md']);
  });
});

describe('between client versions', () => {
  const FROM = 'claude-code@2.1.226';

  it('works without git, and takes a bare version', async () => {
    const result = await diff({ dir: writeRepo({ 'AGENTS.md': 'a\n' }, { git: [] }), from: FROM, to: '2.1.358' });
    expect(summary(result)).toEqual(['claude-code . added AGENTS.md']);
  });

  it('follows a pin that the change moves', async () => {
    const root = writeRepo({ 'AGENTS.md': 'a\n' });
    const pin = (version) =>
      writeFiles(root, {
        '.agent-release.yaml': `schema: repo-instructions/v1\nclients:\n  claude_code:\n    version: ${version}\n`,
      });
    pin('2.1.358');
    commit(root);
    pin('2.1.226');
    const result = await diff({ dir: root, base: 'HEAD' });
    expect([result.clients, summary(result)]).toEqual([
      [{ before: 'claude-code@2.1.358', after: FROM }],
      ['claude-code . removed AGENTS.md'],
    ]);
  });
});

describe('the command', () => {
  it('exits 0 when it answers, and 2 with one line when it cannot', () => {
    const root = writeRepo({ 'AGENTS.md': 'a\n' });
    commit(root);
    writeFiles(root, { 'AGENTS.md': 'b\n' });
    expect(briefed(root, ['diff', '--base', 'HEAD', '--format', 'json'])).toMatchObject({
      status: 0,
      json: { schema: 'briefed/diff/v1' },
    });
    expect(briefed(root, ['diff'])).toMatchObject({ status: 2, stderr: expect.stringContaining('--base <revision>') });
    expect(briefed(root, ['diff', '--base', 'nope'])).toMatchObject({
      status: 2,
      stderr: expect.stringContaining('"nope"'),
    });
  });

  it('keeps repository text as text', async () => {
    const dir = '<img src=x>`[a](b)';
    const result = await change(
      { 'AGENTS.md': filler(100), [`${dir}/AGENTS.md`]: `${filler(1000)}# <script> @team \x1b[31m\n` },
      { 'AGENTS.md': `\`\`\`\`\n</details><b>\x1b[2J\n${filler(32_000)}` },
    );
    const html = new MarkdownIt({ html: true }).render(renderDiffMarkdown(result));
    expect(html).toContain('<code>@team</code>');
    expect(html).not.toMatch(/<(?:img|script|a|b)\b/);
    expect(renderDiff(result, TERMINAL) + html).not.toContain('\x1b');
  });

  it("stays within the size of a pull request's comment", async () => {
    const files = (word) =>
      Object.fromEntries(
        Array.from({ length: 150 }, (_, at) => [`${'p'.repeat(80)}${at}/AGENTS.md`, `${word} ${at}\n`.repeat(at + 1)]),
      );
    const comment = renderDiffMarkdown(await change(files('old'), files('new')));
    expect(comment.length).toBeLessThan(65_536);
    expect(comment).toContain('There is no room for');
  });
});

it('text that moves into a file which a launch does not get is a loss there, and a deleted line is none', async () => {
  const rules = 'Use pnpm.\nNever mock the database.\n';
  const dir = writeRepo({ 'CLAUDE.md': rules, 'web/CLAUDE.md': 'Web.\nOld rule.\n' });
  commit(dir);
  writeFiles(dir, { 'CLAUDE.md': '@AGENTS.md\n', 'AGENTS.md': rules, 'web/CLAUDE.md': 'Web.\n' });
  const { effects } = await diff({ dir, base: 'HEAD', client: 'claude' });
  expect(effects.filter(isLoss)).toMatchObject([
    {
      path: 'CLAUDE.md',
      successor: { path: 'AGENTS.md', reason: 'import-outside' },
      where: [{ directories: ['web'] }],
    },
  ]);
});
