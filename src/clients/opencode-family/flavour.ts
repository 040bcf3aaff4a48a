import type { Ledger, SendDetails } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import type { Trigger } from '../../briefing/types.js';
import { ancestors, child, isInside, resolve } from '../../tree/paths.js';
import type { FieldTypes } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import type { SettingsLayer } from '../model/parts.js';

/** A launch, with what both clients work out before they read any settings. */
export interface FlavourContext extends LoadContext {
  flavour: Flavour;
  /** The root of the git checkout. Without one, every upward search runs to `/`. */
  worktree: string | null;
  /** The directories that are searched, from the launch directory upward. */
  searched: readonly string[];
  /** The user's own folder of settings, such as `~/.config/opencode`. */
  userDir: string | null;
  /** The folder that `OPENCODE_CONFIG_DIR`, or its like, names. */
  extraDir: string | null;
  readsProject: boolean;
  readsClaude: boolean;
  /** The variable that hides the skills in `.claude` or `.agents`, if one is set. */
  skillsHiddenBy(folder: string): string | undefined;
  /** The settings files that have been read so far, with their placeholders filled. Lowest precedence first. */
  layers: SettingsLayer[];
}

/** One entry of the `instructions` setting. */
export interface Instruction {
  pattern: string;
  /** The entry comes from the user's own settings and not from the project's. */
  isOwn: boolean;
  /** The settings file that lists it, `manifest` or `environment`. Null for a rule that Kilo found by itself. */
  origin: string | null;
}

/** A file that is about to be read. */
export interface Pick {
  path: string;
  reason: Reason;
  details: SendDetails;
  isOwn: boolean;
}

/** What sets Kilo, a fork of opencode, apart from it. */
export interface Flavour {
  /** The name of its folder under `~/.config`. In upper case it starts the names of its variables. */
  name: string;
  /** Its own folders in a project, the one that it prefers first. */
  folders: readonly string[];
  /** The names under which a file defines the agent that a run starts with. The first that is defined counts. */
  defaultAgents: readonly string[];
  /** Its own agents that the user talks to, beyond those of both clients. */
  primaryAgents?: readonly string[];
  agentTypes: FieldTypes;
  /** Whether an agent or a command with a value of another type stops the client. Otherwise that file is dropped. */
  stopsForBadFile: boolean;
  settingTypes: FieldTypes;
  /** Rewrites the values of a settings file into the one form that the types describe. */
  normalize?(values: SettingsLayer['values']): SettingsLayer['values'];
  /** Makes YAML of the frontmatter in which a value holds a colon. */
  mendColons(source: string): string;
  /** The directories of another checkout that lend their skills and agents. */
  lenders?(launch: FlavourContext): string[];
  /** Outside git, it takes the skills of `.agents` and `.claude` from the launch directory alone. */
  confinesSkills?: boolean;
  /** The checkout that the skills and agents of a folder or a settings file must not leave. Null for the user's own. */
  boundaryOf?(launch: FlavourContext, path: string): string | null;
  instructions(launch: FlavourContext, ledger: Ledger): Instruction[];
  send(launch: FlavourContext, pick: Pick, ledger: Ledger): void;
  /** The touches that go through its read tool and bring nested files with them. */
  triggers: readonly Trigger[];
  /** Whether the search for nested files starts from the target's real path. */
  resolvesTarget: boolean;
}

/** The two switches, by their names in the manifest. In upper case, after the client's name, they are variables. */
export const SWITCHES = ['disable_project_config', 'disable_claude_code_prompt'] as const;

export function describeLaunch(
  context: LoadContext,
  flavour: Flavour,
  worktree: string | null,
  ledger: Ledger,
): FlavourContext {
  const { cwd, home, env, declared } = context;
  const { name } = flavour;
  const variable = (suffix: string) => env[`${name}_${suffix}`.toUpperCase()];
  const isOn = (setting: (typeof SWITCHES)[number], inEnvironment: boolean) => {
    const origin = inEnvironment ? 'environment' : declared[setting] === undefined ? 'default' : 'manifest';
    return ledger.setting(setting, inEnvironment || declared[setting] === true, origin);
  };
  // The two switches are parsed by different code, which takes different words for true.
  const firstOn = (...suffixes: string[]) =>
    suffixes.find((suffix) => /^(?:true|yes|on|1|y)$/.test(variable(suffix) ?? ''));
  const withoutClaude = firstOn('disable_claude_code', 'disable_claude_code_prompt') !== undefined;
  const extraDir = variable('config_dir');
  return {
    ...context,
    flavour,
    worktree,
    layers: [],
    searched: ancestors(cwd).filter((dir) => isInside(worktree ?? '/', dir)),
    userDir: home && resolve(cwd, `${env.XDG_CONFIG_HOME || child(home, '.config')}/${name}`),
    extraDir: extraDir ? resolve(cwd, extraDir) : null,
    readsProject: !isOn('disable_project_config', /^(?:true|1)$/i.test(variable('disable_project_config') ?? '')),
    readsClaude: !isOn('disable_claude_code_prompt', withoutClaude),
    skillsHiddenBy(folder) {
      const ofClaude = folder === '.claude' ? ['disable_claude_code', 'disable_claude_code_skills'] : [];
      const suffix = firstOn('disable_external_skills', ...ofClaude);
      return suffix && `${name}_${suffix}`.toUpperCase();
    },
  };
}
