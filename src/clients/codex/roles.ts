// Codex's sub-agents. The real client shows these rules on the layouts named `context-*` in test/data/measured/codex.jsonl.
import type { ContextEntry, ContextVerdict } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, parseData, stringAt, valueAt } from '../../text/structured.js';
import { child, dirname, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { type Definition, type DefinitionReader, excludedBy, readDefinitions, refused } from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { type Framing, offer, settleNames } from '../model/offers.js';
import { lastValue, readText } from '../model/parts.js';
import { type LanguageModel, languageModelOf } from './language-models.js';
import type { CodexSettings } from './settings.js';

const AS_ROLE: Framing = (name, description) => `${name}: {\n${description}`;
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
export function offerRoles(context: LoadContext, settings: CodexSettings, ledger: Ledger): ContextEntry[] {
  const { view } = context;
  const { dirs, userDir, layers, trusted } = settings;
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
  const model = languageModelOf(context, settings);
  if (roles.length > 0) ledger.model = model.name;
  const lack = whyNoTool(settings, model);
  return [...settleNames(view, open ?? [], 'first'), ...(shut ?? [])].map((role) =>
    offer({ ...role, verdict: role.verdict ?? lack }, AS_ROLE),
  );
}

/** The roles are listed in the tool that starts one. The verdict says why the first request lacks that tool. */
function whyNoTool({ layers }: CodexSettings, model: LanguageModel): ContextVerdict | undefined {
  const at = (key: string) => lastValue(layers, ...key.split('.'));
  const offBy = (key: string, off: unknown) =>
    at(key).value === off ? excludedBy(key, at(key).origin).verdict : undefined;
  if ([at('features.multi_agent_v2'), at('features.multi_agent_v2.enabled')].some(({ value }) => value === true))
    return undefined;
  const feature = at('features.multi_agent').value === undefined ? 'features.collab' : 'features.multi_agent';
  const off = offBy('agents.enabled', false) ?? (model.agentTools ? undefined : offBy(feature, false));
  if (off || model.agentTools === 2) return off;
  const searched = { status: 'conditional', reason: 'awaits-search', detail: model.name } as const;
  return offBy('agents.max_depth', 0) ?? (model.searchesTools ? searched : undefined);
}
