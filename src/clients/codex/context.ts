// The real client shows these rules on the layouts named `context-*` in test/data/measured/codex.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { child, dirname, resolve } from '../../tree/paths.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readLayers, readText } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import { offerRoles } from './roles.js';
import type { CodexSettings } from './settings.js';
import { offerSkills } from './skills.js';

const PROMPT_FILE = 'model_instructions_file';
/** Keys that older releases read. */
const RETIRED_KEYS = ['experimental_instructions_file'];

export function offerContext(context: LoadContext, settings: CodexSettings, ledger: Ledger): void {
  const { layers, project, dirs, trusted } = settings;
  const hookFiles = readLayers(
    context.view,
    (trusted ? dirs : []).map((dir) => child(dir, '.codex/hooks.json')),
    'json',
    ledger.fork(),
  );
  for (const { origin, values } of project)
    for (const key of RETIRED_KEYS)
      if (key in values) ledger.problem(origin, 'idle', `${key} is no longer read; ${PROMPT_FILE} took its place`);
  const files = layers.filter(({ origin }) => origin.startsWith('/'));
  ledger.context.push(
    ...sendPrompt(context, settings, ledger),
    ...sendValue(settings, 'developer_instructions', 'configured'),
    ...offerSkills(context, settings, ledger),
    ...offerRoles(context, settings, ledger),
    ...listHooks(context, [...files, ...hookFiles], ['SessionStart', 'UserPromptSubmit']),
    ...listServers(context, files, 'mcp_servers'),
  );
}

function sendValue({ layers }: CodexSettings, key: string, reason: 'configured' | 'replaces-prompt'): ContextEntry[] {
  const { value: text, origin: path } = lastValue(layers, key);
  if (typeof text !== 'string' || text.trim() === '' || !path.startsWith('/')) return [];
  return [{ kind: 'setting', name: key, path, key, status: 'loaded', reason, setting: key, text }];
}

/** The file is named from the folder of its config.toml. One that is missing or blank stops the client. */
function sendPrompt({ view }: LoadContext, settings: CodexSettings, ledger: Ledger): ContextEntry[] {
  const { value, origin } = lastValue(settings.layers, PROMPT_FILE);
  if (typeof value !== 'string') return sendValue(settings, 'instructions', 'replaces-prompt');
  const path = resolve(dirname(origin), value);
  const text = readText(view, path).trim();
  if (text === '') {
    ledger.problem(origin, 'invalid', `${PROMPT_FILE} names ${value}, which is missing or empty`);
    ledger.fail('client-fails', { cause: origin });
  }
  return [
    {
      kind: 'setting',
      name: PROMPT_FILE,
      path,
      status: 'loaded',
      reason: 'replaces-prompt',
      setting: PROMPT_FILE,
      cause: origin,
      text,
    },
  ];
}
