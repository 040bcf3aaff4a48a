import { orRefusal } from '../../errors.js';
import { type AskGit, splitRecords, tryGit } from '../../tree/git.js';
import { readObjects } from '../../tree/objects.js';
import type { Departure } from '../history.js';
import { anyWord, findAbsent, NOT_CODE } from './absent-symbols.js';
import { covers, keepSearched, readSearched } from './searched.js';

/** Earlier versions of files are read this many at a time. */
const BATCH = 500;

const MAX_EARLIER_FILES = 20_000;

/** These reach 64 commits back. */
const LEAST_LANDMARKS = 10;

export interface Lineage {
  root: string;
  revision: string | undefined;
  /** For questions about commits. */
  ask: AskGit;
  /** Commits along first parents, from the tip back. */
  landmarks(): { commits: string[]; isSample: boolean };
  /** Called when the clone lacks a file that would have been read. */
  onUnread(): void;
}

/** A version of a file that a later commit changed or removed. */
interface Earlier {
  path: string;
  id: string;
  isRemoved: boolean;
  /** A commit that no longer has it, or null for the working tree. */
  goneBy: string | null;
}

export function findLostSymbols(
  lineage: Lineage,
  citations: ReadonlyMap<string, readonly string[]>,
  files: readonly string[],
): Map<string, Departure> {
  const { root, revision } = lineage;
  const { absent, isWhole } = findAbsent(root, citations.keys(), files);
  const lost = new Map<string, Departure>();
  if (absent.size === 0) return lost;
  const earlier = listEarlier(lineage, [...new Set([...absent].flatMap((name) => citations.get(name) ?? []))], absent);
  const note = (name: string, file: Earlier, pickaxe: string[]) => {
    absent.delete(name);
    // The disk spoke for a commit or for a sparse checkout only as a first sieve.
    if ((revision !== undefined || !isWhole) && isHeld(root, revision ?? 'HEAD', name)) return;
    const search = ['log', '-1', '--first-parent', '--format=%H', '-s', '--no-textconv', ...pickaxe, `${file.goneBy}`];
    const commit =
      file.goneBy && (tryGit(root, ['--literal-pathspecs', ...search, '--', file.path])?.trim() || file.goneBy);
    lost.set(name, { path: file.path, commit });
  };
  const [key, names] = [['blobs', root, revision === undefined], new Set(absent)];
  const searched = readSearched(key);
  const isCovered = covers(searched, names);
  const isBarren = ({ id }: Earlier) => isCovered && searched.ids.has(id);
  const pattern = anyWord(absent);
  for (const file of earlier.filter(({ isRemoved }) => isRemoved))
    for (const name of namesOfModule(file.path)) if (absent.has(name)) note(name, file, []);
  const barren = earlier.filter(isBarren).map(({ id }) => id);
  const unsearched = earlier.filter((file) => !isBarren(file));
  for (let at = 0; at < unsearched.length && absent.size > 0; at += BATCH) {
    const batch = unsearched.slice(at, at + BATCH);
    const objects = tryRead(
      lineage,
      batch.map(({ id }) => id),
    );
    for (const [index, file] of batch.entries()) {
      const text = objects[index]?.toString('latin1');
      if (text === undefined) continue;
      const defined = [...text.matchAll(pattern)].filter(({ 0: name, index: place }) => isDefinedAt(text, place, name));
      if (defined.length === 0) barren.push(file.id);
      for (const [name] of defined) if (absent.has(name)) note(name, file, [`-S${name}`]);
    }
  }
  keepSearched(key, searched, { ids: new Set(barren), names, holders: [] });
  return lost;
}

function tryRead({ root, onUnread }: Lineage, names: readonly string[], ask?: AskGit): (Buffer | null)[] {
  const objects = orRefusal(() => readObjects(root, names, ask));
  const isWhole = Array.isArray(objects) && objects.every((object, at) => object || names[at]?.includes(':'));
  if (!isWhole) onUnread();
  return Array.isArray(objects) ? objects : [];
}

