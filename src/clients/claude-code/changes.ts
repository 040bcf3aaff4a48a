import type { LoadContext } from '../model/loader.js';

/**
 * The ways in which releases differ. `since` is the first release that has the change, found by `briefed bisect`.
 * `seenIn` is the first measured version that has it, where the first release is not known.
 */
export const CHANGES = {
  resolvesImportLinks: {
    since: '2.1.232',
    says: 'An import that is a link out of the launch directory needs approval.',
  },
  confinesRuleLinks: { since: '2.1.232', says: 'So does a rule, or a folder of rules, that is such a link.' },
  skipsBom: { since: '2.1.239', says: 'Frontmatter is found after a byte order mark.' },
  excludesRuleLinks: { since: '2.1.239', says: "Excludes match a linked rule's own path, as well as its target." },
  readsAgentsMd: {
    since: '2.1.281',
    says: 'AGENTS.md is read where there is no CLAUDE.md, with no remote feature flag.',
  },
  remembersLaunch: {
    since: '2.1.281',
    says: 'A file that was sent at launch is not sent again when a nested file imports it.',
  },
  mapsWorktreeTargets: {
    since: '2.1.286',
    says: "A touch under .claude/worktrees passes over the worktree's top-level files.",
  },
  loadsOnWrite: { since: '2.1.288', says: 'Writing a file loads nested CLAUDE.md files and rules.' },
  loadsAgentsMdOnMention: { since: '2.1.290', says: 'Mentioning a file in the prompt loads nested AGENTS.md files.' },
  obeysReadRules: { since: '2.1.290', says: "A project's file is not sent if a permission rule denies reading it." },
  loadsOnShell: { since: '2.1.293', says: 'Running cat on a file loads nested CLAUDE.md files and rules.' },
  cutsLazyFiles: {
    since: '2.1.309',
    says: 'A nested CLAUDE.md or rule is cut at 150,000 characters, with the default language model.',
  },

  skipsOwnerRules: {
    seenIn: '2.1.319',
    says: 'In a worktree, the scoped rules of the checkout around it no longer load.',
  },
  guardsVariables: {
    seenIn: '2.1.319',
    says: "A repository's settings cannot switch off attachments, or switch on the bare mode.",
  },
  comparesWholeNames: {
    seenIn: '2.1.319',
    says: 'An additional directory web-old no longer counts as lying below web.',
  },
  forgivesSettings: { seenIn: '2.1.319', says: 'A malformed hook no longer voids its whole settings file.' },
  checksAgentHooks: { seenIn: '2.1.319', says: 'A sub-agent with a malformed hook for tools is dropped.' },
  relistsSkills: { seenIn: '2.1.319', says: 'The list of skills is sent again after a compaction.' },
  listsNestedSkills: {
    seenIn: '2.1.319',
    says: 'The skills of a directory are described as soon as a file in it is touched.',
  },
  hidesAgents: { seenIn: '2.1.319', says: 'Of two sub-agents with one name, only one is listed.' },
  flattensSkills: {
    seenIn: '2.1.319',
    says: "A skill's description is put on one line, and its own name is shown beside its folder's.",
  },
  restoresTouched: {
    seenIn: '2.1.358',
    says: 'After a compaction, the nested CLAUDE.md files and rules come back with the files that were read last.',
  },
  keepsLinkDefinitions: { since: '2.1.330', says: 'A file that holds a comment no longer loses its link definitions.' },
  mendsCrlfFrontmatter: {
    since: '2.1.337',
    says: 'An unquoted pattern that starts with a star also works in a CRLF file.',
  },
  trimsPunctuation: { since: '2.1.339', says: 'An import of a Markdown file may be followed by punctuation.' },
} as const;

/** From here until `readsAgentsMd`, a feature flag on the vendor's servers decides. Offline it is off. */
export const AGENTS_MD_FLAG_SINCE = '2.1.277';

export type Behaviour = Record<keyof typeof CHANGES, boolean>;

export function behaviourOf({ since, seenIn }: LoadContext): Behaviour {
  const behaviour: Record<string, boolean> = {};
  for (const [name, change] of Object.entries(CHANGES))
    behaviour[name] = 'since' in change ? since(change.since) : seenIn(change.seenIn);
  return behaviour as Behaviour;
}
