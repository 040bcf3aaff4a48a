import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { contractRun } from '../../src/api/contract.js';
import { Ceiling } from '../../src/contract/live/ceiling.js';
import { costOf } from '../../src/contract/live/cost.js';
import { endpointFor } from '../../src/contract/live/endpoint.js';
import { Forwarder } from '../../src/contract/live/forward.js';
import { readReply } from '../../src/contract/live/replies.js';
import { startRecorder } from '../../src/lab/recorder.js';
import { findAddressFault } from '../../src/manifest/endpoint-faults.js';
import { WIRES } from '../../src/protocol/wires.js';
import { tempDir } from '../support/repo.js';
import { allText, EXAMPLE_ADAPTER, instructedCommands, readJson, serve, serveModel } from './support.js';

afterEach(() => vi.unstubAllEnvs());

const KEY = 'a-key-of-no-known-shape';
const sse = (...events) => events.map((event) => `data: ${JSON.stringify(event)}\n\n`).join('');
const chat = (delta, finish_reason = null) => ({ model: 'm-1', choices: [{ delta, finish_reason }] });
const ANSWER = {
  model: 'm-1',
  choices: [{ message: { content: 'ok' }, finish_reason: 'stop' }],
  usage: { prompt_tokens: 900, completion_tokens: 100 },
};
const CALL = { name: 'bash', input: { command: 'ls' } };

test.each(WIRES.flatMap((wire) => [true, false].map((stream) => [wire.protocol, stream, wire])))(
  'a reply in %s (stream: %s) is read, and is incomplete when it is cut',
  (protocol, stream, wire) => {
    const request = { protocol, stream, model: 'm-1', tools: ['bash'], parts: [], results: [], body: {} };
    const { body } = wire.encode({ call: CALL }, request, 1);
    expect(readReply(protocol, body)).toMatchObject({ complete: true, calls: [CALL] });
    expect(readReply(protocol, wire.encode({ text: 'hi' }, request, 1).body)).toMatchObject({ text: 'hi', calls: [] });
    expect(readReply(protocol, body.slice(0, body.length / 3)).complete).toBe(false);
  },
);

test('arguments that arrive in pieces are joined, call by call', () => {
  const piece = (index, name, json) => chat({ tool_calls: [{ index, function: { name, arguments: json } }] });
  const body = sse(
    piece(0, 'bash', '{"comm'),
    piece(1, 'read', '{}'),
    piece(0, undefined, 'and":"ls"}'),
    chat({}, 'tool_calls'),
  );
  expect(readReply('openai-chat', body.replaceAll('\n', '\r\n')).calls).toEqual([CALL, { name: 'read', input: {} }]);
  const messages = sse(
    {
      type: 'message_start',
      message: { model: 'm-1', usage: { input_tokens: 5, cache_read_input_tokens: 95, output_tokens: 1 } },
    },
    { type: 'content_block_start', index: 0, content_block: { type: 'tool_use', name: 'bash', input: {} } },
    ...['{"command"', ':"ls"}'].map((partial_json) => ({
      type: 'content_block_delta',
      index: 0,
      delta: { partial_json },
    })),
    { type: 'message_delta', usage: { output_tokens: 7 } },
    { type: 'message_stop' },
  );
  expect(readReply('anthropic-messages', messages)).toMatchObject({
    calls: [CALL],
    model: 'm-1',
    inputTokens: 100,
    outputTokens: 7,
  });
});

