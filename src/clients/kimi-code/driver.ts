import { type Addition, declarationsOf, listLineEntries } from '../../protocol/additions.js';
import { type Driver, exitCodeBy, promptWithMention, SCRIPTED_MODEL, toolCalls } from '../../protocol/driver.js';
import { splitSections, textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { shellWord } from '../../text/shell.js';

/** It ends the instruction files, which stand in one block. A prompt of the repository's own need not have it. */
const FENCE = '\n```````\n';
const REMINDER = /but were not included in your system prompt:\n([\s\S]*)\nRead them before making changes/;
const SKILL = /^(- (.+?): ([\s\S]*?)(?:\n {2}When to use: [\s\S]*?)?)\n {2}Path: (.+)$/gm;
const AGENTS = { heading: 'Available agent types (pass via subagent_type):\n', head: /^- ([a-z0-9-]+): /gm };

export const kimiCodeDriver: Driver = {
  id: 'kimi-code',
  command: 'kimi',
  distribution: () => ({
    kind: 'npm',
    package: '@moonshot-ai/kimi-code',
    executables: ['node_modules/@moonshot-ai/kimi-code/dist/main.mjs'],
    node: 22,
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  protocols: ['openai-chat'],
  launch: (setup) => ({
    args: ['--prompt', promptWithMention(setup)],
    env: {
      KIMI_DISABLE_TELEMETRY: '1',
      KIMI_CODE_NO_AUTO_UPDATE: '1',
      KIMI_MODEL_NAME: setup.model ?? SCRIPTED_MODEL,
      KIMI_MODEL_PROVIDER_TYPE: 'openai',
      KIMI_MODEL_API_KEY: setup.apiKey,
      KIMI_MODEL_BASE_URL: `${setup.url}/v1`,
    },
    homeFiles: {},
  }),
  toolCall: toolCalls({
    read: ({ path }) => ['Read', { path }],
    list: ({ path }) => ['Bash', { command: `ls ${shellWord(path)}` }],
    shell: ({ command }) => ['Bash', { command }],
    write: ({ path, content }) => ['Write', { path, content }],
    delegate: ({ prompt, agent }) => ['Agent', { prompt, description: 'probe', subagent_type: agent }],
  }),
  shellUse: shellTools({ Bash: { directory: 'cwd', background: 'run_in_background' } }),
  reportsFailure: ({ text }) => /^(?:<system>)?ERROR\b|Command failed with exit code/.test(text),
  exitCode: exitCodeBy(/Command failed with exit code:? (\d+)/, { omitsZero: true }),
  frames: (request, { isFile }) => [
    ...textsBy(request, 'system').flatMap((text) =>
      splitSections(text.includes(FENCE) ? text.slice(0, text.lastIndexOf(FENCE)) : text, {
        header: /^<!-- From: (.+) -->\n/gm,
        isFile,
      }),
    ),
    ...textsBy(request, 'user').flatMap((text) =>
      (REMINDER.exec(text)?.[1]?.split('\n') ?? []).map((line) => ({ path: line.slice(2), text: '', listed: true })),
    ),
  ],
  additions: (request, context) => [
    ...textsBy(request, 'system').flatMap(listSkills),
    ...listLineEntries('agent', declarationsOf(request, 'Agent'), AGENTS, context),
  ],
};

function listSkills(prompt: string): Addition[] {
  const [, list = ''] = prompt.split('Current available skills:\n');
  return [...list.matchAll(SKILL)].flatMap(([, text = '', name = '', description, path = '']): Addition[] =>
    path.startsWith('/') ? [{ kind: 'skill', name, text, description, path }] : [],
  );
}
