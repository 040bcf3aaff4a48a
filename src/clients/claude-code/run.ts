import type { LoadContext } from '../../briefing/loader.js';
import { ancestors, isInside } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { Behaviour } from './changes.js';
import type { Checkout } from './checkouts.js';
import type { Settings } from './settings.js';

/** What stays fixed from the launch on. */
export interface Run {
  context: LoadContext;
  view: FileView;
  cwd: string;
  behaviour: Behaviour;
  checkout: Checkout | null;
  settings: Settings;
}

/** The directories that the client searches, outermost first. No marker ends the search, but `/` is left out. */
export function searchedDirs(cwd: string): string[] {
  return ancestors(cwd).slice(0, -1).reverse();
}

/** The client's test for what needs no approval. It ignores case on every platform. */
export function isInLaunchDir({ cwd }: Run, path: string): boolean {
  return isInside(cwd, path) || isInside(cwd.toLowerCase(), path.toLowerCase());
}
