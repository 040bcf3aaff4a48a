import { type Addition, declarationsOf, listDeclarations, listLineEntries } from '../../protocol/additions.js';
import { patchCall } from '../../protocol/controls.js';
import {
  type Action,
  type Driver,
  exitCodeBy,
  type Frame,
  FULL_CONTEXT,
  type LaunchSetup,
  promptWithMention,
  SCRIPTED_MODEL,
} from '../../protocol/driver.js';
import type { ToolCall } from '../../protocol/exchange.js';
import { textsBy } from '../../protocol/sections.js';
import { shellWord } from '../../text/shell.js';
import { mergeData, parseData } from '../../text/structured.js';
import { toml } from '../../text/vendor.js';
import { ancestors } from '../../tree/paths.js';
import { codexCalls, codexReports } from './reports.js';
import { codexShellUse } from './shell-use.js';

const CONFIG = '.codex/config.toml';
const OPENING = /^# AGENTS\.md instructions[^\n]*\n\n<INSTRUCTIONS>\n/;
const CLOSING = '\n</INSTRUCTIONS>';
/** Codex puts this between the user's own file and the project's. */
export const SEPARATOR = '\n\n--- project-doc ---\n\n';

export const codexDriver: Driver = {
  id: 'codex',
  command: 'codex',
  timeoutSeconds: 90,
  writesToRepository: false,
  protocols: ['openai-responses'],

  distribution(_, { os, arch }) {
    const triple = `${arch === 'arm64' ? 'aarch64' : 'x86_64'}-${os === 'darwin' ? 'apple-darwin' : 'unknown-linux-musl'}`;
    const packages = [`@openai/codex-${os}-${arch}`, '@openai/codex'];
    const executables = packages.flatMap((name) =>
      ['bin', 'codex'].map((dir) => `node_modules/${name}/vendor/${triple}/${dir}/codex`),
    );
    return { kind: 'npm', package: '@openai/codex', executables };
  },

  launch(setup) {
    return {
      args: [
        'exec',
        '--json',
        '--skip-git-repo-check',
        '--sandbox=danger-full-access',
        ...(setup.model === null ? [] : [`--model=${setup.model}`]),
        ...(setup.compacts ? [`--config=model_auto_compact_token_limit=${FULL_CONTEXT - 1}`] : []),
        promptWithMention(setup),
      ],
      env: { BRIEFED_API_KEY: setup.apiKey },
      homeFiles: { [CONFIG]: userConfig(setup) },
    };
  },

  asApproved(launch) {
    const { args } = launch;
    if (args.some((arg) => arg.startsWith('--model='))) return launch;
    return { ...launch, args: args.toSpliced(-1, 0, `--model=${SCRIPTED_MODEL}`) };
  },

  accountOfCalls: codexCalls,

  toolCall(step, tools) {
    if (step.kind === 'delegate') {
      const name = tools.find((tool) => tool.endsWith('spawn_agent'));
      // Unless it is told otherwise, the newer tool hands on the whole conversation.
      const more = name?.startsWith('collaboration.') && { task_name: 'delegate', fork_turns: 'none' };
      return name ? { name, input: { message: step.prompt, ...more } } : null;
    }
    if (step.kind === 'write' && tools.includes('apply_patch'))
      return patchCall({ path: step.path, current: null, line: step.content });
    return shellCall(commandFor(step), tools);
  },

  shellUse: codexShellUse,

  reportsFailure: ({ text }) => /^(?:Process exited with code|Exit code:) (?!0$)/m.test(text.split('Output:')[0] ?? ''),

  exitCode: exitCodeBy(/^(?:(?!Output:).*\n)*?(?:Process exited with code|Exit code:) (\d+)\n/),
  frames({ parts }) {
    return parts.flatMap(({ role, text }): Frame[] => {
      const body = role === 'user' ? instructionsIn(text) : null;
      return body === null ? [] : [{ text: body.replace(SEPARATOR, '\n\n') }];
    });
  },

  additions: (request, context) => [
    ...textsBy(request, 'system', 'user').flatMap(listSkills),
    ...listLineEntries('agent', declarationsOf(request, 'agent_type'), { heading: '', head: /^(.+): \{\n/gm }, context),
    ...listDeclarations(request).flatMap(({ name, text }): Addition[] =>
      /^mcp__(?!.*__.)/.test(name) && !text.startsWith('Tools in the ')
        ? [{ kind: 'server', name: name.slice(5).replace(/_+$/, ''), text }]
        : [],
    ),
  ],
  complaint: /(?:failed to load skill|Ignoring malformed agent role).*/g,

  loaderReports: codexReports,
};

/** Null for a message that is not the one with the instruction files. */
export function instructionsIn(message: string): string | null {
  const opening = OPENING.exec(message);
  return opening && message.slice(opening[0].length, message.lastIndexOf(CLOSING));
}

/** A path may start with a short name for a folder, which a table above the list gives. */
function listSkills(text: string): Addition[] {
  const [table = '', list] = text.split('### Available skills\n');
  const roots = new Map([...table.matchAll(/^- `(r\d+)` = `(.*)`$/gm)].map(([, short, folder]) => [short, folder]));
  return [...(list ?? '').matchAll(/^(- (.+?):(?: (.*))?) \(file: (.*)\)$/gm)].map(
    ([, entry = '', name = '', description = '', path = '']) => ({
      kind: 'skill',
      name,
      text: entry,
      description,
      path: path.replace(/^r\d+(?=\/)/, (short) => roots.get(short) ?? short),
    }),
  );
}

function userConfig({ url, root, cwd, trusted, declared, readHome }: LaunchSetup): string {
  const trust = { trust_level: trusted ? 'trusted' : 'untrusted' };
  const recipe = {
    model_provider: 'recorder',
    model_providers: {
      recorder: {
        name: 'recorder',
        base_url: `${url}/v1`,
        env_key: 'BRIEFED_API_KEY',
        wire_api: 'responses',
        request_max_retries: 0,
        stream_max_retries: 0,
      },
    },
    analytics: { enabled: false },
    features: { plugins: false },
    // Codex asks about the nearest git root, which in a layout need not be the workspace's.
    projects: Object.fromEntries([root, ...ancestors(cwd)].map((dir) => [dir, trust])),
  };
  const own = readHome(CONFIG) ?? '';
  const parsed = parseData(own, 'toml');
  return parsed.ok ? toml().stringify(mergeData(mergeData(recipe, parsed.value), declared)) : own;
}

/** Codex has no tool for files, so every step is a command. */
function commandFor(step: Exclude<Action, { kind: 'delegate' }>): string {
  if (step.kind === 'shell') return step.command;
  const path = shellWord(step.path);
  if (step.kind === 'write') return `mkdir -p "$(dirname ${path})" && printf %s ${shellWord(step.content)} > ${path}`;
  return `${step.kind === 'list' ? 'ls' : 'cat'} ${path}`;
}

function shellCall(cmd: string, tools: readonly string[]): ToolCall | null {
  if (tools.includes('exec_command')) return { name: 'exec_command', input: { cmd, login: false } };
  if (tools.includes('shell_command')) return { name: 'shell_command', input: { command: cmd, login: false } };
  if (tools.includes('shell')) return { name: 'shell', input: { command: ['bash', '-c', cmd] } };
  return tools.includes('exec')
    ? { name: 'exec', input: `text(await tools.exec_command(${JSON.stringify({ cmd, login: false })}))` }
    : null;
}
