import { appendFileSync, cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { EVIDENCE_DIR, WORK_DIR } from '../../project/own-output.js';
import { entryAt, requireInside } from '../../storage/disk.js';
import type { Redactor } from '../../storage/redact.js';
import { onDisk, type Repository } from '../../storage/repository.js';
import { isScratch, makeScratch } from '../../storage/scratch.js';
import { toJson, writeWholeFolder } from '../../storage/write.js';
import { sha256 } from '../../text/hash.js';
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
  return onDisk(repository, `${WORK_DIR}/${name}`);
}

/** A folder of this process's own, which a later run clears if this one is killed. */
export function scratchFolder(repository: Repository): string {
  return makeScratch(dirname(workFolder(repository, 'draft')));
}

/** A bundle appears whole, under its digest, or not at all. Returns its folder. */
export function writeBundle(
  repository: Repository,
  redact: Redactor,
  fill: (draft: Draft) => Promise<void>,
): Promise<string> {
  const write = async (scratch: string) => {
    const prepare = (path: string) => {
      mkdirSync(dirname(join(scratch, path)), { recursive: true });
      return join(scratch, path);
    };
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
        cpSync(folder, prepare(path), {
          recursive: true,
          filter: (from) => from === folder || !isScratch(basename(from)),
        }),
    });
    const sums = listSums(scratch);
    writeFileSync(prepare(BUNDLE.sums), sums);
    return onDisk(repository, `${EVIDENCE_DIR}/${sha256(sums)}`);
  };
  return writeWholeFolder(dirname(workFolder(repository, 'draft')), write, existsSync);
}
