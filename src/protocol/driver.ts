import type { Addition, AdditionContext } from './additions.js';
import type { ModelRequest, Protocol, Reply, ToolCall, ToolResult } from './exchange.js';
import type { ShellReader } from './shell-use.js';

/** The name to ask for where a client takes any. */
export const SCRIPTED_MODEL = 'scripted-model';

/**
 * How many tokens the scripted language model says it holds when it wants a compaction. Claude Code gives up on many
 * more.
 */
export const FULL_CONTEXT = 170_000;

/** What a probe writes into its target. Where a client echoes it, its length moves a cut. */
export const WRITTEN_LINE = 'Written by a probe of briefed.\n';

/** How to run one real client and read what it sent. A driver knows nothing of what the client should load. */
export interface Driver {
  id: string;
  /** The command's name on PATH. */
  command: string;
  distribution(version: string, platform: Platform): Distribution;
  /** How long a run may take on a slow machine. */
  timeoutSeconds: number;
  /** Whether it writes into the repository unasked. Then each run gets a copy of its own. */
  writesToRepository: boolean;
  /** Whether it unpacks itself into `XDG_CACHE_HOME`. Then runs of one version share what it unpacked. */
  unpacksIntoCache?: boolean;
  /** Set for a client that offers the language model no tools. Its driver gets the steps, and the script takes none. */
  toolless?: boolean;
  /** The wire formats that `launch` can have it speak. The scripted language model is asked in the first. */
  protocols: readonly [Protocol, ...Protocol[]];
  launch(setup: LaunchSetup): ClientCommand;
  /**
   * A launch in the form whose digest allowlists hold. Waiting for servers, fuller reports, and the name that stands for "no pinned
   * language model", are briefed's own choices, and must not void what a team has approved.
   */
  asApproved?(launch: ClientCommand): ClientCommand;
  /** What the client's own records tell of its tool calls, and the wire does not. */
  accountOfCalls?(artifacts: RunArtifacts, setup: LaunchSetup): CallAccount;
  /** Reads the calls of every tool of the client's that can run a command. */
  shellUse: ShellReader;
  /** The exit status in a shell tool's result. Absent for a client that tells its language model none. */
  exitCode?(result: ToolResult): number | null;
  /** The call by which the language model takes a step, given the tools on offer. Null when the client has no way. */
  toolCall(step: Action, tools: readonly string[]): ToolCall | null;
  /** The call that ends a run, for a client that answers a plain reply by asking again. */
  finish?: ToolCall;
  /** Whether a tool's result reports a failure that the wire format does not mark. */
  reportsFailure?(result: ToolResult): boolean;
  /** Every piece of instruction text in a request, in prompt order, with the client's framing taken off. */
  frames(request: ModelRequest, context: FrameContext): Frame[];
  /** The entries of its lists of skills and sub-agents, and what programs added. It may include the client's own. */
  additions?(request: ModelRequest, context: AdditionContext): Addition[];
  /** Matches each line of its error output in which it objects to one of the repository's files. */
  complaint?: RegExp;
  /** What the client's own loader says that it loaded. */
  loaderReports?(artifacts: RunArtifacts, setup: LaunchSetup): LoaderReport[];
  interview?: Interview;
}

/** How to ask a client what it has loaded, where it answers only in a session that takes several prompts. */
export interface Interview {
  /** The oldest version on which this was tried. */
  since: string;
  /** The arguments that start it as a server of the Agent Client Protocol. */
  args(setup: LaunchSetup): string[];
  /** The client's own commands, which ask no language model, each with the reader of its answer. */
  questions: Record<string, (answer: string, context: FrameContext) => LoaderClaims>;
}

export interface Platform {
  os: NodeJS.Platform;
  arch: NodeJS.Architecture;
}

/** Where a client's makers publish it. Paths are relative to the folder that it is installed into. */
export type Distribution =
  | {
      kind: 'npm';
      /** The package whose versions are the client's releases. No install script is run. */
      package: string;
      /** The real executable, not a launcher. The first of these that exists is used and digested. */
      executables: readonly string[];
      /** For an executable in JavaScript: the oldest major version of Node that it runs on, where that matters. */
      node?: number;
    }
  | { kind: 'conda'; package: string; executables: readonly string[] }
  | { kind: 'pypi'; package: string; executables: readonly string[] };

/**
 * What the scripted language model does, in terms that fit every client. Paths are absolute, as the client sees them.
 */
export type Action =
  | { kind: 'read'; path: string }
  | { kind: 'list'; path: string }
  | { kind: 'shell'; command: string }
  /** `current` is the text of a file that is already there. */
  | { kind: 'write'; path: string; content: string; current?: string }
  /** Hands `prompt` to a sub-agent, of the client's default kind unless `agent` names one. */
  | { kind: 'delegate'; prompt: string; agent?: string };

/** One turn of the scripted language model: an action, or a call that is already in the client's own terms. */
export type Step = Action | { kind: 'call'; call: ToolCall };

/** For each kind of action: the tool's name and its input, or null when the client offers no such tool. */
type ToolTable = {
  [Kind in Action['kind']]: (
    step: Action & { kind: Kind },
    tools: readonly string[],
  ) => [string, ToolCall['input']] | null;
};

