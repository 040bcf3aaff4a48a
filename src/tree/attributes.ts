import { git, tryGit } from './git.js';

/** The attributes by which git stores other bytes than the disk holds. Line ends are a matter of their own. */
const CONVERSIONS = ['filter', 'working-tree-encoding', 'ident'];

/** The names, relative to the root, that git converts. Each comes with its filter's name, if it has one. */
export function findConverted(root: string, names: readonly string[]): Map<string, string | null> {
  const converted = new Map<string, string | null>();
  if (names.length === 0) return converted;
  const input = names.map((name) => `${name}\0`).join('');
  const fields = git(root, ['check-attr', '-z', '--stdin', ...CONVERSIONS], input)
    .toString()
    .split('\0');
  for (let at = 0; at + 2 < fields.length; at += 3) {
    const [name, attribute, value] = fields.slice(at, at + 3) as [string, string, string];
    if (value !== 'unspecified' && value !== 'unset' && !converted.has(name))
      converted.set(name, attribute === 'filter' ? value : null);
  }
  return converted;
}

/** Whether this clone can run a filter. One that cannot has the stored bytes on its disk, encrypted as they may be. */
export function hasFilter(root: string, filter: string): boolean {
  return ['smudge', 'process', 'clean'].some((key) => tryGit(root, ['config', `filter.${filter}.${key}`])?.trim());
}
