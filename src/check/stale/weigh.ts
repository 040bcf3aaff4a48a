// From the evidence on a reference that leads nowhere to how sure it is to be stale.
import { CLIENT_FOLDERS } from '../../clients/names.js';
import { basename, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import { isForAnyProject } from '../documents.js';
import type { Severity } from '../finding.js';
import type { Document } from '../rule.js';
import type { Past } from './past.js';
import { namesAny } from './rewording.js';
import { extensionOf } from './spelling.js';
import type { Place, Suspect } from './suspects.js';
import type { TreeIndex } from './tree-index.js';
import { type Excuse, isEntry, isPointedAt } from './wording.js';

/** Where a missing path probably is, and how that is known. */
export interface Successor {
  path: string;
  by: 'case' | 'rename' | 'name';
}

export interface StaleEvidence extends Suspect {
  /** Where it was expected. */
  place: Place;
  past: Past | null;
  excuse: Excuse | null;
  successor: Successor | null;
}

const MADE_UP = /^(?:Example|Foo|My|Your|Some)[A-Z.]|^(?:test_)?(?:example|foo|my|your|some)[-_.]/;

const BLUEPRINT_FOLDER =
  /(?:^|\/)(?:[\w.]+[-_])?(?:templates?|scaffold(?:s|ing)?|skeletons?|boilerplates?|starters?|stubs|create-[\w-]+)\/./;

/** True for a document that is made to be copied into another project, and so describes that one. */
export function isBlueprint(root: string, document: Document): boolean {
  const dir = dirname(document.skill ?? document.path);
  return BLUEPRINT_FOLDER.test(`${relative(root, dir)}/${/(?:^|\/)create-[^/]+$/.test(dir) ? '' : '.'}`);
}

export function weigh(tree: TreeIndex, evidence: StaleEvidence): Severity {
  if (isBlueprint(tree.root, evidence.document)) return 'note';
  const { document, mention, place, past, successor } = evidence;
  const isInSkill = (path: string) => document.skill !== undefined && isInside(document.skill, path);
  // The skill has the very file, in another of its folders.
  const isMisfiled =
    !past && successor && isInSkill(successor.path) && isInSkill(resolve(document.skill ?? '/', mention.path));
  if (isMisfiled && mention.path.includes('/') && evidence.longForms.length === 0 && !evidence.excuse) return 'error';
  // A skill's pages are often copied from a site, with their links and their examples.
  if (document.kind === 'skill-file' && (!past || (mention.isDirectory && !successor))) return 'note';
  if (mention.form === 'link') return weighLink(tree, evidence);
  if (document.isShipped && !isInSkill(place.path) && !(past?.wasCited && successor?.by === 'rename')) return 'note';
  return past ? weighDeparted(tree, evidence, past) : weighAbsent(tree, evidence);
}

/** A link has one meaning, so it needs little else against it. */
function weighLink(
  tree: TreeIndex,
  { document, mention, past, excuse, successor, tally, place }: StaleEvidence,
): Severity {
  if (past || successor?.by === 'case') return 'error';
  if (document.kind === 'skill' && !isInside(dirname(document.path), resolve(dirname(document.path), mention.path))) {
    const installed = CLIENT_FOLDERS.map(
      (folder) => `${tree.root}/${folder}/skills/${basename(dirname(document.path))}`,
    );
    if (installed.some((dir) => tree.has(resolve(dir, mention.path)))) return 'note';
  }
  // Without an extension it may be a route of a documentation site, or a word such as `url`.
  if (!extensionOf(mention.path) && !(mention.isDirectory && place.anchors > 0)) return 'note';
  if (mention.isPrefix || (mention.written.startsWith('/') && place.anchors === 0)) return 'note';
  if (
    excuse === 'example' ||
    (excuse === 'to-make' && !isPointedAt(document.text, document.text.lastIndexOf('[', mention.index)))
  )
    return successor ? 'warning' : 'note';
  return successor || place.anchors > 0 || tally.found > 0 || !excuse ? 'error' : 'warning';
}

function weighDeparted({ root }: TreeIndex, evidence: StaleEvidence, past: Past): Severity {
  const { document, mention, excuse, successor, longForms, hasCompany, place } = evidence;
  if (longForms.length > 0) return weighShorthand(evidence);
  const isFile = extensionOf(mention.path) !== '';
  const isBare = !mention.path.includes('/');
  if (mention.form === 'sample' && !isFile) return 'note';
  // Many projects have a file by that name, so a skill for any project may name it by chance.
  if (isForAnyProject(document) && isBare && place.base === root && !hasCompany) return 'note';
  if (excuse === 'to-make' && !isFile && !successor) return 'note';
  // A scaffold may once have shipped a file with the name that an example makes up.
  if (!successor && MADE_UP.test(basename(mention.path)) && (mention.form === 'argument' || isForAnyProject(document)))
    return 'note';
  // Whoever names the new place beside the old one knows of the move.
  if (
    !past.wasCited &&
    successor?.by === 'rename' &&
    namesAny(document.text, mention.index, [relative(root, successor.path)])
  )
    return 'note';
  if (past.wasCited) {
    const isExcused = excuse === 'gone' || excuse === 'example' || excuse === 'to-make';
    return isExcused && successor?.by !== 'rename' ? 'warning' : 'error';
  }
  if (excuse === 'gone' || excuse === 'to-make' || excuse === 'unread') return 'note';
  const isPlacedByList = hasCompany && (successor || place.base !== root || isEntry(document.text, mention.index));
  if (isBare && !mention.top && !isPlacedByList) return 'note';
  const isRootedFile = isFile && place.anchors > 0;
  if (excuse) return isRootedFile && excuse !== 'optional' ? 'warning' : 'note';
  return isRootedFile || isAboutThisTree(evidence) ? 'error' : 'note';
}

/** The file moved under another directory and still reads as shorthand, which may be meant if the text names the rest. */
function weighShorthand({ document, mention, excuse, successor, longForms, place }: StaleEvidence): Severity {
  if (successor?.by !== 'rename' || !longForms.includes(successor.path)) return 'note';
  const rest = relative(place.base, successor.path.slice(0, -mention.path.length - 1));
  return excuse === 'example' || excuse === 'to-make' || document.text.includes(rest) ? 'note' : 'error';
}

/** Git has no word on it: it never existed, it left long ago, or the clone is shallow. */
function weighAbsent(tree: TreeIndex, evidence: StaleEvidence): Severity {
  const { document, mention, place, excuse, successor, hasCompany } = evidence;
  const { form, index } = mention;
  if (form === 'sample' || excuse === 'gone') return 'note';
  // An example or a condition seldom spells a whole path of this tree by chance.
  if (excuse && excuse !== 'unread' && successor?.by === 'case' && mention.path.includes('/'))
    return isPointedAt(document.text, index) ? 'error' : 'warning';
  if (excuse === 'example') return 'note';
  const doubtful = hasMovedDown(tree, evidence) ? 'warning' : 'note';
  if (excuse && excuse !== 'unread') return doubtful;
  if (successor?.by === 'case') return 'error';
  // A list of the project's files, from before the project changed its language.
  if (
    evidence.tally.ported > 0 &&
    isEntry(document.text, index) &&
    tree.has(dirname(place.path)) &&
    place.anchors > 0 &&
    !isAboutThisTree(evidence)
  )
    return 'warning';
  if (!isAboutThisTree(evidence)) return doubtful;
  const isFile = tree.usesExtension(extensionOf(mention.path));
  const isListed = hasCompany && (form === 'diagram' || isEntry(document.text, index));
  const isWellFormed = isFile || mention.isDirectory || form === 'diagram';
  if (isListed && isWellFormed && (mention.path.includes('/') || form !== 'argument'))
    return excuse ? 'warning' : 'error';
  if ((!mention.path.includes('/') && form !== 'program') || !(isFile || form === 'program' || form === 'import'))
    return 'note';
  const isClaimed = form === 'program' || isPointedAt(document.text, index);
  if (place.anchors === 0) return isClaimed && isFile && !isForAnyProject(document) ? 'warning' : 'note';
  const hasParent = tree.has(dirname(place.path));
  if (successor && (hasParent || isInside(tree.nearest(place.path), successor.path))) return 'error';
  if (isClaimed) return hasParent ? 'error' : 'warning';
  // A command's argument is as often made up to show the command's use.
  return hasParent && !excuse && !isForAnyProject(document) && form !== 'argument' ? 'warning' : 'note';
}

/** The only file of that name lies below the expected directory, and the path is too particular to be chance. */
function hasMovedDown(tree: TreeIndex, { place, successor }: StaleEvidence): boolean {
  const name = basename(place.path);
  if (!successor || tree.named(name).length > 1 || !isInside(dirname(place.path), successor.path)) return false;
  return place.anchors >= 4 || (place.anchors >= 2 && name.length >= 20);
}

/** A skill is often written for any project, and an instruction file may describe the projects that use this one. */
function isAboutThisTree({ document, place, tally }: StaleEvidence): boolean {
  if (!isForAnyProject(document)) return tally.missing < 4 || tally.found >= tally.missing;
  return (place.base === document.skill && place.anchors > 0) || tally.found >= Math.max(2, 2 * tally.missing);
}
