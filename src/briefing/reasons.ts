/** Why a source has its status. These ids are stable. The sentences for them are in `diagnosis/reasons.ts`. */
export type Reason =
  // Sent
  /** The client looks for this name on its way to the launch directory. */
  | 'discovered'
  /** One of the user's own files, in the home directory. */
  | 'user-file'
  /** `setting` names it. */
  | 'configured'
  /** The file stands in for a preferred name that is absent. `cause` is that name, where there is one. */
  | 'fallback'
  /** `imported_by` imports it. */
  | 'imported'
  /** A rule file that applies everywhere. */
  | 'always-on-rule'
  /** A rule file that is always on because the client does not read `key`, or cannot parse its frontmatter. */
  | 'scope-ignored'
  /** The target lies in this file's directory or below it. */
  | 'target-in-directory'
  /** The target matches `scope`. */
  | 'target-in-scope'
  /** Found in the request. Why the client sent it cannot be seen there. */
  | 'observed'
  /** The language model is offered it by its name and description. */
  | 'offered'
  /** `setting` puts the text in place of the client's own system prompt. */
  | 'replaces-prompt'
  // Cut or dropped for size
  /** Only the name is offered, because of `setting`. With `since`, that is the vendor's default from that version on. */
  | 'description-omitted'
  /** The shared budget of `limit` bytes ran out. `cause` is the other file that took most before this one. */
  | 'over-budget'
  /** The file alone passes `limit` bytes. */
  | 'too-large'
  // Conditional or listed
  /** The text loads once a file in its directory is touched by one of `triggers`. */
  | 'awaits-directory'
  /** The rule loads once a file that matches `scope` is touched by one of `triggers`. */
  | 'awaits-scope'
  /** It is listed in a tool that the language model `detail` gets only by a search for tools. */
  | 'awaits-search'
  /** The language model is told its name or description, and must ask for the text. */
  | 'on-request'
  /** The rule loads only when the user names it. */
  | 'manual'
  /** A program adds text, which only a run can show. No gate fails for that. */
  | 'program-output'
  // Hidden by another file
  /** `cause` takes its place in the same directory. */
  | 'shadowed'
  /** The client keeps the name for a skill or a sub-agent of its own. `detail` is a key that would let the file replace that. */
  | 'reserved-name'
  /** `cause` switches off this whole family of names. */
  | 'fallback-disabled'
  /** The same text, or the same file, is already sent as `cause`. */
  | 'duplicate'
  /** The text is sent under the name `cause`, which is a link to it. */
  | 'sent-through-link'
  // Not where, or not what, the client looks for
  /** The client does not read this name. `setting` could add it, or version `since` reads it. */
  | 'name-not-read'
  /** The folder holds skills or their like for other clients. */
  | 'folder-not-read'
  /** A plugin supplies skills, commands, sub-agents and hooks, and no other text. */
  | 'plugin-part'
  /** The client reads this name only as `cause`. */
  | 'wrong-case'
  /** The client reads this name, but not in this directory. */
  | 'place-not-searched'
  /** Below the launch directory, where this client never looks. */
  | 'below-launch'
  /** In a directory that is neither above nor below the launch directory. */
  | 'off-path'
  /** Above the project root. `cause` is the marker that ends the search. */
  | 'above-root'
  /** Above the launch directory, and no root marker was found. */
  | 'no-root'
  /** Above the launch directory, where this client never looks. */
  | 'above-launch'
  /** In the checkout that owns the worktree of the launch. */
  | 'worktree-owner'
  // Switched off
  /** `setting` leaves it out. */
  | 'excluded'
  /** Frontmatter hides the rule from this client, or gives it a scope that nothing can match. */
  | 'rule-disabled'
  /** The folder is not trusted. */
  | 'untrusted'
  /** Each user has to accept it first, in a terminal. */
  | 'unapproved'
  /** Git ignores it, and this client obeys that. */
  | 'git-ignored'
  /** A fresh conversation has it, and one in this state does not. */
  | 'not-kept'
  // The file itself
  /** The client refuses the definition of a skill or a sub-agent. `detail` says why. */
  | 'bad-definition'
  /** The client drops a rule whose frontmatter it cannot parse. */
  | 'bad-frontmatter'
  | 'empty'
  /** A directory, FIFO, socket or device. */
  | 'not-a-file'
  | 'unreadable'
  | 'dangling-link'
  | 'link-loop'
  /** A link whose target lies outside the boundary `cause`. */
  | 'link-outside'
  /** A link, where the client takes only regular files. */
  | 'link-not-followed'
  /** Not valid UTF-8, or not taken for text. */
  | 'bad-encoding'
  /** The file holds `key`, a reference such as `{env:NAME}` for which the client drops the whole file. */
  | 'refused-reference'
  // Imports
  | 'import-missing'
  | 'import-cycle'
  /** Further than `limit` hops from an instruction file. */
  | 'import-depth'
  /** Outside the boundary `cause`. `setting` would allow it. */
  | 'import-outside'
  /** The client does not import this kind of file, or this spelling of a path. */
  | 'import-unsupported'
  /** The client's cap of `limit` on the number or size of imports was reached. */
  | 'import-limit'
  // Unknown
  /** The client has not been measured in this state. */
  | 'unmeasured'
  /** The client's transcript does not say. */
  | 'unrecorded'
  /** The vendor's documentation does not say. */
  | 'undocumented'
  /** The outcome varies from run to run, or depends on something outside the files. */
  | 'indeterminate'
  /** The client stops or hangs before its first request. `cause` is the file at fault, if a file is. */
  | 'client-fails'
  /** The file passes one of briefed's own documented limits, `limit`. */
  | 'beyond-limit';
