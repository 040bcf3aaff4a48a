import { createHash } from 'node:crypto';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { startRecorder } from '../../src/lab/recorder.js';
import { createScript, PROMPT_MARKER } from '../../src/lab/script.js';

async function open(options = {}) {
  const recorder = await startRecorder({
    respond: (_, outgoing) => outgoing.reply({ call: { name: 'look', input: { path: 'p' } } }),
    ...options,
  });
  onTestFinished(() => recorder.close());
  const post = (path, body, headers = {}) =>
    fetch(recorder.url + path, { method: 'POST', headers, body: Buffer.isBuffer(body) ? body : JSON.stringify(body) });
  return { recorder, post };
}

test.each([
  [
    'openai-responses',
    '/v1/responses',
    {
      stream: true,
      instructions: 'S',
      input: [
        { type: 'additional_tools', tools: [{ name: 'look' }] },
        { role: 'user', content: [{ text: 'U' }] },
        { type: 'function_call_output', output: 'R' },
      ],
    },
  ],
  [
    'openai-chat',
    '/v1/chat/completions',
    {
      stream: true,
      tools: [{ function: { name: 'look' } }],
      messages: [
        { role: 'system', content: 'S' },
        { role: 'user', content: [{ text: 'U' }] },
        { role: 'tool', content: 'R' },
      ],
    },
  ],
  [
    'anthropic-messages',
    '/v1/messages?beta=true',
    {
      stream: true,
      tools: [{ name: 'look' }],
      system: [{ text: 'S' }],
      messages: [{ role: 'user', content: [{ text: 'U' }, { type: 'tool_result', content: 'R' }] }],
    },
  ],
  [
    'gemini',
    '/v1beta/models/m:streamGenerateContent?alt=sse',
    {
      tools: [{ functionDeclarations: [{ name: 'look' }] }],
      systemInstruction: { parts: [{ text: 'S' }] },
      contents: [{ parts: [{ text: 'U' }, { functionResponse: { response: { output: 'R' } } }] }],
    },
  ],
])('speaks %s', async (protocol, path, body) => {
  const { recorder, post } = await open();
  const answer = await (await post(path, body)).text();
  const parts = [
    { role: 'system', text: 'S' },
    { role: 'user', text: 'U' },
    { role: 'tool', text: 'R' },
  ];
  expect(recorder.exchanges[0].request).toMatchObject({ protocol, tools: ['look'], parts, results: [{ text: 'R' }] });
  expect(answer).toMatch(/^(?:event: .*\n)?data: [\s\S]*"name":"look"/);
  expect(Buffer.concat(recorder.exchanges[0].response).toString()).toBe(answer);
});

test('keeps and hashes the bytes as they came, whatever they are, and keeps no credential', async () => {
  const { recorder, post } = await open();
  const bodies = [
    gzipSync(JSON.stringify({ messages: [{ role: 'user', content: 'x'.repeat(200_000) }] })),
    Buffer.from('{"broken'),
  ];
  await post('/v1/chat/completions?key=hush', bodies[0], { 'content-encoding': 'gzip', authorization: 'Bearer hush' });
  const refused = await post('/v1/chat/completions', bodies[1]);
  expect(recorder.exchanges.map(({ sha256 }) => sha256)).toEqual(
    bodies.map((body) => createHash('sha256').update(body).digest('hex')),
  );
  expect([recorder.exchanges[0].request.parts[0].text.length, refused.status]).toEqual([200_000, 400]);
  expect(JSON.stringify(recorder.exchanges.map(({ url, headers }) => [url, headers]))).not.toContain('hush');
});

test('tells main requests from side requests, and a retry does not advance the script', async () => {
  const script = createScript(
    { toolCall: (step) => ({ name: step.kind, input: {} }) },
    { steps: [{ kind: 'read', path: '/a' }] },
  );
  const { recorder, post } = await open(script);
  const prompt = { role: 'user', content: PROMPT_MARKER };
  const ask = async (messages, tools = [{ function: { name: 'read' } }]) =>
    (await (await post('/chat/completions', { messages, tools })).json()).choices[0].finish_reason;
  const endings = [
    await ask([prompt], []),
    await ask([prompt]),
    await ask([prompt]),
    await ask([prompt, { role: 'tool', content: '' }]),
    await ask([prompt]),
  ];
  expect(endings).toEqual(['stop', 'tool_calls', 'tool_calls', 'stop', 'stop']);
  expect(recorder.exchanges.map(({ kind }) => kind)).toEqual(['side', 'main', 'main', 'main', 'side']);
});
