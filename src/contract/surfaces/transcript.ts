// What a recorder heard, as a trial keeps it.
import type { Exchange } from '../../lab/recorder.js';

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
