// One writer at a time. A lock that goes stale by age makes the command after a crash wait, and can be taken from a
// slow owner. Here each contender leaves a ticket that names its process, and holds the lock if no other is alive.
import { closeSync, mkdirSync, openSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BriefedError, errorCode } from '../../errors.js';
import { sha256 } from '../../text/hash.js';

const PATIENCE_MS = 30_000;
/** A process on another machine or in another container cannot be asked, so its ticket counts for this long. */
const FOREIGN_TICKET_MS = 120_000;
const TICKET = /^([0-9a-f]+)-(\d+)-(\d+)-[0-9a-z]+$/;

export async function withMutex<Result>(dir: string, task: () => Result | Promise<Result>): Promise<Result> {
  const machine = machineId();
  const name = `${machine}-${process.pid}-${startTime(process.pid) ?? 0}-${Math.random().toString(36).slice(2)}0`;
  const ticket = join(dir, name);
  mkdirSync(dir, { recursive: true });
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(10 + Math.random() * 60)) {
    closeSync(openSync(ticket, 'wx'));
    let rival: string | undefined;
    try {
      rival = readdirSync(dir).find((other) => other !== name && isHeld(dir, other, machine));
      if (!rival) return await task();
    } finally {
      rmSync(ticket, { force: true });
    }
    if (Date.now() > deadline) {
      const pid = TICKET.exec(rival)?.[2];
      throw new BriefedError(
        'locked',
        `another release command (process ${pid}) is still writing; try again when it ends`,
      );
    }
  }
}

/** Clears the ticket of a process that is gone. */
function isHeld(dir: string, name: string, machine: string): boolean {
  const [, owner, pid, started] = TICKET.exec(name) ?? [];
  if (!owner) return false;
  const age = () => Date.now() - (statSync(join(dir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0);
  const isAlive = owner === machine ? isRunning(Number(pid), started) : age() < FOREIGN_TICKET_MS;
  if (!isAlive) rmSync(join(dir, name), { force: true });
  return isAlive;
}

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
function startTime(pid: number): string | null {
  const fields = attempt(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
    ?.replace(/^.*\) /s, '')
    .split(' ');
  return fields?.[0] === 'Z' ? 'zombie' : (fields?.[19] ?? null);
}

function machineId(): string {
  return sha256(`${hostname()} ${attempt(() => readlinkSync('/proc/self/ns/pid'))}`).slice(0, 8);
}

function attempt(read: () => string): string | null {
  try {
    return read();
  } catch {
    return null;
  }
}
