import { isSent } from '../../briefing/types.js';
import type { DiffResult, SourceState } from '../../diff/types.js';
import { describeItem } from './facts.js';
import type { ReleaseDifference } from './types.js';

/** What a new version of a client does otherwise in any directory, which the execution classes alone may not show. */
export function listUpgradeEffects({ effects }: DiffResult): ReleaseDifference[] {
  return effects.flatMap(({ kind, path, before, after, context, where }) =>
    where.map(({ client, directories }) => ({
      client,
      cases: [],
      directories,
      subject: path,
      kind,
      before: context?.before ? describeItem(context.before) : describeState(before),
      after: context?.after ? describeItem(context.after) : describeState(after),
      points_to: 'client' as const,
    })),
  );
}

function describeState(state: SourceState | null): string | null {
  return state && `${state.status}${isSent(state) && state.phase === 'lazy' ? ' lazily' : ''} (${state.reason})`;
}
