// The commands answer from one project and one set of launches, so no change may be seen by one and missed by another.
import { symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { describe, expect, test } from 'vitest';
import { Random } from '../../scripts/differential/random.js';
import { affected, check, diff, explain, releaseStatus } from '../../src/index.js';
import { skill } from '../support/cases.js';
import { commit, git, writeRepo } from '../support/repo.js';
import { releaseQualify } from './stand-in.js';
import { change, committed, MANIFEST, manifest, release, released, useIsolatedMachine } from './support.js';

useIsolatedMachine();

const scoped = (glob, text = 'Scoped.') => `---\npaths: ["${glob}"]\n---\n${text}\n`;
const settings = (values) => JSON.stringify(values);

/** What each path may hold. Null is no file. */
const CHOICES = {
  'AGENTS.md': ['Use tabs.\n', 'See `db/one.ts`.\n', 'Run `npm run lint`.\n', `# Long\n${'A rule.\n'.repeat(4090)}`],
  'AGENTS.override.md': [null, null, 'Instead.\n'],
  'CLAUDE.md': ['@AGENTS.md\n', '@AGENTS.md\n@docs/style.md\n', { link: 'AGENTS.md' }, null],
  'docs/style.md': ['Style.\n', '@deep.md\n', null],
  'docs/deep.md': ['Deep.\n', 'Deeper.\n', null],
  'web/AGENTS.md': ['Web.\n', 'More of the web, at some length, to pass a budget.\n', null],
  'web/CLAUDE.md': [null, '@AGENTS.md\n', { link: '../docs/deep.md' }],
  '.claude/rules/db.md': [scoped('db/**'), scoped('db'), scoped('db/**', '@../../docs/deep.md'), 'Always.\n', null],
  '.claude/settings.json': [null, settings({ claudeMdExcludes: ['**/web/CLAUDE.md'] }), settings({ model: 'other' })],
  '.codex/config.toml': [null, 'project_doc_max_bytes = 12\n', 'project_doc_fallback_filenames = ["NOTES.md"]\n'],
  '.claude/skills/ship/SKILL.md': [null, skill('ship'), skill('ship', 'Always push.'), 'No frontmatter.\n'],
  'web/.agents/skills/lint/SKILL.md': [null, skill('lint'), skill('tidy')],
  'web/NOTES.md': [null, 'Notes.\n'],
  'db/one.ts': ['export const one = 1;\n', 'export const one = 2;\n', null],
  'package.json': [settings({ scripts: { lint: 'true' } }), settings({ scripts: {} })],
};

function generate(seed) {
  const random = new Random(seed);
  const tree = Object.fromEntries(Object.entries(CHOICES).map(([path, contents]) => [path, random.pick(contents)]));
  const edits = Array.from({ length: 3 }, () => random.pick(Object.keys(CHOICES)));
  const present = Object.entries(tree).filter(([, content]) => content !== null);
  return {
    tree: { ...Object.fromEntries(present), 'web/app.ts': '', [MANIFEST]: manifest({ claude: '2.1.358' }) },
    edits: edits.map((path) => ({ [path]: random.pick(CHOICES[path].filter((content) => content !== tree[path])) })),
  };
}

const SEEDS = Array.from({ length: 12 }, (_, index) => `agreement ${index}`);

test.each(SEEDS)('an effect in diff or a new error in check makes affected true: %s', async (seed) => {
  const { tree, edits } = generate(seed);
  const dir = committed(tree);
  for (const edit of edits) {
    change(dir, edit);
    const options = { dir, base: 'HEAD~' };
    const errors = (await check(options)).findings.filter(({ severity }) => severity === 'error');
    const isSeen = errors.length > 0 || (await diff(options)).effects.length > 0;
    expect((await affected(options)).affected || !isSeen, JSON.stringify(edit).slice(0, 200)).toBe(true);
  }
});

/** The text that each pinned client is sent in each class. */
async function sentIn(dir) {
  const classes = [{ dir, target: join(dir, 'README.md') }, { dir: join(dir, 'web') }];
  const results = await Promise.all(classes.map((one) => explain({ ...one, print: true })));
  return JSON.stringify(
    results.map(({ briefings }) =>
      briefings.map(({ sources, context }) => [...sources, ...context].flatMap(({ text }) => text ?? [])),
    ),
  );
}

test.each(SEEDS.slice(0, 6))('other text in a class of a release is drift: %s', async (seed) => {
  const { dir } = await released({ [MANIFEST]: manifest({ claude: '2.1.358' }) });
  const sent = await sentIn(dir);
  const { tree, edits } = generate(seed);
  const steps = [...edits, ...Object.entries(tree).map(([path, content]) => ({ [path]: content }))].slice(0, 8);
  let changes = 0;
  for (const edit of steps) {
    change(dir, edit);
    if ((await sentIn(dir)) !== sent) {
      changes++;
      expect((await releaseStatus({ dir })).matches_lock, JSON.stringify(edit).slice(0, 200)).toBe(false);
    }
    git(dir, 'reset', '-q', '--hard', 'HEAD~');
  }
  expect(changes).toBeGreaterThan(0);
});

async function expectSeenByAll(dir, base = 'HEAD~') {
  expect((await diff({ dir, base })).effects).not.toEqual([]);
  expect((await affected({ dir, base })).affected).toBe(true);
  expect((await releaseStatus({ dir })).matches_lock).toBe(false);
}

describe('every command sees', () => {
  test('a file under check.include', async () => {
    const more = 'check:\n  include: [vendor/ours]\n';
    const { dir } = await released({ [MANIFEST]: manifest({ more }), 'vendor/ours/AGENTS.md': 'Ours.\n' });
    change(dir, { 'vendor/ours/AGENTS.md': 'Other.\n' });
    await expectSeenByAll(dir);
  });

  test('a tracked rule behind a link that git ignores', async () => {
    const dir = committed({ '.gitignore': '.claude/rules\n', '.claude/keep': '', 'shared/style.md': 'Style.\n' });
    symlinkSync('../shared', join(dir, '.claude/rules'));
    await release(dir);
    change(dir, { 'shared/style.md': 'Other.\n' });
    await expectSeenByAll(dir);
  });

  test.each(['migrations', 'migrations/**'])('the first file that the scope %s matches', async (glob) => {
    const dir = committed({ '.claude/rules/db.md': scoped(glob) });
    change(dir, { 'migrations/001.sql': 'select 1;\n' });
    expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ kind: 'scope' }]);
  });
});

describe('an import from a submodule', () => {
  function withHandbook(line) {
    const handbook = writeRepo({ 'style.md': 'Style.\n' });
    commit(handbook);
    const dir = committed({
      [MANIFEST]: manifest().replace(/.*id: web.*\n/, ''),
      'CLAUDE.md': `@AGENTS.md\n${line}\n`,
    });
    git(dir, 'clone', '-q', handbook, 'handbook');
    writeFileSync(join(dir, '.gitmodules'), '[submodule "handbook"]\n\tpath = handbook\n\turl = ../handbook\n');
    commit(dir);
    return dir;
  }

  test('that changes is seen by every command', async () => {
    const dir = withHandbook('@handbook/style.md');
    await release(dir);
    writeFileSync(join(dir, 'handbook/style.md'), 'Other.\n');
    commit(join(dir, 'handbook'));
    commit(dir);
    await expectSeenByAll(dir);
  });

  test('that leads nowhere fails gate one, as it fails check', async () => {
    const dir = withHandbook('@handbook/nope.md');
    expect((await check({ dir })).findings).toContainEqual(
      expect.objectContaining({ rule: 'broken-import', severity: 'error' }),
    );
    expect((await releaseQualify({ dir })).status).toBe('refused');
  });
});
