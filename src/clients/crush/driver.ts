import {
  type Driver,
  exitCodeBy,
  type LaunchSetup,
  promptWithMention,
  SCRIPTED_MODEL,
  toolCalls,
} from '../../protocol/driver.js';
import type { Protocol } from '../../protocol/exchange.js';
import { splitSections, textsBy } from '../../protocol/sections.js';
import { shellTools } from '../../protocol/shell-use.js';
import { isRecord, mergeData, parseData, stringsOf, valueAt } from '../../text/structured.js';
import { relative, resolve } from '../../tree/paths.js';

const OWN_SETTINGS = '.briefed/crush';
const PROVIDER_TYPES: Partial<Record<Protocol, string>> = {
  'openai-chat': 'openai-compat',
  'openai-responses': 'openai',
  'anthropic-messages': 'anthropic',
};

export const crushDriver: Driver = {
  id: 'crush',
  command: 'crush',
  distribution: () => ({ kind: 'conda', package: 'crush', executables: ['bin/crush'] }),
  timeoutSeconds: 60,
  writesToRepository: false,
  protocols: ['openai-chat', 'openai-responses', 'anthropic-messages'],
  launch(setup) {
    const model = setup.model ?? SCRIPTED_MODEL;
    const choice = `briefed/${model}`;
    return {
      args: [
        ...['run', '--quiet', '--data-dir', `${setup.out}/data`, '--model', choice, '--small-model', choice],
        promptWithMention(setup),
      ],
      env: {
        CRUSH_GLOBAL_DATA: `${setup.home}/${OWN_SETTINGS}`,
        CRUSH_DISABLE_PROVIDER_AUTO_UPDATE: '1',
        CRUSH_DISABLE_METRICS: '1',
      },
      homeFiles: { [`${OWN_SETTINGS}/crush.json`]: writeSettings(setup, model) },
    };
  },
  toolCall: toolCalls({
    read: ({ path }) => ['view', { file_path: path }],
    list: ({ path }) => ['ls', { path }],
    shell: ({ command }) => ['bash', { command, description: 'probe' }],
    write: ({ path, content }) => ['write', { file_path: path, content }],
    delegate: ({ prompt }) => ['agent', { prompt }],
  }),
  shellUse: shellTools({ bash: { directory: 'working_dir', background: 'run_in_background' } }),
  reportsFailure: ({ text }) =>
    /^(?:File not found|Path is a directory|File is too large|File content is not valid|tool not found)|^Exit code \d+$/m.test(
      text.slice(0, 4096),
    ),
  exitCode: exitCodeBy(/Exit code (\d+)\s*(?:<cwd>.*)?$/, { omitsZero: true }),
  frames: (request, { isFile }) =>
    textsBy(request, 'system').flatMap((text) =>
      splitSections(text, {
        header: /(?<=(?:<memory>|<\/file>)\n\n)<file path="(.+)">\n/g,
        footer: '\n</file>',
        isFile,
      }),
    ),
};

/** The new file replaces the second of the user's two settings files, and so carries that file's values. */
function writeSettings(setup: LaunchSetup, model: string): string {
  const { env, home, cwd } = setup;
  const dir = env.CRUSH_GLOBAL_DATA || `${env.XDG_DATA_HOME || `${home}/.local/share`}/crush`;
  const text = setup.readHome(relative(home, resolve(cwd, `${dir}/crush.json`))) || '{}';
  const user = parseData(text, 'json');
  if (!user.ok || !isRecord(user.value)) return text;
  const selected = { provider: 'briefed', model };
  const declared = stringsOf(setup.declared.context_paths);
  const paths = [...stringsOf(valueAt(user.value, 'options', 'context_paths')), ...declared];
  return JSON.stringify(
    mergeData(user.value, {
      providers: {
        briefed: {
          type: PROVIDER_TYPES[setup.protocol],
          base_url: setup.protocol === 'anthropic-messages' ? setup.url : `${setup.url}/v1`,
          api_key: setup.apiKey,
          models: [{ id: model, name: model, context_window: 100_000_000, default_max_tokens: 4096 }],
        },
      },
      models: { large: selected, small: selected },
      ...(declared.length > 0 ? { options: { context_paths: paths } } : {}),
    }),
  );
}
