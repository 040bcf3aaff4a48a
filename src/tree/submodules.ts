import { child } from './paths.js';
import type { FileView } from './view.js';

/** The paths in `.gitmodules`, relative to the root. */
export function declaredSubmodules(view: FileView, root: string): string[] {
  const text = Buffer.from(view.read(child(root, '.gitmodules')) ?? []).toString();
  return [...text.matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map((match) => match[1] as string);
}

/** Whether a path from the root lies in one of those submodules. */
export function isInSubmodule({ view, root }: { view: FileView; root: string }, path: string): boolean {
  return declaredSubmodules(view, root).some((name) => path.startsWith(`${name}/`));
}
