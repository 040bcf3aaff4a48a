// What is left of a briefing after a compaction, and what a sub-agent gets of it.
import { type ContextEntry, isTold } from '../briefing/context.js';
import type { LedgerEntry, Verdict } from '../briefing/ledger.js';
import type { ContextState } from '../briefing/types.js';
import type { Session } from '../clients/model/loader.js';

const UNMEASURED: Verdict = { status: 'unknown', reason: 'unmeasured' };

export function keepInState<Entry extends LedgerEntry | ContextEntry>(
  session: Session,
  state: ContextState,
  entries: Entry[],
): Entry[] {
  if (state === 'fresh') return entries;
  const after = entries.map((entry): Entry => {
    if (!isTold(entry)) return entry;
    // In a new context, nothing arrives later than anything else.
    return { ...entry, phase: 'launch', ...(session.afterwards ? session.afterwards(entry) : UNMEASURED) };
  });
  return [...after.filter(isTold), ...after.filter((entry) => !isTold(entry))];
}
