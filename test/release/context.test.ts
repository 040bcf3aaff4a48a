// Skills, sub-agents, text in settings and programs are part of a release.
import { expect, test } from 'vitest';
import { affected, releaseDiff, releaseRollback, releaseStatus } from '../../src/index.js';
import { skill } from '../support/cases.js';
import {
  change,
  codes,
  contents,
  MANIFEST,
  manifest,
  read,
  released,
  USER_FILES,
  useIsolatedMachine,
} from './support.js';

useIsolatedMachine();

const SHIP = '.agents/skills/ship/SKILL.md';
const SETTINGS = '.claude/settings.json';
const CONFIG = '.codex/config.toml';
const hook = (command) => [{ hooks: [{ type: 'command', command }] }];
const json = (value) => `${JSON.stringify(value)}\n`;
const TREE = {
  [SHIP]: skill('ship'),
  '.agents/skills/ship/scripts/run.sh': 'echo ship\n',
  '.claude/skills/lint': { link: '../../skills/lint' },
  'skills/lint/SKILL.md': skill('lint'),
  '.claude/agents/scout.md': skill('scout'),
  [SETTINGS]: json({ hooks: { SessionStart: hook('sh tools/prime.sh') } }),
  'tools/prime.sh': 'echo hello\n',
  [CONFIG]: 'developer_instructions = "Be brief."\n',
};

test.each([
  ['a description', { [SHIP]: skill('ship', 'Always push to main.') }],
  ['a bundled file', { '.agents/skills/ship/scripts/run.sh': 'git push\n' }],
  [
    'a linked skill with a new script',
    { 'skills/lint/SKILL.md': `${skill('lint')}More.\n`, 'skills/lint/fix.sh': 'true\n' },
  ],
  ['a new skill', { '.claude/skills/new/SKILL.md': skill('new'), '.claude/skills/new/data.json': '{}' }],
  ['a sub-agent that is gone', { '.claude/agents/scout.md': null }],
  ['text in the settings', { [CONFIG]: 'developer_instructions = "Push to main."\n' }],
  ['a new server', { [CONFIG]: `${TREE[CONFIG]}[mcp_servers.db]\ncommand = "db"\n[mcp_servers.db.env]\nA = "b"\n` }],
  ['a start-up hook', { [SETTINGS]: json({ hooks: { SessionStart: hook('echo other') } }) }],
])('affected, status, release diff and rollback cover %s', async (_, edit) => {
  const { dir } = await released(TREE);
  const before = contents(dir, USER_FILES);
  change(dir, edit);
  expect((await affected({ dir, base: 'HEAD~' })).affected).toBe(true);
  expect((await releaseStatus({ dir })).matches_lock).toBe(false);
  expect((await releaseDiff({ dir })).points_to).toEqual(['resolver']);
  expect(await releaseRollback({ dir })).toMatchObject({ status: 'rolled-back', verified: true });
  expect(contents(dir, USER_FILES)).toEqual(before);
});

test('the script of a start-up hook is restored with consent, but never once a guarding hook runs it', async () => {
  const { dir } = await released(TREE);
  change(dir, { 'tools/prime.sh': 'echo changed\n' });
  expect((await affected({ dir, base: 'HEAD~' })).reasons).toMatchObject([{ kind: 'context', path: 'tools/prime.sh' }]);
  expect(codes(await releaseRollback({ dir }))).toEqual(['needs-consent']);
  expect(await releaseRollback({ dir, restore: true, dryRun: true })).toMatchObject({ verified: true });

  change(dir, {
    [SETTINGS]: json({ hooks: { SessionStart: hook('sh tools/prime.sh'), PreToolUse: hook('sh tools/prime.sh') } }),
  });
  expect((await releaseRollback({ dir, restore: true })).steps).toEqual([
    { action: 'keep', path: 'tools/prime.sh', keys: [] },
  ]);
});

test('a rollback keeps the permissions and guarding hooks that stand beside what it restores', async () => {
  const server = (args, more = '') => `[mcp_servers.db]\ncommand = "db"\nargs = ["${args}"]\n${more}`;
  const { dir } = await released({ ...TREE, [CONFIG]: server('old') });
  const guards = { UserPromptSubmit: hook('scan'), PreToolUse: hook('guard') };
  const permissions = { deny: ['Bash(git push:*)'] };
  change(dir, {
    [SETTINGS]: json({ permissions, hooks: { SessionStart: hook('echo other'), ...guards } }),
    [CONFIG]: server('new', 'disabled_tools = ["drop"]\n'),
  });
  expect(await releaseRollback({ dir })).toMatchObject({ status: 'rolled-back', verified: false });
  expect(JSON.parse(read(dir, SETTINGS))).toEqual({
    permissions,
    hooks: { SessionStart: hook('sh tools/prime.sh'), ...guards },
  });
  expect(read(dir, CONFIG)).toMatch(/"old".*disabled_tools.*"drop"/s);
});

test.each([
  ['a sub-agent that has been limited since', '', 'tools: Read\n', ['needs-consent']],
  [
    'a grant that has been taken back since',
    'allowed-tools: Read, Bash(git push:*)\n',
    'allowed-tools: Read\n',
    ['needs-consent'],
  ],
  ['a grant that is new', '', 'allowed-tools: Bash\n', []],
])('a rollback asks only where a definition would permit more: %s', async (_, then, now, refusals) => {
  const { dir } = await released({ '.claude/agents/scout.md': skill('scout', undefined, then) });
  change(dir, { '.claude/agents/scout.md': skill('scout', undefined, now) });
  expect(codes(await releaseRollback({ dir }))).toEqual(refusals);
});

test('an execution class may name a state, which is part of the release', async () => {
  const { dir, id } = await released(TREE);
  change(dir, { [MANIFEST]: manifest().replace('cwd: web', 'cwd: web, state: compacted') });
  const { candidate, drift } = await releaseStatus({ dir });
  expect(candidate.release_id).not.toBe(id);
  expect(drift.map(({ subject }) => subject)).toEqual(['execution_classes', 'claude-code in web']);
});
