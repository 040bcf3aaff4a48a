import { patchCall } from '../../protocol/controls.js';
import { type Action, type Driver, promptWithMention, SCRIPTED_MODEL } from '../../protocol/driver.js';
import type { ToolCall } from '../../protocol/exchange.js';
import { stringsOf } from '../../text/structured.js';
import { compareVersions } from '../../text/versions.js';
import { copilotCliControls } from './controls.js';
import { copilotFrames } from './frames.js';
import { copilotReports, INSTRUCTION_LIST } from './reports.js';

const INSTRUCTION_LIST_SINCE = '1.0.85';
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
  unpacksIntoCache: true,

  launch({ version, url, apiKey, model, prompt, mention, steps, trusted, declared }) {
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
        COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
        COPILOT_PROVIDER_API_KEY: apiKey,
        COPILOT_MODEL: model ?? patches?.model ?? SCRIPTED_MODEL,
        ...patches?.env,
        // With less room, the client refuses long instructions for the sake of a model that is not there.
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

  toolCall,
  reportsFailure: ({ text }) => FAILURE.test(text),
  frames: copilotFrames,
  loaderReports: copilotReports,
};

function toolCall(step: Action, tools: readonly string[]): ToolCall | null {
  switch (step.kind) {
    case 'read':
    case 'list':
      return { name: 'view', input: { path: step.path } };
    case 'shell':
      return { name: 'bash', input: { command: step.command, description: 'Run a command' } };
    case 'write':
      return writeCall(step, tools);
    case 'delegate': {
      const agent_type = step.agent ?? 'general-purpose';
      const input = { description: 'Delegate', prompt: step.prompt, agent_type, name: 'delegate', mode: 'sync' };
      return tools.includes('task') ? { name: 'task', input } : null;
    }
  }
}

/** A model is offered either `create` and `edit`, or `apply_patch`. None of them overwrites a file whole. */
function writeCall({ path, content, current }: Extract<Action, { kind: 'write' }>, tools: readonly string[]): ToolCall {
  if (!tools.includes('create')) return patchCall({ path, current: current ?? null, line: content });
  return current === undefined
    ? { name: 'create', input: { path, file_text: content } }
    : { name: 'edit', input: { path, old_str: current, new_str: content } };
}
