import { type Addition, listLineEntries } from '../../protocol/additions.js';
import {
  type Driver,
  exitCodeBy,
  type Frame,
  type FrameContext,
  promptWithMention,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import { overlayHomeJson, splitSections, textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';

const CUT_NOTICE = /\n\.\.\. \[truncated - guidelines exceed \d+ character limit\]$/;
const NESTED_SKILLS = { heading: 'now available via the Skill tool:\n', head: /^- ([a-z0-9-]+): /gm };
const DROIDS_HEADING = /\nCustom droids available .*\n/;
const DROIDS = { heading: '', head: /^- (.+?): /gm, stock: /^\(location: \w+\)$/ };

export const droidDriver: Driver = {
  id: 'droid',
  command: 'droid',
  distribution(_, { os, arch }) {
    const name = `@factory/cli-${os}-${arch}`;
    return { kind: 'npm', package: name, executables: [`node_modules/${name}/bin/droid`] };
  },
  timeoutSeconds: 90,
  writesToRepository: false,
  protocols: ['openai-chat'],
  launch(setup) {
    const model = {
      model: setup.model ?? SCRIPTED_MODEL,
      displayName: 'briefed',
      baseUrl: `${setup.url}/v1`,
      apiKey: setup.apiKey,
      provider: 'generic-chat-completion-api',
    };
    return {
      args: ['exec', '--skip-permissions-unsafe', '--model', 'custom:briefed-0', promptWithMention(setup)],
      env: { FACTORY_DROID_AUTO_UPDATE_ENABLED: 'false', OTEL_SDK_DISABLED: 'true' },
      homeFiles: overlayHomeJson(setup, '.factory/settings.json', { cloudSessionSync: false, customModels: [model] }),
    };
  },
  toolCall: toolCalls({
    read: ({ path }) => ['Read', { file_path: path }],
    list: ({ path }) => ['LS', { directory_path: path }],
    shell: ({ command }) => ['Execute', { command, summary: 'probe', riskLevel: 'low', riskLevelReason: 'probe' }],
    write: ({ path, content }) => ['Create', { file_path: path, content }],
    // Its sub-agents are started by a daemon, which an offline run cannot reach.
    delegate: () => null,
  }),
  shellUse: shellTools({ Execute: { background: 'fireAndForget' } }),
  reportsFailure: ({ text }) => /^Error\b/.test(text),
  exitCode: exitCodeBy(/(?:exited with code|exit code:) (\d+)/i),
  frames: (request, context) => textsBy(request, 'user', 'tool').flatMap((text) => unframe(text, context)),
  additions(request, context) {
    const texts = textsBy(request, 'user', 'tool');
    return [
      ...texts.flatMap(listSkills),
      ...listLineEntries('skill', texts, NESTED_SKILLS, context).map(withoutPlace),
      ...listLineEntries(
        'agent',
        texts.flatMap((text) => text.split(DROIDS_HEADING).slice(1)),
        DROIDS,
        context,
      ).map(withoutPlace),
    ];
  },
};

/** The user's own files are named from `~`. */
function unframe(text: string, { isFile, home }: FrameContext): Frame[] {
  const expand = (path: string) => path.replace(/^~(?=\/)/, home);
  return splitSections(text.replace(/<(\/?)design_guidelines>/g, '<$1coding_guidelines>'), {
    header: /^(?:% cat|##) (.+)\n<coding_guidelines>\n/gm,
    footer: '\n</coding_guidelines>',
    isFile: (path) => isFile(expand(path)),
  }).map(({ path = '', text: body }) => ({ path: expand(path), text: body.replace(CUT_NOTICE, '') }));
}

/** Each stands on one line, with or without its description. */
function listSkills(text: string): Addition[] {
  const lines = /\nAvailable skills \(.*\):\n([\s\S]*)\n<\/system-reminder>/.exec(text)?.[1]?.split('\n') ?? [];
  return lines.map((line) => {
    const [name = '', ...rest] = line.split(': ');
    return { kind: 'skill', name, text: line, description: rest.join(': ') };
  });
}

function withoutPlace({ text, description = '', ...entry }: Addition): Addition {
  const drop = (words: string) => words.replace(/ ?\((?:location: )?(?:project|personal)\)$/, '');
  return { ...entry, text: drop(text), description: drop(description) };
}
