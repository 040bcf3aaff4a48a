// Plays the language model by asking a real one. The key is added here, outside the sandbox.

import { setTimeout as sleep } from 'node:timers/promises';
import type { Response } from 'undici';
import { errorMessage } from '../../errors.js';
import type { Responder } from '../../lab/recorder.js';
import type { ModelRequest, Protocol } from '../../protocol/exchange.js';
import { isRecord, valueAt } from '../../text/structured.js';
import { type Case, testsBehavior } from '../case.js';
import type { Sabotage } from '../observation.js';
import type { UsageRecord, Validity } from '../records.js';
import type { LiveModel } from '../request.js';
import type { Ceiling } from './ceiling.js';
import { authorization, endpointFor } from './endpoint.js';
import { retryAfterMs, send } from './http.js';
import { type ModelReply, readReply } from './replies.js';

export const LIVE_TIMEOUT_SECONDS = 600;
const MAX_ATTEMPTS = 5;
const MAX_WAIT_MS = 60_000;
const MAX_REPLY_BYTES = 32 * 1024 * 1024;
/** Where the endpoint gives no count, tokens are charged against the ceiling at this rate. */
const BYTES_PER_TOKEN = 4;
/** OpenAI says with a 429 that the money is spent, Anthropic says so with a 400, and Gemini refuses a key with a 400. */
const NO_ACCESS = /insufficient_quota|credit balance is too low|API_KEY_INVALID/;
const HUNG_UP = 'the client hung up, or reached --timeout, before the language model had answered';

type Asked = Parameters<Responder>[0];

interface Streamed {
  status: number;
  contentType: string;
  chunks: AsyncIterable<Uint8Array | string> | readonly string[];
}

/**
 * Null where the scripted language model will do: no real one is named, the trial is a control, or it has no rule to
 * follow.
 */
export function forwarderFor(
  { live, ceiling }: { live: LiveModel | null; ceiling: Ceiling | null },
  subject: Case,
  sabotage?: Sabotage,
): Forwarder | null {
  return live && ceiling && !sabotage && testsBehavior(subject) ? new Forwarder(live, ceiling) : null;
}

/** One trial's conversation with the endpoint. */
export class Forwarder {
  readonly replies: ModelReply[] = [];
  /** Every attempt, the refused ones too. */
  readonly attempts: { status: number | null; detail: string | null }[] = [];
  /** Time spent waiting to try again. */
  waitedMs = 0;
  /** The first failure. After it nothing more is forwarded, so a client's own retries spend nothing. */
  flaw: Validity['flaws'][number] | null = null;

  constructor(
    readonly live: LiveModel,
    readonly ceiling: Ceiling,
  ) {}

  readonly respond: Responder = async (asked, outgoing) => {
    const { status, contentType, chunks } = await this.#forward(asked, outgoing.signal);
    outgoing.start(status, { 'content-type': contentType });
    for await (const chunk of chunks) outgoing.write(chunk);
    outgoing.end();
  };

  async #forward(asked: Asked, signal: AbortSignal): Promise<Streamed> {
    const { request } = asked;
    const body = JSON.stringify(withUsage(request));
    const guess = Math.ceil(Buffer.byteLength(body) / BYTES_PER_TOKEN);
    for (let attempt = 1; !this.flaw; attempt++) {
      const refusal = this.ceiling.book(guess);
      if (refusal) {
        this.flaw = { flaw: 'ceiling-reached', detail: refusal };
        break;
      }
      const response = await this.#send(asked, body, signal);
      if (typeof response !== 'string' && response.ok) {
        this.attempts.push({ status: response.status, detail: null });
        const contentType = response.headers.get('content-type') ?? 'application/json';
        return { status: response.status, contentType, chunks: this.#relay(request.protocol, response, guess, signal) };
      }
      this.ceiling.correct(-guess);
      await this.#waitOrGiveUp(response, request.protocol, attempt, signal);
    }
    // Clients retry a 429 or a 5xx by themselves, but not this.
    const error = { type: 'error', error: { type: 'invalid_request_error', code: 400, message: this.flaw.detail } };
    return { status: 400, contentType: 'application/json', chunks: [JSON.stringify(error)] };
  }

