// Looks each mention up in the tree, and keeps those that lead nowhere with what the tree says about them.

import { governedDirectory } from '../../clients/names.js';
import { perObject } from '../../memo.js';
import { isForeign } from '../../project/directories.js';
import { basename, child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Document } from '../rule.js';
import { findMentions, type Mention } from './mentions.js';
import { extensionOf } from './spelling.js';
import { TreeIndex } from './tree-index.js';

/** A name with more namesakes than this says nothing about which directory the author had in mind. */
const MAX_HOMES = 8;
/** Of one document, only this many references that lead nowhere are looked into. */
export const MAX_SUSPECTS = 2000;
const MAX_DRAWING_ROOTS = 3;
const SPECIMEN_FOLDER = /\/(?:examples?|samples?|demos?|templates?|playgrounds?)\//;
/** No clone is expected to hold it. */
const INSTALLED = /(?:^|\/)node_modules\/(?!.*\.\.)/;
const CLIMB = /^(?:\.\.\/)+/;
const COMPILED = /\.(?:[cm]?js|jsx)$/;

/** Where a mention would be, read from one directory. */
export interface Place {
  base: string;
  path: string;
  /** How many of its leading parts exist there. */
  anchors: number;
}

export interface Suspect {
  document: Document;
  mention: Mention;
  /** The likeliest first. */
  places: [Place, ...Place[]];
  /** The paths elsewhere in the tree that end with it. */
  longForms: readonly string[];
  /** True when most of the other entries of its list, table or drawing are found from the base of its first place. */
  hasCompany: boolean;
  /** Of the document's paths with a directory in them, how many lead somewhere, how many do not, and how many of those
   * are there with another extension. */
  tally: { found: number; missing: number; ported: number };
}

/** The directories that a document's paths may be relative to, the nearest first. */
export function basesOf(tree: TreeIndex, document: Document): readonly string[] {
  return basesIn(tree)(document);
}

const basesIn = perObject((tree: TreeIndex) => perObject((document: Document) => findBases(tree, document)));

function findBases(tree: TreeIndex, document: Document): string[] {
  const dirs = [...new Set([document.path, ...document.names].map(dirname))].filter((dir) => isInside(tree.root, dir));
  const own = document.skill
    ? [...dirs, document.skill]
    : dirs.map((dir) => governedDirectory(child(dir, basename(document.path)), tree.root));
  return [...new Set([...own, ...dirs, ...dirs.flatMap((dir) => tree.upFrom(dir)), tree.root])];
}

/** Gives the directories that each mention of a document may start from, the likeliest first. */
function locateMentions(tree: TreeIndex, document: Document) {
  const mentions = findMentions(document).paths;
  const bases = basesOf(tree, document);
  const linkBases = [...new Set([...[document.path, ...document.names].map(dirname), bases[0] as string, tree.root])];
  const drawn = placeDrawings(tree, bases, mentions);
  const readFrom = (mention: Mention) => {
    if (mention.form === 'link') return linkBases;
    if (!mention.under) return bases;
    if (mention.form === 'diagram') return [drawn.get(mention)?.dir ?? []].flat();
    const entered = enteredDirectories(tree, bases, mention.under);
    return entered.length === 0 || entered.length > MAX_HOMES ? [] : [...entered, ...bases];
  };
  return { bases, drawn, readFrom };
}

/** The mentions that lead to one thing in the tree, each with its path. */
export function resolveMentions(workspace: Workspace, document: Document): { mention: Mention; path: string }[] {
  const tree = TreeIndex.of(workspace);
  const { readFrom } = locateMentions(tree, document);
  return findMentions(document).paths.flatMap((mention) => {
    const [base] = tree.holding(readFrom(mention), mention.path);
    const [path, rival] = base === undefined ? tree.endingIn(mention.path) : [resolve(base, mention.path)];
    return path === undefined || rival !== undefined ? [] : { mention, path };
  });
}

