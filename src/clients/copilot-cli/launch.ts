import { Ledger } from '../../briefing/ledger.js';
import { stringsOf } from '../../text/structured.js';
import { ancestors, chain, child, relative, resolve } from '../../tree/paths.js';
import type { LoadContext } from '../model/loader.js';
import { EXTRA_DIRS } from './facts.js';
import {
  AGENT_NAMES,
  findNamed,
  type NamedFile,
  NESTED_NAMES,
  namedFile,
  OWN_NAME,
  readAlike,
  sendNamed,
} from './named-files.js';
import { CLAUDE_RULES_SINCE, findBelow, findRuleFiles, RULE_NAME, readRule, sendUnscoped } from './rules.js';

/** The release whose change log has a listed rule's text follow a matching read. */
export const LISTED_RULES_LOAD_SINCE = '1.0.100';

/** The directories that a launch looks in. */
export interface Places {
  /** The git root, or else the launch directory. */
  root: string;
  /** From the launch directory's parent upward, without the root. */
  between: string[];
  /** Outside git, 1.0.78 looks in every directory above, and takes the nearest file of each name. */
  above: string[];
  /** The user's own folder. */
  config: string | null;
  extra: string[];
}

export interface ListedRule {
  path: string;
  patterns: string[];
}

export function findPlaces(context: LoadContext, gitRoot: string | null, ledger: Ledger): Places {
  const { cwd, home, env, declared, seenIn } = context;
  const fromEnv = env.COPILOT_CUSTOM_INSTRUCTIONS_DIRS;
  const [lists, origin] =
    EXTRA_DIRS in declared
      ? [stringsOf(declared[EXTRA_DIRS]), 'manifest']
      : [stringsOf(fromEnv), fromEnv === undefined ? 'default' : 'environment'];
  const extra = lists.flatMap((list) => list.split(',').map((dir) => dir.trim())).filter(Boolean);
  return {
    root: gitRoot ?? cwd,
    between: chain(gitRoot ?? cwd, cwd)
      .slice(1, -1)
      .reverse(),
    above: gitRoot === null && !seenIn('1.0.102') ? ancestors(cwd).slice(1) : [],
    config: env.COPILOT_HOME ? resolve(cwd, env.COPILOT_HOME) : home && child(home, '.copilot'),
    extra: ledger.setting(EXTRA_DIRS, extra, origin).map((dir) => resolve(cwd, dir)),
  };
}

/** The user's file, then the root's and the launch directory's, and only then those in between. */
export function sendNamedFiles(context: LoadContext, places: Places, ledger: Ledger): void {
  const { root, between, above, config } = places;
  const { view, cwd } = context;
  const sent: NamedFile[] = [];
  const offer = (file: NamedFile, reason: 'discovered' | 'user-file' = 'discovered') => {
    const twin = sent.find((earlier) => readAlike(context, earlier, file));
    if (twin && view.size(file.path) > 0) return ledger.skip(file.path, 'duplicate', { cause: twin.path });
    sent.push(file);
    sendNamed(context, file, reason, ledger);
  };
  const find = (dir: string, names: readonly string[]) =>
    names.flatMap((name) => findNamed(view, dir, name, ledger) ?? []);

  if (config !== null) {
    for (const path of find(config, ['copilot-instructions.md'])) offer(namedFile(path, config), 'user-file');
  }
  const ends = [...new Set([root, cwd])];
  for (const path of ends.flatMap((dir) => find(dir, [OWN_NAME]))) offer(namedFile(path, root));
  // Links among these to one file are merged before imports are read.
  const merged = new Map<string, string>();
  for (const path of ends.flatMap((dir) => find(dir, AGENT_NAMES))) {
    const first = merged.get(view.realPath(path));
    if (first !== undefined) ledger.skip(path, 'duplicate', { cause: first });
    else offer(namedFile(path, root));
    merged.set(view.realPath(path), first ?? path);
  }
  for (const path of between.flatMap((dir) => find(dir, NESTED_NAMES))) offer(namedFile(path, root));
  const taken = new Set<string>();
  for (const [dir, name] of above.flatMap((one) => NESTED_NAMES.map((each) => [one, each] as const))) {
    for (const path of find(dir, [name])) {
      if (taken.has(name)) ledger.skip(path, 'no-root');
      else offer(namedFile(path, root));
      taken.add(name);
    }
  }
}

/** Sends the rules that apply everywhere. A scoped rule is only named to the language model; those are returned. */
export function sendRules(context: LoadContext, { root, config, extra }: Places, ledger: Ledger): ListedRule[] {
  const { view, cwd, since, seenIn } = context;
  const dirs = [...new Set([root, cwd, ...extra])];
  const waiting = since(LISTED_RULES_LOAD_SINCE)
    ? { reason: 'awaits-scope' as const, triggers: ['read' as const] }
    : { reason: 'on-request' as const, since: LISTED_RULES_LOAD_SINCE };
  const open = (path: string) => {
    const own = new Ledger(view);
    const rule = readRule(context, path, own);
    if (rule?.patterns) own.record(path, { status: 'listed', ...waiting, scope: rule.patterns.join(',') });
    return { path, realPath: view.realPath(path), rule, entries: own.entries };
  };
  const ofUser = config === null ? [] : findBelow(view, child(config, 'instructions'), RULE_NAME).map(open);
  const ofProject = [
    // The root's rules are met again by every launch.
    ...dirs.flatMap((dir) =>
      view.remember(`copilot rules ${since(CLAUDE_RULES_SINCE)} ${waiting.reason} ${dir}`, () =>
        findRuleFiles(context, dir).map(open),
      ),
    ),
    ...extra.flatMap((dir) => findBelow(view, dir, RULE_NAME).map(open)),
  ];

  // 1.0.78 knows a rule by its path from the root or the launch directory, so one of the root's can hide the other's.
  const ofCwd = new Set(seenIn('1.0.102') || cwd === root ? [] : findRuleFiles(context, cwd));
  const named = new Map<string, string>();

  const listed: ListedRule[] = [];
  for (const files of [ofUser, ofProject]) {
    const met = new Map<string, string>();
    for (const { path, realPath, rule, entries } of files) {
      const first = met.get(realPath);
      if (first !== undefined) {
        ledger.skip(path, 'duplicate', { cause: first });
        continue;
      }
      met.set(realPath, path);
      if (rule && ofCwd.size > 0) {
        const name = relative(ofCwd.has(path) ? cwd : root, realPath);
        if (ofCwd.has(path) && named.has(name)) {
          ledger.skip(path, 'shadowed', { cause: named.get(name), since: '1.0.102' });
          continue;
        }
        named.set(name, path);
      }
      if (!rule?.patterns || waiting.reason === 'on-request' || ledger.wantsWaiting('listed', path))
        ledger.entries.push(...entries);
      if (rule?.patterns) listed.push({ path, patterns: rule.patterns });
      else if (rule) sendUnscoped(rule, ledger);
    }
  }
  return listed;
}

/**
 * Of an extra directory's named files only `AGENTS.md` counts, and the language model is told no more than its path.
 */
export function listExtraAgentsFiles({ view }: LoadContext, { root, extra }: Places, ledger: Ledger): void {
  for (const dir of extra.filter((one) => one !== root)) {
    const path = child(dir, 'AGENTS.md');
    if (!view.isFile(path)) continue;
    ledger.record(path, {
      status: 'listed',
      reason: 'on-request',
      setting: EXTRA_DIRS,
      scope: `${relative(root, dir)}/**`,
    });
  }
}
