// The remedy for a file that a launch loses. One that a program could carry out is tried in memory first.
import { type Briefing, isSent, type Source } from '../../briefing/types.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { governedDirectory, isInstructionLike } from '../../clients/names.js';
import { predict } from '../../predict/predict.js';
import { count, listOf } from '../../text/words.js';
import { type Changes, withChanges } from '../../tree/overlay.js';
import { basename, chain, child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { sayRemedy, saySetting } from '../reasons.js';
import { isPointer, readDocument, substanceOf } from '../source-text.js';
import { findWay, sayWays, tryUnlessKnown } from './trial.js';

/** One client in one situation. */
export interface Advised {
  workspace: Workspace;
  client: ClientChoice;
  briefing: Briefing;
  /** The clients in use. A remedy that harms none of them is preferred. */
  others?: readonly ClientChoice[];
}

/** A sentence, or empty when there is nothing to suggest. */
export function adviseOn(launch: Advised, source: Source): string {
  const { workspace, client, briefing, others } = launch;
  const { root } = workspace;
  const path = resolve(root, source.path);
  if (source.reason === 'over-budget' && source.status !== 'unknown') return sayExcess(launch, source);
  if (source.status === 'skipped' && isInside(root, path) && !source.since) {
    if (source.reason === 'shadowed') return sayShadow(launch, source);
    const [need, cwd] = [{ path, dir: findHome(workspace, path) }, resolve(root, briefing.cwd)];
    if (source.reason === 'fallback-disabled' || source.reason === 'name-not-read')
      return sayWays(workspace, need, [
        [client, findWay(workspace, client, need, { cwd: isInside(need.dir, cwd) ? cwd : need.dir, others })],
      ]);
  }
  return sayRemedy(source, briefing);
}

/** An ordinary page belongs to the nearest directory above it that has instructions. */
function findHome({ view, root }: Workspace, path: string): string {
  if (isInstructionLike(path)) return governedDirectory(path, root);
  const hasInstructions = (dir: string) => view.list(dir).some(({ name }) => isInstructionLike(child(dir, name)));
  return chain(root, dirname(path)).findLast(hasInstructions) ?? root;
}

/** Whether the whole file is sent after some changes. */
function isCuredBy({ workspace, client, briefing }: Advised, { real_path }: Source, changes: Changes): boolean {
  const { root } = workspace;
  const { cwd, target, trigger, trusted, state } = briefing;
  const situation = {
    cwd: resolve(root, cwd),
    target: target && resolve(root, target),
    trigger: trigger ?? undefined,
    trusted,
    state,
  };
  const { sources } = predict(withChanges(workspace, changes), client, situation, { account: [], triggers: [] });
  return sources.some((one) => one.real_path === real_path && one.status === 'loaded');
}

/** No advice removes a file before its text is safe. */
function sayShadow(launch: Advised, source: Source): string {
  const { workspace, client } = launch;
  const { path, cause = '' } = source;
  const [own, other] = [resolve(workspace.root, path), resolve(workspace.root, cause)];
  if (
    isPointer(workspace, own) ||
    substanceOf(workspace, own).length === 0 ||
    workspace.view.realPath(own) === workspace.view.realPath(other)
  )
    return '';
  const isSpare = substanceOf(workspace, other).length === 0 || /\.(?:override|local)\./.test(basename(cause));
  const kind = ['remove', client.loader.id, client.version, basename(path), basename(cause)];
  if (
    !isSpare ||
    !isInside(workspace.root, other) ||
    !tryUnlessKnown(workspace, kind, () => isCuredBy(launch, source, new Map([[cause, null]])))
  )
    return `Move the text of ${path} into ${cause}.`;
  return workspace.view.size(other) > 0 && /\S/.test(readDocument(workspace, other))
    ? `Move the text of ${cause} into ${path}, and then remove ${cause}.`
    : `Remove ${cause}, which is empty.`;
}

/** The files before this one that are cut too take their share of any room that is made. */
function sayExcess(launch: Advised, source: Source): string {
  const { briefing, client } = launch;
  const depth = ({ path }: Source) => path.split('/').length;
  const sharing = briefing.sources.filter(
    (one) =>
      one.phase === source.phase &&
      one.path !== source.path &&
      (isSent(one)
        ? !isSent(source) ||
          briefing.sources.indexOf(one) < briefing.sources.findIndex(({ path }) => path === source.path)
        : one.reason === 'over-budget' && depth(one) < depth(source)),
  );
  const lostOf = ({ reason, bytes, excluded }: Source) =>
    reason === 'over-budget' ? bytes - (excluded.at(-1)?.[0] ?? 0) : 0;
  const donors = [...sharing, source].filter(({ bytes }) => bytes > 0).sort((a, b) => b.bytes - a.bytes);
  const room = donors.reduce((sum, { bytes }) => sum + bytes - 1, 0);
  const clears = (amount: number) => isCuredBy(launch, source, shorten(launch.workspace, donors, amount));
  let amount = [...sharing, source].reduce((sum, one) => sum + lostOf(one), 0);
  const kind = ['shorten', client.loader.id, client.version, source.phase, source.status];
  // A client may count its own frames too.
  if (!tryUnlessKnown(launch.workspace, kind, () => clears(amount))) amount = findLeast(amount + 1, room, clears);
  const setting = source.setting ?? (source.phase === 'launch' ? briefing.budget?.setting : undefined);
  const raise = setting ? `, or raise ${saySetting(setting, briefing)}` : '';
  const names = [...shorten(launch.workspace, donors, amount).keys()];
  return amount > room
    ? `Move text out of ${listOf(names)} into linked files${raise}.`
    : `Move at least ${count(amount, 'byte')} out of ${listOf(names)} into linked files${raise}.`;
}

/** Takes bytes from the ends of the files, the first as far as it goes. */
function shorten({ view, root }: Workspace, donors: readonly Source[], amount: number): Changes {
  let left = amount;
  return new Map(
    donors.flatMap(({ real_path, bytes }) => {
      const taken = Math.min(left, bytes - 1);
      left -= taken;
      const kept = taken > 0 && view.readPart(resolve(root, real_path), bytes - taken);
      return kept ? [[real_path, { kind: 'file', bytes: kept }] as const] : [];
    }),
  );
}

/** One more than `high` when none passes. */
function findLeast(low: number, high: number, passes: (value: number) => boolean): number {
  if (low > high) return low;
  const middle = (low + high) >> 1;
  return passes(middle) ? findLeast(low, middle - 1, passes) : findLeast(middle + 1, high, passes);
}
