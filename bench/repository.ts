import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PACKAGES = 30;
const FOLDERS_PER_PACKAGE = 28;
const FILES_PER_FOLDER = 7;

/** A committed monorepo of about 6,000 files, with nested instructions, imports, scoped rules and settings. */
export function writeMonorepo(root: string): void {
  const write = (path: string, text: string) => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), text);
  };
  const section = (title: string) =>
    `## ${title}\n\nRun \`npm test\` first, and import from \`@shop/core\`.\n\n\`\`\`ts\nimport { a } from '@shop/core';\n\`\`\`\n\n${'- Keep each change small, and say why it is needed.\n'.repeat(12)}\n`;
  const guide = (name: string, sections: number) =>
    `# ${name}\n\n${Array.from({ length: sections }, (_, index) => section(`Topic ${index}`)).join('')}`;

  write('AGENTS.md', guide('Shop', 20));
  for (const bridge of ['CLAUDE.md', 'GEMINI.md']) write(bridge, '@AGENTS.md\n');
  write('.github/copilot-instructions.md', guide('Copilot', 2));
  write('.claude/settings.json', '{ "permissions": { "allow": ["Bash(npm test)"] } }\n');
  write('.gitignore', 'node_modules\n');
  for (let index = 0; index < PACKAGES; index++) {
    const dir = `packages/p${index}`;
    if (index % 2 === 0) write(`${dir}/${index % 4 === 0 ? 'AGENTS' : 'CLAUDE'}.md`, guide(dir, 5));
    if (index % 5 === 0) write(`.claude/rules/p${index}.md`, `---\npaths:\n  - "${dir}/**"\n---\n${guide(dir, 1)}`);
    write(`${dir}/package.json`, `{ "name": "@shop/p${index}" }\n`);
    for (let file = 0; file < FOLDERS_PER_PACKAGE * FILES_PER_FOLDER + 3; file++) {
      write(
        `${dir}/src/f${Math.floor(file / FILES_PER_FOLDER)}/m${file}.ts`,
        `export const value = ${file};\n`.repeat(40),
      );
    }
  }
  const identity = ['-c', 'user.name=bench', '-c', 'user.email=bench@example.invalid', '-c', 'gc.auto=0'];
  for (const args of [
    ['init', '-q'],
    ['add', '-A'],
    [...identity, 'commit', '-qm', 'start'],
  ])
    execFileSync('git', args, { cwd: root });
}
