import { listXmlEntries } from '../../protocol/additions.js';
import {
  type Driver,
  exitCodeBy,
  type Frame,
  type FrameContext,
  type LaunchSetup,
  promptWithMention,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import { overlayHomeJson, splitSections, textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { shellWord } from '../../text/shell.js';
import { isInside, relative, resolve } from '../../tree/paths.js';

const OWN_PREAMBLE = 'You are a coding assistant running inside pi,';
/** For such a file that it cannot read, pi sends the path. */
const UNREAD_FILE = /^\/.*\/(?:APPEND_)?SYSTEM\.md$/;

export const piDriver: Driver = {
  id: 'pi',
  command: 'pi',
  distribution: () => ({
    kind: 'npm',
    package: '@earendil-works/pi-coding-agent',
    executables: ['node_modules/@earendil-works/pi-coding-agent/dist/bundle/cli.js'],
    node: 22,
  }),
  timeoutSeconds: 120,
  writesToRepository: false,
  protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],
  launch(setup) {
    const model = setup.model ?? SCRIPTED_MODEL;
    const provider = {
      baseUrl: setup.protocol === 'anthropic-messages' ? setup.url : `${setup.url}/v1`,
      api: setup.protocol === 'openai-chat' ? 'openai-completions' : setup.protocol,
      apiKey: setup.apiKey,
      models: [{ id: model, contextWindow: 100_000_000 }],
    };
    return {
      args: [
        ...['--provider', 'briefed', '--model', model, '--no-session'],
        setup.trusted ? '--approve' : '--no-approve',
        ...(setup.declared.no_context_files === true ? ['--no-context-files'] : []),
        // In pi's editor a mention only completes the path, and the prompt goes out as it was typed.
        ...['--print', promptWithMention(setup)],
      ],
      env: { PI_OFFLINE: '1' },
      homeFiles: overlayHomeJson(setup, `${userDir(setup)}/models.json`, { providers: { briefed: provider } }),
    };
  },
  toolCall: toolCalls({
    read: ({ path }) => ['read', { path }],
    list: ({ path }) => ['bash', { command: `ls ${shellWord(path)}` }],
    shell: ({ command }) => ['bash', { command }],
    write: ({ path, content }) => ['write', { path, content }],
    // pi has no sub-agents.
    delegate: () => null,
  }),
  shellUse: shellTools({ bash: {} }),
  reportsFailure: ({ text }) => /^E[A-Z]+: |(?:^|\n)Command exited with code \d+$/.test(text),
  exitCode: exitCodeBy(/Command exited with code (\d+)$/, { omitsZero: true }),
  frames: (request, context) => textsBy(request, 'system').flatMap((text) => unframe(text, context)),
  additions: (request) => listXmlEntries(textsBy(request, 'system')),
};

/** Relative to the home directory. */
function userDir({ env, home, cwd }: LaunchSetup): string {
  const moved = env.PI_CODING_AGENT_DIR && resolve(cwd, env.PI_CODING_AGENT_DIR.replace(/^~(?=\/|$)/, home));
  return moved && isInside(home, moved) ? relative(home, moved) : '.pi/agent';
}

/** SYSTEM.md and APPEND_SYSTEM.md come first and are not named. */
function unframe(prompt: string, { isFile }: FrameContext): Frame[] {
  const contextAt = prompt.indexOf('\n\n<project_context>\nProject-specific instructions and guidelines:\n\n');
  const tailAt = prompt.search(/\n\n<(?:skills>\nThe following skills|model>\nYou are powered by|cwd>\n.*\n<\/cwd>)/);
  const head = prompt.slice(0, contextAt >= 0 ? contextAt : tailAt >= 0 ? tailAt : undefined);
  const addendum = /\n\n<addendum>\n([\s\S]*)\n<\/addendum>$/.exec(head);
  const preamble = head.slice(0, addendum?.index);
  const unnamed = [...(preamble.startsWith(OWN_PREAMBLE) ? [] : [preamble]), ...(addendum?.slice(1) ?? [])];
  return [
    ...unnamed.filter((text) => !UNREAD_FILE.test(text)).map((text) => ({ text })),
    ...splitSections(prompt.slice(head.length), {
      header: /(?<=(?:guidelines:|<\/project_instructions>)\n\n)<project_instructions path="(.+)">\n/g,
      footer: '\n</project_instructions>',
      isFile,
    }),
  ];
}
