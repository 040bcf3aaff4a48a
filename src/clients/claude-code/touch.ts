import type { Ledger } from '../../briefing/ledger.js';
import { once, perObject, remember } from '../../memo.js';
import { basename, child, dirname, relative, resolve } from '../../tree/paths.js';
import type { Touch } from '../model/loader.js';
import { findNestedAgentsFiles, wantsAgentsFiles } from './agents-md.js';
import { belongsToOwner } from './checkouts.js';
import { CLAUDE_NAMES, RULES_FOLDER } from './facts.js';
import type { Launched } from './launch.js';
import { cutHookContext, cutToLines, type LimitCut } from './limits.js';
import { type ReadRoute, routeTo } from './route.js';
import { awaitScope, describeScope, findRules, isScoped, type ScopeTest } from './rules.js';
import { type ClaudeRun, searchedDirs } from './run.js';
import { isTameScope, matchesScope } from './scope.js';
import { type FoundFile, noteImports, Search, send } from './search.js';
import { unlistedBy } from './skills.js';

/** `cat` of a larger file does not count as reading it. */
const MAX_SHELL_READ_BYTES = 10 * 1024 * 1024;

/** A file that a touch adds. */
type Addition = [FoundFile, LimitCut | null];

const trialsOf = perObject((_: ClaudeRun) => remember<Addition[]>());

export function touch(run: ClaudeRun, launched: Launched, target: Touch, ledger: Ledger): void {
  const { lazyDisabledBy, permissions } = run.settings;
  const isRefused =
    permissions.deniedBy('Read', target.path) ??
    (target.trigger === 'write' && permissions.deniedBy('Edit', target.path));
  if (lazyDisabledBy || isRefused) return;
  const agents = loadsAgentsFiles(run, launched, target) ? addAgentsFiles(run, launched, target.path, ledger) : [];
  const search = () => addClaudeFiles(run, launched, target, ledger);
  // Every trigger that counts finds the same files, so trials share one search.
  const claude = !loadsClaudeFiles(run, target) ? [] : target.isTrial ? trialsOf(run)(target.path, search) : search();
  const isAgentsFirst = target.trigger === 'mention' || run.settings.hasOlderModel;
  for (const [file, cut] of isAgentsFirst ? [...agents, ...claude] : [...claude, ...agents]) {
    send(ledger, file, cut);
    if (!launched.noted.has(file.path)) noteImports(ledger, file);
  }
}

function addAgentsFiles(run: ClaudeRun, { own, project }: Launched, target: string, ledger: Ledger): Addition[] {
  const files = findNestedAgentsFiles(run, ledger, target, own, project).filter(
    (file) => !isTarget(file, target, ledger),
  );
  const cuts = cutHookContext(files);
  return files.map((file, index) => [file, cuts[index] ?? null]);
}

function addClaudeFiles(
  run: ClaudeRun,
  { own, project }: Launched,
  { path: target, isTrial }: Touch,
  ledger: Ledger,
): Addition[] {
  const { behaviour, settings } = run;
  const atLaunch = new Map(behaviour.remembersLaunch ? [...own, ...project].map((file) => [file.path, file]) : []);
  const route = routeTo(run, target);
  return findNestedFiles(run, ledger, route, isTrial).flatMap((file): Addition[] => {
    if (atLaunch.has(file.path) || isTarget(file, target, ledger)) return [];
    const twin = atLaunch.get(route.inCheckout(file.path));
    if (twin?.document.content === file.document.content) {
      ledger.skip(file.shown, 'duplicate', { cause: twin.shown });
      return [];
    }
    return [[file, behaviour.cutsLazyFiles ? cutToLines(file.document, settings.lazyLimit) : null]];
  });
}

/** The language model has the text of the file that it touched, so that file is not sent as instructions. */
function isTarget({ path, shown }: FoundFile, target: string, ledger: Ledger): boolean {
  if (path === target) ledger.skip(shown, 'duplicate', { cause: target });
  return path === target;
}

