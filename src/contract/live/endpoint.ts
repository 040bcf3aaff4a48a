// Where a client's request goes, in which format, and with which credentials.
import type { Driver } from '../../protocol/driver.js';
import type { Protocol } from '../../protocol/exchange.js';

/** How the whole address of each format ends. */
const ENDINGS: Record<Protocol, RegExp> = {
  'openai-responses': /\/responses$/,
  'openai-chat': /\/chat\/completions$/,
  'anthropic-messages': /\/messages$/,
  gemini: /\/models\/[^/]+:\w+$/,
};
const VERSION = /\/v\d+(?:alpha|beta)?\d*(?=\/|$)/;
/** OpenAI refuses these language models' function tools in Chat Completions. */
const NEEDS_RESPONSES = /^(?:gpt-(?:[5-9]|[1-9]\d)|o[1-9]|codex-)/;

export function chooseProtocol(spoken: Driver['protocols'], url: string, model: string): Protocol {
  const named = spoken.find((protocol) => ENDINGS[protocol].test(pathOf(url)));
  const needed = spoken.find((protocol) => protocol === 'openai-responses' && NEEDS_RESPONSES.test(model));
  return named ?? needed ?? spoken[0];
}

/**
 * A base is the whole address, or what the vendor's own library takes. OpenAI's has the version somewhere in it. The
 * others' libraries add the version, so only one at the very end stands for it, and not a gateway's own.
 */
export function endpointFor(base: string, path: string): string {
  const url = new URL(base);
  const asked = new URL(path, 'http://recorder');
  const given = pathOf(base);
  const prefix = Object.values(ENDINGS).reduce((rest, ending) => rest.replace(ending, ''), given);
  const isOpenai = [ENDINGS['openai-chat'], ENDINGS['openai-responses']].some((ending) => ending.test(asked.pathname));
  const decisive = isOpenai || prefix.endsWith('/publishers/google') ? prefix : prefix.slice(prefix.lastIndexOf('/'));
  const hasVersion = prefix !== given || VERSION.test(decisive);
  url.pathname = prefix + (hasVersion ? asked.pathname.replace(VERSION, '') : asked.pathname);
  for (const [name, value] of asked.searchParams) if (name !== 'key') url.searchParams.set(name, value);
  return url.href;
}

function pathOf(url: string): string {
  return new URL(url).pathname.replace(/\/+$/, '');
}

export function authorization(protocol: Protocol, key: string | null): Record<string, string> {
  if (key === null) return {};
  if (protocol === 'anthropic-messages') return { 'x-api-key': key };
  return protocol === 'gemini' ? { 'x-goog-api-key': key } : { authorization: `Bearer ${key}` };
}
