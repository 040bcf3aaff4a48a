import fc from 'fast-check';
import { expect, test } from 'vitest';
import { SKILLS } from '../../src/clients/claude-code/additions.js';
import { claudeCodeDriver } from '../../src/clients/claude-code/driver.js';
import { selectFiles } from '../../src/lab/selection.js';
import { attribute } from '../../src/observe/attribute.js';
import { attributeAdditions } from '../../src/observe/context.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { relative } from '../../src/tree/paths.js';
import { openWorkingTree, VIRTUAL_ROOT } from '../../src/tree/workspace.js';
import { skill } from '../support/cases.js';
import { writeRepo } from '../support/repo.js';

function find(tree, frames, { parts = [], target = null } = {}) {
  const workspace = layoutWorkspace({ tree });
  const where = {
    cwd: VIRTUAL_ROOT,
    target: target && `${VIRTUAL_ROOT}/${target}`,
    written: null,
    toView: (path) => path,
  };
  const stage = { workspace, original: workspace, selection: selectFiles(workspace, []) };
  const { sightings, unexplained } = attribute(stage, where, { parts }, frames, []);
  const short = (path) => path && relative(VIRTUAL_ROOT, path);
  return {
    unexplained,
    found: sightings.map((one) => ({
      ...one,
      path: short(one.path),
      twins: one.twins.map(short),
      importedBy: short(one.importedBy),
    })),
  };
}

test('a named file without its frontmatter and comments', () => {
  const text = '---\r\na: 1\r\n---\r\nOne <!-- kept -->\r\n<!-- gone -->\r\nTwo\r\n';
  const { found } = find({ 'CLAUDE.md': text }, [{ path: 'CLAUDE.md', text: 'One <!-- kept -->\nTwo' }]);
  expect(found).toMatchObject([
    { status: 'loaded', pathEvidence: 'artifact_extracted', bytesEvidence: 'artifact_extracted' },
  ]);
  expect(found[0].excluded.map((range) => text.slice(...range))).toEqual(['---\r\na: 1\r\n---\r\n', '<!-- gone -->']);
});

test('unnamed files are found anywhere in the tree, even when one begins like another', () => {
  const { found } = find(
    { 'AGENTS.md': '# Rules\n', 'docs/odd.name': '# Rules\nof the team\n', 'b/AGENTS.md': 'Second\n' },
    [{ text: '# Rules\nof the team\n\n\nSecond\n' }],
  );
  expect(found).toMatchObject([{ path: 'docs/odd.name', pathEvidence: 'inferred' }, { path: 'b/AGENTS.md' }]);
});

test('identical files are all candidates', () => {
  expect(find({ 'AGENTS.md': 'Same\n', 'z/CLAUDE.md': 'Same\n' }, [{ text: 'Same\n' }]).found).toMatchObject([
    { path: 'AGENTS.md', twins: ['z/CLAUDE.md'] },
  ]);
});

test('a cut is found at its byte, or within the character that it splits', () => {
  const bytes = Buffer.from(`Rule ${'aé日🙂 b'.repeat(8)}.`);
  fc.assert(
    fc.property(fc.integer({ min: 3, max: bytes.length - 1 }), (cut) => {
      const [sighting] = find({ 'AGENTS.md': bytes }, [{ text: bytes.subarray(0, cut).toString() }]).found;
      expect(sighting.status).toBe('truncated');
      if (sighting.bytesEvidence === 'artifact_extracted') expect(sighting.excluded).toEqual([[cut, bytes.length]]);
      else expect(bytes.subarray(0, sighting.excluded[0][0]).toString()).toBe(bytes.subarray(0, cut).toString());
    }),
    { seed: 1, numRuns: 150 },
  );
});

test('an inlined import belongs to the file in whose text it stood', () => {
  const tree = { 'AGENTS.md': 'Root\n', 'a/AGENTS.md': 'See @n.md\n', 'a/n.md': 'Note\n', 'n.md': 'Other\n' };
  const { found } = find(tree, [{ text: 'Root\nSee @n.md\n', imports: [{ path: 'n.md', text: 'Note', at: 9 }] }]);
  expect(found.map(({ path, importedBy }) => [path, importedBy])).toEqual([
    ['AGENTS.md', undefined],
    ['a/AGENTS.md', undefined],
    ['a/n.md', 'a/AGENTS.md'],
  ]);
});

