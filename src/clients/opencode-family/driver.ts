import { declarationsOf, listLineEntries, listOutputs, listXmlEntries } from '../../protocol/additions.js';
import {
  type ClientCommand,
  type Driver,
  type Frame,
  type FrameContext,
  type LaunchSetup,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import type { ModelRequest, Protocol } from '../../protocol/exchange.js';
import { overlayHomeJson, splitSections, textsBy } from '../../protocol/sections.js';
import { isRecord, mergeData, parseData, stringsOf } from '../../text/structured.js';
import { relative, resolve } from '../../tree/paths.js';

const CATALOGUE = '.briefed/models.json';
/** The bundled library that speaks each wire format. */
const LIBRARIES: Partial<Record<Protocol, string>> = {
  'openai-chat': '@ai-sdk/openai-compatible',
  'openai-responses': '@ai-sdk/openai',
  'anthropic-messages': '@ai-sdk/anthropic',
};
const HEADER = /^Instructions from: (\/.*)\n/gm;
/** What follows the last file in the system prompt, when the client has skills or MCP servers to tell of. */
const AFTER_FILES = /\n(?:Skills provide specialized instructions and workflows|<mcp_instructions>\n)/g;
const AGENTS = {
  heading: 'Available agent types and the tools they have access to:\n',
  head: /^- (.+?): /gm,
  stock: /^This subagent should only be called manually by the user\.$/,
};
const REMINDER = '\n</content>\n\n<system-reminder>\n';

/** What opencode and Kilo have in common. `name` is the folder under `~/.config`, and starts the variables' names. */
export function familyDriver(
  name: string,
  extraEnv: Record<string, string> = {},
): Pick<
  Driver,
  'writesToRepository' | 'protocols' | 'launch' | 'toolCall' | 'reportsFailure' | 'frames' | 'additions'
> {
  return {
    // The client adds `$schema` to settings files, a .gitignore to its own folders, and a file to `.git`.
    writesToRepository: true,
    protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],
    launch(setup) {
      const launch = describeRun(name, setup);
      return { ...launch, env: { ...launch.env, ...extraEnv } };
    },
    toolCall: toolCalls({
      read: ({ path }) => ['read', { filePath: path }],
      list: ({ path }) => ['read', { filePath: path }],
      shell: ({ command }) => ['bash', { command, description: 'probe' }],
      write: ({ path, content }) => ['write', { filePath: path, content }],
      delegate: ({ prompt, agent = 'general' }, tools) =>
        tools.includes('task') ? ['task', { description: 'probe', prompt, subagent_type: agent }] : null,
    }),
    reportsFailure: ({ text }) =>
      /^(?:Error: )?(?:File not found|Cannot read binary|The user (?:has specified a rule|rejected)|The arguments provided)/.test(
        text,
      ),
    frames,
    additions: (request, context) => [
      ...listXmlEntries(textsBy(request, 'system')),
      ...listLineEntries('agent', declarationsOf(request, 'task'), AGENTS, context),
      ...listOutputs(
        'server',
        textsBy(request, 'system'),
        /^ {2}<server name="(?<name>.*)">\n {4}(?<text>[\s\S]*?)\n {2}<\/server>$/gm,
      ),
    ],
  };
}

function describeRun(name: string, setup: LaunchSetup): ClientCommand {
  const { declared, home, mention } = setup;
  const prefix = name.toUpperCase();
  const model = setup.model ?? SCRIPTED_MODEL;
  const userDir = relative(home, resolve(setup.cwd, `${setup.env.XDG_CONFIG_HOME || `${home}/.config`}/${name}`));
  const switches = [
    ...['DISABLE_MODELS_FETCH', 'DISABLE_AUTOUPDATE', 'DISABLE_LSP_DOWNLOAD', 'DISABLE_AUTOCOMPACT'],
    // These variables only save time.
    ...['DISABLE_DEFAULT_PLUGINS', 'DISABLE_FFF', 'EXPERIMENTAL_DISABLE_FILEWATCHER'],
    ...['disable_project_config', 'disable_claude_code_prompt'].filter((key) => declared[key] === true),
  ];
  const connection = {
    enabled_providers: ['briefed'],
    disabled_providers: [],
    snapshot: false,
    provider: {
      briefed: {
        npm: LIBRARIES[setup.protocol],
        options: { baseURL: `${setup.url}/v1`, apiKey: setup.apiKey },
        models: { [model]: { tool_call: true, limit: { context: 100_000_000, output: 4096 } } },
      },
    },
  };
  const inline = parseData(setup.env[`${prefix}_CONFIG_CONTENT`] || '{}', 'json5ish');
  const installed = { packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } } };
  return {
    args: [
      'run',
      '--title',
      'probe',
      '--model',
      `briefed/${model}`,
      setup.prompt,
      ...(mention ? ['--file', mention] : []),
    ],
    env: {
      ...Object.fromEntries(switches.map((key) => [`${prefix}_${key.toUpperCase()}`, '1'])),
      // This variable is read after the project's settings, which so cannot turn the client away from the recorder.
      [`${prefix}_CONFIG_CONTENT`]: JSON.stringify(
        mergeData(inline.ok && isRecord(inline.value) ? inline.value : {}, connection),
      ),
      [`${prefix}_DB`]: ':memory:',
      // An empty catalogue of language models takes much less time to load than the built-in one.
      [`${prefix}_MODELS_PATH`]: `${home}/${CATALOGUE}`,
      npm_config_offline: 'true',
    },
    homeFiles: {
      [CATALOGUE]: '{}',
      // This file is read first, so that the project's own permissions still apply.
      ...overlayHomeJson(setup, `${userDir}/config.json`, {
        permission: { bash: 'allow', edit: 'allow', external_directory: 'allow' },
      }),
      ...(declared.instructions === undefined
        ? {}
        : overlayHomeJson(setup, `${userDir}/opencode.jsonc`, { instructions: stringsOf(declared.instructions) })),
      // With these it does not try to install its plugin library.
      [`${userDir}/node_modules/.keep`]: '',
      [`${userDir}/package-lock.json`]: JSON.stringify(installed),
    },
  };
}

/** Nested files follow the text of the file that was read: in a tool's result, or after a mention in the prompt. */
function frames({ parts }: ModelRequest, { isFile }: FrameContext): Frame[] {
  const split = (text: string) => splitSections(text, { header: HEADER, isFile });
  return parts.flatMap(({ role, text }) => {
    if (role === 'system') {
      const files = split(text);
      const last = files.pop();
      const end = last && [...last.text.matchAll(AFTER_FILES)][0]?.index;
      return last ? [...files, { ...last, text: last.text.slice(0, end) }] : [];
    }
    // The lines of the file that was read are numbered, so none of them can look like this.
    const start = role === 'assistant' ? -1 : text.indexOf(REMINDER);
    if (start < 0) return [];
    const reminder = text.slice(start + REMINDER.length, text.lastIndexOf('\n</system-reminder>'));
    return split(reminder).map((frame) => ({ ...frame, lazy: true }));
  });
}
