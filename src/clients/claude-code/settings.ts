import type { Ledger } from '../../briefing/ledger.js';
import { perText } from '../../memo.js';
import { isTameGlob } from '../../text/globs.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { picomatch } from '../../text/vendor.js';
import { child, dirname, resolve, toNativePath } from '../../tree/paths.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readSettings, type SettingsLayer } from '../model/parts.js';
import type { Behaviour } from './changes.js';
import type { OwnedCheckout } from './checkouts.js';
import { MAX_HOPS } from './imports.js';
import { isModelUpTo, lazyLimitFor } from './limits.js';
import { type Permissions, readPermissions } from './permissions.js';
import { findRejectedKey } from './validity.js';

const MODES = ['claude-md-or-agents-md', 'claude-md', 'claude-md-and-agents-md', 'managed-only'] as const;
export type Mode = (typeof MODES)[number];

/** The values of `projectInstructions`, the option's older name. */
const OLDER_MODES: Record<string, Mode> = {
  none: 'managed-only',
  'agents-fallback': 'claude-md-or-agents-md',
  both: 'claude-md-and-agents-md',
};
const PLUGIN_IDS = ['agents-md@builtin', 'cc-plugin-agents-md@builtin'];

/** On Linux, macOS and Windows. */
const MANAGED_DIRS = ['/etc/claude-code', '/Library/Application Support/ClaudeCode', '/C:/Program Files/ClaudeCode'];
const GUARDED_VARIABLES = ['CLAUDE_CODE_DISABLE_ATTACHMENTS', 'CLAUDE_CODE_SIMPLE'];

export interface Settings {
  /** Lowest precedence first. */
  layers: readonly SettingsLayer[];
  /** A variable, as the settings or the environment give it. */
  variable(name: string): unknown;
  /** The language model that is asked for, or undefined for the client's default. */
  model: string | undefined;
  /** `~/.claude`, or null when the user's own files do not count. */
  configDir: string | null;
  /** Where an organisation puts its own files. Null when there is none, or the user's own files do not count. */
  managedDir: string | null;
  mode: Mode;
  /** Whether imports and rule links may leave the launch directory. */
  approved: boolean;
  /** The variable that switches every instruction file off, if one is set. */
  disabledBy: string | null;
  /** In the bare mode, skills, sub-agents and hooks are off too. */
  isBare: boolean;
  /** The variable that switches lazy loading off, if one is set. */
  lazyDisabledBy: string | null;
  permissions: Permissions;
  /** How many UTF-16 units of one file a touch may add. */
  lazyLimit: number;
  /** With a language model up to 4.7, a nested AGENTS.md comes before the nested CLAUDE.md files and rules. */
  hasOlderModel: boolean;
  /** Where the client keeps its notes on this repository. Null when it keeps none, or they do not count. */
  memoryDir: string | null;
  /** The settings file whose `claudeMdExcludes` matches a path, or null. */
  excludedBy(path: string): string | null;
}

