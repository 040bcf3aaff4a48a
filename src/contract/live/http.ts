// Requests that leave this machine.
import type { Headers, RequestInit, Response } from 'undici';
import { undici } from '../../text/vendor.js';

/** It obeys `HTTP_PROXY`, `HTTPS_PROXY` and `NO_PROXY`, which Node's own `fetch` ignores. */
export function send(url: string, request: RequestInit): Promise<Response> {
  const { EnvHttpProxyAgent, fetch } = undici();
  // Many proxies open tunnels to port 443 alone. The option is the proxy agent's, to which this one hands it on.
  const options = { proxyTunnel: false, pipelining: 0 };
  // A redirect would carry a key to a host that the user did not name.
  return fetch(url, { ...request, redirect: 'manual', dispatcher: new EnvHttpProxyAgent(options) });
}

export function retryAfterMs(headers: Headers): number | null {
  const value = headers.get('retry-after');
  if (!value) return null;
  const wait = Number.isNaN(Number(value)) ? Date.parse(value) - Date.now() : Number(value) * 1000;
  return Number.isNaN(wait) ? null : Math.max(0, wait);
}