test('text that no file holds is reported, not dropped', () => {
  expect(find({ 'AGENTS.md': 'Known\n' }, [{ text: 'Known\nfrom elsewhere\n' }])).toMatchObject({
    found: [{ path: 'AGENTS.md' }],
    unexplained: ['from elsewhere'],
  });
});

test('a file outside all framing is still seen, unless the model read it or the prompt mentions it', () => {
  const text = 'Always run the whole test suite.';
  const paths = (role, target) =>
    find({ 'AGENTS.md': text }, [], { parts: [{ role, text }], target }).found.map(({ path }) => path);
  expect([paths('system'), paths('tool'), paths('user', 'AGENTS.md')]).toEqual([['AGENTS.md'], [], []]);
});

test('of ignored files a copy gets only instructions, settings and what they lead to', () => {
  const root = writeRepo({
    '.gitignore': '.env\nnode_modules\nprivate\n*.local.*\n.gemini\nMINE.md\n',
    '.env': 'KEY=1',
    'node_modules/x/AGENTS.md': 'X',
    'private/notes.md': '@deeper.md',
    'private/deeper.md': 'D',
    'private/key.pem': 'K',
    'CLAUDE.local.md': 'See @private/notes.md.',
    '.gemini/settings.json': '{"context":{"fileName":"MINE.md"},"envFile":".env"}',
    'MINE.md': 'M',
    'AGENTS.md': { link: '../shared/rules.md' },
    '../shared/rules.md': 'R',
    '../shared/other.md': 'O',
    '../CLAUDE.md': 'Above',
    '../diary.md': 'Private',
  });
  const { workspace } = openWorkingTree(root);
  const files = [...selectFiles(workspace, [root]).paths]
    .filter((path) => !workspace.view.isDir(path))
    .map((path) => relative(root, path));
  expect(files.sort()).toEqual([
    '../CLAUDE.md',
    '../shared/rules.md',
    '.gemini/settings.json',
    '.gitignore',
    'AGENTS.md',
    'CLAUDE.local.md',
    'MINE.md',
    'private/deeper.md',
    'private/notes.md',
  ]);
});

test('a second copy of a file is seen beside the one that is framed', () => {
  const text = 'Keep each commit small.';
  const parts = [{ role: 'system', text: `${text}\nThe rules:\n${text}` }];
  expect(find({ 'AGENTS.md': text }, [{ text }], { parts }).found.map(({ path }) => path)).toEqual([
    'AGENTS.md',
    'AGENTS.md',
  ]);
});

test('a root marker that the settings name is copied from above the root, even as a file', () => {
  const root = writeRepo({ '.gemini/settings.json': '{"context":{"memoryBoundaryMarkers":[".top"]}}', '../.top': '' });
  const { workspace } = openWorkingTree(root);
  expect([...selectFiles(workspace, []).paths].map((path) => relative(workspace.root, path))).toContain('../.top');
});

test('an entry without a description ends at its name, although its file holds the next line', () => {
  const workspace = layoutWorkspace({
    tree: {
      '.claude/skills/audit/SKILL.md': skill('audit', 'Audits.', 'tags:\n- ship\n'),
      '.claude/skills/ship/SKILL.md': skill('ship'),
    },
  });
  const stage = { workspace, original: workspace, selection: selectFiles(workspace, []) };
  const where = { cwd: VIRTUAL_ROOT, target: null, written: null, toView: (path) => path };
  const request = { parts: [{ role: 'user', text: `${SKILLS.heading}- audit (check)\n- ship\n` }], body: {} };
  const { entries } = attributeAdditions(stage, where, [claudeCodeDriver, ''], request);
  expect(entries.map(({ text }) => text)).toEqual(['- audit (check)', '- ship']);
});
