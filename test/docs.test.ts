import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { generateAll } from '../scripts/docs/all.js';
import { createProgram } from '../src/cli/main.js';

const PAGES = [
  'README.md',
  ...readdirSync('docs')
    .filter((name) => name.endsWith('.md'))
    .map((name) => `docs/${name}`),
];
const program = await createProgram();
const everyCommand = (command) => command.commands.flatMap((one) => [one, ...everyCommand(one)]);

test('generated pages and schemas are up to date (npm run generate)', async () => {
  const generated = await generateAll();
  const stale = Object.entries(generated).filter(
    ([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text,
  );
  expect(stale.map(([path]) => path)).toEqual([]);
  expect(readdirSync('schemas').filter((name) => !(`schemas/${name}` in generated))).toEqual([]);
});

test('every link leads to a file, and the README lists every page', () => {
  const links = PAGES.flatMap((page) =>
    [
      ...readFileSync(page, 'utf8')
        .replace(/```[\s\S]*?```|`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:|#)([^)#]+)/g),
    ].map(([, to]) => join(dirname(page), to)),
  );
  expect(links.filter((path) => !existsSync(path))).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !readFileSync('README.md', 'utf8').includes(`(${page})`))).toEqual([]);
});

test.each(everyCommand(program).map((command) => [command.name(), command]))(
  'the help of %s has an example',
  (_, command) => {
    let help = '';
    command
      .configureOutput({
        writeOut: (text) => {
          help += text;
        },
      })
      .outputHelp();
    expect(help).toMatch(/^Examples?:\n.*briefed /m);
    const isServer = ['lsp', 'mcp'].includes(command.name());
    if (command.commands.length === 0 && !isServer) expect(help).toContain('--format');
  },
);

test.each(PAGES)('every command line in %s uses options that exist', (page) => {
  const lines = [
    ...readFileSync(page, 'utf8')
      .replaceAll('\\\n', ' ')
      .matchAll(/^(?:\$ | *)briefed (.*)$/gm),
  ].map(([, line]) => line.split(/ [|>#&]/)[0].split(/ +/));
  const unknown = lines.flatMap((words) => {
    const named = (parent, word) => parent?.commands.find((one) => one.name() === word);
    const top = named(program, words[0]);
    const command = named(top, words[1]) ?? top ?? named(program, 'explain');
    return words.filter(
      (word) => /^--[a-z][\w-]*$/.test(word) && word !== '--help' && !command.options.some(({ long }) => long === word),
    );
  });
  expect(unknown).toEqual([]);
});
