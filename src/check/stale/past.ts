// What git remembers of references that lead nowhere.
import { chain, relative } from '../../tree/paths.js';
import type { Departure, History } from '../history.js';
import type { Place, Suspect } from './suspects.js';
import type { TreeIndex } from './tree-index.js';
import { lineAround } from './wording.js';

export interface Past {
  place: Place;
  departure: Departure;
  /** True when the line already stood in the document while the path existed, so it spoke of that very file. */
  wasCited: boolean;
}

export function readPasts(
  tree: TreeIndex,
  history: History,
  suspects: readonly Suspect[],
): Map<Suspect, Past | 'hidden'> {
  const tried = suspects.map((suspect) => ({ suspect, places: placesToAsk(suspect) }));
  const paths = tried.flatMap(({ places }) => places.map(({ path }) => path)).filter((path) => path !== tree.root);
  const distinct = (list: string[]) => [...new Set(list)].map((path) => relative(tree.root, path));
  const firstMissing = (path: string) => chain(tree.nearest(path), path)[1] as string;
  const departures = history.departures(distinct(paths), distinct(paths.map(firstMissing)));

  const pasts = new Map<Suspect, Past | 'hidden'>();
  const witnesses = new Map<string, { file: Departure; asking: [Suspect, Past][] }>();
  for (const { suspect, places } of tried) {
    const place = places.find(({ path }) => departures.has(relative(tree.root, path)));
    const departure = place && departures.get(relative(tree.root, place.path));
    if (departure === 'hidden') pasts.set(suspect, departure);
    else if (departure) {
      const past = { place, departure, wasCited: false };
      pasts.set(suspect, past);
      const file = { commit: departure.commit, path: relative(tree.root, suspect.document.path) };
      const witness = witnesses.get(`${file.commit}:${file.path}`) ?? { file, asking: [] };
      witnesses.set(`${file.commit}:${file.path}`, witness);
      witness.asking.push([suspect, past]);
    }
  }
  const texts = history.textsBefore([...witnesses.values()].map(({ file }) => file));
  for (const [at, { asking }] of [...witnesses.values()].entries()) {
    for (const [{ document, mention }, past] of asking) {
      past.wasCited = texts[at]?.includes(lineAround(document.text, mention.index).trim()) ?? false;
    }
  }
  return pasts;
}

/** An import leaves out its extension, or gives that of the compiled file. */
function placesToAsk({ mention, places }: Suspect): Place[] {
  if (mention.form !== 'import') return places;
  const endings = ['.ts', '.tsx', '.js'];
  return places.flatMap((place) => [
    place,
    ...endings.map((ending) => ({ ...place, path: place.path.replace(/(?:\.js)?$/, ending) })),
  ]);
}
