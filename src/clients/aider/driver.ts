import {
  type Driver,
  type Frame,
  type FrameContext,
  type LaunchSetup,
  SCRIPTED_MODEL,
  type Step,
} from '../../protocol/driver.js';
import { isGitRoot, splitSections, textsBy } from '../../protocol/sections.js';
import { shellWord } from '../../text/shell.js';
import { isRecord, parseData } from '../../text/structured.js';
import { ancestors, isInside, resolve } from '../../tree/paths.js';

const OWN_FILES = '.briefed/aider';
const READ_ONLY = 'Here are some READ ONLY files, provided for your reference.\n';
const EDITABLE = 'I have *added these files to the chat* so you can go ahead and edit them.\n';
/** Names, in the prompt, a file that the run itself put in the chat. */
const AT_HAND = 'File at hand: ';
/** aider picks the first of these fences that no file in the chat uses. */
const FENCE = '`{3,4}|<(?:source|code|pre|codeblock|sourcecode)>';

const SWITCHES = [
  ...['--yes-always', '--no-check-update', '--no-show-release-notes', '--no-show-model-warnings', '--no-analytics'],
  ...['--no-gitignore', '--no-auto-commits', '--no-dirty-commits', '--no-auto-lint', '--no-auto-test'],
  ...['--no-restore-chat-history', '--no-detect-urls', '--no-pretty', '--no-fancy-input', '--no-browser'],
  // The map quotes parts of source files. It is not an instruction, and it is slow to make.
  ...['--map-tokens', '0'],
];

/**
 * aider gives the language model no tools. Its user takes each step, with a command, so the steps run from a script
 * before the one request: `/add` to read, write or mention a file, and `/run` for the shell.
 */
export const aiderDriver: Driver = {
  id: 'aider',
  command: 'aider',
  distribution: () => ({ kind: 'pypi', package: 'aider-chat', executables: ['bin/aider'] }),
  timeoutSeconds: 240,
  // Outside a repository it makes one, and `/add` creates a file that is missing.
  writesToRepository: true,
  protocols: ['openai-chat'],
  toolless: true,
  shellUse: () => null,
  launch(setup) {
    const { home, out, mention } = setup;
    const model = `openai/${setup.model ?? SCRIPTED_MODEL}`;
    const steps: Step[] = [...(mention ? [{ kind: 'read' as const, path: mention }] : []), ...setup.steps];
    const atHand = steps.flatMap((step) => (step.kind === 'read' || step.kind === 'write' ? AT_HAND + step.path : []));
    const limits = { max_input_tokens: 100_000_000, max_output_tokens: 4096, litellm_provider: 'openai', mode: 'chat' };
    return {
      args: [
        ...SWITCHES,
        ...['--model', model, '--weak-model', model, '--editor-model', model, '--edit-format', 'whole'],
        ...['--openai-api-base', `${setup.url}/v1`, '--openai-api-key', setup.apiKey],
        ...['--model-metadata-file', `${home}/${OWN_FILES}/models.json`],
        ...['--input-history-file', `${out}/input-history`, '--chat-history-file', `${out}/chat-history.md`],
        ...(steps.length > 0 ? ['--load', `${home}/${OWN_FILES}/steps`] : []),
        ...['--message', [setup.prompt, ...atHand].join('\n')],
      ],
      env: { LITELLM_LOCAL_MODEL_COST_MAP: 'True', PYTHONUTF8: '1' },
      homeFiles: {
        [`${OWN_FILES}/models.json`]: JSON.stringify({ [model]: limits }),
        [`${OWN_FILES}/steps`]: steps.flatMap(toCommand).join('\n'),
        ...declareOptions(setup),
      },
    };
  },
  toolCall: () => null,
  frames(request, context) {
    const texts = textsBy(request, 'user');
    const isListing = (text: string) => text.startsWith(READ_ONLY) || text.startsWith(EDITABLE);
    const atHand = texts
      .filter((text) => !isListing(text))
      .flatMap((text) => text.split('\n').filter((line) => line.startsWith(AT_HAND)))
      .map((line) => line.slice(AT_HAND.length));
    return texts.filter(isListing).flatMap((text) => {
      const frames = unframe(text, atHand, context);
      // aider names a file by its real path, so one that was added through a link is known by its text.
      const isAtHand = ({ path = '' }: Frame) =>
        atHand.some((added) => isInside(added, path) || context.read(added) === context.read(path));
      return text.startsWith(READ_ONLY) ? frames : frames.filter((frame) => !isAtHand(frame));
    });
  },
};

function toCommand(step: Step): string[] {
  if (step.kind === 'read' || step.kind === 'write') return [`/add "${step.path}"`];
  if (step.kind === 'list') return [`/run ls ${shellWord(step.path)}`];
  return step.kind === 'shell' ? [`/run ${step.command}`] : [];
}

/** JSON is YAML too. */
function declareOptions({ declared, readHome }: LaunchSetup): Record<string, string> {
  if (Object.keys(declared).length === 0) return {};
  const user = parseData(readHome('.aider.conf.yml') ?? '{}', 'yaml');
  return user.ok && isRecord(user.value) ? { '.aider.conf.yml': JSON.stringify({ ...user.value, ...declared }) } : {};
}

/**
 * Names are relative to aider's root. That is the git root, or without git a directory that holds the files in the
 * chat. Of the directories that it could be, the one is taken from which the names lead to the most text.
 */
function unframe(listing: string, atHand: readonly string[], { cwd, isFile, read }: FrameContext): Frame[] {
  const fence = new RegExp(`\\n\\n.+\\n(${FENCE})\\n`).exec(listing)?.[1] ?? '```';
  const readings = [...new Set([cwd, ...atHand].flatMap(ancestors))].map((base) => {
    const frames = splitSections(listing, {
      header: new RegExp(`(?<=\\n)\\n(.+)\\n${fence}\\n`, 'g'),
      footer: `${fence.replace('<', '</')}\n`,
      isFile: (name) => isFile(resolve(base, name)),
    }).map(({ path = '', text }) => ({ path: resolve(base, path), text }));
    const fitting = frames.filter(({ path, text }) => read(path)?.replace(/\r\n?/g, '\n') === text);

    return { frames, score: 2 * (fitting.length + frames.length) + Number(isGitRoot(base, isFile)) };
  });
  return readings.toSorted((a, b) => b.score - a.score)[0]?.frames ?? [];
}
