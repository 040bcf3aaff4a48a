// Where some words stand in a repository: in what instructs an agent, and in the pages that nothing loads.

import type { Briefing } from '../briefing/types.js';
import { listContextFiles } from '../clients/context-files.js';
import { listInstructionFiles } from '../clients/inventory.js';
import { isSettingsLike } from '../clients/names.js';
import { readDocument } from '../diagnosis/source-text.js';
import { perKey } from '../memo.js';
import { isOwnOutput } from '../project/own-output.js';
import type { Project } from '../project/project.js';
import { lineLocator } from '../text/lines.js';
import { phraseFinder, wordsOf } from '../text/phrase.js';
import type { Range } from '../text/ranges.js';
import { levenshtein } from '../text/vendor.js';
import { isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

const PAGE = /\.(?:mdx?|mdc|markdown|txt|rst|adoc)$|\/\.[\w-]*rules[\w-]*$/i;

const MAX_NEAREST = 5;

/** Words that most lines have. */
const FILLER = new Set('a an and are be do for in is it of on or the to with you'.split(' '));

export interface Hit {
  /** The real path. */
  path: string;
  text: string;
  /** Indexes into the text. */
  range: Range;
  lines: [first: number, last: number];
}

/** Real paths, and the names that lead to each. What these briefings meet comes first, and ordinary pages last. */
export function listSearched({ workspace, scope }: Project, briefings: readonly Briefing[]): Map<string, string[]> {
  const { view, root } = workspace;
  const met = briefings.flatMap(({ sources, context = [] }) => [
    // What a client refuses to read outside the repository is none of our business either.
    ...sources.flatMap(({ path, status }) => (status === 'skipped' ? [] : path)),
    ...context.flatMap(({ path, inputs = [] }) => [path, ...inputs]),
  ]);
  const others = [
    ...scope.files,
    ...listInstructionFiles(workspace),
    ...listContextFiles(workspace).map(({ path }) => path),
    ...workspace
      .files()
      .filter((path) => (PAGE.test(path) || isSettingsLike(path)) && !isOwnOutput(relative(root, path))),
  ].filter((path) => isInside(root, view.realPath(path)));
  const names = new Map<string, string[]>();
  for (const name of new Set([...met.map((path) => resolve(root, path)), ...others]))
    if (view.isFile(name)) names.set(view.realPath(name), [...(names.get(view.realPath(name)) ?? []), name]);
  return names;
}

/** One for each line on which the words start. */
export function findHits(workspace: Workspace, paths: readonly string[], words: string): Hit[] {
  const find = phraseFinder(words);
  return paths.flatMap((path) => {
    const text = readDocument(workspace, path);
    const lineAt = lineLocator(text);
    const hits = find(text).map(
      (range): Hit => ({ path, text, range, lines: [lineAt(range[0]), lineAt(range[1] - 1)] }),
    );
    return hits.filter((hit, at) => hit.lines[0] !== hits[at - 1]?.lines[0]);
  });
}

/** The lines that have most of the words, in any order, misspelled or with other endings. Earlier files win a tie. */
export function findNearest(workspace: Workspace, paths: readonly string[], phrase: string): Hit[] {
  const all = [...new Set(wordsOf(phrase))];
  const telling = all.some((word) => !FILLER.has(word)) ? all.filter((word) => !FILLER.has(word)) : all;
  const likeness = (word: string, other: string) => {
    if (word === other) return 1;
    if (word.length < 4 || other.length < 4) return 0;
    const isSlip =
      Math.abs(word.length - other.length) <= 2 && levenshtein().distance(word, other) <= (word.length > 5 ? 2 : 1);
    return isSlip || word.startsWith(other) || other.startsWith(word) ? 0.8 : 0;
  };
  const likenessOf = perKey((other: string) => telling.map((word) => likeness(word, other)));
  const found = paths.flatMap((path) => {
    const text = readDocument(workspace, path);
    const lineAt = lineLocator(text);
    return [...text.matchAll(/\S.*/g)].flatMap(({ 0: line, index }) => {
      const held = wordsOf(line.slice(0, 2000)).map(likenessOf);
      const share =
        telling.reduce((sum, _, at) => sum + Math.max(0, ...held.map((one) => one[at] ?? 0)), 0) / telling.length;
      if (!(share >= 0.25)) return [];
      const hit: Hit = { path, text, range: [index, index + line.length], lines: [lineAt(index), lineAt(index)] };
      return { hit, share };
    });
  });
  return found
    .sort((a, b) => b.share - a.share)
    .slice(0, MAX_NEAREST)
    .map(({ hit }) => hit);
}
