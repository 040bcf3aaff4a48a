import { existsSync, readdirSync } from 'node:fs';
import { basename, join } from 'node:path';
import { readStoredFile } from '../../storage/format.js';
import { sha256 } from '../../text/hash.js';
import { diskStore } from '../../tree/disk.js';
import { toViewPath } from '../../tree/paths.js';
import { FileView } from '../../tree/view.js';
import { BUNDLE } from './formats.js';

export const DIGEST = /^[0-9a-f]{64}$/;

export interface BundleFault {
  /** Relative to the bundle. */
  path: string;
  kind: 'changed' | 'missing' | 'added';
}

export interface Verification {
  /** Of the list of digests. Null when that is missing. */
  digest: string | null;
  files: number;
  faults: BundleFault[];
}

/** The digest of everything under a folder but the list of digests. It is null for a link or a special file. */
function digestFiles(dir: string): Map<string, string | null> {
  const view = new FileView(diskStore());
  const found = new Map<string, string | null>();
  const visit = (folder: string) => {
    for (const entry of readdirSync(join(dir, folder), { withFileTypes: true })) {
      const path = folder + entry.name;
      if (entry.isDirectory()) visit(`${path}/`);
      else if (path !== BUNDLE.sums) found.set(path, entry.isFile() ? view.digest(toViewPath(join(dir, path))) : null);
    }
  };
  visit('');
  return found;
}

/** In the format of `sha256sum`. The digest of this text names the bundle. */
export function listSums(dir: string): string {
  return formatSums(digestFiles(dir));
}

function formatSums(files: ReadonlyMap<string, string | null>): string {
  return [...files.keys()]
    .sort()
    .map((path) => `${files.get(path)}  ${path}\n`)
    .join('');
}

/** Opens only what lies in the folder, never a path that the list names. */
export function verifyBundle(dir: string, expected: string = basename(dir)): Verification {
  const sums = readStoredFile(join(dir, BUNDLE.sums));
  if ('fault' in sums) {
    const kind = existsSync(join(dir, BUNDLE.sums)) ? 'changed' : 'missing';
    return { digest: null, files: 0, faults: [{ path: BUNDLE.sums, kind }] };
  }
  const digest = sha256(sums.value);
  const lines = sums.value.toString().split('\n').slice(0, -1);
  const listed = new Map(lines.map((line) => [line.slice(66), line.slice(0, 64)]));
  const found = digestFiles(dir);
  const faults = [...new Set([BUNDLE.index, ...listed.keys(), ...found.keys()])]
    .sort()
    .flatMap((path): BundleFault[] => {
      if (!found.has(path)) return [{ path, kind: 'missing' }];
      if (!listed.has(path)) return [{ path, kind: 'added' }];
      return found.get(path) === listed.get(path) ? [] : [{ path, kind: 'changed' }];
    });
  const isAsWritten = sums.value.toString() === formatSums(listed);
  if (!isAsWritten || (DIGEST.test(expected) && expected !== digest))
    faults.unshift({ path: BUNDLE.sums, kind: 'changed' });
  return { digest, files: listed.size, faults };
}

export function describeFault({ path, kind }: BundleFault): string {
  return `${path} ${kind === 'missing' ? 'is missing' : `was ${kind}`}`;
}
