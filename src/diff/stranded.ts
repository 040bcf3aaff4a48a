// Text that a change moves into a file which the client does not get.
import { sentText } from '../briefing/source.js';
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import { substanceOf } from '../diagnosis/source-text.js';
import { arrives } from '../project/reach.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Pair } from './sides.js';

/** The source, as the client now meets it, that holds lines which `was` sent and which no longer arrive from anywhere. */
export function findStranded(trees: Pair<Workspace>, briefings: Pair<Briefing>, was: Source): Source | null {
  const { sources } = briefings.after;
  const digestOf = (side: Workspace, { real_path }: Source) => side.view.digest(resolve(side.root, real_path));
  const isKnown = (source: Source) =>
    briefings.before.sources.some(({ path, reason }) => path === source.path && reason === source.reason);
  const isAltered = (source: Source) => digestOf(trees.before, source) !== digestOf(trees.after, source);
  const holders = sources.filter((one) => !arrives(one) && one.path !== was.path && (isAltered(one) || !isKnown(one)));
  // Whether a new file took the place of one that is gone is for `successorFinder` to say.
  const isGone = digestOf(trees.after, was) === null;
  if (holders.length === 0 || was.status === 'listed') return null;
  const linesOf = (side: Workspace, { real_path }: Source) =>
    substanceOf(side, resolve(side.root, real_path)).flatMap(({ text }) =>
      /^(?:@\S+|[ -/:-@[-`{-~]*)$/.test(text) ? [] : text,
    );
  const sent = isSent(was) ? sentText(trees.before, was) : null;
  const lost = new Set(linesOf(trees.before, was));
  for (const source of sources.filter(arrives)) for (const line of linesOf(trees.after, source)) lost.delete(line);
  const holdsLost = (source: Source) => {
    const old = new Set(isKnown(source) ? linesOf(trees.before, source) : []);
    return linesOf(trees.after, source).some(
      (line) => lost.has(line) && !old.has(line) && (sent?.includes(line) ?? true),
    );
  };
  return holders.find((one) => (!isGone || digestOf(trees.before, one) !== null) && holdsLost(one)) ?? null;
}