export function readClaudeSettings(
  context: LoadContext,
  behaviour: Behaviour,
  checkout: OwnedCheckout | null,
  ledger: Ledger,
): Settings {
  const { view, cwd, home, env, declared } = context;
  const configDir = home && (env.CLAUDE_CONFIG_DIR ? resolve(cwd, env.CLAUDE_CONFIG_DIR) : child(home, '.claude'));
  const read = (path: string | null) => {
    const layer = path === null ? null : readSettings(view, path, 'json', ledger);
    return layer && layer !== 'invalid' && isAccepted(layer, behaviour, ledger) ? [layer] : [];
  };
  const managedDir = (home && MANAGED_DIRS.find((dir) => view.isDir(dir))) ?? null;
  const personal = [...read(configDir && child(configDir, 'settings.json')), declaredLayer(declared)];
  const shared = projectSettingsFiles(cwd, checkout).flatMap(read);
  const managed = read(managedDir && child(managedDir, 'managed-settings.json'));
  const own = [...personal, ...managed];
  const layers = [...personal, ...shared, ...managed];
  noteUnapplied(context, checkout, shared, ledger);

  const variable = (name: string) =>
    lastValue(behaviour.guardsVariables && GUARDED_VARIABLES.includes(name) ? own : layers, 'env', name).value ??
    env[name];
  const firstOn = (...names: string[]) =>
    names.find((name) => /^(?:1|true|yes|on)$/i.test(String(variable(name)).trim())) ?? null;

  const excludes = layers.flatMap(({ values, origin }) =>
    stringsOf(values.claudeMdExcludes).map((pattern) => ({ pattern, origin })),
  );
  ledger.setting(
    'claude_md_excludes',
    [...new Set(excludes.map(({ pattern }) => pattern))],
    excludes.at(-1)?.origin ?? 'default',
  );
  ledger.setting('import_max_hops', MAX_HOPS, 'default');

  const remembers =
    !firstOn('CLAUDE_CODE_DISABLE_AUTO_MEMORY') && lastValue(layers, 'autoMemoryEnabled').value !== false;
  const [model] = stringsOf(context.model ?? variable('ANTHROPIC_MODEL') ?? lastValue(layers, 'model').value);
  return {
    layers,
    variable,
    model,
    configDir,
    managedDir,
    mode: behaviour.readsAgentsMd ? readMode(own, layers, ledger) : 'claude-md',
    approved: readApproval(context, checkout, ledger),
    disabledBy: firstOn('CLAUDE_CODE_DISABLE_CLAUDE_MDS', 'CLAUDE_CODE_SIMPLE'),
    isBare: firstOn('CLAUDE_CODE_SIMPLE') !== null,
    lazyDisabledBy: firstOn('CLAUDE_CODE_DISABLE_ATTACHMENTS'),
    permissions: readPermissions(context, layers, own),
    lazyLimit: lazyLimitFor(model),
    hasOlderModel: isModelUpTo(7, model),
    memoryDir: remembers ? memoryDirOf(context, layers, configDir, checkout) : null,
    excludedBy: excluder(context, excludes, ledger),
  };
}

/** The shared settings count only in the launch directory. The personal ones also count at the repository's root. */
function projectSettingsFiles(cwd: string, checkout: OwnedCheckout | null): string[] {
  const personal = new Set([cwd, checkout?.owner ?? cwd]);
  return [
    child(cwd, '.claude/settings.json'),
    ...[...personal].map((dir) => child(dir, '.claude/settings.local.json')),
  ];
}

function isAccepted({ values, origin }: SettingsLayer, behaviour: Behaviour, ledger: Ledger): boolean {
  const key = findRejectedKey(values, behaviour.forgivesSettings);
  if (key !== null) ledger.problem(origin, 'invalid', `the value of ${key} is not allowed`);
  return key === null;
}

function declaredLayer(declared: LoadContext['declared']): SettingsLayer {
  const options = { instructionFiles: declared.instruction_files };
  const values = { claudeMdExcludes: declared.claude_md_excludes, pluginConfigs: { 'agents-md@builtin': { options } } };
  return { origin: 'manifest', values };
}

/** Reports the settings that a repository holds in a place where the client does not take them. */
function noteUnapplied(
  { view, cwd }: LoadContext,
  checkout: OwnedCheckout | null,
  shared: SettingsLayer[],
  ledger: Ledger,
): void {
  const note = (path: string, detail: string) => ledger.problem(path, 'not-applied', detail);
  for (const layer of shared)
    if (optionIn([layer], 'instructionFiles').value !== undefined) note(layer.origin, 'instructionFiles');
  if (!checkout || checkout.root === cwd) return;
  const atRoot = readSettings(view, child(checkout.root, '.claude/settings.json'), 'json', ledger.fork());
  if (atRoot && atRoot !== 'invalid' && stringsOf(atRoot.values.claudeMdExcludes).length > 0)
    note(atRoot.origin, 'claudeMdExcludes');
}

