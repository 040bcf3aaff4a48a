import type { LoadContext } from '../../briefing/loader.js';

/** The first release that reads AGENTS.md without a remote feature flag. */
export const AGENTS_MD_SINCE = '2.1.319';

/** The ways in which releases differ. */
export interface Behaviour {
  readsAgentsMd: boolean;
  /** Frontmatter is found after a byte order mark. */
  skipsBom: boolean;
  /** A file that holds a comment keeps its `[label]: url` lines. Before, they were lost with the comment. */
  keepsLinkDefinitions: boolean;
  /** `@notes.md.` imports `notes.md`. */
  trimsPunctuation: boolean;
  /** An import must stay inside the launch directory after links are resolved, too. */
  resolvesImportLinks: boolean;
  /** A rule that is a link out of the launch directory needs the same approval as an import. */
  confinesRuleLinks: boolean;
  /** An exclude pattern is tried on a linked rule's own path, and not only on where it leads. */
  excludesRuleLinks: boolean;
  loadsOnWrite: boolean;
  loadsOnShell: boolean;
  /** A file that was sent at launch is not sent again after a touch. */
  remembersLaunch: boolean;
  cutsLazyFiles: boolean;
  /** A touch treats a worktree as the checkout that owns it, and leaves out that checkout's own files. */
  knowsWorktreesLazily: boolean;
}

export function behaviourOf({ seenIn }: LoadContext): Behaviour {
  return {
    readsAgentsMd: seenIn(AGENTS_MD_SINCE),
    skipsBom: seenIn('2.1.319'),
    keepsLinkDefinitions: seenIn('2.1.358'),
    trimsPunctuation: seenIn('2.1.358'),
    resolvesImportLinks: seenIn('2.1.319'),
    confinesRuleLinks: seenIn('2.1.319'),
    excludesRuleLinks: seenIn('2.1.319'),
    loadsOnWrite: seenIn('2.1.319'),
    loadsOnShell: seenIn('2.1.319'),
    remembersLaunch: seenIn('2.1.319'),
    cutsLazyFiles: seenIn('2.1.319'),
    knowsWorktreesLazily: seenIn('2.1.319'),
  };
}
