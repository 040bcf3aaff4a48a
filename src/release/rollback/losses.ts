// What a rollback refuses to write over.
import { readdirSync } from 'node:fs';
import { entryAt, requireInside } from '../../storage/disk.js';
import { onDisk, type Repository } from '../../storage/repository.js';
import { listOf } from '../../text/words.js';
import type { Changes } from '../../tree/overlay.js';
import type { ReleaseRefusal } from '../refusal.js';
import { findUncommitted } from './uncommitted.js';

export function refuseLosses(repository: Repository, changes: Changes): ReleaseRefusal[] {
  const refusals: ReleaseRefusal[] = [];
  const removed = new Set([...changes].flatMap(([path, content]) => (content ? [] : [path])));
  const removedFolded = new Set([...removed].map((path) => path.toLowerCase()));
  for (const [path, content] of changes) {
    requireInside(repository, path, removed);
    if (!content || !entryAt(repository, path)?.isDirectory()) continue;
    const inside = readdirSync(onDisk(repository, path), { recursive: true, encoding: 'utf8' }).map(
      (name) => `${path}/${name.replaceAll('\\', '/')}`,
    );
    const leadsToRemoved = (folder: string) => [...removed].some((gone) => `${gone}/`.startsWith(`${folder}/`));
    if (!inside.every(leadsToRemoved))
      refusals.push({ code: 'in-the-way', message: `${path} is now a folder with other files in it; move it away` });
  }
  // On a disk that folds case, a name that is restored shows the file that is deleted.
  const isOwnFile = (path: string) =>
    removed.has(path) || !removedFolded.has(path.toLowerCase()) || isListed(repository, path);
  const uncommitted = findUncommitted(repository, [...changes.keys()].filter(isOwnFile));
  if (uncommitted.length === 0) return refusals;
  const message = `uncommitted work in ${listOf(uncommitted, 5)} would be lost; commit or stash it first`;
  return [...refusals, { code: 'uncommitted-work', message }];
}

function isListed(repository: Repository, path: string): boolean {
  const name = path.slice(path.lastIndexOf('/') + 1);
  return entryAt(repository, path) !== null && readdirSync(onDisk(repository, `${path}/..`)).includes(name);
}
