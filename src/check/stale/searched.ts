// Remembers which files were searched in vain for some names. A file's id changes with its content.
import { keepFact, readFact } from '../../storage/fact-cache.js';
import { parseData, stringsOf, valueAt } from '../../text/structured.js';

/** Fewer files than this are searched again sooner than they are worth a record. */
const LEAST_KEPT = 500;

export interface Searched {
  /** The files that gave none of `names`. */
  ids: ReadonlySet<string>;
  names: ReadonlySet<string>;
  /** The paths of the files in which other names were found. */
  holders: readonly string[];
}

export function readSearched(key: unknown): Searched {
  const parsed = parseData(readFact(key)?.toString() ?? '{}', 'json');
  const list = (name: string) => stringsOf(valueAt(parsed.ok && parsed.value, name));
  return { ids: new Set(list('ids')), names: new Set(list('names')), holders: list('holders') };
}

/** Whether the files of an earlier search can be passed over in one for these names. */
export function covers({ names }: Searched, sought: Iterable<string>): boolean {
  for (const name of sought) if (!names.has(name)) return false;
  return true;
}

/** Keeps a search for the next run, unless the earlier one already says all of it. */
export function keepSearched(key: unknown, earlier: Searched, { ids, names, holders }: Searched): void {
  const isKnown = () =>
    covers(earlier, names) &&
    [...ids].every((id) => earlier.ids.has(id)) &&
    holders.every((path) => earlier.holders.includes(path));
  if (ids.size >= LEAST_KEPT && !isKnown())
    keepFact(key, JSON.stringify({ ids: [...ids], names: [...names], holders }));
}