function optionIn(layers: readonly SettingsLayer[], name: string): { value: unknown; origin: string } {
  const found = layers.flatMap((layer) =>
    PLUGIN_IDS.map((id) => lastValue([layer], 'pluginConfigs', id, 'options', name)),
  );
  return found.findLast(({ value }) => value !== undefined) ?? { value: undefined, origin: 'default' };
}

/** AGENTS.md support is a built-in plugin. Only the user can set its option, but a repository can switch it off. */
function readMode(own: readonly SettingsLayer[], layers: readonly SettingsLayer[], ledger: Ledger): Mode {
  const off = PLUGIN_IDS.map((id) => lastValue(layers, 'enabledPlugins', id)).findLast(
    ({ value }) => value !== undefined,
  );
  if (off?.value === false) return ledger.setting('instruction_files', 'claude-md', off.origin);
  const option = optionIn(own, 'instructionFiles');
  const mode = MODES.find((known) => known === option.value) ?? MODES[0];
  const older = optionIn(own, 'projectInstructions');
  if (mode !== MODES[0] || older.value === undefined) return ledger.setting('instruction_files', mode, option.origin);
  const meant = valueAt(OLDER_MODES, String(older.value)) as Mode | undefined;
  return ledger.setting('instruction_files', meant ?? 'claude-md', older.origin);
}

/** The answer to the client's one-time question, which it keeps for each repository in `~/.claude.json`. */
function readApproval(
  { view, cwd, home, env, declared }: LoadContext,
  checkout: OwnedCheckout | null,
  ledger: Ledger,
): boolean {
  const name = 'external_imports_approved';
  if (typeof declared[name] === 'boolean') return ledger.setting(name, declared[name], 'manifest');
  const state =
    home && readSettings(view, resolve(cwd, `${env.CLAUDE_CONFIG_DIR || home}/.claude.json`), 'json', ledger);
  if (!state || state === 'invalid') return ledger.setting(name, false, 'default');
  const project = toNativePath(checkout?.owner ?? cwd).replaceAll('\\', '/');
  const { value, origin } = lastValue([state], 'projects', project, 'hasClaudeMdExternalIncludesApproved');
  return ledger.setting(name, Boolean(value), origin);
}

/** The client shortens a folder name of over 200 characters with a hash. Such a folder is not found here. */
function memoryDirOf(
  context: LoadContext,
  layers: readonly SettingsLayer[],
  configDir: string | null,
  checkout: OwnedCheckout | null,
): string | null {
  const [chosen] = stringsOf(lastValue(layers, 'autoMemoryDirectory').value);
  if (chosen !== undefined && /^~?\//.test(chosen)) return resolveWithHome(context, '/', chosen);
  const project = toNativePath(checkout?.owner ?? context.cwd).replace(/[^a-zA-Z0-9]/g, '-');
  return configDir && child(configDir, `projects/${project}/memory`);
}

const compile = perText((glob) => picomatch()(glob, { dot: true, windows: false }));

/** Patterns are matched against absolute paths, so `pkg/CLAUDE.md` excludes nothing. */
function excluder(
  { view }: LoadContext,
  excludes: readonly { pattern: string; origin: string }[],
  ledger: Ledger,
): Settings['excludedBy'] {
  const tests = excludes.flatMap(({ pattern: written, origin }) => {
    const pattern = written.replaceAll('\\', '/');
    if (pattern === '') return [];
    if (!isTameGlob(pattern)) {
      ledger.fail('beyond-limit', { setting: 'claudeMdExcludes', ...(origin.startsWith('/') && { cause: origin }) });
      return [];
    }
    // The fixed start of an absolute pattern may hold a link. The client tries it resolved as well.
    const fixed = pattern.startsWith('/') ? dirname(pattern.replace(/\/?[*?{[].*$|\/$/s, '')) : '/';
    const spellings = fixed === '/' ? [pattern] : [pattern, view.realPath(fixed) + pattern.slice(fixed.length)];
    return spellings.map((spelling) => ({ matches: compile(spelling), origin }));
  });
  return (path) => tests.find(({ matches }) => matches(toNativePath(path).replaceAll('\\', '/')))?.origin ?? null;
}