export function toolCalls(table: ToolTable): Driver['toolCall'] {
  return (step, tools) => {
    const call = table[step.kind](step as never, tools);
    return call && { name: call[0], input: call[1] };
  };
}

export function callFor(driver: Driver, step: Step, tools: readonly string[]): ToolCall | null {
  return step.kind === 'call' ? step.call : driver.toolCall(step, tools);
}

/** The reply after which the client asks no more. */
export function lastReply({ finish }: Driver, tools: readonly string[], text: string): Reply {
  return finish && tools.includes(finish.name) ? { call: finish } : { text };
}

/** The prompt with the mention after it, as most clients take one. */
export function promptWithMention({ prompt, mention }: Pick<LaunchSetup, 'prompt' | 'mention'>): string {
  return mention === null ? prompt : `${prompt} @${mention}`;
}

export interface LaunchSetup {
  version: string;
  /** The recorder, as `http://127.0.0.1:port`. */
  url: string;
  /** A dummy. */
  apiKey: string;
  /** The language model to ask for. Null leaves the choice to the driver. */
  model: string | null;
  /** One of the driver's `protocols`. */
  protocol: Protocol;
  prompt: string;
  /** A file to mention in the prompt in the client's own syntax, by its absolute path. */
  mention: string | null;
  steps: readonly Step[];
  /**
   * After its last step the scripted language model says that it holds `FULL_CONTEXT`, which the driver has the client
   * compact.
   */
  compacts?: boolean;
  /** The repository's root, the launch directory and the home directory, as the client sees them. */
  root: string;
  cwd: string;
  home: string;
  /** In a linked worktree: the checkout that owns it, under which a client may file the user's answers. */
  owner?: string;
  /** An empty directory outside the repository, for the client's own reports. */
  out: string;
  /** The variables that a layout sets. They are passed to the client. */
  env: Readonly<Record<string, string>>;
  trusted: boolean;
  /** Settings from the manifest, by their names there. The driver writes them as the user's own. */
  declared: Readonly<Record<string, unknown>>;
  /** The text of a file that a layout put in the home directory. A driver that writes the same file merges it. */
  readHome(path: string): string | null;
}

export interface CallAccount {
  /** Where the shell keeps its directory: the one in which each call of the main conversation began, in order. */
  directories?: string[];
  /**
   * Where the language model starts commands from a script: those that ran, less a sub-agent's. Null is for what is not
   * told.
   */
  commands?: { tool: string; command: string; cwd: string | null; exitCode: number | null }[];
}

/** `stated` captures the status. Some clients state none for a command that succeeded. */
export function exitCodeBy(stated: RegExp, { omitsZero = false } = {}): Driver['exitCode'] {
  return ({ text, failed }) => {
    const [, code] = stated.exec(text) ?? [];
    return code === undefined ? (omitsZero && !failed ? 0 : null) : Number(code);
  };
}

export interface ClientCommand {
  args: string[];
  env: Record<string, string>;
  /** By path relative to the home directory. */
  homeFiles: Record<string, string>;
  /** Arguments for further runs of the client, made first. Their output is kept as `<out>/<name>`. */
  inspections?: Record<string, string[]>;
  /** What to type into one session, where `args` start the client as a server of the Agent Client Protocol. */
  prompts?: string[];
}

/** A stretch of instruction text on the wire. */
export interface Frame {
  /**
   * The text as near to the file's own as the framing allows: unescaped, and with each inlined import or error
   * message replaced by the `@path` that stood there. Without `path`, it may be several files run together.
   */
  text: string;
  /** The file that the request names for it: absolute, or for an import relative to the importing file. */
  path?: string;
  /** The frames that were inlined in this one. */
  imports?: Frame[];
  /** For an inlined frame: where in its parent's `text` it stood. */
  at?: number;
  /** The request gives only the file's name. */
  listed?: boolean;
  /** The framing shows that it was loaded for a touch, although it is in the first request. */
  lazy?: boolean;
}

export interface FrameContext {
  version: string;
  cwd: string;
  root: string;
  home: string;
  /** Tells a real header from text in a file that only looks like one. */
  isFile(path: string): boolean;
  /** A file's text, or null. For telling apart two files that one label could mean. */
  read(path: string): string | null;
  /** The paths in a directory. For finding the file behind a label that is no path. */
  list(dir: string): string[];
}

export interface RunArtifacts {
  stdout: string;
  stderr: string;
  /** A file under the run's home or `out` directory, by the absolute path that the client saw. */
  read(path: string): string | null;
  /** Every file under such a directory, at any depth. */
  list(dir: string): string[];
}

/** What a client says of its own loading. */
export interface LoaderClaims {
  /** The files that it says were sent, by absolute path, with its word for why, and their digests at that time. */
  files?: { path: string; reason: string | null; sha256?: string }[];
  /** Whether `files` is meant to be all that was sent, imports aside. */
  complete?: boolean;
  /** Instruction text that it says was sent, in one or more pieces. */
  text?: string | string[];
}

/** One account that the client gives of its own loading. It is checked against the wire. */
export interface LoaderReport extends LoaderClaims {
  /** A file name for keeping it, such as `instructions-loaded.jsonl`. */
  name: string;
  raw: string;
  /** Set for one that was given before the first request, and so leaves out what loads later. */
  atLaunch?: boolean;
  /** Why the client did not give it. */
  fault?: string;
}
