// Planting and removing on disk. A file keeps its inode where it can, and a link is never replaced.
import { randomBytes } from 'node:crypto';
import * as fs from 'node:fs';
import { basename, dirname, join, relative, resolve, sep } from 'node:path';
import { BriefedError, errorCode } from '../errors.js';
import { findPlantedTokens, TOKEN_PREFIX } from '../text/canary-token.js';
import { decodeText } from '../text/decode.js';
import { sha256 } from '../text/hash.js';
import { diskStore } from '../tree/disk.js';
import { isInside, toNativePath, toViewPath } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { type CanaryJournal, forgetPlanting, type Planting, readPlantings, recordPlanting } from './journal.js';
import { holdsToken, lineBytes, planLine, withoutLine, withoutToken } from './line.js';

const MAX_FILE_BYTES = 128 * 1024 * 1024;

/** `restored` is byte for byte. `edits-kept` lost only the canary. `gone` was moved or deleted meanwhile. */
export type Removal = 'restored' | 'deleted' | 'edits-kept' | 'gone';

/** Checks every name before it changes any file. */
export function plantFiles(journal: CanaryJournal, files: readonly string[]): Planting[] {
  const targets = files.map((file) => ({ name: shorten(journal, file), real: findRealFile(journal, file) }));
  for (const { name, real } of targets) {
    const path = shorten(journal, real);
    const held = readPlantings(journal).find((planting) => planting.path === path);
    const names = [...new Set([...(held?.names ?? []), name])];
    if (held && fs.existsSync(real) && holdsToken(fs.readFileSync(real), held.token)) {
      recordPlanting(journal, { ...held, names });
      continue;
    }
    if (held) removePlanting(journal, held);
    plantFile(journal, real, names);
  }
  return readPlantings(journal);
}

function plantFile(journal: CanaryJournal, real: string, names: string[]): void {
  const stats = fs.statSync(real, { throwIfNoEntry: false });
  const bytes = stats ? fs.readFileSync(real) : Buffer.alloc(0);
  const made: string[] = [];
  for (let dir = dirname(real); !fs.existsSync(dir); dir = dirname(dir)) made.unshift(shorten(journal, dir));
  const planting = recordPlanting(journal, {
    path: shorten(journal, real),
    names,
    ...planLine(bytes, TOKEN_PREFIX + randomBytes(5).toString('hex').toUpperCase()),
    original: stats ? { bytes: bytes.length, sha256: sha256(bytes), mtime_ms: stats.mtimeMs } : null,
    made,
  });
  fs.mkdirSync(dirname(real), { recursive: true });
  const line = lineBytes(bytes, planting);
  inPlaceOrReplace(real, () => fs.appendFileSync(real, line), Buffer.concat([bytes, line]));
}

/** Where a planted file is now. One that was moved or renamed is found among `candidates` by its token. */
export function locatePlanting(
  journal: CanaryJournal,
  planting: Planting,
  candidates: () => readonly string[],
): Planting['path'] {
  if (fs.existsSync(resolve(journal.root, planting.path))) return planting.path;
  const moved = candidates().find((path) => {
    const stats = fs.lstatSync(path, { throwIfNoEntry: false });
    return stats?.isFile() && stats.size <= MAX_FILE_BYTES && holdsToken(fs.readFileSync(path), planting.token);
  });
  return moved === undefined ? planting.path : shorten(journal, moved);
}

export function removePlanting(journal: CanaryJournal, planting: Planting, path = planting.path): Removal {
  const named = resolve(journal.root, path);
  fs.rmSync(temporaryOf(named), { force: true });
  const isFile = fs.statSync(named, { throwIfNoEntry: false })?.isFile();
  const removal = isFile ? restoreFile(named, planting) : planting.original ? 'gone' : 'deleted';
  for (const dir of planting.made.toReversed()) {
    try {
      fs.rmdirSync(resolve(journal.root, dir));
    } catch {
      // The folder holds something of the user's, or of another planting.
    }
  }
  forgetPlanting(journal, planting);
  return removal;
}

