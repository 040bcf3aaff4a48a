import type { Ledger } from '../../briefing/ledger.js';
import { child, relative } from '../../tree/paths.js';
import { addAgentsFiles, findBlockingRule, findFallbackBlocker, wantsAgentsFiles } from './agents-md.js';
import { belongsToOwner } from './checkouts.js';
import { RULES_FOLDER } from './facts.js';
import { awaitScope, findRules, isScoped } from './rules.js';
import { type ClaudeRun, searchedDirs } from './run.js';
import { canMatchBelow } from './scope.js';
import { type FoundFile, noteImports, Search, send } from './search.js';

/** What a touch needs to know of the launch. */
export interface Launched {
  /** The organisation's and the user's own files that were sent. */
  own: FoundFile[];
  /** The other files that were sent. */
  project: FoundFile[];
  /** The file that switches the AGENTS.md fallback off. */
  blocker: string | null;
  /** The paths whose imports are in the ledger. */
  noted: ReadonlySet<string>;
}

export function launch(run: ClaudeRun, ledger: Ledger): Launched {
  const { cwd, checkout, settings } = run;
  const noted = new Set<string>();
  const note = (file: FoundFile) => {
    if (!noted.has(file.path)) noteImports(ledger, file);
    noted.add(file.path);
  };
  const alwaysOn = (rules: readonly FoundFile[], project: string) =>
    rules.filter((file) => {
      if (!isScoped(file)) return true;
      ledger.record(file.shown, awaitScope(run, file, project, checkout?.root ?? cwd));
      // Where a rule can never load, the imports that it loses are no loss.
      const patterns = file.document.scope.patterns ?? [];
      const isMoot =
        !ledger.wantsWaiting('conditional', file.shown) && !canMatchBelow(patterns, relative(project, cwd));
      if (!isMoot || file.edges.some(({ outcome }) => outcome === 'imported')) note(file);
      return false;
    });

  const search = new Search(run, ledger, settings.approved);
  const ownSearch = new Search(run, ledger, true, search.seen);
  const managed = settings.managedDir
    ? [
        ...search.file(child(settings.managedDir, 'CLAUDE.md'), 'user-file'),
        ...alwaysOn(findRules(search, child(settings.managedDir, RULES_FOLDER)), cwd),
      ]
    : [];
  let personal = settings.configDir
    ? [
        ...ownSearch.file(child(settings.configDir, 'CLAUDE.md'), 'user-file'),
        ...alwaysOn(findRules(ownSearch, child(settings.configDir, 'rules')), cwd),
      ]
    : [];
  let project = searchedDirs(cwd).flatMap((dir) => [
    ...(belongsToOwner(checkout, dir)
      ? []
      : [
          ...search.file(child(dir, 'CLAUDE.md'), 'discovered'),
          ...search.file(child(dir, '.claude/CLAUDE.md'), 'discovered'),
          ...alwaysOn(findRules(search, child(dir, RULES_FOLDER)), dir),
        ]),
    // The personal file of the checkout that owns a worktree does load.
    ...search.file(child(dir, 'CLAUDE.local.md'), 'discovered'),
  ]);

  if (settings.mode === 'managed-only') {
    for (const { shown } of [...personal, ...project]) ledger.skip(shown, 'excluded', { setting: 'instructionFiles' });
    [personal, project] = [[], []];
  }
  const own = [...managed, ...personal];
  const blocker = findFallbackBlocker(run, ledger) ?? findBlockingRule(run, project);
  if (wantsAgentsFiles(run, blocker)) project = addAgentsFiles(run, ledger, own, project);
  for (const file of [...own, ...project]) {
    send(ledger, file);
    note(file);
  }
  return { own, project, blocker, noted };
}
