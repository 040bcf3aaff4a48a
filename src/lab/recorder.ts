import { createServer, type IncomingMessage, type ServerResponse } from 'node:http';
import type { AddressInfo } from 'node:net';
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import type { ModelRequest, Reply } from '../protocol/exchange.js';
import { answerAuxiliary, WIRES } from '../protocol/wires.js';
import { sha256 } from '../text/hash.js';

/** The most that is kept of one request, before and after decompression. */
const MAX_REQUEST_BYTES = 256 * 1024 * 1024;
/**
 * The only headers that are recorded and forwarded: those by which a client tells its vendor how to read the body. None
 * holds a credential, and none is a gateway's, by which a repository's settings could send the key elsewhere.
 */
const KEPT_HEADER =
  /^(?:content-(?:type|encoding)|user-agent|anthropic-(?:version|beta)|openai-beta|originator|(?:session|thread|conversation)[-_]id|x-(?:openai|codex)-(?!.*(?:auth|key|token)).+)$/;

/**
 * `main` is a turn of the conversation that was started, and `compacted` one after it was replaced by a summary.
 * `side` is a title, a count of tokens and the like.
 */
export type ExchangeKind = 'main' | 'compacted' | 'subagent' | 'side';

/** One request and its answer. */
export interface Exchange {
  serial: number;
  kind: ExchangeKind;
  method: string;
  /** With its query, less any key in it. */
  url: string;
  headers: Record<string, string>;
  /** The body exactly as it arrived. */
  raw: Buffer;
  sha256: string;
  /** Null when it is not a request to generate. */
  request: ModelRequest | null;
  status: number | null;
  response: Buffer[];
}

/** The way back to the client. All that passes is recorded. */
export interface Outgoing {
  /** Answers whole, in the request's own wire format. */
  reply(reply: Reply): void;
  start(status: number, headers: Record<string, string>): void;
  write(chunk: Uint8Array | string): void;
  end(): void;
  /** Cuts the connection. */
  abort(): void;
  /** Aborted when the client hangs up or the run ends. */
  signal: AbortSignal;
}

/** Plays the language model. It is given only requests to generate. */
export type Responder = (exchange: Exchange & { request: ModelRequest }, outgoing: Outgoing) => void | Promise<void>;

export interface RecorderOptions {
  respond: Responder;
  /** By default every request to generate is a main one. */
  classify?: (request: ModelRequest) => ExchangeKind;
  /** Listen on this Unix socket. Without it, on a free port of 127.0.0.1. */
  socket?: string;
}

export interface Recorder {
  /** Null on a Unix socket. */
  url: string | null;
  exchanges: Exchange[];
  /** Stops listening. It throws what a responder threw. */
  close(): Promise<void>;
}

export async function startRecorder(options: RecorderOptions): Promise<Recorder> {
  const exchanges: Exchange[] = [];
  const faults: unknown[] = [];
  // A client may reuse its connection after a slow tool call, and some exit when it was closed meanwhile.
  const server = createServer({ requestTimeout: 0, keepAliveTimeout: 0 }, async (incoming, response) => {
    const raw = await readBody(incoming);
    if (!raw) return void response.destroy();
    const exchange = record(incoming, raw, exchanges.length + 1);
    exchanges.push(exchange);
    try {
      await answer(exchange, response, options);
    } catch (error) {
      faults.push(error);
      response.destroy();
    }
  });
  // Clients that try a WebSocket first fall back to HTTP after this status.
  server.on('upgrade', (_, socket) =>
    socket.on('error', () => {}).end('HTTP/1.1 426 Upgrade Required\r\ncontent-length: 0\r\n\r\n'),
  );
  await new Promise<void>((resolve, reject) => {
    server
      .once('error', reject)
      .listen(options.socket ? { path: options.socket } : { host: '127.0.0.1', port: 0 }, resolve);
  });
  return {
    url: options.socket ? null : `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
    exchanges,
    async close() {
      const closed = new Promise((resolve) => server.close(resolve));
      server.closeAllConnections();
      await closed;
      if (faults.length > 0) throw faults[0];
    },
  };
}

async function readBody(incoming: IncomingMessage): Promise<Buffer | null> {
  const chunks: Buffer[] = [];
  let size = 0;
  try {
    for await (const chunk of incoming as AsyncIterable<Buffer>) {
      size += chunk.length;
      if (size > MAX_REQUEST_BYTES) return null;
      chunks.push(chunk);
    }
  } catch {
    return null;
  }
  return Buffer.concat(chunks);
}

function record({ method = '', url = '', headers }: IncomingMessage, raw: Buffer, serial: number): Exchange {
  return {
    serial,
    kind: 'side',
    method,
    url: url.replace(/([?&]key=)[^&]*/g, '$1'),
    headers: Object.fromEntries(
      Object.entries(headers).flatMap(([name, value]) =>
        value && KEPT_HEADER.test(name) ? [[name, String(value)]] : [],
      ),
    ),
    raw,
    sha256: sha256(raw),
    request: null,
    status: null,
    response: [],
  };
}

async function answer(
  exchange: Exchange,
  response: ServerResponse,
  { respond, classify }: RecorderOptions,
): Promise<void> {
  const path = exchange.url.split('?')[0] ?? '';
  const wire = WIRES.find(({ serves }) => serves(path));
  const body = wire && parseBody(exchange);
  const request = wire && body !== undefined ? wire.parse(body, path) : null;
  const hangUp = new AbortController();
  response.on('close', () => hangUp.abort());

  const outgoing: Outgoing = {
    reply: (reply) => send(wire && request && wire.encode(reply, request, exchange.serial)),
    start(status, headers) {
      exchange.status = status;
      response.writeHead(status, headers);
    },
    write(chunk) {
      exchange.response.push(Buffer.from(chunk));
      response.write(chunk);
    },
    end: () => void response.end(),
    abort: () => void response.destroy(),
    signal: hangUp.signal,
  };
  function send(encoded: { contentType: string; body: string } | null | undefined): void {
    outgoing.start(encoded ? 200 : wire ? 400 : 404, { 'content-type': encoded?.contentType ?? 'application/json' });
    outgoing.write(encoded?.body ?? '{"error":{"message":"the recorder does not serve this request"}}');
    outgoing.end();
  }

  if (!request) return send(answerAuxiliary(path));
  await respond(Object.assign(exchange, { request, kind: classify?.(request) ?? 'main' }), outgoing);
}

/** Undefined for a body that is not JSON. */
function parseBody({ raw, headers }: Exchange): unknown {
  const unpack = { gzip: gunzipSync, deflate: inflateSync, br: brotliDecompressSync }[
    headers['content-encoding'] ?? ''
  ];
  try {
    return JSON.parse((unpack ? unpack(raw, { maxOutputLength: MAX_REQUEST_BYTES }) : raw).toString());
  } catch {
    return undefined;
  }
}