export function findSuspects(workspace: Workspace, document: Document): Suspect[] {
  const mentions = findMentions(document).paths;
  if (mentions.length === 0) return [];
  const tree = TreeIndex.of(workspace);
  const { bases, drawn, readFrom } = locateMentions(tree, document);

  const homes = new Map<Mention, readonly string[]>();
  const missing: { mention: Mention; from: readonly string[]; longForms: readonly string[] }[] = [];
  const tally = { found: 0, missing: 0, ported: 0 };
  for (const mention of mentions) {
    const from = readFrom(mention);
    if (from.length === 0) continue;
    const exact = tree.holding(from, mention.path);
    const tail = mention.path.replace(CLIMB, '');
    if (exact.length > 0) {
      homes.set(mention, exact);
      if (tail.includes('/')) tally.found++;
      continue;
    }
    const longForms = mention.form === 'diagram' && mention.under ? [] : tree.endingIn(tail);
    const implied = longForms.length > MAX_HOMES ? [] : longForms.map((path) => path.slice(0, -tail.length - 1));
    const isFound = longForms.length > 0;
    const home = implied.filter((dir) => !isSpecimen(bases, dir));
    if (isFound) homes.set(mention, home);
    if (!looksLikePath(tree, mention)) continue;
    if (tail.includes('/') && (isFound ? home.length > 0 : extensionOf(tail))) tally[isFound ? 'found' : 'missing']++;
    if (tail.includes('/') && !isFound && from.some((base) => findPorted(tree, resolve(base, mention.path))))
      tally.ported++;
    if (missing.length < MAX_SUSPECTS && !INSTALLED.test(mention.path)) missing.push({ mention, from, longForms });
  }

  let companies: Map<Mention, Company> | undefined;
  return missing.flatMap(({ mention, from, longForms }): Suspect[] => {
    if (longForms.length > 0 && mention.form !== 'link' && !(mention.path.includes('/') && extensionOf(mention.path)))
      return [];
    companies ??= findCompanies(document.text, mentions, homes);
    const shared = mention.top ? null : sharedHome(companies.get(mention), homes.has(mention));
    const [first, ...rest] = [...new Set(shared && mention.form !== 'link' ? [shared, ...from] : from)]
      .map((base) => placeAt(tree, base, mention))
      .filter(({ path }) => isInside(tree.root, path))
      .sort((a, b) => (mention.form === 'link' && a.anchors > 0 && b.anchors > 0 ? 0 : b.anchors - a.anchors));
    if (!first || leavesRoot(tree, from, mention)) return [];
    const places: Suspect['places'] = [first, ...rest];
    if (places.some((place) => isLooselyThere(workspace, tree, place, mention))) return [];
    if (longForms.length === 0 && isModuleElsewhere(tree, mention)) return [];
    const hasCompany = drawn.get(mention)?.isFaithful ?? first.base === shared;
    return [{ document, mention, places, longForms, hasCompany, tally }];
  });
}

/** Sample projects have the layout that a document about such projects describes, but it does not speak of them. */
function isSpecimen(bases: readonly string[], dir: string): boolean {
  const way = `${dir.slice(bases.find((base) => isInside(base, dir))?.length ?? 0)}/`;
  return !bases.includes(dirname(dir)) && (SPECIMEN_FOLDER.test(way) || isForeign(way));
}

function leavesRoot(tree: TreeIndex, from: readonly string[], mention: Mention): boolean {
  return mention.path.startsWith('../') && !isInside(tree.root, resolve(from[0] as string, mention.path));
}

/** Where a `cd`, or the outermost row of a drawing, may lead. */
export function enteredDirectories(tree: TreeIndex, bases: readonly string[], path: string): readonly string[] {
  const near = bases.map((base) => resolve(base, path)).filter((dir) => tree.has(dir));
  return near.length > 0 ? near : tree.endingIn(path).slice(0, MAX_HOMES * MAX_HOMES);
}

/**
 * The directory of each row that a drawing nests under another. The outermost row may also be the name of the
 * checkout, so it stands for the directory in which most of the rows are found.
 */
function placeDrawings(tree: TreeIndex, bases: readonly string[], mentions: readonly Mention[]): Map<Mention, Drawn> {
  const drawings = new Map<string, Mention[]>();
  for (const mention of mentions) {
    const key = mention.top && `${mention.fence?.range[0]} ${mention.top}`;
    if (key) (drawings.get(key) ?? drawings.set(key, []).get(key))?.push(mention);
  }
  const placed = new Map<Mention, Drawn>();
  for (const rows of drawings.values()) {
    const top = rows[0]?.top as string;
    const dirOf = (from: string, { under }: Mention) => resolve(from, under.slice(top.length));
    const meant = enteredDirectories(tree, bases, top.replace(/^\.\/|\/$/g, '')).filter(
      (dir) => !isSpecimen(bases, dir),
    );
    // Among many directories of one name, some will resemble any drawing.
    const entered = meant.length > MAX_DRAWING_ROOTS ? [] : meant;
    const [best] = [...entered, ...(/\/./.test(top) ? [] : bases)]
      .map((from) => ({ from, hits: rows.filter((row) => tree.has(resolve(dirOf(from, row), row.path))).length }))
      .sort((a, b) => b.hits - a.hits);
    if (!best || best.hits < (entered.includes(best.from) ? 1 : 2)) continue;
    const reachable = rows.filter((row) => tree.has(dirOf(best.from, row)));
    const isFaithful = best.hits >= 2 && best.hits >= 0.6 * reachable.length;
    for (const row of reachable) placed.set(row, { dir: dirOf(best.from, row), isFaithful });
  }
  return placed;
}

