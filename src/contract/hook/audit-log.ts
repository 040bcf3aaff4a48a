import { closeSync, constants, fstatSync, mkdirSync, openSync, writeSync } from 'node:fs';
import { dirname } from 'node:path';
import { BriefedError, errorCode, errorMessage } from '../../errors.js';
import { maskCredentialShapes } from '../evidence/redact.js';

/** Longer strings in an entry, such as a file's new text, are cut. */
const MAX_LOGGED_STRING = 4096;

/** Adds one line of JSON in a single write, so that the lines of parallel hooks do not mix. */
export function appendToAuditLog(file: string, entry: object): void {
  const tidy = (_: string, value: unknown) =>
    typeof value === 'string'
      ? maskCredentialShapes(value.slice(0, MAX_LOGGED_STRING * 2)).slice(0, MAX_LOGGED_STRING)
      : value;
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