function loadsAgentsFiles(run: ClaudeRun, { blocker }: Launched, { trigger, kind }: Touch): boolean {
  // A read has to succeed. A mention counts even for a file that is missing.
  const isMention = trigger === 'mention' && run.behaviour.loadsAgentsMdOnMention && kind !== 'dir';
  return wantsAgentsFiles(run, blocker) && (isMention || (trigger === 'read' && kind === 'file'));
}

function loadsClaudeFiles({ view, behaviour, settings }: ClaudeRun, { path, trigger, kind }: Touch): boolean {
  const counts = {
    // Even the read of a missing file counts. A directory is listed, not read.
    read: true,
    mention: true,
    write: behaviour.loadsOnWrite,
    shell: behaviour.loadsOnShell && kind === 'file' && view.size(path) <= MAX_SHELL_READ_BYTES,
  };
  return kind !== 'dir' && counts[trigger] && [path, view.realPath(path)].every(settings.permissions.isWorkedIn);
}

/** The user's scoped rules, then each directory down to the target, then the scoped rules from the launch upward. */
function findNestedFiles(run: ClaudeRun, ledger: Ledger, route: ReadRoute, isTrial = false): FoundFile[] {
  const { cwd, checkout, settings, behaviour } = run;
  const root = checkout?.root ?? cwd;
  const search = new Search(run, ledger, false);
  /** The rules of a folder that the touch loads, those without a scope first. `project` is where patterns start. */
  const rulesIn = (from: Search, folder: string, project: string, forTouch = false): FoundFile[] => {
    const target = once(() => pathFrom(run, project, route.targetFor(project)));
    const matches: ScopeTest = (patterns) => isTameScope(patterns) && matchesScope(patterns, target());
    const rules = findRules(from, folder, matches, forTouch);
    const inScope = rules.filter(isScoped).flatMap((file): FoundFile[] => {
      const patterns = file.document.scope.patterns ?? [];
      const details = { ...file.details, scope: describeScope(patterns, project, root) };
      if (matches(patterns)) return [{ ...file, reason: 'target-in-scope', details }];
      ledger.record(file.shown, awaitScope(run, file, project, root));
      return [];
    });
    return [...rules.filter((file) => !isScoped(file)), ...inScope];
  };

  const found: FoundFile[] = [];
  if (!isTrial && settings.managedDir)
    found.push(...rulesIn(search, child(settings.managedDir, RULES_FOLDER), cwd).filter(isScoped));
  if (!isTrial && settings.configDir) {
    const ownSearch = new Search(run, ledger, true, search.seen);
    found.push(...rulesIn(ownSearch, child(settings.configDir, 'rules'), cwd).filter(isScoped));
  }
  for (const dir of route.dirs) {
    found.push(...CLAUDE_NAMES.flatMap((name) => search.file(child(dir, name), 'target-in-directory')));
    for (const file of rulesIn(search, child(dir, RULES_FOLDER), dir))
      found.push(file.reason === 'always-on-rule' ? { ...file, reason: 'target-in-directory' } : file);
  }
  for (const dir of searchedDirs(cwd)) {
    if (belongsToOwner(checkout, dir) ? behaviour.skipsOwnerRules : isTrial) continue;
    found.push(...rulesIn(search, child(dir, RULES_FOLDER), dir, true).filter(isScoped));
  }
  return found;
}

/** Patterns see the target as it is written. Only a target outside their project has its directory resolved. */
function pathFrom({ view }: ClaudeRun, project: string, target: string): string {
  const path = relative(project, target);
  return path.startsWith('..') ? relative(project, resolve(view.realPath(dirname(target)), basename(target))) : path;
}

/** Whether a touch makes the client look for more skills. Only its file tools do, also for a missing file. */
export function findsSkills(run: ClaudeRun, { path, trigger, kind }: Touch): boolean {
  if (unlistedBy(run) || run.settings.permissions.deniedBy('Read', path)) return false;
  return trigger !== 'shell' && kind !== 'dir';
}
