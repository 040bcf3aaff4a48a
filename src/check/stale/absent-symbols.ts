// Which names no file of code on the disk holds. Paths are relative to the root.
import { readFileSync, statSync } from 'node:fs';
import { escapeRegExp } from '../../text/globs.js';
import { child, toNativePath } from '../../tree/paths.js';
import { covers, keepSearched, readSearched } from './searched.js';

/** A name that is left only in prose, a lock file or a picture is gone from the code. */
export const NOT_CODE =
  /\.(?:mdx?|mdc|markdown|rst|adoc|txt|patch|diff|snap|log|lock|map|svg|png|jpe?g|gif|webp|avif|ico|pdf|woff2?|[ot]tf|eot|mp[34]|webm|mov|wav|zip|t?gz|jar|wasm|bin|csv)$|[-.]lock\.\w+$|\.min\.\w+$|(?:^|\/)(?:\.agent-release\/|\.briefed-baseline\.json$|go\.sum$)/i;

/** Some disks keep times in steps of two seconds, so a younger file could change again and keep its times. */
const SETTLED_MILLISECONDS = 3000;

export function anyWord(names: Iterable<string>): RegExp {
  return new RegExp(`\\b(?:${[...names].map(escapeRegExp).join('|')})\\b`, 'g');
}

/** `isWhole` is false when the disk lacks one of the files. */
export function findAbsent(root: string, names: Iterable<string>, files: readonly string[]) {
  const absent = new Set(names);
  const code = files.filter((path) => !NOT_CODE.test(path));
  const stems = new Set([...absent].map((name) => name.replace(/.*\./, '')));
  for (const path of code) {
    const parts = path.replace(/\.[^/]*$/, '').split('/');
    for (const [end, part] of parts.entries())
      if (stems.has(part)) for (let at = 0; at <= end; at++) absent.delete(parts.slice(at, end + 1).join('.'));
  }

  const key = ['files', root];
  const earlier = readSearched(key);
  const searched = { ids: new Set<string>(), names: absent, holders: [] as string[] };
  const settled = Date.now() - SETTLED_MILLISECONDS;
  let isWhole = true;
  let isCovered = covers(earlier, absent);
  let [pattern, compiled] = [anyWord(absent), absent.size];
  // With the files that held a name last time read first, the names that are left are soon those that were absent.
  const held = new Set(earlier.holders);
  for (const path of [...code.filter((one) => held.has(one)), ...code.filter((one) => !held.has(one))]) {
    if (absent.size === 0) break;
    if (absent.size * 2 <= compiled) [pattern, compiled] = [anyWord(absent), absent.size];
    try {
      const native = toNativePath(child(root, path));
      const stats = statSync(native);
      if (!stats.isFile()) continue;
      const id = `${path} ${stats.size} ${stats.mtimeMs} ${stats.ctimeMs}`;
      const before = absent.size;
      if (!isCovered || !earlier.ids.has(id))
        for (const name of readFileSync(native, 'latin1').match(pattern) ?? []) absent.delete(name);
      if (Math.max(stats.mtimeMs, stats.ctimeMs) < settled) searched.ids.add(id);
      if (absent.size === before) continue;
      searched.holders.push(path);
      isCovered = covers(earlier, absent);
    } catch {
      isWhole = false;
    }
  }
  keepSearched(key, earlier, searched);
  return { absent, isWhole };
}
