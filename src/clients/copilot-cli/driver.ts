import { type Addition, declarationsOf, listLineEntries, listXmlEntries } from '../../protocol/additions.js';
import { patchCall } from '../../protocol/controls.js';
import { type Driver, exitCodeBy, promptWithMention, SCRIPTED_MODEL, toolCalls } from '../../protocol/driver.js';
import { textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { stringsOf } from '../../text/structured.js';
import { compareVersions } from '../../text/versions.js';
import { copilotCliControls } from './controls.js';
import { copilotFrames } from './frames.js';
import { copilotInterview, copilotReports, INSTRUCTION_LIST } from './reports.js';

const INSTRUCTION_LIST_SINCE = '1.0.85';
const NAMES_ONLY = /^Additional skills available \(invoke by name\): (.*?)(?:\.\.\. and \d+ more)?$/m;
const FAILURE =
  /^(?:Path .* (?:does not exist|already exists)|Parent directory .* does not exist|Invalid inputs|Failed to (?:apply|parse) patch|No match found|Permission (?:denied|to run)|Denied by)|<(?:shellId: \d+ completed|exited) with exit code [1-9]\d*>$/;

export const copilotCliDriver: Driver = {
  id: 'copilot-cli',
  command: 'copilot',
  distribution: (_, { os, arch }) => ({
    kind: 'npm',
    package: '@github/copilot',
    executables: [`node_modules/@github/copilot-${os}-${arch}/copilot`],
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],
  unpacksIntoCache: true,

  launch({ version, url, apiKey, model, protocol, prompt, mention, steps, trusted, declared }) {
    // `create` makes no folders, and `edit` needs some old text that is unique. A patch has neither trouble.
    const patches =
      model === null && steps.some(({ kind }) => kind === 'write') ? copilotCliControls.patchSession : null;
    const extraDirs = declared.custom_instructions_dir;
    return {
      args: [
        '-p',
        promptWithMention({ prompt, mention }),
        '--output-format=json',
        '--no-auto-update',
        '--allow-all-tools',
        // Stands for the user's yes to a read outside the launch directory.
        '--allow-all-paths',
      ],
      env: {
        COPILOT_OFFLINE: 'true',
        // A sandbox puts the repository on a mount of its own, where the search for a git root would end.
        GIT_DISCOVERY_ACROSS_FILESYSTEM: '1',
        COPILOT_PROVIDER_BASE_URL: protocol === 'anthropic-messages' ? url : `${url}/v1`,
        ...(protocol === 'anthropic-messages' && { COPILOT_PROVIDER_TYPE: 'anthropic' }),
        ...(protocol === 'openai-responses' && { COPILOT_PROVIDER_WIRE_API: 'responses' }),
        COPILOT_PROVIDER_API_KEY: apiKey,
        COPILOT_MODEL: model ?? patches?.model ?? SCRIPTED_MODEL,
        ...patches?.env,
        // With less room, the client refuses long instructions for the sake of a language model that is not there.
        ...(model === null && { COPILOT_PROVIDER_MAX_PROMPT_TOKENS: '1000000000' }),
        // Exactly this spelling also trusts the folder.
        ...(trusted && { COPILOT_ALLOW_ALL: 'true' }),
        ...(extraDirs !== undefined && { COPILOT_CUSTOM_INSTRUCTIONS_DIRS: stringsOf(extraDirs).join(',') }),
      },
      homeFiles: {},
      ...(compareVersions(version, INSTRUCTION_LIST_SINCE) >= 0 && {
        inspections: { [INSTRUCTION_LIST]: ['--no-auto-update', 'instruction', 'list', '--json'] },
      }),
    };
  },

  toolCall: toolCalls({
    read: ({ path }) => ['view', { path }],
    list: ({ path }) => ['view', { path }],
    shell: ({ command }) => ['bash', { command, description: 'Run a command' }],
    // A language model is offered either `create` and `edit`, or `apply_patch`. None of them overwrites a file whole.
    write({ path, content, current = null }, tools) {
      if (!tools.includes('create')) return ['apply_patch', patchCall({ path, current, line: content }).input];
      return current === null
        ? ['create', { path, file_text: content }]
        : ['edit', { path, old_str: current, new_str: content }];
    },
    delegate: ({ prompt, agent = 'general-purpose' }, tools) =>
      tools.includes('task')
        ? ['task', { description: 'Delegate', prompt, agent_type: agent, name: 'delegate', mode: 'sync' }]
        : null,
  }),
  shellUse: shellTools({ bash: {} }),
  reportsFailure: ({ text }) => FAILURE.test(text),
  exitCode: exitCodeBy(/ with exit code (\d+)>$/),
  frames: copilotFrames,
  additions(request, context) {
    const system = textsBy(request, 'system');
    const named = system.flatMap((text) => NAMES_ONLY.exec(text)?.[1]?.split(', ') ?? []);
    const agents = { heading: 'User-provided custom agents:\n', head: /^- \*\*(.+?)\*\*: /gm };
    // What the start-up hooks print comes as a message of its own before the prompt.
    const messages = textsBy(request, 'user');
    const hooked = messages.slice(
      0,
      Math.max(
        0,
        messages.findIndex((text) => text.startsWith('<current_datetime>')),
      ),
    );
    return [
      ...listXmlEntries(system),
      ...named.map((name): Addition => ({ kind: 'skill', name, text: name, description: '' })),
      ...listLineEntries('agent', declarationsOf(request, 'task'), agents, context),
      ...hooked.map((text): Addition => ({ kind: 'hook', name: 'sessionStart', text })),
    ];
  },
  loaderReports: copilotReports,
  interview: copilotInterview,
};
