import { declarationsOf, listLineEntries, listXmlEntries } from '../../protocol/additions.js';
import type { Driver, FrameContext } from '../../protocol/driver.js';
import { exitCodeBy, toolCalls } from '../../protocol/driver.js';
import type { ToolCall } from '../../protocol/exchange.js';
import { isGitRoot, textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { shellWord } from '../../text/shell.js';
import { isRecord, stringAt, valueAt } from '../../text/structured.js';
import { ancestors, resolve } from '../../tree/paths.js';
import { declaredSettings, mergeUserSettings } from '../gemini-family/declared.js';
import { findFrames } from '../gemini-family/frames.js';
import { withMention } from '../gemini-family/mention.js';

const SETTINGS = '.qwen/settings.json';
/** The request that extracts memories declares tools and repeats the instructions, so it would pass for a main one. */
const OFFLINE = {
  memory: { enableManagedAutoMemory: false, enableManagedAutoDream: false },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false },
};

export const qwenCodeDriver: Driver = {
  id: 'qwen-code',
  command: 'qwen',
  distribution: () => ({
    kind: 'npm',
    package: '@qwen-code/qwen-code',
    executables: ['node_modules/@qwen-code/qwen-code/cli-entry.js', 'node_modules/@qwen-code/qwen-code/cli.js'],
    node: 22,
  }),
  timeoutSeconds: 180,
  // Qwen adds a version to .qwen/settings.json, and empties one that is broken.
  writesToRepository: true,
  protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],

  launch({ url, apiKey, model, protocol, prompt, mention, cwd, trusted, declared, readHome }) {
    const trust = { security: { folderTrust: { enabled: !trusted } } };
    const [type, prefix, base] =
      protocol === 'anthropic-messages'
        ? ['anthropic', 'ANTHROPIC', url]
        : [protocol === 'openai-chat' ? 'openai' : protocol, 'OPENAI', `${url}/v1`];
    return {
      args: ['--auth-type', type, '--approval-mode', 'yolo', '-p', withMention(prompt, mention)],
      env: {
        [`${prefix}_API_KEY`]: apiKey,
        [`${prefix}_BASE_URL`]: base,
        [`${prefix}_MODEL`]: model ?? 'mock-model',
        QWEN_CODE_NO_RELAUNCH: 'true',
      },
      homeFiles: {
        [SETTINGS]: mergeUserSettings(readHome(SETTINGS), OFFLINE, trust, declaredSettings(declared)),
        ...(trusted ? {} : { '.qwen/trustedFolders.json': JSON.stringify({ [cwd]: 'DO_NOT_TRUST' }) }),
      },
    };
  },

  toolCall: toolCalls({
    read: ({ path }) => ['read_file', { file_path: path }],
    list: ({ path }, tools) =>
      tools.includes('list_directory')
        ? ['list_directory', { path }]
        : ['run_shell_command', { command: `ls ${shellWord(path)}`, is_background: false }],
    shell: ({ command }) => ['run_shell_command', { command, is_background: false }],
    write: ({ path, content }) => ['write_file', { file_path: path, content }],
    delegate: ({ prompt, agent = 'general-purpose' }) => [
      'agent',
      { description: 'Delegated task', prompt, run_in_background: false, subagent_type: agent },
    ],
  }),

  shellUse: (call) => readShellTool(deferredCall(call) ?? call),
  reportsFailure: ({ text }) =>
    /^(?:File not found|Could not read file|Path is a directory|File path '.*' is ignored|File .* has not been|Tool ".*" not found|Qwen Code requires permission)/.test(
      text,
    ),

  additions: (request, context) => [
    ...listXmlEntries(textsBy(request, 'system', 'user', 'tool'), /^Custom command from .*\.md$/),
    ...listLineEntries(
      'agent',
      declarationsOf(request, 'agent'),
      { heading: 'they have access to:\n', head: /^- \*\*(.+?)\*\*: /gm },
      context,
    ),
  ],
  exitCode: exitCodeBy(/\nExit Code: (\d+)\nSignal: /),
  frames(request, context) {
    const find = (text: string) => findFrames(text, context, (shown, kind) => locate(shown, kind, context));
    return request.parts.flatMap(({ role, text }) => {
      if (role === 'system') return find(text);
      const reminder = role === 'tool' ? text.indexOf('<system-reminder>\n--- Rule from: ') : -1;
      return reminder < 0 ? [] : find(closeGap(unescapeTags(text.slice(reminder))));
    });
  },
};

/**
 * A context file is named from the launch directory, and a rule from whichever directory above it the client took
 * for the root. The language file that the client writes into an empty home is no file of the user's.
 */
function locate(shown: string, kind: string, { cwd, home, isFile }: FrameContext): string | undefined {
  const [, extension, rule] = /^([^/:]+):(rules\/.*)/.exec(shown) ?? [];
  if (kind === 'Rule' && extension) return [resolve(home, `.qwen/extensions/${extension}/${rule}`)].find(isFile);
  const bases = kind === 'Rule' ? ancestors(cwd) : [cwd];
  const root = bases.find((dir) => isGitRoot(dir, isFile));
  return [...(root ? [root] : []), ...bases].map((base) => resolve(base, shown)).find(isFile);
}

function unescapeTags(text: string): string {
  return text
    .replaceAll('<\\/system-reminder>', '</system-reminder>')
    .replace(/&lt;(\s*system-reminder\b.*?)&gt;/g, (_, inner: string) => `<${inner.replaceAll('&quot;', '"')}>`);
}

/** Takes out the notice of a shortened result, and the part of a line on each side. Lost markers are put back. */
function closeGap(text: string): string {
  const [head = '', tail] = text.split('\n\n---\n... [CONTENT TRUNCATED] ...\n---\n\n');
  if (tail === undefined) return text;
  const before = head.endsWith('...') ? head.slice(0, head.lastIndexOf('\n')) : head;
  const after = tail.startsWith('...') ? tail.slice(tail.indexOf('\n') + 1) : tail;
  const markers = (part: string) => [...part.matchAll(/^--- (End of )?Rule from: (.+) ---$/gm)];
  const [, hasEnded, open] = markers(before).at(-1) ?? [];
  const [, isEnd, next] = markers(after)[0] ?? [];
  if (open === next) return `${before}\n${after}`;
  const closing = hasEnded ? '' : `--- End of Rule from: ${open} ---\n`;
  return `${before}\n${closing}${isEnd ? `--- Rule from: ${next} ---\n` : ''}${after}`;
}

const readShellTool = shellTools({
  run_shell_command: { directory: 'directory', background: 'is_background' },
  monitor: { directory: 'directory', background: true },
});

/** A tool that is not offered at first is called through `tool_call`. */
function deferredCall({ name, input }: ToolCall): ToolCall | null {
  const [inner, given] = [stringAt(input, 'name'), valueAt(input, 'arguments')];
  return name === 'tool_call' && inner && isRecord(given) ? { name: inner, input: given } : null;
}
