// What the differences between two briefings mean for their skills, sub-agents, settings and programs.
import { compareContext } from '../briefing/compare-context.js';
import { conceal } from '../briefing/conceal.js';
import { type ContextItem, contextId } from '../briefing/context.js';
import type { Briefing } from '../briefing/types.js';
import { readText } from '../clients/model/parts.js';
import { estimateTokens } from '../text/tokens.js';
import { resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import type { LocalEffect } from './effects.js';
import type { ComparedLaunch } from './launches.js';
import { PATCH_LIMITS, unifiedHunks } from './patch.js';
import type { Pair } from './sides.js';

/** The briefings must carry their texts. */
export function findContextEffects(
  trees: Pair<Workspace>,
  briefings: Pair<Briefing>,
  launch: ComparedLaunch,
): LocalEffect[] {
  if (launch.importsOnly) return [];
  return compareContext(briefings.before, briefings.after).flatMap(({ kind, path, ...told }): LocalEffect[] => {
    const item = (told.after ?? told.before) as ContextItem;
    // What a launch with a target sends at its start is compared in the launch without one.
    if (launch.target !== null && item.phase === 'launch') return [];
    if (launch.lacking !== undefined && !path.startsWith(`${launch.lacking}/`)) return [];
    const [before, after] = (['before', 'after'] as const).map((side) => {
      const { view, root } = trees[side];
      const found = told[side] ?? briefings[side].context?.find((one) => contextId(one) === contextId(item));
      const file = resolve(root, found?.path ?? path);
      const isBody = kind === 'redefined' && item.key === null;
      const isShown = view.size(file) <= PATCH_LIMITS.bytes && findPrivate(trees[side], [file]).size === 0;
      const { text = '', ...state } = found ?? {};
      const shown = found
        ? (conceal(trees[side], { sources: [], context: [state as ContextItem] }).context[0] ?? null)
        : null;
      return { shown, digest: view.digest(file), text: isShown ? (isBody ? readText(view, file) : text) : null };
    }) as [Side, Side];
    return [
      {
        kind: kind === 'redefined' ? 'changed' : kind,
        path,
        phase: item.phase,
        file:
          before.digest === after.digest
            ? 'same'
            : before.digest === null
              ? 'created'
              : after.digest === null
                ? 'deleted'
                : 'edited',
        before: null,
        after: null,
        context: { before: before.shown, after: after.shown },
        successor: null,
        token_change:
          estimateTokens(told.after?.included_bytes ?? 0) - estimateTokens(told.before?.included_bytes ?? 0),
        lost_headings: [],
        regained_headings: [],
        patch: before.text === null || after.text === null ? null : unifiedHunks(before.text, after.text),
      },
    ];
  });
}

interface Side {
  shown: ContextItem | null;
  digest: string | null;
  /** Null when it is private, or too large. */
  text: string | null;
}
