// What the differences between two briefings mean for the text that the language model gets.
import { compareBriefings, type Difference } from '../briefing/compare.js';
import { conceal } from '../briefing/conceal.js';
import { describeCut } from '../briefing/cut.js';
import { sentText } from '../briefing/source.js';
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import { findHeadings } from '../text/markdown.js';
import { estimateTokens } from '../text/tokens.js';
import { isInside, resolve } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import type { ComparedLaunch } from './launches.js';
import { PATCH_LIMITS, unifiedHunks } from './patch.js';
import type { Pair } from './sides.js';
import { findStranded } from './stranded.js';
import type { SuccessorOf } from './successors.js';
import type { Effect, SourceState } from './types.js';

export type LocalEffect = Omit<Effect, 'where'>;

export class EffectFinder {
  readonly #trees: Pair<Workspace>;
  readonly #patches = new Map<string, string | null>();
  readonly #successorOf: SuccessorOf;

  constructor(trees: Pair<Workspace>, successorOf: SuccessorOf) {
    this.#trees = trees;
    this.#successorOf = successorOf;
  }

  find(briefings: Pair<Briefing>, launch: ComparedLaunch): LocalEffect[] {
    const told = compareBriefings(briefings.before, briefings.after, { awaited: (path) => launch.awaited.has(path) });
    const touched = ({ before, after }: Difference) =>
      [before, after].some(
        (source) => source?.phase === 'lazy' && (!launch.importsOnly || source.imported_by !== null),
      );
    // What a launch with a target sends at its start is compared in the launch without one.
    const differences = launch.target === null ? told : told.filter(touched);

    // In a directory that is new or gone, the files from above it have nothing to be compared with.
    const isOwn = ({ path, before, after }: Difference) =>
      [path, before?.imported_by, after?.imported_by].some((file) => file && isInside(launch.lacking as string, file));
    const has = (kind: Difference['kind'], path: string) =>
      differences.some((one) => one.kind === kind && one.path === path);
    // Where a name gives way to the text, or the text to the name, only the text is news.
    const isSwappedName = ({ kind, path, before, after }: Difference) =>
      (before ?? after)?.status === 'listed' && has(kind === 'added' ? 'removed' : 'added', path);
    const explained = differences
      .filter((one) => (launch.lacking === undefined || isOwn(one)) && !isSwappedName(one))
      .map((one) => ({
        ...one,
        before: one.before ?? findSource(briefings.before, one.path),
        after: one.after ?? findSource(briefings.after, one.path),
        counts: { before: one.before, after: one.after },
      }));
    return explained.flatMap(({ kind, path, counts, ...sources }) => {
      const renamed = kind === 'removed' ? findSource(briefings.after, this.#successorOf(path)) : null;
      const hasLeft = counts.before && (kind === 'changed' || (kind === 'removed' && !sources.after));
      const successor = renamed ?? (hasLeft ? findStranded(this.#trees, briefings, counts.before as Source) : null);
      const effect = this.#describe(kind, path, { ...sources, successor }, counts);
      const quiet = { patch: '', token_change: 0 };
      const plain = { ...effect, lost_headings: [], regained_headings: [] };
      if (kind === 'reordered' || kind === 'retimed') return [{ ...plain, ...quiet }];
      if (kind === 'truncated') return [has('changed', path) ? { ...effect, ...quiet } : effect];
      if (kind === 'removed' || (kind === 'added' && effect.after?.status !== 'truncated')) return [effect];
      // A cut that stays at its byte takes other text when the file changes above it, and a new file may come cut.
      const isCutAnew = kind === 'added' || effect.lost_headings.length + effect.regained_headings.length > 0;
      return isCutAnew && !has('truncated', path)
        ? [plain, { ...effect, ...quiet, kind: 'truncated' as const }]
        : [plain];
    });
  }

  /** `counts` holds a source only on the side that tells the language model of it. */
  #describe(
    kind: Difference['kind'],
    path: string,
    sources: Pair<Source | null> & { successor: Source | null },
    counts: Pair<Source | null>,
  ): LocalEffect {
    const before = sources.before && stateOf(this.#trees.before, sources.before);
    const after = sources.after && stateOf(this.#trees.after, sources.after);
    const [was, is] = [this.#trees.before, this.#trees.after].map(({ view, root }) => view.digest(resolve(root, path)));
    const told = counts.after ?? counts.before;
    const [lostBefore, lostAfter] = [before?.cut?.lost_headings ?? [], after?.cut?.lost_headings ?? []];
    const arrives = (side: 'before' | 'after') =>
      findHeadings(this.#text(side, counts[side]) ?? '').map(({ text }) => text);
    return {
      kind,
      path,
      phase: told?.status === 'conditional' ? 'lazy' : (told?.phase ?? 'launch'),
      file: was === is ? 'same' : was === null ? 'created' : is === null ? 'deleted' : 'edited',
      before,
      after,
      successor: sources.successor && stateOf(this.#trees.after, sources.successor),
      token_change: estimateTokens(bytesOf(counts.after)) - estimateTokens(bytesOf(counts.before)),
      lost_headings: subtract(lostAfter, lostBefore),
      regained_headings:
        lostBefore.length === 0
          ? []
          : subtract(lostBefore, lostAfter).filter(Set.prototype.has, new Set(arrives('after'))),
      patch: this.#patch(counts),
    };
  }

  #text(side: 'before' | 'after', source: Source | null): string | null {
    if (bytesOf(source) > PATCH_LIMITS.bytes) return null;
    if (!source || source.status === 'listed') return '';
    // Only a folder without git is compared as it lies on the disk.
    if (findPrivate(this.#trees[side], [resolve(this.#trees[side].root, source.path)]).size > 0) return null;
    return sentText(this.#trees[side], isSent(source) ? source : { ...source, excluded: [] });
  }

  #patch(sources: Pair<Source | null>): string | null {
    const key = JSON.stringify(
      [sources.before, sources.after].map((one) => one && [one.sha256, one.status, one.excluded]),
    );
    if (!this.#patches.has(key)) {
      const [before, after] = [this.#text('before', sources.before), this.#text('after', sources.after)];
      this.#patches.set(key, before === null || after === null ? null : unifiedHunks(before, after));
    }
    return this.#patches.get(key) ?? null;
  }
}

/** A text that waits for a touch is counted whole: what would be stripped from it shows only once it loads. */
function bytesOf(source: Source | null): number {
  return source?.status === 'conditional' ? source.bytes : (source?.included_bytes ?? 0);
}

function findSource({ sources }: Briefing, path: string | null): Source | null {
  return sources.find((source) => source.path === path) ?? null;
}

function stateOf(workspace: Workspace, source: Source): SourceState {
  const { local: _, ...portable } = source;
  const state = { ...portable, cut: describeCut(workspace, source) };
  conceal(workspace, { sources: [state] });
  return state;
}

/** A heading may stand several times. */
function subtract(headings: readonly string[], others: readonly string[]): string[] {
  const left = new Map<string, number>();
  for (const heading of others) left.set(heading, (left.get(heading) ?? 0) + 1);
  return headings.filter((heading) => {
    const count = left.get(heading) ?? 0;
    left.set(heading, count - 1);
    return count <= 0;
  });
}
