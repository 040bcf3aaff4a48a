import { appendFileSync, closeSync, constants, fstatSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { decodeUtf8 } from '../text/decode.js';
import { findCheckout } from '../tree/checkout.js';
import { diskStore } from '../tree/disk.js';
import { child, isInside, relative, toNativePath, toViewPath } from '../tree/paths.js';
import { seemsPrivate } from '../tree/privacy.js';
import { FileView } from '../tree/view.js';
import { MASK, maskSecrets, namesSecret } from './mask.js';

/** Longer strings in an entry, such as a file's new text, are cut. */
const MAX_LOGGED_STRING = 4096;
const OWN_START = '{"time":';

/** Adds one line of JSON in a single write, so that the lines of parallel hooks do not mix. */
export function appendToAuditLog(file: string, entry: object): void {
  const line = Buffer.from(`${JSON.stringify(entry, tidy)}\n`);
  let descriptor: number | undefined;
  try {
    mkdirSync(dirname(file), { recursive: true });
    // Without O_NONBLOCK a FIFO would stall the hook, and a client lets the call through when a hook times out.
    descriptor = openSync(
      file,
      constants.O_WRONLY | constants.O_APPEND | constants.O_CREAT | (constants.O_NONBLOCK ?? 0),
      0o600,
    );
    if (!fstatSync(descriptor).isFile()) throw new Error('it is not a regular file');
    const view = new FileView(diskStore());
    const path = view.realPath(toViewPath(file));
    // A log may be one that this user can only write.
    const start = decodeUtf8(view.readPart(path, OWN_START.length) ?? new Uint8Array());
    // Other programs may share a log, but a line after a JSON document breaks it.
    const isLog = start === '' || start === OWN_START || (start.startsWith('{"') && !/\.json$/i.test(path));
    if (!isLog) throw new Error('it holds something other than lines of JSON');
    keepOutOfGit(view, path);
    if (writeSync(descriptor, line) !== line.length) throw new Error('the disk is full');
  } catch (error) {
    throw new BriefedError(
      'audit-log',
      `the audit log ${file} cannot be written: ${errorCode(error) ?? errorMessage(error)}`,
    );
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

function tidy(this: unknown, key: string, value: unknown): unknown {
  const holder = this as Record<string, unknown>;
  // A command may come as a list of words, and a variable as a name beside its value.
  const [label] = Array.isArray(holder)
    ? (String(holder[Number(key) - 1]).match(/^--?[\w-]+$/) ?? [])
    : [key === 'value' ? (holder.name ?? holder.key) : key];
  const isSecret = typeof label === 'string' && namesSecret(label) && !(key === 'key' && 'value' in holder);
  if (isSecret && value !== null && typeof value !== 'boolean') return MASK;
  return typeof value === 'string'
    ? maskSecrets(value.slice(0, MAX_LOGGED_STRING * 2)).slice(0, MAX_LOGGED_STRING)
    : value;
}

/** A log in a working tree is listed in the clone's own ignore file, which changes no tracked file. */
function keepOutOfGit(view: FileView, path: string): void {
  const checkout = findCheckout(view, path);
  if (!checkout || isInside(checkout.gitDir, path)) return;
  const name = relative(checkout.root, path);
  const pattern = `/${name.replace(/[\\*?[ ]/g, '\\$&').replaceAll('\n', '?')}`;
  const exclude = child(checkout.commonDir, 'info/exclude');
  if (decodeUtf8(view.bytes(exclude)).split(/\r?\n/).includes(pattern)) return;
  try {
    mkdirSync(dirname(toNativePath(exclude)), { recursive: true });
    appendFileSync(toNativePath(exclude), `\n${pattern}\n`);
  } catch {
    if (!seemsPrivate(view, checkout.root, path)) throw new Error(`git would track it; add ${pattern} to .gitignore`);
  }
}
