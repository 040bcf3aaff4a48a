// The real client shows these rules on the layouts named `context-*` in test/data/measured/codex.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, parseData, stringAt, valueAt } from '../../text/structured.js';
import { child, dirname, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { type Definition, type DefinitionReader, readDefinitions, refused } from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { type Framing, offer, settleNames } from '../model/offers.js';
import { lastValue, readLayers, readText } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import type { CodexSettings } from './settings.js';
import { offerSkills } from './skills.js';

const PROMPT_FILE = 'model_instructions_file';
/** Keys that older releases read. */
const RETIRED_KEYS = ['experimental_instructions_file'];
const AS_ROLE: Framing = (name, description) => `${name}: {\n${description}`;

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
    ...offerRoles(context, settings),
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

const ROLE_KEYS = ['name', 'description', 'developer_instructions'];

/** A role may hold any key of config.toml, and one that the client does not know costs the whole role. */
const USUAL_KEYS =
  /^(?:model(?:_provider|_reasoning_effort|_reasoning_summary|_verbosity)?|nickname_candidates|sandbox_(?:mode|workspace_write)|approval_policy|mcp_servers|skills|features|web_search)$/;

const readRole: DefinitionReader = (text) => {
  const parsed = parseData(text, 'toml');
  if (!parsed.ok) return refused(`it is not valid TOML (${parsed.message.toLowerCase()})`);
  const [name, description, prompt] = ROLE_KEYS.map((key) => stringAt(parsed.value, key)?.trim());
  if (!name || !description || !prompt)
    return refused(`it has no ${ROLE_KEYS[[name, description, prompt].findIndex((one) => !one)]}`);
  const odd = Object.keys(parsed.value as object).find((key) => !ROLE_KEYS.includes(key) && !USUAL_KEYS.test(key));
  const doubt = {
    status: 'unknown',
    reason: 'indeterminate',
    setting: `whether the client knows the key ${odd}`,
  } as const;
  return { name, description, ...(odd !== undefined && { verdict: doubt }) };
};

function roleFileOf(config: string, role: unknown): string | null {
  const written = stringAt(role, 'config_file');
  return written === null ? null : resolve(dirname(config), written);
}

/** The file that a role in config.toml names needs no name or description. If it has one, that counts. */
function readDeclaredRole(view: FileView, config: string, key: string, role: unknown): Definition | null {
  const file = roleFileOf(config, role);
  const parsed = file !== null && view.isFile(file) ? parseData(readText(view, file), 'toml') : null;
  const own = (field: string) => (parsed?.ok && stringAt(parsed.value, field)?.trim()) || undefined;
  const description = own('description') ?? stringAt(role, 'description')?.trim();
  const place =
    file !== null && own('description') ? { path: file } : { path: config, key: `agents.${key}`, definition: role };
  const found: Definition = { kind: 'agent', name: own('name') ?? key, description: description ?? '', ...place };
  if (file !== null && !parsed?.ok)
    return { ...found, ...refused(`its config_file is ${parsed ? 'not valid TOML' : 'missing'}`) };
  return description ? found : null;
}

/** A nearer folder's role takes the place of one further up. */
function offerRoles({ view }: LoadContext, { dirs, userDir, layers, trusted }: CodexSettings): ContextEntry[] {
  const folders = [...dirs.toReversed().map((dir) => child(dir, '.codex')), ...(userDir ? [userDir] : [])];
  const roles = folders.flatMap((folder): Definition[] => {
    const path = child(folder, 'config.toml');
    const table = valueAt(layers.find(({ origin }) => origin === path)?.values, 'agents');
    const entries = Object.entries(isRecord(table) ? table : {});
    const declared = entries.flatMap(([name, role]) => readDeclaredRole(view, path, name, role) ?? []);
    const claimed = new Set(entries.map(([, role]) => roleFileOf(path, role)));
    const found = readDefinitions(
      view,
      'codex',
      ['agent', child(folder, 'agents')],
      { names: /\.toml$/ },
      readRole,
    ).filter((one) => !claimed.has(one.path));
    if (trusted || folder === userDir) return [...declared, ...found];
    return found.map((one) => ({ ...one, verdict: { status: 'skipped', reason: 'untrusted' } }));
  });
  const [shut, open] = [true, false].map((is) =>
    roles.filter(({ verdict }) => (verdict?.reason === 'untrusted') === is),
  );
  return [...settleNames(view, open ?? [], 'first'), ...(shut ?? [])].map((role) => offer(role, AS_ROLE));
}
