import { skipped, type Verdict } from '../../briefing/ledger.js';
import { TRIGGERS } from '../../briefing/types.js';
import { perObject } from '../../memo.js';
import { GLOB_LIMITS } from '../../text/globs.js';
import { child, dirname, isInside, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { type ClaudeRun, isInLaunchDir } from './run.js';
import { canMatch, isTameScope } from './scope.js';
import { APPROVAL_SETTING, type FoundFile, readLeaf, type Search } from './search.js';

export type ScopeTest = (patterns: readonly string[]) => boolean;

/**
 * Every rule in a folder, at any depth, each followed by its imports. The client takes them in the order in which
 * the disk lists them, which differs from machine to machine. Here they come by name, marked as one group.
 * A scoped rule that would only wait is left out, unless the ledger wants it or it `matches` the file being touched.
 */
export function findRules(search: Search, folder: string, matches?: ScopeTest, forTouch = false): FoundFile[] {
  const { run, ledger } = search;
  const { view, behaviour } = run;
  if (!view.isDir(folder)) return [];
  const confined = behaviour.confinesRuleLinks && !search.mayLeave;
  const isShut = confined && folderLeaves(run, folder, forTouch);
  const refuseLink = (link: string) =>
    (behaviour.excludesRuleLinks ? search.exclusion(link) : null) ??
    (confined && view.entryKind(link) === 'link' && !isInLaunchDir(run, view.realPath(link)) ? linkOutside(run) : null);

  const group = relative(run.cwd, folder);
  const found: FoundFile[] = [];
  // A folder of rules is met again by every launch below it.
  const rules = view.remember(`claude rules ${Object.values(behaviour)} ${folder}`, () =>
    listRules(view, folder).map((rule) => {
      const leaf = readLeaf(run, rule.path);
      const patterns = leaf?.scope.patterns;
      return { ...rule, leaf, awaits: patterns && isTameScope(patterns) && canMatch(patterns) ? patterns : null };
    }),
  );
  for (const { shown, path, indirect, leaf, awaits } of rules) {
    let refusal = isShut ? linkOutside(run) : null;
    for (const link of indirect) refusal ??= refuseLink(link);
    if (refusal) ledger.record(shown, refusal);
    else if (!leaf) found.push(...search.file(path, 'always-on-rule', shown));
    else if (!search.admitLeaf(path, shown)) continue;
    else if (!awaits || run.settings.lazyDisabledBy || ledger.wantsWaiting('conditional', shown) || matches?.(awaits))
      found.push({
        path,
        shown,
        origin: path,
        reason: 'always-on-rule',
        details: {},
        document: leaf,
        edges: [],
        refused: [],
      });
  }
  for (const file of found) {
    const { ignoredKey } = file.document.scope;
    file.details.order_group = group;
    if (ignoredKey === undefined || file.reason !== 'always-on-rule') continue;
    file.reason = 'scope-ignored';
    file.details.key = ignoredKey;
  }
  return found;
}

interface RuleEntry {
  shown: string;
  /** With links resolved. */
  path: string;
  /** The folders on the way to it, and the file itself, that are links or lie behind one. */
  indirect: readonly string[];
}

/** A folder that links lead to is entered once. It is listed by its own name too, in case the link is refused. */
function listRules(view: FileView, folder: string): readonly RuleEntry[] {
  const entered = new Set([view.realPath(folder)]);
  const walk = (dir: string, way: readonly string[]): RuleEntry[] =>
    view.list(dir).flatMap(({ name, kind }) => {
      const shown = child(dir, name);
      const path = view.exists(shown) ? view.realPath(shown) : shown;
      const indirect = path === shown ? way : [...way, shown];
      if (!view.isDir(shown)) return name.endsWith('.md') ? [{ shown, path, indirect }] : [];
      if (kind === 'link' && entered.has(path)) return [];
      entered.add(path);
      return walk(shown, indirect);
    });
  return walk(folder, []);
}

/**
 * Each file is judged by its own frontmatter, not its importer's. So what a scoped rule imports is sent at launch,
 * and the rule itself is not.
 */
export function isScoped({ document }: FoundFile): boolean {
  return document.scope.patterns !== null;
}

/** The verdict on a scoped rule that no touch has matched. `project` is the directory that its patterns start from. */
export function awaitScope(run: ClaudeRun, file: FoundFile, project: string, root: string): Verdict {
  const patterns = file.document.scope.patterns ?? [];
  const details = { importedBy: file.details.importedBy, scope: describeScope(patterns, project, root) };
  if (!isTameScope(patterns))
    return { ...details, status: 'unknown', reason: 'beyond-limit', limit: GLOB_LIMITS.wildcards };
  if (!canMatch(patterns)) return skipped('rule-disabled', { ...details, key: 'paths' });
  if (run.settings.lazyDisabledBy) return skipped('excluded', { ...details, setting: run.settings.lazyDisabledBy });
  return { status: 'conditional', reason: 'awaits-scope', triggers: triggersOf(run.behaviour), ...details };
}

const triggersOf = perObject(({ loadsOnShell, loadsOnWrite }: ClaudeRun['behaviour']) =>
  TRIGGERS.filter((trigger) => (trigger !== 'shell' || loadsOnShell) && (trigger !== 'write' || loadsOnWrite)),
);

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

function linkOutside({ cwd }: ClaudeRun): Verdict {
  return skipped('link-outside', { cause: cwd, setting: APPROVAL_SETTING });
}

/** Whether the folder, or the `.claude` of an ancestor of the launch directory, is a link that leads out. */
function folderLeaves(run: ClaudeRun, folder: string, scopedOnly: boolean): boolean {
  const { view } = run;
  if (isInLaunchDir(run, view.realPath(folder))) return false;
  if (view.entryKind(folder) === 'link') return true;
  const isAncestors = isInside(dirname(dirname(folder)), run.cwd);
  return isAncestors && view.entryKind(dirname(folder)) === 'link' && (scopedOnly || !run.settings.approved);
}