interface Drawn {
  dir: string;
  /** True when most of the drawing matches the tree. */
  isFaithful: boolean;
}

function looksLikePath(tree: TreeIndex, { path, form, isDirectory }: Mention): boolean {
  if (form === 'link' || form === 'diagram' || form === 'program' || isDirectory || path.includes('/')) return true;
  // `.test.ts` is an ending, not a name.
  if (/^\.\w+\./.test(path) || (path.startsWith('_') && !path.startsWith('__'))) return false;
  return form === 'import' || tree.usesExtension(extensionOf(path));
}

function placeAt(tree: TreeIndex, base: string, mention: Mention): Place {
  const path = resolve(base, mention.path);
  const lacking = path.slice(tree.nearest(path).length + 1).split('/').length;
  const parts = mention.path.split('/').filter((part) => part !== '..').length;
  return { base, path, anchors: Math.max(0, parts - lacking) };
}

/** True when the path is reached through a link, or written without its ending, or as the file that it compiles to. */
function isLooselyThere(workspace: Workspace, tree: TreeIndex, { path }: Place, mention: Mention): boolean {
  const nearest = tree.nearest(path);
  if (workspace.view.entryKind(nearest) === 'link' && workspace.view.exists(path)) return true;
  if (nearest !== dirname(path)) return false;
  // The index holds no empty directory.
  if (workspace.view.exists(path)) return true;
  const name = basename(path);
  const isModule = mention.form !== 'link' && mention.form !== 'program';
  const stem = isModule ? name.replace(COMPILED, '') : name;
  const goesOn = stem !== name || mention.isDirectory ? /^\.[cm]?tsx?$/ : /\d$/.test(name) ? /^\D/ : /^[. ]/;
  return tree.namesIn(nearest).some((other) => other.startsWith(stem) && goesOn.test(other.slice(stem.length)));
}

/** `lib/utils` may be short for some `lib/utils.ts`, and an example's import is relative to a file that is not named. */
function isModuleElsewhere(tree: TreeIndex, { path, form, isDirectory }: Mention): boolean {
  if (form === 'link' || form === 'program' || isDirectory) return false;
  const tail = path.replace(CLIMB, '').replace(COMPILED, '');
  return tree.withStem(basename(tail)).some((file) => dirname(file).endsWith(`/${tail}`.replace(/\/[^/]*$/, '')));
}

/** Mentions that stand in the same position of the same list, table or drawing. */
interface Company {
  size: number;
  /** How many of them are found from each directory. */
  votes: Map<string, number>;
}

function findCompanies(
  text: string,
  mentions: readonly Mention[],
  homes: ReadonlyMap<Mention, readonly string[]>,
): Map<Mention, Company> {
  const companies = new Map<Mention, Company>();
  let block = new Map<string, Company>();
  let previous: Mention | undefined;
  let position = 0;
  for (const mention of mentions) {
    const between = text.slice(previous?.index ?? 0, mention.index);
    if (mention.fence !== previous?.fence || (!mention.fence && /\n[ \t\r]*\n|\n#/.test(between))) block = new Map();
    position = !previous || between.includes('\n') ? 0 : position + (between ? 1 : 0);
    previous = mention;
    const key = `${Math.min(position, 1)} ${mention.form} ${mention.under}`;
    const company = block.get(key) ?? { size: 0, votes: new Map() };
    block.set(key, company);
    companies.set(mention, company);
    company.size++;
    for (const home of homes.get(mention) ?? []) company.votes.set(home, (company.votes.get(home) ?? 0) + 1);
  }
  return companies;
}

function sharedHome(company: Company | undefined, hasVoted: boolean): string | null {
  let best: string | null = null;
  let most = hasVoted ? 2 : 1;
  for (const [home, votes] of company?.votes ?? []) if (votes > most) [best, most] = [home, votes];
  return company && most * 2 >= company.size ? best : null;
}

const SOURCE_FILE = /\.(?:py|rb|go|rs|java|kt|php|[cm]?[jt]sx?)$/;

/** The file that took the place of a source file when the code moved to another language. */
export function findPorted(tree: TreeIndex, path: string): string | undefined {
  if (!SOURCE_FILE.test(path)) return undefined;
  const stem = basename(path).replace(SOURCE_FILE, '');
  return tree
    .withStem(stem)
    .find((other) => other !== path && dirname(other) === dirname(path) && SOURCE_FILE.test(other));
}