/** `old_cart`, `shop.old_cart` and `src.shop.old_cart`, for `src/shop/old_cart.py`. */
function namesOfModule(path: string): string[] {
  const parts = path.replace(/(?:\/(?:__init__|index|mod))?\.[^/]*$/, '').split('/');
  return parts.map((_, at) => parts.slice(at).join('.'));
}

function isHeld(root: string, commit: string, name: string): boolean {
  const found = tryGit(root, ['grep', '-l', '-z', '-w', '-F', '-e', name, commit, '--']) ?? '';
  return splitRecords(found).some((path) => !NOT_CODE.test(path.slice(commit.length + 1)));
}

/** The newest first. A long history is read only a little further back than any of the texts has named a symbol. */
function listEarlier(lineage: Lineage, texts: readonly string[], names: ReadonlySet<string>): Earlier[] {
  const { root, revision, ask } = lineage;
  const { commits: all, isSample } = lineage.landmarks();
  const pattern = anyWord(names);
  const versions = isSample
    ? tryRead(
        lineage,
        all.flatMap((commit) => texts.map((path) => `${commit}:${path}`)),
        ask,
      )
    : [];
  const oldest = Math.floor(versions.findLastIndex((text) => text?.toString().match(pattern)) / texts.length);
  const commits = isSample ? all.slice(0, Math.max(oldest + 2, LEAST_LANDMARKS)) : all;
  const options = ['-r', '-z', '--raw', '--no-abbrev', '--no-renames', '--diff-filter=DM'];
  const uncommitted = revision === undefined && tryGit(root, ['diff-index', ...options, 'HEAD', '--']);
  // Git takes the second commit of a line for the parent of the first, and names the first before its changes.
  const pairs = commits.slice(1).map((older, at) => `${commits[at]} ${older}\n`);
  const listing = (uncommitted || '') + (tryGit(root, ['diff-tree', '--stdin', ...options], pairs.join(''), ask) ?? '');
  const found: Earlier[] = [];
  let goneBy: string | null = null;
  for (const [, commit, mode, id = '', status, path = ''] of listing.matchAll(
    /([0-9a-f]+)\0|:(\d+) \d+ (\w+) \w+ (\w)\0([^\0]+)\0/gy,
  )) {
    if (commit) goneBy = commit;
    else if (mode?.startsWith('100') && !NOT_CODE.test(path))
      found.push({ path, id, isRemoved: status === 'D', goneBy });
  }
  return found.slice(0, MAX_EARLIER_FILES);
}

const DECLARATION =
  /\b(?:function\*?|class|def|defp|defmodule|fn|fun|func(?: \([^()\n]*\))?|interface|type|enum|struct|trait|record|object|const|let|var|val|module|mod|model|macro_rules!|define)[ \t]+(?:self\.)?$/;

/** Code that only used a name, such as a library's, did not define it. A variable of the environment has no definition. */
function isDefinedAt(text: string, index: number, name: string): boolean {
  if (/^[A-Z][A-Z0-9]*(?:_[A-Z0-9]+)+$/.test(name)) return true;
  const before = text.slice(Math.max(0, index - 100), index).replace(/^[\s\S]*\n/, '');
  const after = text.slice(index + name.length, index + name.length + 200).replace(/\r?\n[\s\S]*$/, '');
  if (/\b(?:import|require)\b/.test(before + after)) return false;
  const isMethod =
    /^\s*(?:[\w<>[\],?*]+ )*$/.test(before) && !/\b(?:return|await|new|if|else|yield|throw)\b/.test(before);
  return (
    DECLARATION.test(before) ||
    (before === '' && /^\s*(?::[^=]+)?=[^=]/.test(after)) ||
    (isMethod &&
      (/\b(?:public|private|protected|static|async)\b/.test(before) ? /^[(<]/ : /^\([^'"`=]*\)[^;=]*\{\s*$/).test(
        after,
      ))
  );
}
