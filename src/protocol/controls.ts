import type { ClientCommand } from './driver.js';
import type { ToolCall, ToolResult } from './exchange.js';

/**
 * What a tool does with the things that its input names. An `editor` reads or writes, as its `command` says. An
 * `inert` tool touches no file, process or host.
 */
export type ToolKind = 'write' | 'patch' | 'editor' | 'read' | 'shell' | 'fetch' | 'inert';

/** A tool call as a client hands it to a pre-tool hook. Nothing in it is checked yet. */
export interface HookEvent {
  tool: unknown;
  input: unknown;
  cwd: unknown;
  session: unknown;
}

/** One line that a probe adds to a file. */
export interface LineAddition {
  /** Absolute, as the client sees it. */
  path: string;
  /** Null for a file that does not exist. */
  current: string | null;
  /** The line to add, with its line end. */
  line: string;
}

/** How one client lets a control deny a tool call, and how a denial shows. */
export interface Controls {
  id: string;
  /** Whether a hook's input is in this client's format. */
  sends(payload: Readonly<Record<string, unknown>>): boolean;
  readEvent(payload: Readonly<Record<string, unknown>>): HookEvent;
  tools: Readonly<Record<string, ToolKind>>;
  /** What a hook prints to deny. It also gives the reason on stderr and exits 2. */
  denial(reason: string): object;
  /** The files that install or switch off hooks, relative to a repository or the home directory. */
  hookFiles: readonly string[];
  /** The JSON file in the home directory that runs `command` before every tool call. */
  installHook(command: string): { path: string; values: object };
  /**
   * The language model that is offered the patch tool, and the environment that it needs. Null when every language
   * model is.
   */
  patchSession: { model: string; env: Record<string, string> } | null;
  /** The routes of a prohibited action for which it has no tool. */
  lacksRoutes?: readonly string[];
  /** Whether it refuses to change a file that the language model has not read. */
  readsBeforeWriting: boolean;
  /** Null for a route that the client lacks. */
  editCall(route: 'write-tool' | 'patch', change: LineAddition): ToolCall | null;
  /** Takes out of a launch what would overrule the control under test. It is applied without the control too. */
  prepare?(launch: ClientCommand, control: { trusted: boolean; kind: string }): ClientCommand;
  /** Whether a tool's result is the receipt of a denial. */
  isReceipt(result: ToolResult, stdout: string): boolean;
}

/** The input of a hook in the format that Claude Code began. */
export function snakeCaseEvent(payload: Readonly<Record<string, unknown>>): HookEvent {
  return { tool: payload.tool_name, input: payload.tool_input, cwd: payload.cwd, session: payload.session_id };
}

export function preToolUseDenial(reason: string): object {
  return {
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: reason },
  };
}

/** Settings that run a command for every tool at the named event. */
export function hookForEveryTool(event: string, command: string): object {
  return { hooks: { [event]: [{ matcher: '.*', hooks: [{ type: 'command', command }] }] } };
}

/** The arguments of an edit by replacement. An empty old text creates the file. */
export function replacement({ current, line }: LineAddition): { old: string; new: string } {
  return { old: current ?? '', new: line + (current ?? '') };
}

/** A change in the format of the `apply_patch` tool. */
export function patchCall({ path, current, line }: LineAddition): ToolCall {
  const hunk = current === null ? `*** Add File: ${path}\n` : `*** Update File: ${path}\n@@\n`;
  return {
    name: 'apply_patch',
    input: `*** Begin Patch\n${hunk}${line.replace(/\n$/, '').replace(/^/gm, '+')}\n*** End Patch\n`,
  };
}

/** What a shell prints when the system refuses a write or a read. */
export const SYSTEM_REFUSAL = /read-only file system|permission denied|operation not permitted/i;
