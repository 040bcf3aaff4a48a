import { expect, test } from 'vitest';
import { parseClient } from '../../src/clients/select.js';
import { predictLaunches } from '../../src/project/launches.js';
import { defineProject } from '../../src/project/project.js';
import { layoutWorkspace } from '../../src/tree/layout.js';

const TREE = { 'AGENTS.md': 'Root.\n', 'a/AGENTS.md': 'A.\n', 'b/AGENTS.md': 'B.\n', 'b/code.ts': '' };

function launchesOf(tree, earlier = undefined) {
  const project = defineProject(layoutWorkspace({ tree }), null, { clients: [parseClient('codex')] });
  return predictLaunches(project, { earlier });
}

test.each([
  ['a file that no launch read', { 'b/code.ts': 'changed' }, []],
  ['a file that one launch read', { 'a/AGENTS.md': 'Other.\n' }, ['a']],
  ['a path that one launch missed', { 'b/.codex/config.toml': 'project_doc_max_bytes = 1\n' }, ['b']],
  ['a file that all read', { 'AGENTS.md': 'Other.\n' }, ['.', 'a', 'b']],
])('an edit to %s is predicted again only there', (_, edit, expected) => {
  const before = launchesOf(TREE);
  const briefings = ({ launches }) => launches.map(({ briefing }) => briefing);
  const after = briefings(launchesOf({ ...TREE, ...edit }, before));
  const fresh = after.filter((briefing) => !briefings(before).includes(briefing));
  expect([...new Set(fresh.map(({ cwd }) => cwd))]).toEqual(expected);
  expect(after).toEqual(briefings(launchesOf({ ...TREE, ...edit })));
});