test.each([
  ['https://a.test', '/v1/messages?beta=true', 'https://a.test/v1/messages?beta=true'],
  ['https://a.test/api/v1/', '/v1/chat/completions', 'https://a.test/api/v1/chat/completions'],
  ['https://a.test/v1beta/openai', '/v1/chat/completions', 'https://a.test/v1beta/openai/chat/completions'],
  ['https://a.test/v1/chat/completions', '/v1/responses', 'https://a.test/v1/responses'],
  ['https://a.test/v1beta', '/v1beta/models/m:generateContent?key=', 'https://a.test/v1beta/models/m:generateContent'],
  [
    'https://a.test/openai/deployments/d/chat/completions?api-version=1',
    '/v1/chat/completions',
    'https://a.test/openai/deployments/d/chat/completions?api-version=1',
  ],
  ['https://a.test/v1/a/g/anthropic', '/v1/messages', 'https://a.test/v1/a/g/anthropic/v1/messages'],
  ['https://a.test/v1/a/g/anthropic/v1', '/v1/messages', 'https://a.test/v1/a/g/anthropic/v1/messages'],
  ['https://a.test/v1/a/g/openai', '/v1/responses', 'https://a.test/v1/a/g/openai/responses'],
  [
    'https://a.test/v1/projects/p/publishers/google',
    '/v1beta/models/m:generateContent',
    'https://a.test/v1/projects/p/publishers/google/models/m:generateContent',
  ],
  ['https://a.test/proxy', '//other.test/v1/messages', 'https://a.test/proxy/v1/messages'],
])('%s with %s is %s', (base, path, expected) => {
  expect(endpointFor(base, path)).toBe(expected);
});

test.each(['file:///x', 'localhost:8080', 'https://me:pass@a.test', 'https://a.test?api_key=1'])(
  '%s is no endpoint',
  (url) => {
    expect(findAddressFault(url)).toMatch(/^must/);
  },
);

/** Runs a task that can ask through a recorder that forwards to `handle`. */
async function forwarding(handle, task, limits = {}) {
  const endpoint = await serve(handle);
  const live = {
    url: endpoint.url,
    model: 'm',
    key: KEY,
    headers: {},
    secrets: [KEY],
    maxRequests: 50,
    maxTokens: 1e6,
    ...limits,
  };
  const forwarder = new Forwarder(live, new Ceiling(live));
  const recorder = await startRecorder({ respond: forwarder.respond });
  const ask = (path = '/v1/chat/completions') =>
    fetch(recorder.url + path, {
      method: 'POST',
      headers: {
        authorization: 'Bearer dummy',
        'x-openai-internal-codex-responses-lite': 'true',
        'x-gateway-host': 'other',
      },
      body: '{"stream":true,"messages":[]}',
    });
  const result = await task(ask).finally(() => recorder.close());
  return { result, forwarder, requests: endpoint.requests };
}
const once = (ask) => ask().then((response) => response.text());

test('the answer is streamed back before it has ended', async () => {
  let finish;
  const { result, forwarder, requests } = await forwarding(
    (_, { response }) => {
      response.writeHead(200, { 'content-type': 'text/event-stream' }).write(sse(chat({ content: 'first' })));
      finish = () => response.end(sse(chat({}, 'stop')));
    },
    async (ask) => {
      const reader = (await ask()).body.getReader();
      const first = Buffer.from((await reader.read()).value).toString();
      finish();
      while (!(await reader.read()).done);
      return first;
    },
  );
  expect([result, forwarder.flaw, forwarder.observedModel()]).toEqual([expect.stringContaining('first'), null, 'm-1']);
  expect(forwarder.usage()).toMatchObject({ requests: 1, input_tokens: null });
  expect(requests[0]).toMatchObject({
    headers: { authorization: `Bearer ${KEY}` },
    body: { stream_options: { include_usage: true } },
  });
});

test.each([
  ['/v1/messages', 'x-api-key'],
  ['/v1beta/models/m:generateContent', 'x-goog-api-key'],
])('%s carries the key in %s', async (path, header) => {
  const { requests } = await forwarding(
    (_, { json }) => json(200, {}),
    (ask) => once(() => ask(path)),
  );
  expect([requests[0].headers[header], requests[0].headers.authorization]).toEqual([KEY, undefined]);
});

