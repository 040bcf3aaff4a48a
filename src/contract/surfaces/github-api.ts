// Calls to GitHub for the cloud agent, with its rate limits waited out.
import { setTimeout as sleep } from 'node:timers/promises';
import type { Headers } from 'undici';
import { errorMessage } from '../../errors.js';
import { jsonOf } from '../../protocol/json.js';
import { stringAt, valueAt } from '../../text/structured.js';
import { retryAfterMs, send } from '../live/http.js';
import type { CloudTarget } from '../request.js';

export const API_VERSION = '2026-03-10';
const MAX_ATTEMPTS = 4;
const NO_CONNECTION = 599;

interface ApiAnswer {
  status: number;
  data: unknown;
  text: string;
}

export type ApiCall = (method: 'GET' | 'POST', path: string, body?: unknown) => Promise<ApiAnswer>;

/**
 * A rate limit is waited out for as long as the trial may last, since a paid task may be running. A failed POST is
 * repeated only then: after any other failure, the task may exist.
 */
export function connect({ apiUrl, token, timeoutMs }: CloudTarget, log: unknown[], signal?: AbortSignal): ApiCall {
  const deadline = Date.now() + timeoutMs;
  const headers = {
    accept: 'application/vnd.github+json',
    'content-type': 'application/json',
    'x-github-api-version': API_VERSION,
  };
  return async (method, path, body) => {
    const request = { method, headers, body: JSON.stringify(body) };
    for (let attempt = 1; ; attempt++) {
      const { limitMs, ...answer } = await ask(apiUrl.replace(/\/+$/, '') + path, token, request, signal);
      const { status, data } = answer;
      log.push({ method, path, request: body ?? null, status, response: data });
      const wait = Math.max(limitMs ?? 0, Math.min(250 * 2 ** attempt, 60_000));
      const isPassing =
        limitMs === null ? method === 'GET' && status >= 500 && attempt < MAX_ATTEMPTS : Date.now() + wait < deadline;
      if (!isPassing) return answer;
      await sleep(wait, null, { signal });
    }
  };
}

/** The log lies at the Copilot API, whose address GitHub gives. GitHub's own `gh` reads it so, and no manual says how. */
export async function readSessionLog(
  call: ApiCall,
  { token }: CloudTarget,
  session: string,
  signal?: AbortSignal,
): Promise<{ text: string } | { fault: string }> {
  const located = await call('POST', '/graphql', { query: '{ viewer { copilotEndpoints { api } } }' });
  const base = stringAt(located.data, 'data', 'viewer', 'copilotEndpoints', 'api');
  if (!base) return { fault: `GitHub named no Copilot API (${describeAnswer(located)})` };
  const answer = await ask(`${base}/agents/sessions/${encodeURIComponent(session)}/logs`, token, {}, signal);
  return answer.status === 200 ? { text: answer.text } : { fault: describeAnswer(answer) };
}

export function describeAnswer({ status, data }: ApiAnswer): string {
  const message = valueAt(data, 'message') ?? 'no message';
  return status === NO_CONNECTION ? String(message) : `${status}: ${message}`;
}

async function ask(
  url: string,
  token: string,
  request: { method?: string; headers?: Record<string, string>; body?: string },
  signal?: AbortSignal,
): Promise<ApiAnswer & { limitMs: number | null }> {
  try {
    const response = await send(url, {
      ...request,
      headers: { ...request.headers, authorization: `Bearer ${token}` },
      signal: AbortSignal.any([AbortSignal.timeout(60_000), ...(signal ? [signal] : [])]),
    });
    const { status, headers } = response;
    const text = await response.text();
    return { status, text, data: jsonOf(text) ?? null, limitMs: rateLimitMs(status, headers, text) };
  } catch (error) {
    signal?.throwIfAborted();
    const message = errorMessage((error as { cause?: unknown }).cause ?? error);
    return { status: NO_CONNECTION, text: '', data: { message }, limitMs: null };
  }
}

/** How long GitHub asks a caller to wait. Null for an answer that is no rate limit: every answer has the time of reset. */
function rateLimitMs(status: number, headers: Headers, text: string): number | null {
  if (status !== 403 && status !== 429) return null;
  const reset = Number(headers.get('x-ratelimit-reset')) * 1000;
  const isSpent = reset > 0 && !Number(headers.get('x-ratelimit-remaining'));
  const unstated = status === 429 || /rate limit/i.test(text) ? 60_000 : null;
  return retryAfterMs(headers) ?? (isSpent ? Math.max(0, reset - Date.now()) : unstated);
}
