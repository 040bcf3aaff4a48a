import { execFileSync } from 'node:child_process';
import { mkdirSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';

const PACKAGES = 30;
const FOLDERS_PER_PACKAGE = 28;
const FILES_PER_FOLDER = 7;
const FILES_PER_INSTRUCTION_FILE = 100;

/** A committed monorepo of about 6,000 files, with nested instructions, imports, scoped rules and settings. */
export function writeMonorepo(root: string): void {
  const write = writerIn(root);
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
  commitAll(root);
}

/**
 * One file in a hundred is an instruction file, for four clients. Each has references to resolve, and some have a
 * stale one, so the history is read too. The number of scoped rules at the root grows with the repository.
 */
export function writeToScale(root: string, files: number): void {
  const write = writerIn(root);
  write('AGENTS.md', shortGuide('the repository', 'package.json'));
  write('CLAUDE.md', '@AGENTS.md\n');
  write('GEMINI.md', '@AGENTS.md\n');
  write('.github/copilot-instructions.md', 'Keep pull requests small.\n');
  write('package.json', JSON.stringify({ scripts: { test: 'true' } }));

  for (let index = 0, left = files / FILES_PER_INSTRUCTION_FILE - 4; left > 0; index++) {
    const dir = `packages/group${index % 20}/lib${index}`;
    const instructions = Object.entries({
      [`${dir}/AGENTS.md`]: shortGuide(dir, index % 25 === 0 ? 'src/part0/gone.ts' : 'src/part0/file0.ts'),
      ...(index % 2 === 0 && { [`${dir}/CLAUDE.md`]: '@AGENTS.md\n' }),
      ...(index % 32 === 0 && { [`.claude/rules/lib${index}.md`]: `---\npaths: ${dir}/**/*.ts\n---\nMind ${dir}.\n` }),
    }).slice(0, left);
    left -= instructions.length;
    for (const [path, text] of instructions) write(path, text);
    write(`${dir}/package.json`, JSON.stringify({ name: `lib${index}`, scripts: { test: 'true' } }));
    const sources = instructions.length * (FILES_PER_INSTRUCTION_FILE - 1) - 1 + (index === 0 ? 395 : 0);
    for (let file = 0; file < sources; file++) write(`${dir}/src/part${file % 10}/file${file}.ts`);
  }
  commitAll(root);
}

/**
 * As many packages as scoped rules at the root, for four predicted clients. One rule in ten imports a file. One in
 * four has a repair that `--fix` refuses, since the rule would then match nothing.
 */
export function writeScopedRules(root: string, size: number): void {
  const write = writerIn(root);
  const pins = { codex: '0.177.3', claude_code: '2.1.358', copilot_cli: '1.0.102', gemini_cli: '0.72.0' };
  const clients = Object.entries(pins).map(([id, version]) => [id, { version, support: 'predicted' }]);
  const manifest = { clients: Object.fromEntries(clients), policy: { waive: { approvals: 'a benchmark' } } };
  write('.agent-release.yaml', JSON.stringify({ schema: 'repo-instructions/v1', ...manifest }));
  write('AGENTS.md', shortGuide('the repository', 'package.json'));
  write('package.json', JSON.stringify({ scripts: { test: 'true' } }));
  for (const bridge of ['CLAUDE.md', 'GEMINI.md']) write(bridge, '@AGENTS.md\n');
  for (let index = 0; index < size; index++) {
    const dir = `packages/p${index}`;
    const imports = index % 10 === 0 ? `@../../${dir}/notes.md\n` : '';
    write(`.claude/rules/p${index}.md`, `---\npaths: ["${dir}/**/*.ts"]\n---\nMind ${dir}.\n${imports}`);
    write(`${dir}/AGENTS.md`, shortGuide(dir, 'src/a.ts'));
    write(`${dir}/CLAUDE.md`, '@AGENTS.md\n');
    write(`${dir}/notes.md`, `Notes on ${dir}.\n`);
    write(`${dir}/src/a.ts`);
    if (index % 4 === 0) write(`${dir}/.claude/rules/old.md`, '---\nglobs: "gone/**"\n---\nMind what is gone.\n');
  }
  commitAll(root);
}

function shortGuide(subject: string, reference: string): string {
  const habits = Array.from({ length: 20 }, (_, index) => `- Keep habit ${index} of ${subject} in mind when you edit.`);
  return [
    `# Working on ${subject}`,
    '',
    `Start at \`${reference}\`, and run \`npm run test\`.`,
    '',
    ...habits,
    '',
  ].join('\n');
}

function writerIn(root: string): (path: string, text?: string) => void {
  const made = new Set<string>();
  return (path, text = '') => {
    const dir = dirname(join(root, path));
    if (!made.has(dir)) mkdirSync(dir, { recursive: true });
    made.add(dir);
    writeFileSync(join(root, path), text);
  };
}

export function commitAll(root: string): void {
  const settings = ['user.name=bench', 'user.email=bench@example.invalid', 'commit.gpgsign=false', 'gc.auto=0'];
  for (const args of [['init'], ['add', '-A'], ['commit', '-m', 'generated']]) {
    execFileSync('git', [...settings.flatMap((one) => ['-c', one]), ...args], { cwd: root, stdio: 'ignore' });
  }
}
