import type { LoadContext } from '../../briefing/loader.js';

export const AGENTS_MD_SINCE = '2.1.281';
/** From here until `AGENTS_MD_SINCE`, a feature flag on the vendor's servers decides. Offline it is off. */
const AGENTS_MD_FLAG_SINCE = '2.1.277';

/** The ways in which releases differ. */
export interface Behaviour {
  readsAgentsMd: boolean;
  mayReadAgentsMd: boolean;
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
  /** `paths: *.ts`, which is not YAML, is mended in a file with CRLF line ends as well. */
  mendsCrlfFrontmatter: boolean;
  /** A repository's settings cannot set the variables that switch off attachments, or nearly everything. */
  guardsVariables: boolean;
  /** `web-old` is not taken for a directory inside `web`. */
  comparesWholeNames: boolean;
  /** A malformed hook no longer costs the whole settings file. */
  forgivesSettings: boolean;
  loadsOnWrite: boolean;
  loadsOnShell: boolean;
  /** A file that was sent at launch is not sent again after a touch. */
  remembersLaunch: boolean;
  cutsLazyFiles: boolean;
  /** A touch under `.claude/worktrees` counts as one of the main checkout's file. */
  mapsWorktreeTargets: boolean;
  /** Launched in a worktree, a touch leaves out the scoped rules of the checkout that holds it. */
  skipsOwnerRules: boolean;
}

/** Each `since` was found by `briefed bisect`. Where `seenIn` stands, the first release is not known. */
export function behaviourOf({ since, seenIn }: LoadContext): Behaviour {
  return {
    resolvesImportLinks: since('2.1.232'),
    confinesRuleLinks: since('2.1.232'),
    skipsBom: since('2.1.239'),
    excludesRuleLinks: since('2.1.239'),
    mayReadAgentsMd: since(AGENTS_MD_FLAG_SINCE),
    readsAgentsMd: since(AGENTS_MD_SINCE),
    remembersLaunch: since('2.1.281'),
    mapsWorktreeTargets: since('2.1.286'),
    loadsOnWrite: since('2.1.288'),
    loadsOnShell: since('2.1.293'),
    cutsLazyFiles: since('2.1.309'),
    keepsLinkDefinitions: since('2.1.330'),
    mendsCrlfFrontmatter: since('2.1.337'),
    trimsPunctuation: since('2.1.339'),
    skipsOwnerRules: seenIn('2.1.319'),
    guardsVariables: seenIn('2.1.319'),
    comparesWholeNames: seenIn('2.1.319'),
    forgivesSettings: seenIn('2.1.319'),
  };
}
