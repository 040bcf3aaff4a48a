// What git or the disk withheld from a command. "Could not look" must never read as "found nothing".
import { BriefedError } from '../errors.js';
import { listOf } from '../text/words.js';

export interface Gap {
  cause:
    | 'shallow-clone'
    | 'partial-clone'
    | 'unreadable-folder'
    | 'filtered-file'
    | 'git-failed'
    | 'unreadable-transcript';
  /** What is missing, as a clause. */
  detail: string;
  /** The command or the step that mends it. */
  remedy: string;
}

export const SHALLOW_CLONE: Gap = {
  cause: 'shallow-clone',
  detail: 'this shallow clone lacks the older commits',
  remedy: 'git fetch --unshallow',
};

export const PARTIAL_CLONE: Gap = {
  cause: 'partial-clone',
  detail: "this partial clone lacks some of git's objects, and briefed does not fetch",
  remedy: 'git fetch --refetch --no-filter',
};

/** `names` are relative to the root. */
export function unreadableFolders(names: readonly string[]): Gap {
  const spelled = names.map((name) => `${name}/`);
  const folders = listOf(spelled, 3);
  return {
    cause: 'unreadable-folder',
    detail: `${folders} cannot be read`,
    remedy: `give ${folders} read and search permission`,
  };
}

/** `names` are relative to the root. */
export function filteredFiles(names: readonly string[]): Gap {
  return {
    cause: 'filtered-file',
    detail: `git stores ${listOf(names, 3)} through a filter or in another encoding, so its bytes are not what an agent reads`,
    remedy: `stop loading ${listOf(names, 3)}, or change .gitattributes and commit the plain text`,
  };
}

export function gitFailure(message: string): Gap {
  const [detail = '', ...remedy] = message.split('; ');
  return { cause: 'git-failed', detail, remedy: remedy.join('; ') || 'make "git status" work in this checkout' };
}

/** One line with the cause and the way out. */
export function describeGap({ detail, remedy }: Gap): string {
  return `${detail}; ${remedy.startsWith('git ') ? `run "${remedy}"` : remedy}`;
}

export function distinctGaps(...lists: readonly (readonly Gap[])[]): Gap[] {
  return [...new Map(lists.flat().map((gap) => [gap.detail, gap])).values()];
}

/** Thrown by a tree that cannot be read any further. */
export class GapError extends BriefedError {
  constructor(readonly gap: Gap) {
    super(gap.cause, describeGap(gap));
  }
}
