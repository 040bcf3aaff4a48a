// Whether the process that left a lock or a scratch folder is still there.
import { readFileSync, readlinkSync } from 'node:fs';
import { errorCode } from '../errors.js';

/** With `started`, from `startTime`, a later process that was given the same id does not count. */
export function isRunning(pid: number, started = '0'): boolean {
  try {
    process.kill(pid, 0);
  } catch (error) {
    if (errorCode(error) !== 'EPERM') return false;
  }
  const now = startTime(pid);
  return now !== 'zombie' && (started === '0' || now === null || now === started);
}

/** On Linux, what tells a process from a later one with the same id. */
export function startTime(pid: number): string | null {
  const fields = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
    ?.replace(/^.*\) /s, '')
    .split(' ');
  return fields?.[0] === 'Z' ? 'zombie' : (fields?.[19] ?? null);
}

/** Containers can share a folder and not their process ids. These digits say whose ids this process uses. */
export function processSpace(): string {
  return attempt(() => readlinkSync('/proc/self/ns/pid'))?.replace(/\D/g, '') ?? '0';
}

function attempt(read: () => string): string | null {
  try {
    return read();
  } catch {
    return null;
  }
}
