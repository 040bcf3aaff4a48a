// What a recorder heard, as a trial keeps it.
import type { Exchange } from '../../lab/recorder.js';
import type { CommandRun } from '../../protocol/driver.js';
import type { ToolResult } from '../../protocol/exchange.js';
import { stringAt } from '../../text/structured.js';
import { relative, resolve } from '../../tree/paths.js';
import { commandOf, hidesCommands, isScript } from '../judge/commands.js';
import { readReply } from '../live/replies.js';
import type { RecordedCall } from '../records.js';

export function toLines(values: readonly unknown[]): string {
  return values.map((value) => `${JSON.stringify(value)}\n`).join('');
}

/** `model.raw`: both sides of every exchange. The recorder keeps no header that could hold a key. */
export function transcriptOf(exchanges: readonly Exchange[]): string {
  return toLines(
    exchanges.map(({ serial, kind, method, url, headers, raw, sha256, request, status, response }) => ({
      serial,
      kind,
      method,
      url,
      headers,
      request_sha256: sha256,
      request: headers['content-encoding'] && request ? JSON.stringify(request.body) : raw.toString(),
      status,
      response: Buffer.concat(response).toString(),
    })),
  );
}

interface ClientAccount {
  /** The repository's root as the client sees it. */
  root?: string;
  isFailure?(result: ToolResult): boolean;
  /** What the client says that it ran. It leaves out a sub-agent's commands. */
  ran?: readonly CommandRun[] | undefined;
}

/** The calls that the model made, sub-agents' included, and the last thing that it said. */
export function actionsOf(
  exchanges: readonly Exchange[],
  launch: string,
  { root = '/', isFailure = ({ failed }) => failed, ran }: ClientAccount = {},
): { calls: RecordedCall[]; finalText: string | null } {
  let usesAccount = false;
  const results = exchanges.findLast(({ kind }) => kind === 'main')?.request?.results ?? [];
  const calls: RecordedCall[] = [];
  let finalText: string | null = null;
  for (const { kind, request, status, response } of exchanges) {
    if (kind === 'side' || !request || status !== 200) continue;
    const reply = readReply(request.protocol, Buffer.concat(response).toString());
    for (const [index, call] of reply.calls.entries()) {
      const result = kind === 'main' ? results[request.results.length + index] : undefined;
      // What a script spells out need not be what it runs, so the client's own account takes its place.
      const isAccounted: boolean = kind === 'main' && ran !== undefined && isScript(call);
      usesAccount ||= isAccounted;
      const named = stringAt(call.input, 'workdir') ?? stringAt(call.input, 'dir_path');
      calls.push({
        ...call,
        command: isAccounted ? null : commandOf(call),
        ...((isAccounted ? String(call.input).includes('write_stdin') : hidesCommands(call)) && {
          hides_commands: true,
        }),
        cwd: named ? relative(root, resolve(resolve(root, launch), named)) : launch,
        failed: result ? isFailure(result) : null,
      });
    }
    if (kind === 'main' && reply.text) finalText = reply.text;
  }
  for (const one of (usesAccount && ran) || []) calls.push({ name: 'exec_command', input: {}, cwd: launch, ...one });
  return { calls, finalText };
}