/** Takes out the tokens that no journal knows, as when a stash or a merge has brought them back. */
export function removeStrayTokens(
  journal: CanaryJournal,
  native: string,
): (Pick<Planting, 'path' | 'names' | 'token'> & { outcome: Removal })[] {
  const stats = fs.lstatSync(native, { throwIfNoEntry: false });
  if (!stats?.isFile() || stats.size > MAX_FILE_BYTES) return [];
  const path = shorten(journal, native);
  return findPlantedTokens(decodeText(fs.readFileSync(native))).map(({ token }) => {
    replace(native, withoutToken(fs.readFileSync(native), { token, lead: '\n', eol: '\n' }));
    return { path, names: [path], token, outcome: 'edits-kept' };
  });
}

function restoreFile(named: string, planting: Planting): Removal {
  const real = fs.realpathSync(named);
  const current = fs.readFileSync(real);
  const { bytes, isOriginal } = withoutLine(current, planting);
  if (isOriginal && !planting.original && real === named) {
    fs.rmSync(real);
    return 'deleted';
  }
  if (bytes.equals(current)) return isOriginal ? 'restored' : 'edits-kept';
  if (current.subarray(0, bytes.length).equals(bytes))
    inPlaceOrReplace(real, () => fs.truncateSync(real, bytes.length), bytes);
  else replace(real, bytes);
  if (isOriginal && planting.original)
    keepGoing(() => fs.utimesSync(real, new Date(), (planting.original?.mtime_ms ?? 0) / 1000));
  return isOriginal ? 'restored' : 'edits-kept';
}

/** A read-only file can still be replaced, and then its mode is never other than it was. */
function inPlaceOrReplace(path: string, inPlace: () => void, bytes: Buffer): void {
  try {
    inPlace();
  } catch (error) {
    if (errorCode(error) !== 'EACCES' || !fs.existsSync(path)) throw error;
    replace(path, bytes);
  }
}

/** The temporary name is fixed, so that `remove` can clear it after a crash. */
function replace(path: string, bytes: Buffer): void {
  const { mode, uid, gid } = fs.statSync(path);
  const temporary = temporaryOf(path);
  fs.rmSync(temporary, { force: true });
  fs.writeFileSync(temporary, bytes, { flag: 'wx', mode: 0o600, flush: true });
  keepGoing(() => fs.chownSync(temporary, uid, gid));
  fs.chmodSync(temporary, mode);
  fs.renameSync(temporary, path);
}

/** Only a file's owner may set its times, and only root its owner. */
function keepGoing(attempt: () => void): void {
  try {
    attempt();
  } catch (error) {
    if (errorCode(error) !== 'EPERM') throw error;
  }
}

function findRealFile({ root }: CanaryJournal, file: string): string {
  const view = new FileView(diskStore());
  const [path, top] = [toViewPath(file), toViewPath(root)];
  const { kind, realPath } = view.resolve(path);
  const refuse = (fault: string) => new BriefedError('bad-file', `cannot plant a canary in ${file}: ${fault}`);
  if (kind !== 'file' && kind !== 'missing') {
    const faults = { dir: 'it is a directory', loop: 'it is a loop of links', denied: 'permission denied' };
    throw refuse(kind === 'special' ? 'it is not a regular file' : faults[kind]);
  }
  if (isInside(top, path) && !isInside(top, realPath))
    throw refuse(`it leads out of the repository; name ${toNativePath(realPath)} itself if you mean that file`);
  if (isInside(`${top}/.git`, realPath)) throw refuse("it lies in git's own folder");
  if (view.size(path) > MAX_FILE_BYTES) throw refuse('it is larger than 128 MiB');
  let parent = dirname(toNativePath(realPath));
  while (!fs.existsSync(parent)) parent = dirname(parent);
  if (!fs.statSync(parent).isDirectory()) throw refuse(`${parent} is not a directory`);
  return toNativePath(realPath);
}

function temporaryOf(path: string): string {
  return join(dirname(path), `.${sha256(basename(path)).slice(0, 12)}.briefed-canary`);
}

function shorten({ root }: CanaryJournal, path: string): string {
  return relative(root, path).split(sep).join('/');
}
