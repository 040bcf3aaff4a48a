import type { Rule } from './rule.js';
import { assumedSettingRule } from './rules/assumed-setting.js';
import { brokenImportRule } from './rules/broken-import.js';
import { canaryTokenRule } from './rules/canary-token.js';
import { conflictMarkerRule } from './rules/conflict-marker.js';
import { contextCutRule, contextDroppedRule } from './rules/context-lost.js';
import { contractConflictRule } from './rules/contract-conflict.js';
import { contradictionRule } from './rules/contradiction.js';
import { deadBaselineRule } from './rules/dead-baseline.js';
import { deadGlobRule } from './rules/dead-glob.js';
import { deadSuppressionRule } from './rules/dead-suppression.js';
import { declaredReferenceRule } from './rules/declared-reference.js';
import { declaredSourceRule } from './rules/declared-source.js';
import { duplicateRule } from './rules/duplicate.js';
import { encodingRule } from './rules/encoding.js';
import { flattenedSymlinkRule } from './rules/flattened-symlink.js';
import { idleScopeRule } from './rules/idle-scope.js';
import { idleSettingRule } from './rules/idle-setting.js';
import { ignoredScopeKeyRule } from './rules/ignored-scope-key.js';
import { importCycleRule } from './rules/import-cycle.js';
import { importDepthRule } from './rules/import-depth.js';
import { importDroppedRule } from './rules/import-dropped.js';
import { invalidSettingsRule } from './rules/invalid-settings.js';
import { lfsPointerRule } from './rules/lfs-pointer.js';
import { lineTargetRule } from './rules/line-target.js';
import { mangledMentionRule } from './rules/mangled-mention.js';
import { nearBudgetRule } from './rules/near-budget.js';
import { notCheckedRule } from './rules/not-checked.js';
import { parityRule } from './rules/parity.js';
import { privateImportRule } from './rules/private-import.js';
import { shadowedRule } from './rules/shadowed.js';
import { staleCommandRule } from './rules/stale-command.js';
import { stalePathRule } from './rules/stale-path.js';
import { staleSymbolRule } from './rules/stale-symbol.js';
import { truncatedRule } from './rules/truncated.js';
import { unreachableRule } from './rules/unreachable.js';
import { unreadFolderRule } from './rules/unread-folder.js';
import { unrecognizedNameRule } from './rules/unrecognized-name.js';
import { wrongCaseRule } from './rules/wrong-case.js';

/** Every rule, in the order of the manual. */
export const RULES: readonly Rule[] = [
  truncatedRule,
  nearBudgetRule,
  shadowedRule,
  unreachableRule,
  parityRule,
  wrongCaseRule,
  unrecognizedNameRule,
  brokenImportRule,
  importCycleRule,
  importDepthRule,
  importDroppedRule,
  privateImportRule,
  mangledMentionRule,
  ignoredScopeKeyRule,
  idleScopeRule,
  deadGlobRule,
  duplicateRule,
  contextDroppedRule,
  contextCutRule,
  unreadFolderRule,
  flattenedSymlinkRule,
  encodingRule,
  conflictMarkerRule,
  lfsPointerRule,
  canaryTokenRule,
  invalidSettingsRule,
  idleSettingRule,
  assumedSettingRule,
  stalePathRule,
  staleCommandRule,
  staleSymbolRule,
  declaredReferenceRule,
  declaredSourceRule,
  lineTargetRule,
  contractConflictRule,
  contradictionRule,
  notCheckedRule,
  deadSuppressionRule,
  deadBaselineRule,
];

export const RULE_IDS: readonly string[] = RULES.map(({ id }) => id);

export function findRule(id: string): Rule | undefined {
  return RULES.find((rule) => rule.id === id);
}
