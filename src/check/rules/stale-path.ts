import { listOf } from '../../text/words.js';
import { child, isInside, relative } from '../../tree/paths.js';
import type { Fix } from '../finding.js';
import type { Fault, Rule } from '../rule.js';
import { findStaleAnchors } from '../stale/anchors.js';
import { survivesRenaming } from '../stale/rewording.js';
import { extensionOf } from '../stale/spelling.js';
import { replacement, spotOf } from '../stale/spot.js';
import { findStalePaths, type StalePath } from '../stale/stale-paths.js';
import type { Excuse } from '../stale/wording.js';

const DOUBTS: Record<Excuse, string> = {
  gone: 'The text may say so itself.',
  'to-make': 'It may be a file that is yet to be made.',
  example: 'It may be only an example.',
  optional: 'It may be optional.',
  elsewhere: 'It may belong to another project.',
  unread: '',
};

export const stalePathRule: Rule<'stale-path'> = {
  id: 'stale-path',
  severity: 'error',
  summary: 'A path in the text that leads nowhere',
  fixable: true,

  check: (context) => [
    ...findStalePaths(context).map((stale) => describe(context.workspace.root, stale)),
    ...findStaleAnchors(context),
  ],
};

function describe(root: string, stale: StalePath): Fault<'stale-path'> {
  const { document, mention, severity, atWorst, place, past, successor, excuse } = stale;
  const corrected = successor && respell(root, stale, successor.path);
  const doubt = severity === 'note' && excuse ? DOUBTS[excuse] : '';
  const namesake = successor?.by === 'name' && `${doubt ? 'Or it' : 'It'} may be ${relative(root, successor.path)}.`;
  const isCertain = corrected !== null && successor !== null && successor.by !== 'name' && severity === 'error';
  const isSafe =
    isCertain &&
    survivesRenaming(document.text, mention.index, mention.fence, [corrected, relative(root, successor.path)]);
  const fix = isSafe ? fixOf(stale, corrected) : null;
  return {
    ...spotOf(document, mention.index, mention.written),
    severity,
    atWorst,
    subject: mention.form === 'diagram' ? mention.under + mention.path : mention.path,
    data: { written: mention.path, ...(successor && { meant: relative(root, successor.path) }) },
    message: [explain(root, stale), doubt, namesake].filter(Boolean).join(' '),
    remedy: !successor
      ? 'Correct the path, or remove the reference.'
      : `${successor.by === 'name' ? 'If that is the one, write' : isCertain && !isSafe ? 'Reword the sentence, or if it still holds, write' : 'Write'} ${quote(stale, corrected ?? relative(root, successor.path))}.`,
    ...(fix && { fix }),
    ...(past && {
      blame: {
        commit: past.departure.commit,
        from: place.path,
        to: successor && successor.by !== 'name' ? successor.path : null,
      },
    }),
  };
}

/** A space or a bracket ends a link's target, and splits a command's word. */
function quote({ mention: { form } }: StalePath, path: string): string {
  if (!/[\s()'"]/.test(path)) return path;
  if (form === 'link') return path.replace(/[ ()]/g, (mark) => `%${mark.charCodeAt(0).toString(16)}`);
  return form === 'program' || form === 'argument' ? `'${path.replaceAll("'", "'\\''")}'` : path;
}

function explain(root: string, { mention, place, places, past, successor }: StalePath): string {
  const expected = relative(root, place.path);
  const found = successor && relative(root, successor.path);
  if (successor?.by === 'case') return `${expected} is spelled ${found} in the repository, and case matters on Linux.`;
  if (past) {
    const when = past.departure.commit ? `in ${past.departure.commit.slice(0, 10)}` : 'by an uncommitted change';
    return successor?.by === 'rename'
      ? `${expected} was moved ${when}. It is now ${found}.`
      : `${expected} was removed ${when}.`;
  }
  // Where the path's first folders exist, the directories in which they do not are not worth naming.
  const likely = place.anchors > 0 ? places.filter(({ anchors }) => anchors > 0) : places;
  if (likely.length === 1 || mention.form === 'link') return `${expected} does not exist.`;
  const bases = likely.map(({ base }) => (base === root ? 'the root' : `${relative(root, base)}/`));
  return `${mention.path} does not exist in ${listOf(bases, 3, 'or')}.`;
}

/** The new place, written from where the old one was. Null for a row of a drawing that would have to move. */
function respell(root: string, { mention, place, successor }: StalePath, path: string): string | null {
  if (mention.form === 'diagram' && successor?.by !== 'case') return null;
  const keepsBase =
    mention.form === 'link' || mention.form === 'import' || mention.under !== '' || mention.path.startsWith('../');
  const spelled = relative(keepsBase || isInside(place.base, path) ? place.base : root, path);
  if (mention.form !== 'import') return spelled;
  const ending =
    extensionOf(mention.path) && child(place.base, mention.path) !== place.path
      ? mention.path.replace(/.*\./, '.')
      : '';
  return /\.[cm]?[jt]sx?$/.test(mention.path) && !ending ? spelled : spelled.replace(/\.[cm]?[jt]sx?$/, ending);
}

function fixOf({ document, mention }: StalePath, corrected: string): Fix | null {
  const { literal, index } = mention;
  // A space or a bracket would need quoting that depends on where the path stands.
  if (!literal || /[\s()'"]/.test(corrected)) return null;
  const edits = [replacement(document, index + literal.offset, literal.text, corrected)];
  if (mention.form === 'link') {
    const label = /\[`?([^[\]`\n]+)`?\]\($/d.exec(document.text.slice(Math.max(0, index - 310), index));
    const start = Math.max(0, index - 310) + (label?.indices?.[1]?.[0] ?? 0);
    if (label?.[1] === literal.text) edits.push(replacement(document, start, literal.text, corrected));
  }
  return { description: `Replace ${literal.text} with ${corrected}`, edits };
}