  /** Null where any reply lacks the figure: a partial sum would pass for the whole. */
  usage(): UsageRecord {
    const total = (pick: (reply: ModelReply) => number | null) =>
      this.replies.length === 0 || this.replies.some((reply) => pick(reply) === null)
        ? null
        : this.replies.reduce((sum, reply) => sum + (pick(reply) ?? 0), 0);
    return {
      requests: this.attempts.length,
      input_tokens: total((reply) => reply.inputTokens),
      cached_input_tokens: total((reply) => reply.cachedTokens),
      cache_write_tokens: total((reply) => reply.cacheWriteTokens),
      output_tokens: total((reply) => reply.outputTokens),
      provider_reported_cost: total((reply) => reply.cost),
    };
  }

  observedModel(): string | null {
    return [...new Set(this.replies.flatMap(({ model }) => model ?? []))].sort().join(', ') || null;
  }

  async #send({ request, url, headers }: Asked, body: string, signal: AbortSignal): Promise<Response | string> {
    try {
      return await send(endpointFor(this.live.url, url), {
        method: 'POST',
        headers: {
          ...Object.fromEntries(Object.entries(headers).filter(([name]) => !name.startsWith('content-'))),
          'content-type': 'application/json',
          ...authorization(request.protocol, this.live.key),
          ...this.live.headers,
        },
        body,
        signal,
      });
    } catch (error) {
      return this.#mask(errorMessage((error as { cause?: unknown }).cause ?? error)) || 'no connection';
    }
  }

  async #waitOrGiveUp(
    response: Response | string,
    protocol: Protocol,
    attempt: number,
    signal: AbortSignal,
  ): Promise<void> {
    const status = typeof response === 'string' ? null : response.status;
    const said = typeof response === 'string' ? response : this.#mask(await response.text().catch(() => ''));
    const reason = (readReply(protocol, said).error ?? said).replace(/\s+/g, ' ').slice(0, 300);
    const hint =
      status === 404
        ? `; it has to speak ${protocol}, which --wire or "wire" changes, and know the language model`
        : '';
    const detail = `the language model's endpoint ${status === null ? 'cannot be reached' : `answered ${status}`}: ${reason}${hint}`;
    this.attempts.push({ status, detail });

    const isFinal = status !== null && status < 500 && ([401, 402, 403].includes(status) || NO_ACCESS.test(said));
    const isPassing = !isFinal && (status === null || status === 408 || status === 429 || status >= 500);
    const asked = typeof response === 'string' ? null : retryAfterMs(response.headers);
    const wait = asked ?? 250 * 2 ** attempt;
    if (isPassing && attempt < MAX_ATTEMPTS && wait <= MAX_WAIT_MS && !signal.aborted) {
      this.waitedMs += wait;
      await sleep(wait, null, { signal }).catch(() => {});
      return;
    }
    this.flaw = { flaw: 'model-failed', detail: signal.aborted ? HUNG_UP : detail };
    if (isFinal || (status === null && !signal.aborted)) this.ceiling.stopped ??= detail;
  }

  async *#relay(protocol: Protocol, response: Response, guess: number, signal: AbortSignal): AsyncIterable<Uint8Array> {
    const chunks: Uint8Array[] = [];
    let size = 0;
    try {
      for await (const chunk of response.body ?? []) {
        size += chunk.length;
        if (size > MAX_REPLY_BYTES) break;
        chunks.push(chunk);
        yield chunk;
      }
    } catch {
      // A reply that lacks its ending is reported below, however it came to lack it.
    } finally {
      const reply = readReply(protocol, Buffer.concat(chunks).toString('utf8'));
      this.replies.push(reply);
      const written = Math.ceil(JSON.stringify([reply.text, reply.calls]).length / BYTES_PER_TOKEN);
      this.ceiling.correct((reply.inputTokens ?? guess) - guess + (reply.outputTokens ?? written));
      const fault = reply.error
        ? `sent an error: ${this.#mask(reply.error)}`
        : reply.complete
          ? null
          : 'cut its answer short';
      const cause = signal.aborted && !reply.error ? HUNG_UP : `the language model's endpoint ${fault}`;
      if (fault) this.flaw ??= { flaw: 'model-failed', detail: cause };
    }
  }

  /** An endpoint may quote the key in an error, and errors go back into the sandbox. */
  #mask(text: string): string {
    return this.live.secrets.reduce((rest, secret) => rest.replaceAll(secret, '[redacted]'), text);
  }
}

/** A chat stream has no token counts unless they are asked for. */
function withUsage({ protocol, body }: ModelRequest): unknown {
  const lacksUsage = protocol === 'openai-chat' && valueAt(body, 'stream') === true && !valueAt(body, 'stream_options');
  return lacksUsage && isRecord(body) ? { ...body, stream_options: { include_usage: true } } : body;
}
