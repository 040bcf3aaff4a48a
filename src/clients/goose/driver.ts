import { listLineEntries } from '../../protocol/additions.js';
import {
  type Driver,
  exitCodeBy,
  type Frame,
  promptWithMention,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import { textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { shellWord } from '../../text/shell.js';

const HEADING =
  /^### (?:(Subdirectory) Hints \(\/.*\)|Global Hints\nThese are my global goose hints\.|Project Hints\nThese are hints for working on the project in this directory\.)\n/gm;
const IMPORT_MARK = /--- Content from ([\w./-]+) ---\n|\n--- End of ([\w./-]+) ---/g;

export const gooseDriver: Driver = {
  id: 'goose',
  command: 'goose',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: `@aaif/goose-binary-${os}-${arch}`,
    executables: [`node_modules/@aaif/goose-binary-${os}-${arch}/bin/goose`],
  }),
  timeoutSeconds: 60,
  writesToRepository: false,
  protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],
  launch: ({ url, apiKey, model, protocol, prompt, mention, declared }) => ({
    args: ['run', '--no-session', '--with-builtin', 'developer', '--text', promptWithMention({ prompt, mention })],
    env: {
      ...(protocol === 'anthropic-messages'
        ? { GOOSE_PROVIDER: 'anthropic', ANTHROPIC_HOST: url, ANTHROPIC_API_KEY: apiKey }
        : { GOOSE_PROVIDER: 'openai', OPENAI_HOST: url, OPENAI_API_KEY: apiKey }),
      ...(protocol === 'openai-responses' && { OPENAI_BASE_PATH: 'v1/responses' }),
      GOOSE_MODEL: model ?? SCRIPTED_MODEL,
      GOOSE_MODE: 'auto',
      GOOSE_CONTEXT_LIMIT: '100000000',
      GOOSE_DISABLE_KEYRING: '1',
      GOOSE_DISABLE_SESSION_NAMING: 'true',
      GOOSE_TELEMETRY_OFF: '1',
      ...(declared.context_file_names === undefined
        ? {}
        : { CONTEXT_FILE_NAMES: JSON.stringify(declared.context_file_names) }),
    },
    homeFiles: {},
  }),
  toolCall: toolCalls({
    // goose has no tool that reads text.
    read: ({ path }) => ['shell', { command: `cat ${shellWord(path)}` }],
    list: ({ path }) => ['tree', { path }],
    shell: ({ command }) => ['shell', { command }],
    write: ({ path, content }) => ['write', { path, content }],
    delegate: ({ prompt, agent }, tools) =>
      tools.includes('delegate') ? ['delegate', { instructions: prompt, ...(agent && { source: agent }) }] : null,
  }),
  shellUse: shellTools({ shell: {} }),
  reportsFailure: ({ text }) =>
    /^(?:The tool call returned the following error|Path does not exist|Failed to )|\nCommand exited with code \d+$/.test(
      text,
    ),
  exitCode: exitCodeBy(/Command exited with code (\d+)$/, { omitsZero: true }),
  frames: (request) => textsBy(request, 'system').flatMap(unframe),
  additions: (request, context) => [
    ...listLineEntries(
      'skill',
      textsBy(request, 'system'),
      { heading: 'are asked to use them:\n', head: /^• (.+?) - /gm },
      context,
    ),
    ...listLineEntries(
      'agent',
      textsBy(request, 'system'),
      { heading: '\nAgents:\n', head: /^• (.+?) — /gm, stock: /^Agent$/ },
      context,
    ),
  ],
};

/** Each section holds its files run together, without names. Those of a subdirectory stand before the others. */
function unframe(prompt: string): Frame[] {
  const start = prompt.indexOf('\n# Additional Instructions:\n');
  if (start < 0) return [];
  const text = prompt.slice(start);
  const headings = [...text.matchAll(HEADING)];
  const frames = headings.map((heading, index): Frame => {
    const frame = foldImports(text.slice(heading.index + heading[0].length, headings[index + 1]?.index));
    return heading[1] ? { ...frame, lazy: true } : frame;
  });
  return [...frames.filter(({ lazy }) => !lazy), ...frames.filter(({ lazy }) => lazy)];
}

/** Puts each `@path` back where its text was inlined. A mark without its partner is the file's own text. */
function foldImports(text: string): Frame {
  const open: { frame: Frame; mark: string }[] = [{ frame: { text: '' }, mark: '' }];
  const top = () => (open.at(-1) as (typeof open)[number]).frame;
  const abandon = () => {
    const { frame, mark } = open.pop() as (typeof open)[number];
    const shift = top().text.length + mark.length;
    for (const inner of frame.imports ?? []) adopt(top(), inner, (inner.at ?? 0) + shift);
    top().text += mark + frame.text;
  };
  let cursor = 0;
  for (const { 0: mark, 1: opened, 2: closed, index } of text.matchAll(IMPORT_MARK)) {
    top().text += text.slice(cursor, index);
    cursor = index + mark.length;
    if (opened !== undefined) open.push({ frame: { text: '', path: opened }, mark });
    else if (!open.some(({ frame }) => frame.path === closed)) top().text += mark;
    else {
      while (top().path !== closed) abandon();
      const { frame } = open.pop() as (typeof open)[number];
      adopt(top(), frame, top().text.length);
      top().text += `@${closed}`;
    }
  }
  top().text += text.slice(cursor);
  while (open.length > 1) abandon();
  return top();
}

function adopt(parent: Frame, frame: Frame, at: number): void {
  parent.imports ??= [];
  parent.imports.push({ ...frame, at });
}
