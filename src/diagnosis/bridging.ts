// A bridge is a file under a client's own name that brings in a file which the client does not read.

import type { Loader } from '../clients/model/loader.js';
import { listOf } from '../text/words.js';

/** Paths are relative to the root. */
export interface MissingBridge {
  /** The file that does not arrive. */
  path: string;
  /** The directory that it instructs, where the bridge belongs. */
  dir: string;
  /** The file that has this name in any case, as it is spelled. */
  find(file: string): string | undefined;
  /** True for a launch below `dir`. Clients drop an import from above the launch directory, so only a link works. */
  isFromBelow?: boolean;
  /** How the sentence refers to the file. */
  it?: string;
}

/** Clients that need the same step share a sentence. */
export function sayHowToBridge(loaders: readonly Loader[], missing: MissingBridge): string {
  const { path, dir, find, isFromBelow, it = 'it' } = missing;
  const prefix = dir === '.' ? '' : `${dir}/`;
  const inner = path.slice(prefix.length);
  const where = inner.includes('/') ? `in ${prefix || 'the root'}` : `beside ${it}`;
  const why = isFromBelow ? ' An import would not load from below.' : '';
  const steps = {
    extend: (names: string) => `Add the line @${inner} to the ${names} ${where}.`,
    create: (names: string) => `Create ${names} ${where}, holding the line @${inner}.`,
    merge: (names: string) => `Keep one text, and make the ${names} ${where} a link to it.${why}`,
    link: (names: string) => `Create ${names} ${where}, as a link to it.${why}`,
  };
  const stepFor = ({ id, imports, names, listedIn }: Loader): ((names: string) => string) => {
    if (listedIn) return () => `For ${id}, list ${path} under "${listedIn.key}" in ${listedIn.file}.`;
    const [own, held] = [prefix + names[0], find(prefix + names[0])];
    if (held && held !== own) return () => `Rename ${held} to ${own}.`;
    if (imports === null || isFromBelow) return held ? steps.merge : steps.link;
    return held ? steps.extend : steps.create;
  };
  const names = new Map<(names: string) => string, Set<string>>();
  for (const loader of loaders) {
    const step = stepFor(loader);
    names.set(step, (names.get(step) ?? new Set<string>()).add(loader.names[0]));
  }
  return [...names].map(([step, own]) => step(listOf([...own]))).join(' ');
}
