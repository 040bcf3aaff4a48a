import { child } from './paths.js';
import type { FileView } from './view.js';

/** The paths in `.gitmodules`, relative to the root. */
export function declaredSubmodules(view: FileView, root: string): string[] {
  const text = Buffer.from(view.read(child(root, '.gitmodules')) ?? []).toString();
  return [...text.matchAll(/^\s*path\s*=\s*(.*\S)/gm)].map((match) => match[1] as string);
}
