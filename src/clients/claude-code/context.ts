// The real client shows these rules on the layouts named `context-*` in test/data/measured/claude-code.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import { type Ledger, type LedgerEntry, skipped, type Verdict } from '../../briefing/ledger.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, basename, child, dirname, isInside } from '../../tree/paths.js';
import { type Definition, entryOf, excludedBy } from '../model/definitions.js';
import type { Session } from '../model/loader.js';
import { AS_LINE, offer, settleNames } from '../model/offers.js';
import { lastValue, readLayers } from '../model/parts.js';
import { listHooks, listServers } from '../model/programs.js';
import { headerOf, projectFolders, readAgents, readStyles, userFolders } from './definitions.js';
import { listPlugins, listUnusedParts, type Plugin } from './plugins.js';
import type { ClaudeRun } from './run.js';
import { defaultModel } from './skill-budget.js';
import { findSkills, offerForTouch, offerSkills } from './skills.js';

const OWN_STYLES = /^(?:default|explanatory|learning|proactive|concise)$/i;

/** Records all that the launch is told beside its instruction files, and gives what later questions need. */
export function offerContext(
  run: ClaudeRun,
  ledger: Ledger,
): { offerFor(target: string): ContextEntry[] } & Pick<Session, 'whyNotOffered'> {
  const { view, cwd, context, settings } = run;
  const plugins = listPlugins(run, ledger);
  const skills = findSkills(run, plugins);
  const agents = findAgents(run, plugins);
  const ofPlugins = plugins.flatMap((plugin) => plugin.settings);
  const hooked = [...settings.layers, ...ofPlugins];
  const served = readLayers(
    view,
    ancestors(cwd).map((dir) => child(dir, '.mcp.json')),
    'json',
    ledger.fork(),
  );
  const events = context.state === 'subagent' ? ['SubagentStart'] : ['SessionStart', 'UserPromptSubmit'];
  if (skills.length > 0) ledger.model = settings.model ?? defaultModel(run);
  ledger.context.push(
    ...sendAgentPrompt(run, agents),
    ...sendStyle(run, ledger),
    ...agents.map((one) => offer(one, AS_LINE)),
    ...offerSkills(run, skills),
    ...plugins.flatMap((plugin) => listUnusedParts(run, plugin)),
    ...listHooks(context, hooked, events),
    ...listServers(context, [...served, ...ofPlugins], 'mcpServers'),
  );
  return {
    offerFor: (target) => [
      ...offerForTouch(run, skills, target),
      ...listHooks(context, hooked, ['PreToolUse', 'PostToolUse']).map((hook) => ({
        ...hook,
        phase: 'lazy' as const,
        inputs: [],
      })),
    ],
    whyNotOffered: ({ path, folder, owner }) =>
      folder === '.claude/skills' &&
      owner !== cwd &&
      isInside(cwd, owner) &&
      basename(path) === 'SKILL.md' &&
      dirname(dirname(path)) === child(owner, folder)
        ? { status: 'conditional', reason: 'awaits-directory' }
        : null,
  };
}

/** The nearest folder wins a name. Within one folder, the disk's order decides. */
function findAgents(run: ClaudeRun, plugins: readonly Plugin[]): Definition[] {
  const { view, settings } = run;
  const { hidesAgents } = run.behaviour;
  const found = [
    ...[...projectFolders(run, 'agents'), ...userFolders(run, 'agents')].flatMap((folder) =>
      settleNames(view, readAgents(run, folder), hidesAgents ? 'chance' : 'all'),
    ),
    ...plugins.flatMap(({ name, folders }) => folders('agents').flatMap((folder) => readAgents(run, folder, name))),
  ];
  return settleNames(view, found, hidesAgents ? 'first' : 'all').map((one) => {
    const rules = ['Agent', 'Task'].flatMap((tool) => [tool, `${tool}(${one.name})`]);
    const denial = settings.layers.find(({ values }) =>
      stringsOf(valueAt(values, 'permissions', 'deny')).some((rule) => rules.includes(rule)),
    );
    return denial && !one.verdict ? { ...one, ...excludedBy('permissions.deny', denial.origin) } : one;
  });
}

function sendAgentPrompt(run: ClaudeRun, agents: readonly Definition[]): ContextEntry[] {
  const { value, origin: cause } = lastValue(run.settings.layers, 'agent');
  const path = agents.find(({ name, verdict }) => name === value && !verdict)?.path;
  const text = path && headerOf(run, path).body.trim();
  if (!path || !text) return [];
  return [
    {
      kind: 'setting',
      name: 'agent',
      path,
      status: 'loaded',
      reason: 'replaces-prompt',
      setting: 'agent',
      cause,
      text,
    },
  ];
}

/** A style goes by the name in its frontmatter, and by its file's only where it has none. */
function sendStyle(run: ClaudeRun, ledger: Ledger): ContextEntry[] {
  const setting = 'outputStyle';
  const { value, origin } = lastValue(run.settings.layers, setting);
  if (typeof value !== 'string') return [];
  const styles = [...projectFolders(run, 'output-styles'), ...userFolders(run, 'output-styles')].flatMap((folder) =>
    readStyles(run, folder),
  );
  const style = styles.find(({ name }) => name === value);
  if (style) {
    const text = headerOf(run, style.path).body.trim();
    const entry = entryOf(style, { status: 'loaded', reason: 'configured', setting, cause: origin });
    return [text === '' ? entryOf(style, skipped('empty')) : { ...entry, text }];
  }
  const meant = styles.find(({ name, path }) =>
    [name, basename(path).slice(0, -3)].some((one) => one.toLowerCase() === value.toLowerCase()),
  );
  if (meant) ledger.problem(origin, 'idle', `${setting} names "${value}", and the style is called "${meant.name}"`);
  // A plugin may bring a style, and so may the home directory of the user whose own settings name it.
  else if (!OWN_STYLES.test(value) && !value.includes(':') && origin === child(run.cwd, '.claude/settings.json'))
    ledger.problem(origin, 'idle', `${setting} names "${value}", and the repository has no such style`);
  return [];
}

/** What a compaction leaves of a text, and what the default sub-agent gets of it. */
export function afterwards(
  { context, behaviour }: ClaudeRun,
  entry: LedgerEntry | ContextEntry,
  touched: readonly Ledger[],
): Verdict | null {
  const lost = skipped('not-kept');
  if ('kind' in entry) {
    if (entry.kind === 'skill' || entry.kind === 'command')
      return context.state === 'subagent' || behaviour.relistsSkills ? null : lost;
    return context.state === 'subagent' && entry.kind !== 'memory' ? lost : null;
  }
  if (entry.phase === 'launch') return null;
  if (context.state === 'subagent' || basename(entry.path) === 'AGENTS.md') return lost;
  // The client reads the last five files again. Imports count among those, and in older releases all instruction files.
  const hasImports = touched.some(({ entries }) => entries.some(({ importedBy }) => importedBy !== undefined));
  return behaviour.restoresTouched && context.trigger === 'read' && !hasImports
    ? null
    : { status: 'unknown', reason: 'indeterminate', setting: 'which files the agent read last' };
}
