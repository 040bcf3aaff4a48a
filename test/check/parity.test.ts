import { readFileSync, readlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { mapRepository } from '../../src/api/map.js';
import { check, explain } from '../../src/index.js';
import { commit, git, writeRepo } from '../support/repo.js';
import { brief, filler, findingsOf, manifest } from './support.js';

const THREE = 'claude,codex,gemini';
const skill = (name) => `---\nname: ${name}\ndescription: Use for ${name}.\n---\nBody of ${name}.\n`;
const scoped = '---\npaths:\n  - "src/**"\n---\nValidate input.\n';
const parityOf = (findings) =>
  findings
    .filter(({ rule }) => rule === 'parity')
    .map(({ severity, path, clients }) => `${severity} ${path} ${clients}`);

async function fixed(tree, client = THREE) {
  const dir = writeRepo(tree);
  commit(dir);
  const before = await check({ dir, client });
  const after = await check({ dir, client, fix: true });
  return {
    dir,
    before,
    after,
    again: await check({ dir, client, fix: true }),
    read: (path) => readFileSync(join(dir, path), 'utf8'),
  };
}

describe('parity', () => {
  const tree = { 'CLAUDE.md': 'Use pnpm.\n', '.codex/config.toml': '', '.claude/skills/ship/SKILL.md': skill('ship') };

  test('is a note for inferred clients, and a warning for named ones', async () => {
    const found = (severity) => [`${severity} .claude/skills/ship/SKILL.md codex`, `${severity} CLAUDE.md codex`];
    expect(parityOf(await findingsOf(tree))).toEqual(found('note'));
    expect(parityOf(await findingsOf(tree, { clients: 'claude,codex' }))).toEqual(found('warning'));
    const pinned = manifest('clients:', '  codex: {version: 0.177.3}', '  claude-code: {version: 2.1.358}');
    expect(parityOf(await findingsOf({ ...tree, ...pinned }))).toEqual(found('warning'));
  });

  test('passes over copies, bridges and personal files', async () => {
    const twins = {
      'CLAUDE.md': '# A\nUse pnpm.\n',
      'AGENTS.md': '# B\nUse pnpm.\n',
      'GEMINI.md': '@AGENTS.md\n',
      'CLAUDE.local.md': 'Mine.\n',
    };
    const skills = { '.claude/skills/ship/SKILL.md': skill('ship'), '.agents/skills/ship/SKILL.md': skill('ship') };
    expect(parityOf(await findingsOf({ ...twins, ...skills }, { clients: THREE }))).toEqual([]);
    const dir = writeRepo({ '.gitignore': '.claude/skills/mine\n', '.claude/skills/mine/SKILL.md': skill('mine') });
    expect(parityOf((await check({ dir, client: THREE })).findings)).toEqual([]);
  });

  test('--fix brings files, rules and skills to all, and says what has no way', async () => {
    const { dir, after, again, read } = await fixed({
      'CLAUDE.md': 'Use pnpm.\n',
      'web/CLAUDE.md': 'Use hooks.\n',
      '.claude/rules/style.md': 'Use tabs.\n',
      '.claude/rules/api.md': scoped,
      '.claude/skills/ship/SKILL.md': skill('ship'),
      'src/a.ts': '',
    });
    expect(readlinkSync(join(dir, 'AGENTS.md'))).toBe('CLAUDE.md');
    expect(readlinkSync(join(dir, '.agents/skills/ship'))).toBe('../../.claude/skills/ship');
    expect(read('GEMINI.md').split('\n').sort()).toEqual(['', '@./.claude/rules/style.md', '@CLAUDE.md']);
    expect(parityOf(after.findings)).toEqual([
      'warning .claude/rules/api.md codex,gemini-cli',
      'warning .claude/rules/style.md codex',
    ]);
    expect(after.findings[0].remedy).toContain('Codex and Gemini CLI have no way to take this scoped rule');
    expect(brief(after.findings)).toHaveLength(2);
    expect(again.fixes).toEqual([]);
    expect(git(dir, 'diff', '--stat')).toBe('');
  });

  test("adds to a client's own file, and to its own list", async () => {
    const { read, after } = await fixed(
      {
        'CLAUDE.md': 'Use pnpm.\n',
        'GEMINI.md': '@CLAUDE.md\r\n',
        '.claude/rules/style.md': 'Use tabs.\n',
        '.codex/config.toml': '# ours\nproject_doc_fallback_filenames = ["TEAM.md"]\n',
        'opencode.json': '{\n  // ours\n  "instructions": ["a.md"]\n}\n',
        'a.md': '# A\n',
      },
      `${THREE},opencode`,
    );
    expect(read('.codex/config.toml')).toBe('# ours\nproject_doc_fallback_filenames = ["TEAM.md", "CLAUDE.md"]\n');
    expect(read('GEMINI.md')).toBe('@CLAUDE.md\r\n\r\n@./.claude/rules/style.md\r\n');
    expect(read('opencode.json')).toMatch(/\/\/ ours[\s\S]*"a\.md",\s+"\.claude\/rules\/style\.md"/);
    expect(parityOf(after.findings)).toEqual(['warning .claude/rules/style.md codex']);
  });

  test('one scoped rule serves a second client, but not one that follows no link there', async () => {
    const { dir, read, after } = await fixed({ '.claude/rules/api.md': scoped, 'src/a.ts': '' }, 'claude,cursor,qwen');
    expect(readlinkSync(join(dir, '.cursor/rules/api.mdc'))).toBe('../../.claude/rules/api.md');
    expect(read('.claude/rules/api.md')).toBe(scoped.replace('paths', 'globs: "src/**"\npaths'));
    expect(parityOf(after.findings)).toEqual(['warning .claude/rules/api.md qwen-code']);
  });

  test('--fix never makes always on what was meant to be scoped', async () => {
    const tree = { 'GEMINI.md': '# Shop\n', 'src/a.ts': '', 'docs/api.md': 'Version each route.\n' };
    const rules = {
      '.claude/rules/a.md': '---\nglobs: src/**\n---\nA.\n',
      '.claude/rules/b.md': `${scoped}@../../docs/api.md\n`,
    };
    expect((await fixed({ ...tree, ...rules }, 'claude,gemini')).read('GEMINI.md')).toBe('# Shop\n');
  });

  test('a client that has no harmless way keeps no other from its repair', async () => {
    const tree = {
      'CLAUDE.md': 'Use pnpm.\n',
      'web/CLAUDE.md': 'Use hooks.\n',
      '.claude/skills/ship/SKILL.md': skill('ship'),
    };
    const { after, again } = await fixed(tree, `${THREE},aider`);
    expect([...new Set(after.findings.flatMap(({ rule, clients }) => (rule === 'parity' ? clients : [])))]).toEqual([
      'aider',
    ]);
    expect(again.fixes.map(({ status }) => status)).not.toContain('applied');
  });

  test('--fix leaves inferred clients as they are', async () => {
    expect((await check({ dir: writeRepo(tree), fix: true })).fixes).toEqual([]);
  });

  test('one run of --fix is enough, makes no finding and copies nothing', async () => {
    const names = ['AGENTS.md', 'CLAUDE.md', 'GEMINI.md'];
    const places = [
      ...['', 'a/', 'a/b/'].flatMap((dir) => names.map((name) => dir + name)),
      '.claude/rules/r.md',
      '.claude/skills/s/SKILL.md',
      '.agents/skills/t/SKILL.md',
    ];
    const contentOf = (path, form) =>
      path.endsWith('SKILL.md')
        ? skill(path.split('/')[2])
        : form === 'text' || !/(?:CLAUDE|GEMINI)\.md$/.test(path)
          ? `Rule of ${path.replace(/\W/g, '')}.\n`
          : form === 'link'
            ? { link: 'AGENTS.md' }
            : '@AGENTS.md\n';
    const layouts = fc.tuple(
      fc.subarray(places, { minLength: 1, maxLength: 6 }),
      fc.constantFrom('text', 'link', 'import'),
      fc.constantFrom(THREE, 'claude,codex', 'claude,copilot,gemini'),
    );
    let applied = 0;
    await fc.assert(
      fc.asyncProperty(layouts, async ([paths, form, client]) => {
        const entries = paths.map((path) => [
          path,
          contentOf(path, paths.includes(path.replace(/\w+\.md$/, 'AGENTS.md')) ? form : 'text'),
        ]);
        const { dir, before, after, again } = await fixed(Object.fromEntries(entries), client);
        const kinds = ({ findings }) => brief(findings).map((one) => one.replace(/:\d+$/, ''));
        expect(kinds(after).filter((one) => !kinds(before).includes(one))).toEqual([]);
        expect(again.fixes.filter(({ status }) => status === 'applied')).toEqual([]);
        git(dir, 'add', '-A');
        expect(git(dir, 'diff', '--cached')).not.toMatch(/^[+-](?:Rule|Body) of/m);
        applied += after.fixes.filter(({ status }) => status === 'applied').length;
      }),
      { seed: 17, numRuns: 25 },
    );
    expect(applied).toBeGreaterThan(20);
  }, 600_000);
});

describe('a remedy that is shown', () => {
  test('names enough bytes, also when an earlier file is cut', async () => {
    const sizes = fc.array(fc.integer({ min: 100, max: 40_000 }), { minLength: 2, maxLength: 3 });
    let tried = 0;
    await fc.assert(
      fc.asyncProperty(sizes, async (drawn) => {
        const tree = Object.fromEntries(
          drawn.map((size, at) => [`${'d/'.repeat(at)}AGENTS.md`, filler(size, `r${at}`)]),
        );
        const cutIn = async (files) => (await findingsOf(files)).filter(({ rule }) => rule === 'truncated');
        for (const { path, remedy } of await cutIn(tree)) {
          const [, amount, names] = /^Move at least ([\d,]+) bytes? out of (.*) into linked files/.exec(remedy);
          const moved = (total) => {
            let left = total;
            return Object.fromEntries(
              names.split(/, | and /).map((name) => {
                const taken = Math.min(left, tree[name].length - 1);
                left -= taken;
                return [name, tree[name].slice(taken)];
              }),
            );
          };
          const isCut = async (total) => (await cutIn({ ...tree, ...moved(total) })).some((one) => one.path === path);
          const total = Number(amount.replaceAll(',', ''));
          expect([await isCut(total), await isCut(total - 2)]).toEqual([false, true]);
          tried++;
        }
      }),
      { seed: 17, numRuns: 30 },
    );
    expect(tried).toBeGreaterThan(15);
  });

  test('never removes the only text', async () => {
    const remedyFor = async (tree, client, path) =>
      (await explain({ dir: writeRepo(tree), client })).briefings[0].sources.find((source) => source.path === path)
        .remedy;
    expect(await remedyFor({ 'AGENTS.md': 'Text.\n', 'CLAUDE.md': '@AGENTS.md\n' }, 'opencode', 'CLAUDE.md')).toBe('');
    expect(await remedyFor({ 'AGENTS.md': '', 'AGENTS.override.md': 'Text.\n' }, 'codex', 'AGENTS.md')).toBe('');
    expect(await remedyFor({ 'AGENTS.md': 'Text.\n', 'AGENTS.override.md': 'More.\n' }, 'codex', 'AGENTS.md')).toBe(
      'Move the text of AGENTS.override.md into AGENTS.md, and then remove AGENTS.override.md.',
    );
  });

  test('on the page is no import that the launch would drop', async () => {
    const dir = writeRepo({ 'AGENTS.md': 'Root.\n', 'web/CLAUDE.md': 'Web.\n' });
    const { sources } = await mapRepository({ dir, client: 'claude' });
    expect(sources.find(({ reason }) => reason === 'fallback-disabled').remedy).toBe(
      'Create CLAUDE.md beside it, as a link to it.',
    );
  });
});
