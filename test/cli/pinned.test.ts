// What users depend on, as snapshots. A change here is one that they will notice: if it is meant, update with `-u`.
import { describe, expect, test } from 'vitest';
import * as library from '../../src/index.js';
import * as runtime from '../../src/runtime/index.js';
import { filler } from '../check/support.js';
import { change } from '../release/support.js';
import { predicted, releaseByCli, repoWith, start } from '../safety/support.js';
import { briefed, git, tempDir } from '../support/repo.js';

test('the exported functions', () => {
  expect({ library: Object.keys(library).sort(), runtime: Object.keys(runtime).sort() }).toMatchSnapshot();
});

test('the commands and their flags', async () => {
  const dir = tempDir();
  const visit = async (words) => {
    const { stdout } = await start(dir, [...words, '--help']);
    const sections = stdout.split(/\n\n(?=\S)/);
    const options = sections.find((section) => section.startsWith('Options:'));
    const commands = sections.filter((section) => !/^(?:Arguments|Options|Examples?|Exit \w+):/.test(section));
    const flags = options.match(/(?<=^ {2})(?:-\w, )?--[\w-]+(?: [<[]\S+)?/gm).filter((flag) => flag !== '-h, --help');
    const names = commands.join('\n').match(/(?<=^ {2})(?!help|briefed)[a-z]+(?= {2}| [[<])/gm) ?? [];
    const below = await Promise.all(names.map((name) => visit([...words, name])));
    return [`${['briefed', ...words].join(' ')}: ${flags.join(' | ')}`.trim(), ...below.flat()];
  };
  expect((await visit([])).join('\n')).toMatchSnapshot();
});

describe('a monorepo', () => {
  const CLIENTS = { codex: '0.177.3', claude_code: '2.1.358', copilot_cli: '1.0.102', gemini_cli: '0.72.0' };
  const CLASSES =
    'execution_classes:\n  - { id: top, target_path: web/app.ts }\n  - { id: api, cwd: api }\ncheck: { rules: { import-dropped: warning } }\n';
  const TREE = {
    'AGENTS.md': '# Rules\n\nStart at `api/server.ts`. Run `npm run lint`.\n',
    'CLAUDE.md': { link: 'AGENTS.md' },
    'GEMINI.md': '@AGENTS.md\n',
    'package.json': '{"scripts":{"lint":"x","test":"x"}}',
    'api/AGENTS.md': '# API\n\nKeep handlers thin.\n',
    'api/CLAUDE.md': '@AGENTS.md\n',
    'api/GEMINI.md': '@AGENTS.md\n',
    'api/server.ts': 'export const server = 1;\n',
    'web/app.ts': 'export const app = 1;\n',
    'docs/web.md': 'Use the design tokens.\n',
    '.claude/rules/web.md': '---\npaths: ["web/**/*.ts"]\n---\n@../../docs/web.md\n',
    '.github/instructions/web.instructions.md': '---\napplyTo: "web/**"\n---\nNo inline styles.\n',
    '.codex/config.toml': 'project_doc_max_bytes = 4096\n',
    'testdata/AGENTS.md': 'Test data.\n',
    ...predicted({ clients: CLIENTS, more: CLASSES }),
  };

  test('has the release id that every version gives it', () => {
    const { candidate } = briefed(repoWith(TREE), ['release', 'status', '--format', 'json']).json;
    expect(candidate.candidate_sha256).toMatchSnapshot();
  });

  test('is described in the same words after a faulty change', async () => {
    const root = repoWith(TREE);
    releaseByCli(root);
    git(root, 'mv', 'api/server.ts', 'api/main.ts');
    change(root, {
      'api/AGENTS.md': `# API\n\n${filler(5000)}\n## Testing\n\nRun them.\n`,
      'web/AGENTS.md': 'Hidden.\n',
      'web/AGENTS.override.md': 'Hides the other.\n',
      'web/CLAUDE.md': '@gone.md\n@loop.md\n',
      'web/loop.md': '@CLAUDE.md\n',
      'docs/web.md': 'Use the new tokens.\n',
      '.claude/rules/old.md': '---\nglobs: "lib/**"\n---\nFor a folder that is gone.\n',
    });
    const lines = [
      'explain web',
      'explain api --client codex',
      'explain --client claude --target web/app.ts',
      'check --notes',
      'check --base HEAD~ --format markdown',
      'check --fix --dry-run',
      'diff --base HEAD~',
      'diff --from claude-code@2.1.226 --to claude-code@2.1.358',
      'affected --base HEAD~',
      'release diff',
      'release status',
      'release rollback --dry-run',
    ];
    const outputs = await Promise.all(lines.map((line) => start(root, line.split(' '))));
    for (const [index, { status, output }] of outputs.entries()) {
      const steady = output.replace(/\b[0-9a-f]{10,}\b/g, '<hash>').replace(/\d{4}-\d\d-\d\d \d\d:\d\d/g, '<time>');
      expect(`${steady}exit ${status}`).toMatchSnapshot(lines[index]);
    }
  });
});
