import { misuse } from '../../errors.js';
import type { Protocol } from '../../protocol/exchange.js';

/** Refuses an address that is not HTTP, or that holds a credential, which would end up in a shell's history. */
export function checkEndpoint(url: string, flag: string): void {
  const parsed = URL.canParse(url) ? new URL(url) : null;
  if (!parsed || !/^https?:$/.test(parsed.protocol))
    throw misuse(`${flag} must be an http or https address, such as http://127.0.0.1:8080/v1`);
  if (parsed.username || parsed.password || [...parsed.searchParams.keys()].some((name) => /key|token/i.test(name)))
    throw misuse(`${flag} must not hold a credential; put that in an environment variable`);
}

/** A base may be a bare host, end in a version as most vendors write it, or be the whole endpoint. */
export function endpointFor(base: string, path: string): string {
  const url = new URL(base);
  const asked = new URL(path, 'http://recorder');
  const prefix = url.pathname.replace(/\/+$/, '').replace(/\/(?:chat\/completions|responses|messages)$/, '');
  const version = /\/v\d+(?:alpha|beta)?\d*(?=\/|$)/;
  url.pathname = prefix + (version.test(prefix) ? asked.pathname.replace(version, '') : asked.pathname);
  for (const [name, value] of asked.searchParams) if (name !== 'key') url.searchParams.set(name, value);
  return url.href;
}

export function authorization(protocol: Protocol, key: string | null): Record<string, string> {
  if (key === null) return {};
  if (protocol === 'anthropic-messages') return { 'x-api-key': key };
  return protocol === 'gemini' ? { 'x-goog-api-key': key } : { authorization: `Bearer ${key}` };
}

export function retryAfterMs(headers: Headers): number | null {
  const value = headers.get('retry-after');
  if (!value) return null;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}
