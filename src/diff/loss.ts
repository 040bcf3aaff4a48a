import type { Effect, SourceState } from './types.js';

/** True when a file still holds text that the language model no longer gets. */
export function isLoss(effect: Omit<Effect, 'where'>): boolean {
  const { kind, file, before, after, successor, context, lost_headings: lost } = effect;
  if (context) {
    const [was = 0, is = 0] = [context.before, context.after].map((item) =>
      item ? item.bytes - item.included_bytes : 0,
    );
    if (kind === 'removed')
      return context.after !== null && !['manual', 'excluded', 'duplicate'].includes(context.after.reason);
    return context.after?.status === 'truncated' && is > was;
  }
  const keptBack = (state: SourceState | null) => (state?.cut ? state.bytes - state.cut.byte : 0);
  if (kind === 'truncated') return lost.length > 0 || keptBack(after) > keptBack(before);
  if (kind === 'changed') return successor !== null;
  if (kind !== 'removed' || (file === 'deleted' && !successor)) return false;
  const now = successor ?? after;
  if (!now) return true;
  const isAsNear = now.status === 'conditional' || (now.status === 'listed' && before?.status === 'listed');
  return !isAsNear && now.included_bytes === 0 && now.reason !== 'duplicate' && now.reason !== 'sent-through-link';
}
