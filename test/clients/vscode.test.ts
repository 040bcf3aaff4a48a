import { expect, test } from 'vitest';
import { predictLayout } from '../support/predict.js';
import { briefed, writeRepo } from '../support/repo.js';

const rule = (frontmatter, name) => `---\n${frontmatter}\n---\nThe rule ${name}.\n`;
const TREE = {
  '.github/copilot-instructions.md': 'See [the style](../docs/style.md), not `[this](../docs/no.md)`.\n',
  'docs/style.md': 'The style.\n',
  'docs/no.md': 'Not this.\n',
  'agents.md': 'For every agent.\n',
  'CLAUDE.md': 'For Claude. @docs/style.md\n',
  'GEMINI.md': 'For Gemini.\n',
  'web/AGENTS.md': 'For the web.\n',
  '.github/instructions/all.instructions.md': rule('applyTo: "*"', 'all'),
  '.github/instructions/py.instructions.md': rule('applyTo: *.PY', 'py'),
  '.github/instructions/list.instructions.md': rule('applyTo: ["**"]', 'list'),
  '.claude/rules/plain.md': 'Always on.\n',
  '.claude/rules/web.md': rule('paths:\n  - web/**', 'web'),
};
const withStatus = ({ sources }, wanted) =>
  sources.flatMap(({ path, status }) => (status === wanted ? path.replace(/^\..*\//, '') : [])).sort();
const settings = (values) => ({ '.vscode/settings.json': `// ours\n${JSON.stringify(values)}` });
const AT_LAUNCH = ['CLAUDE.md', 'agents.md', 'all.instructions.md', 'copilot-instructions.md', 'plain.md'];

test('it sends the files of the open folder, and only names the scoped rules', () => {
  const briefing = predictLayout('vscode', TREE, { target: 'web/deep/a.py' });
  expect(withStatus(briefing, 'loaded')).toEqual(AT_LAUNCH);
  expect(withStatus(briefing, 'listed')).toEqual(['list.instructions.md', 'py.instructions.md', 'web.md']);
  expect(withStatus(briefing, 'skipped')).toEqual(['GEMINI.md', 'web/AGENTS.md']);
});

test('an attached file brings the rules that match it, at any depth and in any case', () => {
  const briefing = predictLayout('vscode', TREE, { target: 'web/deep/a.py', trigger: 'mention' });
  expect(withStatus(briefing, 'loaded')).toEqual([...AT_LAUNCH, 'py.instructions.md', 'web.md']);
});

test('the settings of the workspace steer it, unless the folder is not trusted', () => {
  const tree = {
    ...TREE,
    'rules/own.instructions.md': rule('applyTo: "**"', 'own'),
    ...settings({
      'chat.useClaudeMdFile': false,
      'chat.useNestedAgentsMdFiles': true,
      'chat.includeReferencedInstructions': true,
      'chat.instructionsFilesLocations': { '.claude/rules': false, rules: true },
    }),
  };
  const briefing = predictLayout('vscode', tree);
  expect(withStatus(briefing, 'loaded')).toEqual([
    'agents.md',
    'all.instructions.md',
    'copilot-instructions.md',
    'docs/style.md',
    'rules/own.instructions.md',
  ]);
  expect(withStatus(briefing, 'listed')).toContain('web/AGENTS.md');
  expect(withStatus(predictLayout('vscode', tree, { trusted: false }), 'loaded')).toEqual(AT_LAUNCH);
});

test('a folder below the root gets the files above it only by a setting', () => {
  expect(withStatus(predictLayout('vscode', TREE, { cwd: 'web' }), 'loaded')).toEqual(['web/AGENTS.md']);
  const tree = { ...TREE, 'web/.vscode/settings.json': '{ "chat.useCustomizationsInParentRepositories": true }' };
  expect(withStatus(predictLayout('vscode', tree, { cwd: 'web' }), 'loaded')).toEqual([...AT_LAUNCH, 'web/AGENTS.md']);
});

test("a skill goes by its folder's name, and needs a description", () => {
  const { context } = predictLayout('vscode', {
    '.github/skills/ship/SKILL.md': '---\nname: other\ndescription: When: a <b>release</b> is due\n---\nSteps.\n',
    '.claude/skills/bare/SKILL.md': 'Steps.\n',
  });
  expect(context.map(({ name, status }) => [name, status])).toEqual([
    ['ship', 'listed'],
    ['bare', 'skipped'],
  ]);
});

test('its column is named apart from that of the CLI', () => {
  const { stdout } = briefed(writeRepo(TREE), ['explain', '--client', 'copilot-cli,vscode,cline-cli,cline']);
  expect(stdout).toMatch(/Copilot CLI +VS Code Copilot +Cline CLI +Cline extension/);
});

test('a rule may lie five folders below its location, and no deeper', () => {
  const briefing = predictLayout('vscode', {
    '.github/instructions/1/2/3/4/5/near.instructions.md': rule('applyTo: "**"', 'near'),
    '.github/instructions/1/2/3/4/5/6/far.instructions.md': rule('applyTo: "**"', 'far'),
  });
  expect(withStatus(briefing, 'loaded')).toEqual(['near.instructions.md']);
});
