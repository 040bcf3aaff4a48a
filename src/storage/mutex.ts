// One writer at a time. A lock that goes stale by age makes the command after a crash wait, and can be taken from a
// slow owner. Here each contender leaves a ticket that names its process, and holds the lock if no other is alive.
import { closeSync, mkdirSync, openSync, readdirSync, rmSync, statSync } from 'node:fs';
import { hostname } from 'node:os';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { BriefedError } from '../errors.js';
import { sha256 } from '../text/hash.js';
import { isRunning, processSpace, startTime } from '../tree/processes.js';

const PATIENCE_MS = 120_000;
/** A process on another machine or in another container cannot be asked, so its ticket counts for this long. */
const FOREIGN_TICKET_MS = 120_000;
const TICKET = /^([0-9a-f]+)-(\d+)-(\d+)-[0-9a-z]+$/;

export async function withMutex<Result>(dir: string, task: () => Result | Promise<Result>): Promise<Result> {
  const machine = sha256(`${hostname()} ${processSpace()}`).slice(0, 8);
  const name = `${machine}-${process.pid}-${startTime(process.pid) ?? 0}-${Math.random().toString(36).slice(2)}0`;
  const ticket = join(dir, name);
  for (const deadline = Date.now() + PATIENCE_MS; ; await sleep(10 + Math.random() * 60)) {
    // Outside git, the last holder takes the folder away.
    mkdirSync(dir, { recursive: true });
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
        `another briefed command (process ${pid}) is still writing; try again when it ends`,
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
