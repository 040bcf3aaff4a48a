import { declarationsOf } from '../../protocol/additions.js';
import {
  type Driver,
  exitCodeBy,
  type Frame,
  type FrameContext,
  promptWithMention,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import { overlayHomeJson, textsBy } from '../../protocol/sections.js';
import { splitFrontmatter } from '../../text/frontmatter.js';
import { shellWord } from '../../text/shell.js';
import { valueAt } from '../../text/structured.js';
import { basename, child } from '../../tree/paths.js';
import { scanValue } from '../model/definitions.js';
import { PLACES } from './facts.js';

const SETTINGS = '.cline/data/settings';
const PROVIDER = 'openai-compatible';

export const clineCliDriver: Driver = {
  id: 'cline-cli',
  command: 'cline',
  distribution(_, { os, arch }) {
    const name = `@cline/cli-${os}-${arch}`;
    return { kind: 'npm', package: name, executables: [`node_modules/${name}/bin/cline`] };
  },
  timeoutSeconds: 60,
  writesToRepository: false,
  protocols: ['openai-chat'],
  launch(setup) {
    const settings = {
      provider: PROVIDER,
      apiKey: setup.apiKey,
      model: setup.model ?? SCRIPTED_MODEL,
      baseUrl: `${setup.url}/v1`,
    };
    const providers = { [PROVIDER]: { settings, updatedAt: new Date(0).toISOString(), tokenSource: 'manual' } };
    return {
      args: ['--auto-approve', 'true', promptWithMention(setup)],
      // It asks git for the root, and in a sandbox the copy is a file system of its own.
      env: { CLINE_NO_AUTO_UPDATE: '1', CLINE_SESSION_BACKEND_MODE: 'local', GIT_DISCOVERY_ACROSS_FILESYSTEM: '1' },
      homeFiles: {
        ...overlayHomeJson(setup, `${SETTINGS}/global-settings.json`, { telemetryOptOut: true }),
        ...overlayHomeJson(setup, `${SETTINGS}/providers.json`, { version: 1, lastUsedProvider: PROVIDER, providers }),
      },
    };
  },
  toolCall: toolCalls({
    read: ({ path }) => ['read_files', { files: [{ path }] }],
    list: ({ path }) => ['run_commands', { commands: [`ls ${shellWord(path)}`] }],
    shell: ({ command }) => ['run_commands', { commands: [command] }],
    write: ({ path, content, current }) => ['editor', { path, old_text: current, new_text: content }],
    // A run with a prompt is offered no sub-agents.
    delegate: () => null,
  }),
  finish: { name: 'submit_and_exit', input: { summary: 'The task is done.', verified: true } },
  shellUse({ name, input }) {
    if (name !== 'run_commands') return null;
    const listed = [valueAt(input, 'commands') ?? []].flat();
    const scripts = listed.filter((script) => typeof script === 'string');
    return { command: scripts.join('\n') || null, hidesCommands: scripts.length < listed.length };
  },
  reportsFailure: ({ text }) => /"success":false/.test(text),
  exitCode: exitCodeBy(/Command exited with code (\d+)/, { omitsZero: true }),
  frames: (request, context) => textsBy(request, 'system').flatMap((text) => unframe(text, context)),
  additions: (request) =>
    declarationsOf(request, 'skills')
      .flatMap((text) => / Available skills: (.*)\.$/.exec(text)?.[1]?.split(', ') ?? [])
      .map((name) => ({ kind: 'skill', name, text: name })),
};

/** Each rule stands under a heading with its name. Such a line is a heading only where a file of that name begins so. */
function unframe(prompt: string, { cwd, home, isFile, read, list }: FrameContext): Frame[] {
  const at = prompt.search(/^# Rules\n+## /m);
  if (at < 0) return [];
  const places = [
    ...PLACES.project.map((place) => child(cwd, place)),
    ...PLACES.home.map((place) => child(home, place)),
  ];
  const files = places
    .flatMap((place) => (isFile(place) ? place : list(place).filter(isFile)))
    .map((path) => {
      const text = read(path) ?? '';
      const frontmatter = splitFrontmatter(text);
      const names = [scanValue(frontmatter?.source ?? '', 'name'), basename(path).replace(/(?<=.)\.\w+$/, '')];
      const isAgentsFile = basename(path) === 'AGENTS.md';
      return {
        path,
        names: isAgentsFile ? [...names, 'Workspace AGENTS.md', 'Global AGENTS.md'] : names,
        bodies: [text, text.slice(frontmatter?.end)].map((body) => body.trim()).filter(Boolean),
      };
    });
  const frames: Frame[] = [];
  let end = at;
  for (const { 0: heading, 1: name, index } of prompt.matchAll(/^## (.+)\n/gm)) {
    if (index < end) continue;
    const start = index + heading.length;
    const [found] = files
      .flatMap(({ path, names, bodies }) => (names.includes(name) ? bodies.map((text) => ({ path, text })) : []))
      .filter(({ text }) => prompt.startsWith(text, start))
      .reverse()
      .sort((a, b) => b.text.length - a.text.length);
    if (!found) continue;
    frames.push(found);
    end = start + found.text.length;
  }
  return frames;
}
