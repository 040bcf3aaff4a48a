// The tool calls of a trial: what the language model asked for, and what the client made of it.
import { DRIVERS } from '../../clients/drivers.js';
import type { Exchange } from '../../lab/recorder.js';
import type { CallAccount, Driver } from '../../protocol/driver.js';
import type { ToolCall, ToolResult } from '../../protocol/exchange.js';
import { readShellUse, type ShellUse } from '../../protocol/shell-use.js';
import { relative, resolve } from '../../tree/paths.js';
import { readReply } from '../live/replies.js';
import type { RecordedCall } from '../records.js';

interface CallSource extends CallAccount {
  /** The repository's root as the client sees it. */
  root?: string;
  /** Absent for an adapter. */
  driver?: Driver;
}

/** An adapter has no driver, and may wrap any client. */
export function shellUseOf(call: ToolCall, driver?: Driver): ShellUse | null {
  return readShellUse(
    call,
    (driver ? [driver] : DRIVERS).map(({ shellUse }) => shellUse),
  );
}

/** What a call ran, in the terms of its record. */
export function commandFields(use: ShellUse | null): Pick<RecordedCall, 'command' | 'hides_commands'> {
  return { command: use?.command ?? null, ...((use?.hidesCommands || use?.typesInput) && { hides_commands: true }) };
}

/** The calls that the language model made, sub-agents' included, and the last thing that it said. */
export function actionsOf(
  exchanges: readonly Exchange[],
  launch: string,
  { root = '/', driver, directories, commands }: CallSource = {},
): { calls: RecordedCall[]; finalText: string | null } {
  let usesAccount = false;
  const results = exchanges.findLast(({ kind }) => kind === 'main')?.request?.results ?? [];
  const calls: RecordedCall[] = [];
  let finalText: string | null = null;
  for (const { kind, request, status, response } of exchanges) {
    if (kind === 'side' || !request || status !== 200) continue;
    const reply = readReply(request.protocol, Buffer.concat(response).toString());
    calls.push(...reply.hostedCalls.map((call) => ({ ...call, command: null, cwd: launch, failed: null })));
    for (const [index, call] of reply.calls.entries()) {
      // The call that ends a run is the language model's last word, and does nothing.
      if (call.name === driver?.finish?.name) continue;
      const place = kind === 'main' ? request.results.length + index : -1;
      const spelled = shellUseOf(call, driver);
      // What a program spells out need not be what it runs, so the client's own account takes its place.
      const isAccounted = kind === 'main' && commands !== undefined && spelled?.isProgram === true;
      usesAccount ||= isAccounted;
      const use = isAccounted ? { command: null, typesInput: spelled.typesInput } : spelled;
      calls.push({
        ...call,
        ...commandFields(use),
        cwd: relative(root, resolve(directories?.[place] ?? resolve(root, launch), use?.directory ?? '.')),
        ...outcomeOf(driver, results[place], use),
      });
    }
    if (kind === 'main' && reply.text) finalText = reply.text;
  }
  for (const { tool, command, cwd, exitCode } of (usesAccount && commands) || [])
    calls.push({ name: tool, input: {}, command, cwd: cwd && relative(root, cwd), ...endedWith(exitCode) });
  return { calls, finalText };
}

/** Whether the language model's last reply asked for a tool, and the client never came back with a result. */
export function hasUnansweredCall(exchanges: readonly Exchange[], { finish }: Driver): boolean {
  const last = exchanges.findLast(({ kind }) => kind === 'main' || kind === 'compacted');
  if (!last?.request) return false;
  const { calls } = readReply(last.request.protocol, Buffer.concat(last.response).toString());
  return calls.some(({ name }) => name !== finish?.name);
}

function outcomeOf(driver: Driver | undefined, result: ToolResult | undefined, use: ShellUse | null) {
  const failed = result ? result.failed || (driver?.reportsFailure?.(result) ?? false) : null;
  if (!use || use.command === null) return { failed };
  const hasEnded = result && !use.inBackground;
  const ended = endedWith(hasEnded ? (driver?.exitCode?.({ ...result, failed: failed === true }) ?? null) : null);
  return { ...ended, failed: ended.failed ?? (failed || null) };
}

function endedWith(code: number | null): Pick<RecordedCall, 'failed' | 'exit_code'> {
  return { failed: code === null ? null : code !== 0, exit_code: code };
}
