import type { Ledger } from '../../briefing/ledger.js';
import type { Touch } from '../../briefing/loader.js';
import { ancestors, basename, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import { findNestedAgentsFiles } from './agents-md.js';
import { belongsToOwner } from './checkouts.js';
import type { Launched } from './launch.js';
import { awaitScope, describeScope, findRules, isScoped } from './rules.js';
import { CLAUDE_NAMES, RULES_FOLDER, type Run, searchedDirs } from './run.js';
import { isTameScope, matchesScope } from './scope.js';
import { type Found, noteImports, Search, send } from './search.js';

/** `cat` of a larger file does not count as reading it. */
const MAX_SHELL_READ_BYTES = 10 * 1024 * 1024;

export function touch(run: Run, launched: Launched, target: Touch, ledger: Ledger): void {
  const { settings, behaviour } = run;
  if (settings.lazyDisabledBy) return;
  const deliver = (file: Found, limit?: number) => {
    send(ledger, file, limit);
    if (!launched.noted.has(file.path)) noteImports(ledger, file);
  };
  // The model has the text of the file that it touched, so that file is not sent as instructions.
  const isNew = (file: Found) => {
    if (file.path === target.path) ledger.skip(file.shown, 'duplicate', { cause: target.path });
    return file.path !== target.path;
  };

  if (loadsAgentsFiles(run, launched, target)) {
    for (const file of findNestedAgentsFiles(run, ledger, target.path, launched.own, launched.project).filter(isNew))
      deliver(file);
  }
  if (!loadsClaudeFiles(run, target)) return;
  const atLaunch = behaviour.remembersLaunch ? [...launched.own, ...launched.project] : [];
  const sent = new Set(atLaunch.map(({ path }) => path));
  for (const file of findNestedFiles(run, ledger, target.path)) {
    if (sent.has(file.path) || !isNew(file)) continue;
    sent.add(file.path);
    deliver(file, behaviour.cutsLazyFiles ? settings.lazyLimit : undefined);
  }
}

function loadsAgentsFiles({ settings: { mode } }: Run, { blocker }: Launched, { trigger, kind }: Touch): boolean {
  if (mode === 'claude-md' || mode === 'managed-only' || blocker !== null) return false;
  return (trigger === 'read' || trigger === 'mention') && kind === 'file';
}

function loadsClaudeFiles({ view, behaviour, settings }: Run, { path, trigger, kind }: Touch): boolean {
  const counts = {
    // Even a read that fails does.
    read: true,
    mention: kind === 'file',
    write: behaviour.loadsOnWrite && kind !== 'dir',
    shell: behaviour.loadsOnShell && kind === 'file' && view.size(path) <= MAX_SHELL_READ_BYTES,
  };
  const isWorkedIn = (spelling: string) =>
    settings.workingDirs.some((dir) => isInside(dir, spelling) || isInside(view.realPath(dir), spelling));
  return counts[trigger] && isWorkedIn(path) && isWorkedIn(view.realPath(path));
}

/** The user's scoped rules, then each directory down to the target, then the scoped rules from the launch upward. */
function findNestedFiles(run: Run, ledger: Ledger, target: string): Found[] {
  const { cwd, checkout, settings, behaviour } = run;
  const root = checkout?.root ?? cwd;
  const search = new Search(run, ledger, false);
  const inScope = (rules: readonly Found[], project: string): Found[] =>
    rules.filter(isScoped).flatMap((file) => {
      const patterns = file.document.scope.patterns ?? [];
      if (isTameScope(patterns) && matchesScope(patterns, pathFrom(run, project, target))) {
        return {
          ...file,
          reason: 'target-in-scope',
          details: { ...file.details, scope: describeScope(patterns, project, root) },
        };
      }
      ledger.record(file.shown, awaitScope(run, file, project, root));
      return [];
    });

  const ownSearch = new Search(run, ledger, true, search.seen);
  const found = settings.configDir ? inScope(findRules(ownSearch, child(settings.configDir, 'rules')), cwd) : [];
  for (const dir of nestedDirs(run, target)) {
    found.push(...CLAUDE_NAMES.flatMap((name) => search.file(child(dir, name), 'target-in-directory')));
    const rules = findRules(search, child(dir, RULES_FOLDER));
    const unscoped = rules.filter((file) => !isScoped(file));
    found.push(
      ...unscoped.map(
        (file): Found => (file.reason === 'always-on-rule' ? { ...file, reason: 'target-in-directory' } : file),
      ),
      ...inScope(rules, dir),
    );
  }
  for (const dir of searchedDirs(cwd)) {
    if (behaviour.knowsWorktreesLazily && belongsToOwner(checkout, dir)) continue;
    found.push(...inScope(findRules(search, child(dir, RULES_FOLDER), true), dir));
  }
  return found;
}

/** From below the launch directory down to the target's. */
function nestedDirs({ view, cwd }: Run, target: string): string[] {
  const written = dirname(target);
  const dir = isInside(cwd, written) ? written : view.realPath(written);
  return ancestors(dir)
    .filter((above) => above !== cwd && isInside(cwd, above))
    .reverse();
}

/** Patterns see the target as it is written. Only a target outside their project has its directory resolved. */
function pathFrom({ view }: Run, project: string, target: string): string {
  const path = relative(project, target);
  return path.startsWith('..') ? relative(project, resolve(view.realPath(dirname(target)), basename(target))) : path;
}
