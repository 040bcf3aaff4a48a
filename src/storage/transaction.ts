// Changes many files as one. New contents are first staged, which is where a full disk shows. Then the journal is
// renamed into place: before that nothing has changed, and after it any later command finishes the change.
import { accessSync, constants, existsSync, mkdirSync, renameSync, rmdirSync, rmSync, symlinkSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { BriefedError, errorCode, errorMessage } from '../errors.js';
import { tryGit } from '../tree/git.js';
import type { Changes, Content } from '../tree/overlay.js';
import { toNativePath } from '../tree/paths.js';
import { contentAt, entryAt, fingerprintOf, requireInside, syncDirectory, writeDurably } from './disk.js';
import { readFormat, readStoredFile } from './format.js';
import { JOURNAL_FORMAT, type Journal, type JournalStep } from './journal.js';
import { withMutex } from './mutex.js';
import { JOURNAL_FILE, parentsOf, STAGING_DIR } from './paths.js';
import { hasUnfinishedChange, isPlainFolder, onDisk, type Repository } from './repository.js';
import { isSparse, stageOutsideCone } from './sparse.js';

/** An interrupted change that this command finished first. */
export interface Recovery {
  action: string;
  /** Files that were edited after the interruption. They are left as they were found. */
  kept: string[];
}

export interface Transaction {
  recovered: Recovery | null;
  /** A file that exists keeps its mode. */
  commit(action: string, changes: Changes): void;
}

/** Runs a task that reads the working tree and may change it, with no other doing the same. */
export async function transact<Result>(
  repository: Repository,
  task: (transaction: Transaction) => Result | Promise<Result>,
  { dryRun = false } = {},
): Promise<Result> {
  if (dryRun) return task(rehearse(repository));
  try {
    return await withMutex(privatePath(repository, 'writers'), () =>
      task({ recovered: finishJournal(repository), commit: (action, changes) => commit(repository, action, changes) }),
    );
  } catch (error) {
    throw ['ENOSPC', 'EDQUOT', 'EROFS'].includes(errorCode(error) ?? '')
      ? writeFailure(error, 'nothing was changed')
      : error;
  } finally {
    if (isPlainFolder(repository)) for (const name of ['writers', '']) removeIfEmpty(privatePath(repository, name));
  }
}

/** A dry run writes nothing, not even a lock, so it works where nothing can be written. */
function rehearse(repository: Repository): Transaction {
  const path = privatePath(repository, JOURNAL_FILE);
  if (!existsSync(path)) return { recovered: null, commit: () => {} };
  const { action } = readFormat(JOURNAL_FORMAT, readStoredFile(path), path);
  throw new BriefedError(
    'unfinished',
    `a ${action} is under way or was interrupted, and a dry run does not finish it; "briefed check" does`,
  );
}

/** For a command that only reads. It takes the lock only if a change is under way or was cut short. */
export async function recover(repository: Repository): Promise<Recovery | null> {
  return hasUnfinishedChange(repository) ? transact(repository, ({ recovered }) => recovered) : null;
}

function commit(repository: Repository, action: string, changes: Changes): void {
  const steps = planSteps(repository, changes);
  if (steps.length === 0) return;
  const journal: Journal = { schema: JOURNAL_FORMAT.id, action, branch: currentBranch(repository), steps };
  const draft = privatePath(repository, 'journal.tmp');
  try {
    stage(repository, steps);
    rmSync(draft, { force: true });
    writeDurably(draft, JSON.stringify(journal));
    renameSync(draft, privatePath(repository, JOURNAL_FILE));
  } catch (error) {
    rmSync(draft, { force: true });
    clearStaging(repository);
    throw writeFailure(error, 'nothing was changed');
  }
  apply(repository, action, steps);
}

/** Deletions come first, so that a file can take a folder's place, or the same name in another case. */
function planSteps(repository: Repository, changes: Changes): JournalStep[] {
  const removed = new Set([...changes].flatMap(([path, content]) => (content ? [] : [path])));
  const removedFolded = new Set([...removed].map((path) => path.toLowerCase()));
  const steps = [...changes].flatMap(([path, content]): JournalStep[] => {
    requireInside(repository, path, removed);
    const holder = parentsOf(path).find((parent) => changes.get(parent));
    if (content && holder) throw new BriefedError('unsafe-path', `cannot write both ${holder} and ${path}`);
    const before = fingerprintOf(contentAt(repository, path));
    // A file that a sparse checkout leaves out has to be deleted all the same.
    const isDue = content ? removedFolded.has(path.toLowerCase()) : isSparse(repository);
    if (before === fingerprintOf(content) && !isDue) return [];
    const nearest = parentsOf(path).findLast((parent) => entryAt(repository, parent)?.isDirectory()) ?? '.';
    accessSync(onDisk(repository, nearest), constants.W_OK);
    const after = content && {
      kind: content.kind,
      base64: Buffer.from(content.bytes).toString('base64'),
      executable: content.executable ?? false,
      mode: content.mode,
    };
    return [{ path, before, after }];
  });
  return [...steps.filter(({ after }) => !after), ...steps.filter(({ after }) => after)];
}

function stage(repository: Repository, steps: readonly JournalStep[]): void {
  clearStaging(repository);
  mkdirSync(onDisk(repository, STAGING_DIR));
  writeDurably(onDisk(repository, `${STAGING_DIR}/.gitignore`), '*\n');
  for (const [index, step] of steps.entries()) place(repository, step, onDisk(repository, `${STAGING_DIR}/${index}`));
}

function place(repository: Repository, step: JournalStep, native: string): void {
  const content = contentOf(step);
  const entry = entryAt(repository, step.path);
  if (content?.kind === 'link') symlinkSync(Buffer.from(content.bytes), native);
  else if (content)
    writeDurably(native, content.bytes, entry?.isFile() ? entry.mode & 0o777 : content.mode, content.executable);
}

function apply(repository: Repository, action: string, steps: readonly JournalStep[]): void {
  try {
    syncDirectory(toNativePath(repository.privateDir));
    const refilled = new Set(steps.flatMap(({ path, after }) => (after ? parentsOf(path) : [])));
    for (const [index, step] of steps.entries()) {
      requireInside(repository, step.path);
      if (step.after) moveIn(repository, step, onDisk(repository, `${STAGING_DIR}/${index}`));
      else remove(repository, step.path, refilled);
    }
    for (const dir of new Set(['.', ...steps.flatMap(({ path }) => parentsOf(path))]))
      syncDirectory(onDisk(repository, dir));
    const written = steps.map(({ path }) => path);
    stageOutsideCone(repository, written);
    rmSync(privatePath(repository, JOURNAL_FILE));
    clearStaging(repository);
  } catch (error) {
    throw writeFailure(error, `once that is mended, the next check or release command finishes the ${action}`);
  }
}

function moveIn(repository: Repository, step: JournalStep, staged: string): void {
  const target = onDisk(repository, step.path);
  mkdirSync(dirname(target), { recursive: true });
  if (entryAt(repository, step.path)?.isDirectory()) rmdirSync(target);
  try {
    renameSync(staged, target);
  } catch (error) {
    // A folder of the working tree can be a mount of its own.
    if (errorCode(error) !== 'EXDEV') throw error;
    const beside = join(dirname(target), STAGING_DIR);
    rmSync(beside, { force: true });
    place(repository, step, beside);
    renameSync(beside, target);
  }
}

/** Like git, it also removes the folders that this leaves empty, but not those that a later step writes in. */
function remove(repository: Repository, path: string, refilled: ReadonlySet<string>): void {
  if (contentAt(repository, path)) rmSync(onDisk(repository, path));
  for (const parent of parentsOf(path).reverse()) {
    if (refilled.has(parent) || (entryAt(repository, parent) && !removeIfEmpty(onDisk(repository, parent)))) return;
  }
}

function removeIfEmpty(native: string): boolean {
  try {
    rmdirSync(native);
    return true;
  } catch {
    return false;
  }
}

function finishJournal(repository: Repository): Recovery | null {
  const path = privatePath(repository, JOURNAL_FILE);
  if (!existsSync(path)) {
    if (entryAt(repository, STAGING_DIR)) clearStaging(repository);
    rmSync(privatePath(repository, 'journal.tmp'), { force: true });
    return null;
  }
  const { action, branch, steps } = readFormat(JOURNAL_FORMAT, readStoredFile(path), path);
  if (branch !== currentBranch(repository)) {
    throw new BriefedError(
      'unfinished-elsewhere',
      `a ${action} was interrupted on ${branch ?? 'a detached HEAD'}; switch back to finish it, or delete ${path} to give it up`,
    );
  }
  const due: JournalStep[] = [];
  const kept: string[] = [];
  for (const step of steps) {
    const now = fingerprintOf(contentAt(repository, step.path));
    const isBehindWritten = parentsOf(step.path).some((parent) => contentAt(repository, parent));
    if (now === step.before || now === null) {
      // An absent file may leave empty folders behind, which a deletion also clears.
      if (step.after || !isBehindWritten) due.push(step);
    } else if (now !== fingerprintOf(contentOf(step))) kept.push(step.path);
    else if (isSparse(repository)) due.push(step);
  }
  try {
    stage(repository, due);
  } catch (error) {
    throw writeFailure(error, `once that is mended, the next check or release command finishes the ${action}`);
  }
  apply(repository, action, due);
  return { action, kept };
}

function contentOf({ after }: JournalStep): Content | null {
  return after && { ...after, bytes: Buffer.from(after.base64, 'base64') };
}

function clearStaging(repository: Repository): void {
  rmSync(onDisk(repository, STAGING_DIR), { recursive: true, force: true });
}

function currentBranch({ root }: Repository): string | null {
  return tryGit(root, ['symbolic-ref', '--quiet', '--short', 'HEAD'])?.trim() || null;
}

function privatePath({ privateDir }: Repository, name: string): string {
  return join(toNativePath(privateDir), name);
}

function writeFailure(error: unknown, outcome: string): BriefedError {
  const isFull = ['ENOSPC', 'EDQUOT'].includes(errorCode(error) ?? '');
  const cause = isFull
    ? 'the disk is full'
    : errorCode(error) === 'EROFS'
      ? 'the disk is read-only'
      : errorMessage(error);
  return new BriefedError(isFull ? 'disk-full' : 'write-failed', `${cause}; ${outcome}`, { cause: error });
}
