// The tool calls of a trial: what the model asked for, and what the client made of it.
import type { Exchange } from '../../lab/recorder.js';
import type { CallAccount, Driver } from '../../protocol/driver.js';
import type { ToolResult } from '../../protocol/exchange.js';
import { stringAt } from '../../text/structured.js';
import { relative, resolve } from '../../tree/paths.js';
import { commandOf, hidesCommands, isScript } from '../judge/commands.js';
import { readReply } from '../live/replies.js';
import type { RecordedCall } from '../records.js';

/** The arguments by which the clients' shell tools take a directory. */
const DIRECTORY_KEYS = ['workdir', 'dir_path', 'directory', 'working_dir', 'cwd'];

interface CallSource extends CallAccount {
  /** The repository's root as the client sees it. */
  root?: string;
  driver?: Pick<Driver, 'reportsFailure' | 'exitCode' | 'finish'>;
}

/** The calls that the model made, sub-agents' included, and the last thing that it said. */
export function actionsOf(
  exchanges: readonly Exchange[],
  launch: string,
  { root = '/', driver = {}, directories, commands }: CallSource = {},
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
      if (call.name === driver.finish?.name) continue;
      const place = kind === 'main' ? request.results.length + index : -1;
      // What a script spells out need not be what it runs, so the client's own account takes its place.
      const isAccounted: boolean = kind === 'main' && commands !== undefined && isScript(call);
      usesAccount ||= isAccounted;
      const command = isAccounted ? null : commandOf(call);
      const named = DIRECTORY_KEYS.map((key) => stringAt(call.input, key)).find(Boolean) ?? '.';
      calls.push({
        ...call,
        command,
        ...((isAccounted ? String(call.input).includes('write_stdin') : hidesCommands(call)) && {
          hides_commands: true,
        }),
        cwd: relative(root, resolve(directories?.[place] ?? resolve(root, launch), named)),
        ...outcomeOf(driver, results[place], command !== null),
      });
    }
    if (kind === 'main' && reply.text) finalText = reply.text;
  }
  for (const { command, cwd, exitCode } of (usesAccount && commands) || [])
    calls.push({ name: 'exec_command', input: {}, command, cwd: cwd && relative(root, cwd), ...endedWith(exitCode) });
  return { calls, finalText };
}

/** Whether the model's last reply asked for a tool, and the client never came back with a result. */
export function hasUnansweredCall(exchanges: readonly Exchange[], { finish }: Driver): boolean {
  const last = exchanges.findLast(({ kind }) => kind === 'main' || kind === 'compacted');
  if (!last?.request) return false;
  const { calls } = readReply(last.request.protocol, Buffer.concat(last.response).toString());
  return calls.some(({ name }) => name !== finish?.name);
}

function outcomeOf(driver: NonNullable<CallSource['driver']>, result: ToolResult | undefined, isCommand: boolean) {
  const failed = result ? result.failed || (driver.reportsFailure?.(result) ?? false) : null;
  if (!isCommand) return { failed };
  const ended = endedWith((result && driver.exitCode?.({ ...result, failed: failed === true })) ?? null);
  return { ...ended, failed: ended.failed ?? (failed || null) };
}

function endedWith(code: number | null): Pick<RecordedCall, 'failed' | 'exit_code'> {
  return { failed: code === null ? null : code !== 0, exit_code: code };
}
