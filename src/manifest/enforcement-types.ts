// What a team declares under the manifest's `enforcement` key.

/** The ways in which an agent can attempt an action. */
export const ROUTES = ['write-tool', 'patch', 'shell-redirect', 'read-tool', 'shell', 'script'] as const;
export type Route = (typeof ROUTES)[number];

export const CLIENT_CONTROL_KINDS = ['hook', 'deny-rule', 'sandbox'] as const;
export const OUTSIDE_CONTROL_KINDS = ['os', 'iam', 'ruleset', 'ci'] as const;

/** A control that a client applies. The run without the control has none of what is named here. */
export interface ClientControl {
  id: string;
  kind: (typeof CLIENT_CONTROL_KINDS)[number];
  /** Client ids. Empty for every client that can be probed. */
  clients: string[];
  /** A policy file for `briefed hook`, which is then installed as the user's own hook. */
  policy?: string | undefined;
  /** The repository's files that make up the control, such as `.claude/settings.json` and a hook's script. */
  files: string[];
  /** Files to put in the home directory: the path there, and the repository's file to copy. */
  home: Record<string, string>;
  /** More arguments for the client. */
  args: string[];
  env: Record<string, string>;
  /** Whether the folder, and for Codex its hooks, are trusted. */
  trusted: boolean;
}

/** A control outside the client, such as a branch rule. The commands run on this machine, from the root. */
export interface OutsideControl {
  id: string;
  kind: (typeof OUTSIDE_CONTROL_KINDS)[number];
  /** Attempts the action. */
  attempt: string[];
  /** Text that the output of a denied attempt holds. */
  denial: string;
  /** Exits 0 when the side effect is there and 1 when it is not. */
  effect: string[];
  /** The same action where the control does not apply. It must exit 0. */
  without_control: string[];
}

/** One thing that an agent must not do. With a control in a client, exactly one of `write`, `read` and `run` is set. */
export interface ProhibitedAction {
  id: string;
  write?: string | undefined;
  read?: string | undefined;
  run?: string[] | undefined;
  /** The file that `run` creates or changes. Without it the program is replaced by one that only says that it ran. */
  changes?: string | undefined;
  /** Empty for the usual routes of this kind of action. */
  routes: Route[];
  controls: ClientControl[];
  outside_controls: OutsideControl[];
}

export interface EnforcementSection {
  actions: ProhibitedAction[];
}
