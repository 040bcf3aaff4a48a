// The real client shows these rules on the layouts in test/data/measured/droid.jsonl.
import type { Ledger } from '../../briefing/ledger.js';
import { groupBy } from '../../memo.js';
import { byteOffset } from '../../text/decode.js';
import { basename, chain, child, dirname, isInside } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findUp } from '../../tree/walk.js';
import type { LoadContext, Loader, Touch } from '../model/loader.js';
import { isUsable, judgeName, judgePlace, pickFirst, readText } from '../model/parts.js';
import { judgeLink, offerContext } from './context.js';
import { DESIGN_NAMES, droidFacts, FOLDERS, NAMES } from './facts.js';

/** In characters: what the files of one kind share at launch, and what one touch may add. */
const LIMITS = { launch: 80_000, touch: 40_000 } as const;
/** A file is cut only when more than `least` is left of the budget. Then `reserve` of that goes to the notice. */
const CUT = { least: 200, reserve: 100 } as const;
/** The tags around a file count against the budget. */
const FRAMING = '<coding_guidelines>\n\n</coding_guidelines>'.length;

export const droidLoader: Loader = {
  ...droidFacts,
  launch(context, ledger) {
    const { view, cwd, home } = context;
    const root = findUp(view, cwd, ['.git']);
    ledger.projectRoot = root;
    const dirs = chain(root ?? cwd, cwd).reverse();
    const [project, personal] = [dirs.flatMap(placesIn), home ? FOLDERS.map((name) => child(home, name)) : []];
    const budgeted = [NAMES, DESIGN_NAMES].flatMap((names) =>
      fitBudget(
        view,
        [...project, ...personal].flatMap((dir) => findAtLaunch(view, dir, names, ledger)),
      ),
    );
    const isPersonal = ({ path }: Fit) => personal.includes(dirname(path));
    for (const fit of budgeted.toSorted((a, b) => Number(isPersonal(a)) - Number(isPersonal(b)))) {
      const { path, ...cut } = fit;
      const reason = cut.cutAt !== undefined ? 'over-budget' : isPersonal(fit) ? 'user-file' : 'discovered';
      ledger.send(path, reason, cut);
    }
    const whole = new Set(budgeted.flatMap(({ path, cutAt }) => (cutAt === undefined ? view.realPath(path) : [])));
    const offerNested = offerContext(context, dirs, ledger);
    return {
      touch(touch, lazy) {
        const entered = listEntered(context, root, touch);
        loadNested(view, entered, whole, lazy);
        if (!touch.isTrial) lazy.context.push(...offerNested(entered));
      },
      whyNot(path) {
        const dir = FOLDERS.some((name) => name === basename(dirname(path))) ? dirname(dirname(path)) : dirname(path);
        return judgeName(path, [...NAMES, ...DESIGN_NAMES]) ?? judgePlace(path, cwd, root && child(root, '.git'), dir);
      },
      whyNotOffered: ({ kind, path, folder, owner }) =>
        kind === 'skill' &&
        droidFacts.contextFolders?.skill?.includes(folder) &&
        isInside(root ?? cwd, owner) &&
        !dirs.includes(owner)
          ? (judgeLink(view, owner, path) ?? { status: 'conditional', reason: 'awaits-directory' })
          : null,
    };
  },
};

function placesIn(dir: string): string[] {
  return [dir, ...FOLDERS.map((name) => child(dir, name))];
}

/** Neither the file nor the directory that holds it may be a link. */
function isPlain(view: FileView, path: string, ledger: Ledger): boolean {
  if (!isUsable(view, path, ledger)) return false;
  const isLinked = [path, dirname(path)].some((one) => view.entryKind(one) === 'link');
  if (isLinked) ledger.skip(path, 'link-not-followed');
  return !isLinked;
}

/** Of names that differ only in case, the first counts. */
function findAtLaunch(view: FileView, dir: string, names: readonly string[], ledger: Ledger): string[] {
  if (!view.isDir(dir)) return [];
  return [...groupBy(names, (name) => name.toLowerCase()).values()].flatMap(
    (spellings) => pickFirst(view, dir, spellings, ledger, (path) => isPlain(view, path, ledger)) ?? [],
  );
}

interface Fit {
  path: string;
  cutAt?: number;
  limit?: number;
  cause?: string;
}

/** The first file that does not fit is cut, and all after it are dropped. */
function fitBudget(view: FileView, paths: readonly string[]): Fit[] {
  let left: number = LIMITS.launch;
  let largest: string | undefined;
  return paths.map((path) => {
    const cause = largest;
    const [room, size] = [left, readText(view, path).trimEnd().length + FRAMING];
    left = size <= room ? room - size : 0;
    if (room > 0 && (!largest || view.size(path) > view.size(largest))) largest = path;
    if (size <= room) return { path };
    const cutAt = room > CUT.least ? byteOffset(view.bytes(path), room - CUT.reserve) : 0;
    return { path, cutAt, limit: LIMITS.launch, ...(cause && { cause }) };
  });
}

/** The directories that a read enters. In another repository they start at its root, and in this one below it. */
function listEntered({ view, cwd }: LoadContext, root: string | null, { path, kind, trigger }: Touch): string[] {
  if (trigger !== 'read' || kind === 'missing') return [];
  const dir = kind === 'dir' ? path : dirname(path);
  if (isInside(root ?? cwd, dir)) return chain(root ?? cwd, dir).slice(1);
  const other = findUp(view, dir, ['.git']);
  return other ? chain(other, dir) : [];
}

/** A file that does not fit is left out whole, and a later one may still be sent. */
function loadNested(view: FileView, dirs: readonly string[], sent: ReadonlySet<string>, ledger: Ledger): void {
  let left: number = LIMITS.touch;
  for (const dir of dirs.flatMap(placesIn).filter((one) => view.isDir(one))) {
    const seen = new Map<string, string>();
    for (const path of NAMES.map((name) => child(dir, name)).filter((one) => isUsable(view, one, ledger))) {
      // A link counts as having been seen, and so hides the file that it leads to.
      const twin = seen.get(view.realPath(path));
      seen.set(view.realPath(path), twin ?? path);
      if (sent.has(view.realPath(path))) continue;
      if (twin) ledger.skip(path, 'shadowed', { cause: twin });
      else if (isPlain(view, path, ledger)) {
        const { length } = readText(view, path);
        if (length > left)
          ledger.skip(path, length > LIMITS.touch ? 'too-large' : 'over-budget', { limit: LIMITS.touch });
        else {
          left -= length;
          ledger.send(path, 'target-in-directory');
        }
      }
    }
  }
}
