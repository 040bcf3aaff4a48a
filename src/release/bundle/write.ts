import { appendFileSync, cpSync, existsSync, mkdirSync, renameSync, rmSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { toJson } from '../../contract/evidence/folder.js';
import type { Redactor } from '../../contract/evidence/redact.js';
import { entryAt, requireInside } from '../../storage/disk.js';
import { onDisk, type Repository } from '../../storage/repository.js';
import { sha256 } from '../../text/hash.js';
import { isRunning } from '../../tree/processes.js';
import { EVIDENCE_DIR, WORK_DIR } from '../store/places.js';
import { listNames } from '../store/read.js';
import { BUNDLE } from './formats.js';
import { listSums } from './verify.js';

const IGNORE_ALL = '*\n';

/** A bundle that is being filled. */
export interface Draft {
  /** Writes JSON with credentials masked, and returns its digest. */
  write(path: string, value: unknown): Promise<string>;
  /** Writes one line for each record. They must hold nothing that was not already masked. */
  writeLines(path: string, records: Iterable<unknown>): void;
  copy(path: string, folder: string): void;
}

/** The native path of a folder for unfinished work. Git ignores it, and the bundles beside it. */
export function workFolder(repository: Repository, name: string): string {
  for (const dir of [WORK_DIR, EVIDENCE_DIR]) requireInside(repository, `${dir}/${name}/-`);
  for (const dir of [WORK_DIR, EVIDENCE_DIR]) {
    mkdirSync(onDisk(repository, dir), { recursive: true });
    // Each folder ignores itself, whatever the ignore files above it say.
    const ignoreFile = `${dir}/.gitignore`;
    if (entryAt(repository, ignoreFile)?.size === IGNORE_ALL.length) continue;
    rmSync(onDisk(repository, ignoreFile), { force: true });
    writeFileSync(onDisk(repository, ignoreFile), IGNORE_ALL);
  }
  for (const left of listNames(repository, WORK_DIR)) {
    const owner = /^\.draft-(\d+)-/.exec(left)?.[1];
    if (owner && !isRunning(Number(owner)))
      rmSync(onDisk(repository, `${WORK_DIR}/${left}`), { recursive: true, force: true });
  }
  return onDisk(repository, `${WORK_DIR}/${name}`);
}

/** A folder of this process's own, which a later run clears if this one is killed. */
export function scratchFolder(repository: Repository): string {
  return workFolder(repository, `.draft-${process.pid}-${Math.random().toString(36).slice(2)}`);
}

/** A bundle appears whole, under its digest, or not at all. Returns its folder. */
export async function writeBundle(
  repository: Repository,
  redact: Redactor,
  fill: (draft: Draft) => Promise<void>,
): Promise<string> {
  const scratch = scratchFolder(repository);
  const prepare = (path: string) => {
    mkdirSync(dirname(join(scratch, path)), { recursive: true });
    return join(scratch, path);
  };
  try {
    await fill({
      async write(path, value) {
        const text = await redact(toJson(value));
        writeFileSync(prepare(path), text);
        return sha256(text);
      },
      writeLines(path, records) {
        writeFileSync(prepare(path), '');
        for (const record of records) appendFileSync(join(scratch, path), `${JSON.stringify(record)}\n`);
      },
      copy: (path, folder) =>
        cpSync(folder, prepare(path), { recursive: true, filter: (from) => !/[\\/]\.partial-[^\\/]*$/.test(from) }),
    });
    const sums = listSums(scratch);
    writeFileSync(prepare(BUNDLE.sums), sums);
    const final = onDisk(repository, `${EVIDENCE_DIR}/${sha256(sums)}`);
    mkdirSync(dirname(final), { recursive: true });
    if (!existsSync(final)) renameSync(scratch, final);
    return final;
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
