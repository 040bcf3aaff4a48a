import { groupBy } from '../../memo.js';
import { isInside, relative } from '../../tree/paths.js';
import { isForAnyProject } from '../documents.js';
import type { Departure } from '../history.js';
import type { Document, Fault, Rule } from '../rule.js';
import type { Word } from '../stale/shell.js';
import { spotOf } from '../stale/spot.js';
import { findSymbols } from '../stale/symbols.js';
import { isBlueprint } from '../stale/weigh.js';
import { findExcuse, isStandIn } from '../stale/wording.js';

/** No more names than this are looked for in one run. */
const MAX_SYMBOLS = 5000;

export const staleSymbolRule: Rule<'stale-symbol'> = {
  id: 'stale-symbol',
  severity: 'error',
  summary: 'A function, class, module or variable that the code no longer has',

  *check({ workspace: { root, files }, documents, history }) {
    if (!history) return;
    const cited = documents
      .toSorted((a, b) => Number(isForAnyProject(a)) - Number(isForAnyProject(b)))
      .flatMap((document) => findSymbols(document.text).map((word) => ({ document, word })));
    const byName = [...groupBy(cited, ({ word }) => word.text)].slice(0, MAX_SYMBOLS);
    if (byName.length === 0) return;
    const nameOf = (path: string) => relative(root, path);
    const citations = byName.map(([name, uses]) => [name, uses.map(({ document }) => nameOf(document.path))] as const);
    const lost = history.lostSymbols(new Map(citations), () => files().map(nameOf));
    const stale = cited.flatMap((use) =>
      [lost.get(use.word.text) ?? []].flat().map((departure) => ({ ...use, departure })),
    );
    const before = history.textsBefore(
      stale.map(({ document, departure }) => ({ ...departure, path: nameOf(document.path) })),
    );
    for (const [at, { document, word, departure }] of stale.entries())
      yield describe(root, document, word, departure, before[at]?.includes(word.text) ?? false);
  },
};

/** `wasCited` is true when the text named the symbol while the code had it. */
function describe(
  root: string,
  document: Document,
  word: Word,
  { path, commit }: Departure,
  wasCited: boolean,
): Fault<'stale-symbol'> {
  const excuse = findExcuse(document.text, word.index, null);
  const isOwn = document.skill !== undefined && isInside(relative(root, document.skill), path);
  const isChance = /^[A-Za-z][a-z]*$/.test(word.text) || isStandIn(word.text) || (isForAnyProject(document) && !isOwn);
  const isExcused = excuse === 'gone' || (!wasCited && (excuse !== null || isChance));
  const isDoubtful = isExcused || isBlueprint(root, document) || (document.isShipped && !wasCited);
  return {
    ...spotOf(document, word.index, word.text),
    severity: isDoubtful ? 'note' : wasCited && !isChance && excuse !== 'example' ? 'error' : 'warning',
    subject: word.text,
    data: { written: word.text, file: path },
    message: `${word.text} is no longer in the code. It left ${path} ${commit ? `in ${commit.slice(0, 10)}` : 'by an uncommitted change'}.`,
    remedy: 'Write the name that the code has now, or remove the reference.',
  };
}
