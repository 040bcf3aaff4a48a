// Where a command keeps its evidence. Runs take minutes, so a place that cannot take their result is refused first.
import { accessSync, constants, existsSync, readdirSync, readFileSync, statSync, writeFileSync } from 'node:fs';
import { dirname, join, resolve } from 'node:path';
import { misuse } from '../errors.js';
import { parseData, valueAt } from '../text/structured.js';
import { MAX_READ_BYTES } from '../tree/view.js';

/** The absolute path of a folder that can be written in, or that can be made. */
export function requireWritableFolder(dir: string): string {
  let nearest = resolve(dir);
  while (!existsSync(nearest) && dirname(nearest) !== nearest) nearest = dirname(nearest);
  if (isWritableFolder(nearest)) return resolve(dir);
  throw misuse(`${nearest} is not a folder that you can write in; give --out another`);
}

/** Evidence is never written over anything. */
export function requireEmptyFolder(dir: string): string {
  const folder = requireWritableFolder(dir);
  if (!existsSync(folder) || readdirSync(folder).length === 0) return folder;
  throw misuse(`${folder} is not an empty folder; give --out a new one`);
}

export function requireWritableFile(path: string): void {
  if (isWritableFolder(dirname(path)) && !statSync(path, { throwIfNoEntry: false })?.isDirectory()) return;
  throw misuse(`cannot write ${path}; name a file in a directory that exists and is writable`);
}

/** An option that writes a document replaces only an empty file, or a document of the same schema. */
export function requireReplaceable(path: string, schema: string, option: string): void {
  const stats = statSync(path, { throwIfNoEntry: false });
  if (!stats || (stats.isFile() && stats.size === 0)) return;
  const text = stats.isFile() && stats.size <= MAX_READ_BYTES ? readFileSync(path, 'utf8') : '';
  const parsed = parseData(text, 'json5ish');
  if (parsed.ok && valueAt(parsed.value, 'schema') === schema) return;
  throw misuse(`${path} is not ${schema}, so ${option} does not overwrite it; name another file`);
}

/** Evidence holds raw requests, and would make the checkout dirty. So a new folder of it keeps itself out of git. */
export function hideFromGit(dir: string): void {
  writeFileSync(join(dir, '.gitignore'), '*\n');
}

function isWritableFolder(path: string): boolean {
  try {
    accessSync(path, constants.W_OK);
    return statSync(path).isDirectory();
  } catch {
    return false;
  }
}
