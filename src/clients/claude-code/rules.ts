import { skipped, type Verdict } from '../../briefing/ledger.js';
import { obstacle } from '../../briefing/parts.js';
import { TRIGGERS } from '../../briefing/types.js';
import { GLOB_LIMITS } from '../../text/globs.js';
import { child, dirname, isInside, relative } from '../../tree/paths.js';
import { isInLaunchDir, type Run } from './run.js';
import { canMatch, isTameScope } from './scope.js';
import { APPROVAL_SETTING, type Found, type Search } from './search.js';

/**
 * Every rule in a folder, at any depth, each followed by its imports. The client takes them in the order in which
 * the disk lists them, which differs from machine to machine. Here they come by name, marked as one group.
 */
export function findRules(search: Search, folder: string, forTouch = false): Found[] {
  const { run, ledger } = search;
  const { view, behaviour } = run;
  if (!view.isDir(folder)) return [];
  const confined = behaviour.confinesRuleLinks && !search.mayLeave;
  const entered = new Set<string>();

  // `refusal` is what keeps the client out of a folder. The walk goes on, to give each rule in it that verdict.
  const walk = (dir: string, refusal: Verdict | null): Found[] => {
    const realDir = view.realPath(dir);
    if (entered.has(`${refusal?.reason}${realDir}`)) return [];
    entered.add(`${refusal?.reason}${realDir}`);
    return view.list(dir).flatMap(({ name, kind }) => {
      const shown = child(dir, name);
      const path = view.exists(shown) ? view.realPath(shown) : shown;
      const verdict =
        refusal ??
        (behaviour.excludesRuleLinks && path !== shown ? search.exclusion(shown) : null) ??
        (confined && kind === 'link' && !isInLaunchDir(run, path) && view.exists(shown) ? linkOutside(run) : null);
      if (view.isDir(shown)) return refusal && kind === 'link' ? [] : walk(shown, verdict);
      if (!name.endsWith('.md')) return [];
      if (!verdict && view.isFile(shown)) return search.file(path, 'always-on-rule', shown);
      const problem = obstacle(view, shown);
      ledger.record(shown, verdict ?? skipped(problem === null || problem === 'missing' ? 'unreadable' : problem));
      return [];
    });
  };

  const group = { order_group: relative(run.cwd, folder) };
  return walk(folder, confined && folderLeaves(run, folder, forTouch) ? linkOutside(run) : null).map((file) => {
    const { ignoredKey } = file.document.scope;
    const isMisread = ignoredKey !== undefined && file.reason === 'always-on-rule';
    const details = { ...file.details, ...group, ...(isMisread && { key: ignoredKey }) };
    return { ...file, reason: isMisread ? 'scope-ignored' : file.reason, details };
  });
}

/**
 * Each file is judged by its own frontmatter, not its importer's. So what a scoped rule imports is sent at launch,
 * and the rule itself is not.
 */
export function isScoped({ document }: Found): boolean {
  return document.scope.patterns !== null;
}

/** The verdict on a scoped rule that no touch has matched. `project` is the directory that its patterns start from. */
export function awaitScope(run: Run, file: Found, project: string, root: string): Verdict {
  const patterns = file.document.scope.patterns ?? [];
  const details = {
    ...(file.details.importedBy && { importedBy: file.details.importedBy }),
    scope: describeScope(patterns, project, root),
  };
  if (!isTameScope(patterns))
    return { ...details, status: 'unknown', reason: 'beyond-limit', limit: GLOB_LIMITS.wildcards };
  if (!canMatch(patterns)) return skipped('rule-disabled', { ...details, key: 'paths' });
  if (run.settings.lazyDisabledBy) return skipped('excluded', { ...details, setting: run.settings.lazyDisabledBy });
  const { loadsOnShell, loadsOnWrite } = run.behaviour;
  const triggers = TRIGGERS.filter(
    (trigger) => (trigger !== 'shell' || loadsOnShell) && (trigger !== 'write' || loadsOnWrite),
  );
  return { ...details, status: 'conditional', reason: 'awaits-scope', triggers };
}

/** The patterns as globs from the repository's root. */
export function describeScope(patterns: readonly string[], project: string, root: string): string {
  if (project === root || !isInside(root, project)) return patterns.join(',');
  const prefix = relative(root, project);
  const fromRoot = (glob: string) =>
    `${prefix}/${glob.slice(0, -1).includes('/') ? glob.replace(/^\//, '') : `**/${glob}`}`;
  return patterns
    .map((pattern) => (pattern.startsWith('!') ? `!${fromRoot(pattern.slice(1))}` : fromRoot(pattern)))
    .join(',');
}

function linkOutside({ cwd }: Run): Verdict {
  return skipped('link-outside', { cause: cwd, setting: APPROVAL_SETTING });
}

/** Whether the folder, or the `.claude` of an ancestor of the launch directory, is a link that leads out. */
function folderLeaves(run: Run, folder: string, scopedOnly: boolean): boolean {
  const { view } = run;
  if (isInLaunchDir(run, view.realPath(folder))) return false;
  if (view.entryKind(folder) === 'link') return true;
  const isAncestors = isInside(dirname(dirname(folder)), run.cwd);
  return isAncestors && view.entryKind(dirname(folder)) === 'link' && (scopedOnly || !run.settings.approved);
}
