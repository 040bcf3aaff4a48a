import { runCheck } from '../../src/check/engine.js';
import { gitHistory } from '../../src/check/history.js';
import { layoutWorkspace } from '../../src/tree/layout.js';
import { openWorkingTree } from '../../src/tree/workspace.js';

const isStale = ({ rule }) => rule.startsWith('stale-');

/** The stale findings of a layout that has no history, as a shallow clone has none. */
export function staleIn(tree) {
  return runCheck({ workspace: layoutWorkspace({ tree }) }).findings.filter(isStale);
}

export function staleAt(root) {
  const { workspace } = openWorkingTree(root);
  return runCheck({ workspace, history: gitHistory(workspace.root) }).findings.filter(isStale);
}

/** Each error and warning, as its severity and the text that it marks. */
export function shown(findings) {
  return findings
    .filter(({ severity }) => severity !== 'note')
    .map(({ severity, excerpt, column, end_column }) => `${severity} ${excerpt.slice(column - 1, end_column - 1)}`);
}
