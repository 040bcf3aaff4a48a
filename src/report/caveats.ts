// What an answer rests on or lacks. Every format of every command says it in these words.

import { titleOf } from '../diagnosis/situation.js';
import { type Assumption, describeAssumed } from '../predict/assumptions.js';
import type { Recovery } from '../storage/transaction.js';
import { listOf } from '../text/words.js';
import { describeGap, type Gap } from '../tree/gaps.js';

export function sayGaps(gaps: readonly Gap[]): string[] {
  return gaps.map((gap) => `Incomplete: ${describeGap(gap)}.`);
}

export function sayAssumed(assumptions: readonly Assumption[] = []): string[] {
  return assumptions.map((assumption) => {
    const { client, shared } = assumption;
    const step = shared
      ? `To be sure of it, set ${shared.key} in ${shared.path}.`
      : 'No file in the repository can set it.';
    return `Assumes that every user has set ${describeAssumed(assumption)} for ${titleOf(client)}, which only the manifest says. ${step}`;
  });
}

export function sayRecovery({ action, kept }: Recovery): string {
  const left = kept.length > 0 ? ` Edited since, and left as found: ${listOf(kept, 10)}.` : '';
  return `First finished an interrupted ${action}.${left}`;
}