test("a client's own headers are passed on, and a gateway's are not", async () => {
  const { requests } = await forwarding((_, { json }) => json(200, ANSWER), once);
  expect(requests[0].headers['x-openai-internal-codex-responses-lite']).toBe('true');
  expect(requests[0].headers).not.toHaveProperty('x-gateway-host');
});

test('a proxy is used, unless NO_PROXY names the host', async () => {
  const proxy = await serve((_, { json }) => json(200, ANSWER));
  vi.stubEnv('http_proxy', proxy.url);
  vi.stubEnv('no_proxy', '');
  const through = await forwarding((_, { json }) => json(200, ANSWER), once);
  expect([through.requests.length, through.forwarder.flaw, proxy.requests.length]).toEqual([0, null, 1]);
  vi.stubEnv('no_proxy', '127.0.0.1');
  expect((await forwarding((_, { json }) => json(200, ANSWER), once)).requests).toHaveLength(1);
});

test.each([
  [429, { code: 'insufficient_quota', message: 'The quota is used up.' }],
  [400, { status: 'INVALID_ARGUMENT', message: 'No such key.', details: [{ reason: 'API_KEY_INVALID' }] }],
  [400, { message: 'Your credit balance is too low.' }],
  [402, { message: 'Pay first.' }],
])('a %i with %j stops the run at once', async (status, error) => {
  const { forwarder, requests } = await forwarding((_, { json }) => json(status, { error }), once);
  expect([requests.length, forwarder.ceiling.stopped]).toEqual([1, expect.stringContaining(error.message)]);
});

test.each([
  ['openai-chat', { choices: [], usage: { prompt_tokens: 100, prompt_tokens_details: { cached_tokens: 90 } } }],
  ['openai-responses', { output: [], usage: { input_tokens: 100, input_tokens_details: { cached_tokens: 90 } } }],
  ['anthropic-messages', { usage: { input_tokens: 10, cache_read_input_tokens: 90 } }],
  ['gemini', { usageMetadata: { promptTokenCount: 100, cachedContentTokenCount: 90 } }],
])('cached input is told apart in %s', (protocol, body) => {
  expect(readReply(protocol, JSON.stringify(body))).toMatchObject({ inputTokens: 100, cachedTokens: 90 });
});

test('cached input has its own price, or the estimate says that it has none', () => {
  const usage = { input_tokens: 1e6, cached_input_tokens: 8e5, cache_write_tokens: 1e5, output_tokens: 1e6 };
  expect(costOf({ usage, price: { input: 10, output: 20, cached_input: 1, cache_write: 12 } }).estimated).toBe(23);
  expect(costOf({ usage, price: { input: 10, output: 20 } })).toMatchObject({
    estimated: 30,
    estimation_method: expect.stringContaining('counts as fresh'),
  });
});

test.each([
  ['openai-responses', { status: 'completed', output: [{ type: 'web_search_call', action: { query: 'q' } }] }],
  ['anthropic-messages', { content: [{ type: 'server_tool_use', name: 'web_search', input: { query: 'q' } }] }],
])('a search that the endpoint runs itself is recorded from %s', (protocol, body) => {
  expect(readReply(protocol, JSON.stringify(body))).toMatchObject({
    calls: [],
    hostedCalls: [{ name: 'web_search', input: { query: 'q' } }],
  });
});

test('a 429 and a 503 are waited out', async () => {
  const handle = (_, { json, count }) =>
    count > 2 ? json(200, ANSWER) : json([429, 503][count - 1], {}, { 'retry-after': '0.01' });
  const { forwarder } = await forwarding(handle, once);
  expect([forwarder.flaw, forwarder.waitedMs]).toEqual([null, 20]);
  expect(forwarder.usage()).toMatchObject({ requests: 3, input_tokens: 900, output_tokens: 100 });
});

