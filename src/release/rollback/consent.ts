// The files that a user names with --restore and --keep.
import { misuse } from '../../errors.js';
import { contentAt } from '../../storage/disk.js';
import type { Repository } from '../../storage/repository.js';
import { didYouMean } from '../../text/suggest.js';
import { relative, resolve } from '../../tree/paths.js';
import type { Consent, RollbackStep } from './draft.js';

export interface TypedConsent extends Consent {
  /** A path may be typed from this directory, or copied from the plan. */
  here: string;
}

function spellings({ root }: Repository, { here }: TypedConsent, typed: string): string[] {
  return [here, root].map((from) => relative(root, resolve(from, typed)));
}

export function consentOf(repository: Repository, request: TypedConsent): Consent {
  const spell = (paths: readonly string[]) => paths.flatMap((typed) => spellings(repository, request, typed));
  return { restore: request.restore === true || spell(request.restore), keep: spell(request.keep) };
}

/** After a slip in its name, or with its folder named instead, the file that was to be kept would be overwritten. */
export function requireKept(repository: Repository, request: TypedConsent, steps: readonly RollbackStep[]): void {
  const planned = steps.map(({ path }) => path);
  const isKnown = (path: string) => planned.includes(path) || contentAt(repository, path) !== null;
  const stray = request.keep.find((typed) => !spellings(repository, request, typed).some(isKnown));
  if (stray === undefined) return;
  const hint = didYouMean(stray, planned) || '; --dry-run lists those of the plan';
  throw misuse(`--keep takes a file, and ${stray} is none${hint}`);
}
