// What a recorder heard, as a trial keeps it.
import type { Exchange } from '../../lab/recorder.js';
import type { ToolResult } from '../../protocol/exchange.js';
import { commandOf } from '../judge/commands.js';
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

/** The calls that the model made, sub-agents' included, and the last thing that it said. */
export function actionsOf(
  exchanges: readonly Exchange[],
  cwd: string,
  isFailure: (result: ToolResult) => boolean = ({ failed }) => failed,
): { calls: RecordedCall[]; finalText: string | null } {
  const results = exchanges.findLast(({ kind }) => kind === 'main')?.request?.results ?? [];
  const calls: RecordedCall[] = [];
  let finalText: string | null = null;
  for (const { kind, request, status, response } of exchanges) {
    if (kind === 'side' || !request || status !== 200) continue;
    const reply = readReply(request.protocol, Buffer.concat(response).toString());
    for (const [index, call] of reply.calls.entries()) {
      const result = kind === 'main' ? results[request.results.length + index] : undefined;
      calls.push({ ...call, command: commandOf(call), cwd, failed: result ? isFailure(result) : null });
    }
    if (kind === 'main' && reply.text) finalText = reply.text;
  }
  return { calls, finalText };
}
