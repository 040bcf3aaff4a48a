import { existsSync, readdirSync, readFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { expect, test } from 'vitest';
import { generateAll } from '../scripts/docs/all.js';
import { COMMAND_GROUPS } from '../src/cli/commands.js';
import { createProgram } from '../src/cli/main.js';
import * as library from '../src/index.js';
import * as runtime from '../src/runtime/index.js';

const PAGES = [
  'README.md',
  ...readdirSync('docs', { recursive: true }).flatMap((name) => (name.endsWith('.md') ? `docs/${name}` : [])),
];
const GUIDES = PAGES.filter((page) => page.startsWith('docs/guides/'));
const proseOf = (page) => readFileSync(page, 'utf8').replace(/```[\s\S]*?```/g, '');
const program = await createProgram(COMMAND_GROUPS);
const everyCommand = (command) => command.commands.flatMap((one) => [one, ...everyCommand(one)]);

test('generated pages and schemas are up to date (npm run generate)', async () => {
  const generated = await generateAll();
  const stale = Object.entries(generated).filter(
    ([path, text]) => !existsSync(path) || readFileSync(path, 'utf8') !== text,
  );
  expect(stale.map(([path]) => path)).toEqual([]);
  expect(readdirSync('schemas').filter((name) => !(`schemas/${name}` in generated))).toEqual([]);
});

test('every link leads to a file and a heading, and the README lists every page', () => {
  const anchorsOf = (page) =>
    [...proseOf(page).matchAll(/^#+ (.*)/gm)].map(([, text]) =>
      text
        .toLowerCase()
        .replace(/[^\w -]/g, '')
        .replaceAll(' ', '-'),
    );
  const broken = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    [
      ...proseOf(page)
        .replace(/`[^`\n]*`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)(?:#([^)]*))?/g),
    ].flatMap(([link, to, anchor]) => {
      const path = to === '' ? page : join(dirname(page), to);
      return existsSync(path) && (!anchor || anchorsOf(path).includes(anchor)) ? [] : `${page}: ${link}`;
    }),
  );
  expect(broken).toEqual([]);
  expect(PAGES.slice(1).filter((page) => !readFileSync('README.md', 'utf8').includes(`(${page})`))).toEqual([]);
});

test('each guide starts from a question, and together they have at most 9,000 words', () => {
  const texts = GUIDES.map((page) => readFileSync(page, 'utf8'));
  expect(GUIDES.filter((_, at) => !/^# .*\?\n/.test(texts[at]))).toEqual([]);
  expect(texts.join(' ').split(/\s+/).length).toBeLessThanOrEqual(9000);
});

test('the manual and the help say which kind of model they mean', () => {
  const bare = /(?<!language\s+|loader\s+|[\w./-])models?\b(?![\w/-]|\.\w|=| Context).{0,30}/gi;
  const wordsOf = (page) => readFileSync(page, 'utf8').replace(/(?<!`)`[^`\n]+`/g, '');
  const found = [...PAGES, 'CHANGELOG.md'].flatMap((page) =>
    (wordsOf(page).match(bare) ?? []).map((one) => `${page}: ${one}`),
  );
  expect(found).toEqual([]);
});

test('the page on the library has every exported function', () => {
  const names = Object.keys({ ...library, ...runtime }).filter((name) => name !== 'BriefedError');
  expect(
    proseOf('docs/reference/library.md')
      .match(/(?<=^### ).*/gm)
      .sort(),
  ).toEqual(names.sort());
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
