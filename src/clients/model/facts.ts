import type { ContextKind } from '../../briefing/context.js';
import type { DataFormat } from '../../text/structured.js';

/**
 * What is known of one client, as data. Every list of names, folders and abilities elsewhere is derived from these.
 * They hold no loader model, so observation may use them too. Paths are relative to a directory of a repository.
 */
export interface ClientFacts {
  id: string;
  /** The other names that `--client` takes. */
  aliases?: readonly string[];
  title: string;
  /**
   * The versions that were checked against the real client, oldest first. Empty for a loader model from documentation.
   */
  versions: readonly string[];
  /** For a client that cannot be run: each rule of its loader model, and where and when that was read. */
  grounds?: readonly Ground[];
  /** True for a client that `explain` shows even where the repository has no file of its own. */
  isAlwaysShown?: true;
  order: 'defined' | 'unspecified';
  /** Whether an import's text goes inside its parent or follows it. Null for a client without imports. */
  imports: 'inline' | 'appended' | null;
  /** Whether each kind of sub-agent is sent the launch files, as measured on the newest version. */
  subagents?: { default: boolean } & Readonly<Record<string, boolean>>;
  /** The folders in which it looks for skills and their like, the one that it prefers first. */
  contextFolders?: { readonly [Kind in FolderKind]?: readonly string[] };
  /** A folder of its own whose every use by it is known, so that text anywhere else in there reaches nobody. */
  knownFolder?: string;
  /** The keys of its settings that hold text, choose skills or start programs. */
  contextKeys?: readonly ContextKeys[];
  /** The file names that it reads by default, the one it prefers first. */
  names: readonly [string, ...string[]];
  /** The `names` that are more often ordinary documents. */
  borrowedNames?: readonly string[];
  /** Further file names that it reads, wherever they lie. `*` stands for any text. */
  namePatterns?: readonly string[];
  /** The folders in which it keeps instructions and settings. */
  folders?: readonly string[];
  rules?: readonly RulesPlace[];
  /** Set for a client that finds no file by its name, and reads only what the setting of `addsFilesBy` lists. */
  readsOnlyListed?: true;
  /** How a launch in a submodule can be made to get the parent's files, as the rest of a sentence in the imperative. */
  reachesParentBy?: string;
  /** For a client whose prompt a setting can replace by mistake: what adds to that prompt instead. */
  addsToPromptBy?: string;
  /** Files and folders whose presence shows that a team uses this client. */
  markers: readonly string[];
  /** What another product keeps in one of those folders. A folder that holds only such names shows nothing. */
  sharesFolderWith?: readonly string[];
  /** The files that can change what it loads, with the keys that do. */
  settingsFiles: readonly SettingsFile[];
  /** The client's other files of settings, hooks and ignore rules. `*` stands for any text. */
  otherSettings?: readonly string[];
  /** The folders that hold the scripts of its hooks, and its policies. */
  controlFolders?: readonly string[];
  /** The settings that a manifest may declare for it, each with a sentence for the manual. */
  settings: Readonly<Record<string, string>>;
  /** The `settings` that the first of `settingsFiles` can set for the whole team, each with its key there. */
  sharedKeys?: Readonly<Record<string, string>>;
  /** The one of `sharedKeys` that lists more files to read. With `replacesDefault`, the list must repeat `names`. */
  addsFilesBy?: { setting: string; lists: 'names' | 'paths'; replacesDefault?: true };
  /** What the contract fixture has to know beyond that. */
  fixture?: FixtureFacts;
}

export interface Ground {
  /** A page or a repository, and whether it was read through somebody's copy. */
  source: string;
  /** The date of the text that was read or, where it has none, the day on which it was read. */
  date: string;
  rules: readonly string[];
}

export type FolderKind = Extract<ContextKind, 'skill' | 'agent' | 'command' | 'style'>;

export interface ContextKeys extends SettingsFile {
  /** Further keys, which belong to a release but may also guard or permit something. A rollback leaves these alone. */
  guarding?: readonly (readonly string[])[];
}

/** A folder of rules, or one file that counts as a rule. */
export type RulesPlace =
  | {
      folder: string;
      /** The frontmatter key that limits a rule to some files. */
      scopeKey?: string;
      /** How the name of a rule ends. By default, `.md`. */
      ending?: string;
    }
  | { file: string };

export interface SettingsFile {
  path: string;
  format: DataFormat;
  /** The key paths that steer the loader. Permissions and hooks are never among them. */
  keys: readonly (readonly string[])[];
}

export interface FixtureFacts {
  /** A rule file, and its frontmatter up to the quoted glob. */
  scopedRule?: { path: string; frontmatter: string };
  /** The settings file whose `context.fileName` adds a name. */
  fileNameSettings?: string;
  /** What stands before and after the path of an import, if it is not written as `@path`. */
  importMarks?: readonly [string, string];
  /** The client's own file reaches AGENTS.md through an import. */
  bridge?: true;
  /** The vendor documents that the nested file wins a conflict. */
  nestedWins?: true;
}

/** Takes an id, with `_` for `-`, or an obvious short name. */
export function findByName<Client extends ClientFacts>(clients: readonly Client[], name: string): Client | undefined {
  const spelled = name.trim().toLowerCase().replaceAll('_', '-');
  return clients.find(({ id, aliases }) => id === spelled || aliases?.includes(spelled));
}

/** The hooks whose output is sent, in the format that Claude Code began. The one for prompts can also refuse one. */
export const START_HOOKS = {
  keys: [
    ['hooks', 'SessionStart'],
    ['hooks', 'SubagentStart'],
  ],
  guarding: [['hooks', 'UserPromptSubmit']],
} as const;
