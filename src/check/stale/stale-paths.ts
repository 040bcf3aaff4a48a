// Gathers the evidence on each reference that leads nowhere.
import { basename, child, dirname, isInside, relative } from '../../tree/paths.js';
import { compareSeverities, type Severity } from '../finding.js';
import type { History } from '../history.js';
import type { RuleContext } from '../rule.js';
import { type Past, readPasts } from './past.js';
import { extensionOf } from './spelling.js';
import { findPorted, findSuspects, type Place, type Suspect } from './suspects.js';
import { TreeIndex } from './tree-index.js';
import { type StaleEvidence, type Successor, weigh } from './weigh.js';
import { type Excuse, findExcuse, isStandIn } from './wording.js';

/** A file that moved more often than this is looked for by its name. */
const MAX_RENAMES = 4;

/** Any directory may have a file of such a name, which says only what part the file plays there. */
const ROLE_NAME =
  /^(?:readme|template|index|main|mod|lib|config|settings|utils?|types|helpers|constants|skill|agents|claude|__init__|package)\.\w+$/i;

export interface StalePath extends StaleEvidence {
  severity: Severity;
  /** How grave it might be, when the clone lacks history that bears on it. */
  atWorst?: Severity;
}

export function findStalePaths({ workspace, documents, history }: RuleContext): StalePath[] {
  const all = documents.flatMap((document) => findSuspects(workspace, document));
  if (all.length === 0) return [];
  const tree = TreeIndex.of(workspace);
  const pasts = history ? readPasts(tree, history, all.filter(isWorthAsking)) : new Map<Suspect, Past | 'hidden'>();
  const judged = all.flatMap((suspect) => {
    const past = pasts.get(suspect) ?? null;
    return past === 'hidden' ? [] : [{ suspect, past, found: judge(tree, history, suspect, past) }];
  });
  return judged.flatMap(({ suspect, past, found }) => {
    const isInDoubt = past
      ? history?.lacksTexts() || (history?.lacksCommits() && !found?.successor)
      : history?.lacksCommits() && isWorthAsking(suspect);
    const stale = isInDoubt ? withWorstPast(tree, suspect, past, found) : found;
    return stale && !isExpectedAbsent(tree, stale) ? [stale] : [];
  });
}

/** Weighs a reference as if the missing history told against it: the line spoke of a file that was then moved. */
function withWorstPast(
  tree: TreeIndex,
  suspect: Suspect,
  past: Past | null,
  found: StalePath | null,
): StalePath | null {
  const { document, mention, places, longForms } = suspect;
  const excuse = findExcuse(document.text, mention.index, mention.fence);
  const weights = (past ? [past.place] : places).flatMap((place) =>
    (longForms.length > 0 ? longForms : [place.path]).map((path) =>
      weigh(tree, {
        ...suspect,
        place,
        excuse,
        past: { place, departure: { path: relative(tree.root, place.path), commit: null }, wasCited: true },
        successor: { path, by: 'rename' },
      }),
    ),
  );
  const atWorst = weights.reduce((a, b) => (compareSeverities(a, b) >= 0 ? a : b), 'note');
  if (atWorst === 'note') return found;
  const unjudged = { ...suspect, place: past?.place ?? places[0], past, excuse, successor: null };
  return { ...(found ?? { ...unjudged, severity: 'note' }), atWorst };
}

function isWorthAsking({ mention, places, hasCompany }: Suspect): boolean {
  return (
    mention.form === 'link' ||
    hasCompany ||
    places[0].anchors > 0 ||
    mention.isDirectory ||
    !!extensionOf(mention.path) ||
    mention.form === 'import'
  );
}

function isExpectedAbsent(tree: TreeIndex, { places, place, successor }: StalePath): boolean {
  if (successor?.by === 'case') return tree.isBeyondTree(successor.path);
  const likely = places.filter(({ anchors }) => anchors === place.anchors);
  return likely.some(({ path }) => tree.isBeyondTree(path));
}

function judge(tree: TreeIndex, history: History | null, suspect: Suspect, past: Past | null): StalePath | null {
  const { document, mention, places, longForms, hasCompany } = suspect;
  const place = past?.place ?? places[0];
  const isLink = mention.form === 'link';
  const isBare = !mention.path.includes('/');
  if (!past?.wasCited && !isLink && longForms.length > 0) return null;
  const respelled = isBare && !isLink && !hasCompany ? null : tree.respell(place.path);
  const isRooted =
    place.anchors > 0 ||
    hasCompany ||
    isLink ||
    mention.form === 'program' ||
    (mention.form === 'diagram' && !!mention.under);
  const isFile = tree.usesExtension(extensionOf(mention.path));
  if (!past && !respelled && !isLink) {
    // Words with a slash between them, such as a branch or `and/or`, are not even notes.
    const hasPathShape = isFile || mention.isDirectory || place.anchors > 0 || mention.fence !== null;
    if (isRooted ? !hasPathShape : isBare || !isFile) return null;
  }

  if (mention.form === 'sample' && !past && !(isFile && tree.has(dirname(place.path)))) return null;
  const isMadeUp = !past && !respelled && isStandIn(relative(tree.nearest(place.path), place.path));
  const excuse = isMadeUp ? 'example' : findExcuse(document.text, mention.index, mention.fence);
  const renamed = past && history && mayBeShown(suspect, past, excuse) ? followRenames(tree, history, past) : null;
  const known = [
    { path: respelled, by: 'case' },
    { path: renamed, by: 'rename' },
    { path: findNamesake(tree, suspect, place), by: 'name' },
  ].find((guess): guess is Successor => guess.path !== null);
  const evidence = { ...suspect, place, past, excuse, successor: known ?? null };
  return { ...evidence, severity: weigh(tree, evidence) };
}

/** Finding a rename costs a call to git, which a note is not worth. */
function mayBeShown({ mention, longForms }: Suspect, past: Past, excuse: Excuse | null): boolean {
  return (
    past.wasCited ||
    mention.form === 'link' ||
    (longForms.length === 0 && excuse !== 'gone' && mention.path.includes('/'))
  );
}

/** The one file of the same name that shares most of the expected place, when that is unlikely to be chance. */
function findNamesake(tree: TreeIndex, { longForms }: Suspect, place: Place): string | null {
  const ported = findPorted(tree, place.path);
  if (ported) return ported;
  const named = longForms.length > 0 ? longForms : tree.named(basename(place.path));
  const isTelling = extensionOf(place.path) && !ROLE_NAME.test(basename(place.path));
  if (named.length === 1 && (isTelling || longForms.length > 0)) return named[0] as string;
  const near = named.filter((path) => isInside(tree.nearest(place.path), path));
  return near.length === 1 && named.length <= 3 ? (near[0] as string) : null;
}

function followRenames(tree: TreeIndex, history: History, past: Past): string | null {
  let { departure } = past;
  for (let hop = 0; hop < MAX_RENAMES; hop++) {
    const to = history.destination(departure);
    if (to === null) return null;
    if (tree.has(child(tree.root, to))) return child(tree.root, to);
    const next = history.departures([to]).get(to);
    if (!next || next === 'hidden') return null;
    departure = next;
  }
  return null;
}