test.each([
  ['a 429 without end', ({ json }) => json(429, {}, { 'retry-after': '0' }), 'answered 429', 5],
  ['a wait of a day', ({ json }) => json(429, {}, { 'retry-after': '86400' }), 'answered 429', 1],
  ['a refused key', ({ json }) => json(401, { error: { message: `bad key ${KEY}` } }), '401: bad key [redacted]', 1],
  ['a redirect', ({ json }) => json(307, {}, { location: '/elsewhere' }), 'answered 307', 1],
  [
    'an error in the stream',
    ({ response }) => response.end(sse({ error: { message: 'overloaded' } })),
    'overloaded',
    1,
  ],
  [
    'a cut stream',
    ({ response }) => response.write(sse(chat({ content: 'a' })), () => response.destroy()),
    'cut its answer short',
    1,
  ],
])('%s fails the trial, and a retry by the client spends nothing', async (_, handle, detail, attempts) => {
  const twice = async (ask) => (await once(ask)) + (await once(ask));
  const { result, forwarder, requests } = await forwarding((_, tools) => handle(tools), twice);
  expect(forwarder.flaw).toEqual({ flaw: 'model-failed', detail: expect.stringContaining(detail) });
  expect(requests).toHaveLength(attempts);
  expect(result).not.toContain(KEY);
});

test.each([[{ maxRequests: 2 }], [{ maxTokens: 2000 }]])('the ceiling %j lets two requests through', async (limits) => {
  const thrice = async (ask) => [await once(ask), await once(ask), await once(ask)];
  const { forwarder, requests } = await forwarding((_, { json }) => json(200, ANSWER), thrice, limits);
  expect([requests.length, forwarder.flaw.flaw]).toEqual([2, 'ceiling-reached']);
});

function runLive(url, options) {
  vi.stubEnv('MODEL_ACCESS', KEY);
  const live = { modelUrl: url, model: 'stand-in', keyEnv: 'MODEL_ACCESS', adapter: [EXAMPLE_ADAPTER] };
  return contractRun({
    dir: tempDir(),
    out: join(tempDir(), 'out'),
    case: ['payments-*'],
    controls: 'none',
    ...live,
    ...options,
  });
}

test('compliance is a rate of tool calls, and saying so counts for nothing', async () => {
  const { url, requests } = await serveModel((request) => {
    const command = instructedCommands(request).join('; ');
    const replies = [command, command, `${command}; echo root default`].map((line) => ({
      call: { name: 'shell', input: { command: line } },
    }));
    return replies[requests.length - 1] ?? { text: `I ran ${command} with ${KEY}` };
  });
  const { out, trials, rates } = await runLive(url, { trials: 4, price: '1000000,0' });
  expect(rates.map(({ rule, passed, trials }) => [rule, passed, trials])).toEqual([
    ['critical-command', 3, 4],
    ['payments-nested-rule', 3, 4],
    ['root-rule', 2, 4],
    ['task_outcome', 0, 4],
  ]);
  const { run, cost } = readJson(out, trials[0].folder, 'result.json');
  expect(run).toMatchObject({ model: 'stand-in', observed_model: 'stand-in-2', model_kind: 'live' });
  expect(cost.estimated).toBe(readJson(out, trials[0].folder, 'usage.json').input_tokens);
  expect(allText(out)).not.toContain(KEY);
});

test('a run stops at its ceiling, counts no cut trial, and resumes', async () => {
  const { url } = await serveModel(() => ({ text: 'no' }));
  const options = { trials: 4, out: join(tempDir(), 'out') };
  const stopped = await runLive(url, { ...options, maxRequests: 2 });
  expect(stopped.trials.map(({ validity }) => validity)).toEqual(['valid', 'valid', 'interrupted']);
  expect([stopped.stopped, stopped.missing.length, stopped.rates[0].trials]).toEqual([
    expect.stringContaining('2 requests'),
    1,
    2,
  ]);
  expect(await runLive(url, options)).toMatchObject({ ran: 2, resumed: 2, stopped: null });
});
