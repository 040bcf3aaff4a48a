import { ancestors, isInside } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import type { LoadContext } from '../model/loader.js';
import type { Behaviour } from './changes.js';
import type { OwnedCheckout } from './checkouts.js';
import type { Settings } from './settings.js';

/** What stays fixed from the launch on. */
export interface ClaudeRun {
  context: LoadContext;
  view: FileView;
  cwd: string;
  behaviour: Behaviour;
  checkout: OwnedCheckout | null;
  settings: Settings;
}

/** The directories that the client searches, outermost first. No marker ends the search, but `/` is left out. */
export function searchedDirs(cwd: string): string[] {
  return ancestors(cwd).slice(0, -1).reverse();
}

/** The client's test for what needs no approval. It ignores case on every platform. */
export function isInLaunchDir({ cwd }: ClaudeRun, path: string): boolean {
  return isInside(cwd, path) || isInside(cwd.toLowerCase(), path.toLowerCase());
}
