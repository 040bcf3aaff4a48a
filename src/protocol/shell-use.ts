// What a tool call asks of a shell. Each driver knows its client's tools, and any other tool is judged by its look.
import { shellWord } from '../text/shell.js';
import { stringAt, valueAt } from '../text/structured.js';
import type { ToolCall } from './exchange.js';

export interface ShellUse {
  /** All that the call spells out, as one script. */
  command: string | null;
  /** The directory that the call names. */
  directory?: string;
  /** The result comes before the command ends, and so tells no exit status. */
  inBackground?: boolean;
  /** It is a program that starts commands, which the client's `CallAccount` lists. */
  isProgram?: boolean;
  /** It can start a command that it does not spell out whole. */
  hidesCommands?: boolean;
  /** It types into something that is already running, which no account tells of. */
  typesInput?: boolean;
}

/** Null for a call of any tool but the client's own shell tools. */
export type ShellReader = (call: ToolCall) => ShellUse | null;

interface ShellTool {
  /** The argument that names a directory. */
  directory?: string;
  /** The argument that puts the command in the background, or true for a tool that always does. */
  background?: string | true;
}

/** The reader of tools that take one command, by their names. */
export function shellTools(tools: Record<string, ShellTool>): ShellReader {
  return ({ name, input }) => {
    if (!Object.hasOwn(tools, name)) return null;
    const { directory, background } = tools[name] as ShellTool;
    return {
      command: commandIn(input),
      directory: (directory && stringAt(input, directory)) || undefined,
      inBackground: background === true || (background !== undefined && valueAt(input, background) === true),
    };
  };
}

/** `readers` are those of the clients that may have made the call. */
export function readShellUse(call: ToolCall, readers: readonly ShellReader[]): ShellUse | null {
  const uses = readers.flatMap((read) => read(call) ?? []);
  return uses.find(({ directory }) => directory) ?? uses[0] ?? guessShellUse(call);
}

/** For a tool of an MCP server's or of a user's own agent. */
function guessShellUse({ name, input }: ToolCall): ShellUse | null {
  if (!/bash|shell|exec|terminal|command/i.test(name)) return null;
  return { command: commandIn(input), directory: stringAt(input, 'cwd') || stringAt(input, 'workdir') || undefined };
}

function commandIn(input: ToolCall['input']): string | null {
  const command = valueAt(input, 'command') ?? valueAt(input, 'cmd');
  if (Array.isArray(command)) return command.map((word) => shellWord(String(word))).join(' ');
  return typeof command === 'string' ? command : null;
}
