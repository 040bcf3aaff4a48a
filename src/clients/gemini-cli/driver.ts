import { listOutputs, listXmlEntries } from '../../protocol/additions.js';
import type { Driver, Frame, FrameContext } from '../../protocol/driver.js';
import { exitCodeBy, type LaunchSetup, toolCalls } from '../../protocol/driver.js';
import type { RequestPart } from '../../protocol/exchange.js';
import { textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { declaredSettings, mergeUserSettings } from '../gemini-family/declared.js';
import { findFrames } from '../gemini-family/frames.js';
import { withMention } from '../gemini-family/mention.js';
import { geminiInterview } from './interview.js';

const SETTINGS = '.gemini/settings.json';
const OFFLINE = {
  security: { auth: { selectedType: 'gemini-api-key' } },
  privacy: { usageStatisticsEnabled: false },
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
};
/** Makes the output a record of the run's tool calls, which changes nothing that the language model is told. */
const EVENTS = '--output-format=stream-json';
export const LAZY_MARKER = '\n\n--- Newly Discovered Project Context ---\n';
const MARKERS = [
  '--- End of Context from: ',
  '<!-- Imported from: ',
  '<!-- End of import from: ',
  '<!-- Import failed: ',
  '<!-- File already processed: ',
];
const SERVER =
  /the tool server '(?<name>.*)':\n---\[start of server instructions\]---\n(?<text>[\s\S]*?)\n---\[end of server instructions\]---/g;
const CUT_NOTICE = /\n\.\.\. \[Tool output truncated to conserve memory[^\n]*\]$/;

export const geminiCliDriver: Driver = {
  id: 'gemini-cli',
  command: 'gemini',
  distribution: () => ({
    kind: 'npm',
    package: '@google/gemini-cli',
    executables: ['node_modules/@google/gemini-cli/bundle/gemini.js', 'node_modules/@google/gemini-cli/dist/index.js'],
    node: 20,
  }),
  // On Node 20, cutting a tool's result at 64 KiB takes the client several times as long as the rest of its run.
  timeoutSeconds: 300,
  writesToRepository: false,
  protocols: ['gemini'],

  launch({ url, apiKey, model, prompt, mention, trusted, declared, readHome }) {
    return {
      args: [...optionsOf({ model }), EVENTS, '-p', withMention(prompt, mention)],
      env: {
        GEMINI_API_KEY: apiKey,
        GOOGLE_GEMINI_BASE_URL: url,
        GEMINI_CLI_NO_RELAUNCH: 'true',
        // --skip-trust is no substitute: it comes too late for the project's settings.
        GEMINI_CLI_TRUST_WORKSPACE: String(trusted),
      },
      homeFiles: { [SETTINGS]: mergeUserSettings(readHome(SETTINGS), OFFLINE, declaredSettings(declared)) },
    };
  },

  asApproved: (launch) => ({ ...launch, args: launch.args.filter((arg) => arg !== EVENTS) }),

  toolCall: toolCalls({
    read: ({ path }) => ['read_file', { file_path: path }],
    list: ({ path }) => ['list_directory', { dir_path: path }],
    shell: ({ command }) => ['run_shell_command', { command }],
    write: ({ path, content }) => ['write_file', { file_path: path, content }],
    delegate: ({ prompt, agent = 'generalist' }) => ['invoke_agent', { agent_name: agent, prompt }],
  }),

  shellUse: shellTools({ run_shell_command: { directory: 'dir_path', background: 'is_background' } }),
  exitCode: exitCodeBy(/\nExit Code: (\d+)\n(?:(?:Signal|Background PIDs): .*\n)*Process Group PGID: /, {
    omitsZero: true,
  }),
  frames(request, context) {
    const frames = request.parts.flatMap((part) => framesOf(part, context));
    return withoutOwnWords(frames, findWritten(request.body));
  },
  additions: (request) => [
    ...listXmlEntries(textsBy(request, 'system')),
    ...listOutputs(
      'hook',
      textsBy(request, 'user'),
      /<hook_context>(?<text>[\s\S]*?)<\/hook_context>/g,
      'SessionStart',
    ),
    ...listOutputs('server', textsBy(request, 'system', 'user'), SERVER),
  ],
  interview: geminiInterview(optionsOf),
  complaint: /(?:Agent loading error|Skill conflict detected): .*/g,
};

/** Naming the language model avoids a routing request. Without yolo there is no shell or write tool. */
function optionsOf({ model }: Pick<LaunchSetup, 'model'>): string[] {
  return ['-m', model ?? 'gemini-2.5-pro', '--approval-mode', 'yolo'];
}

/** The user's own files are in the system text, and the project's in the first message. Nested ones end a result. */
function framesOf({ role, text }: RequestPart, context: FrameContext): Frame[] {
  const find = (within: string) =>
    findFrames(within, context, (path, kind) => (kind === 'Context' && context.isFile(path) ? path : undefined));
  if (role === 'system' || (role === 'user' && text.startsWith('<session_context>'))) return find(text);
  const at = text.indexOf(LAZY_MARKER);
  if (role === 'assistant' || at < 0) return [];
  return find(withoutCutNotice(text.slice(at))).map((frame) => ({ ...frame, lazy: true }));
}

/** The cut may fall inside one of the client's own markers, whose start is then no part of a file. */
function withoutCutNotice(text: string): string {
  const kept = text.replace(CUT_NOTICE, '');
  if (kept === text) return text;
  const lineStart = kept.lastIndexOf('\n') + 1;
  const stump = [Math.max(lineStart, kept.lastIndexOf('<!')), lineStart].find((from) => {
    const rest = kept.slice(from);
    const isUnfinished = rest.length > 1 && (!rest.includes('-->') || /^<!-- Imported from: \S+ -->$/.test(rest));
    return isUnfinished && MARKERS.some((marker) => marker.startsWith(rest) || rest.startsWith(marker));
  });
  return kept.slice(0, stump);
}

/** The texts that the language model has written to files in this conversation. */
function findWritten(body: unknown): string[] {
  const parts = [valueAt(body, 'contents')].flat().flatMap((content) => valueAt(content, 'parts'));
  return parts
    .flatMap((part) => stringsOf(valueAt(part, 'functionCall', 'args', 'content')))
    .map((text) => text.trim());
}

/**
 * An instruction file that the language model wrote over comes back with the language model's words, which are no
 * file's.
 */
function withoutOwnWords(frames: readonly Frame[], written: readonly string[]): Frame[] {
  return frames
    .filter(({ text }) => !written.includes(text.trim()))
    .map((frame) => (frame.imports ? { ...frame, imports: withoutOwnWords(frame.imports, written) } : frame));
}
