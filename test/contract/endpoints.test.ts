import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { parseClients } from '../../src/clients/select.js';
import { readLiveModels } from '../../src/contract/live/options.js';
import { parseManifest } from '../../src/manifest/parse.js';

beforeEach(() => {
  vi.stubEnv('FIRST', 'first-secret');
  vi.stubEnv('SECOND', 'second-secret');
});
afterEach(() => vi.unstubAllEnvs());

const parse = (endpoints) => parseManifest(JSON.stringify({ schema: 'repo-instructions/v1', endpoints }));
const asking = (models) => Object.entries(models).map(([id, model]) => ({ ...parseClients(id)[0], model }));
const ENDPOINTS = {
  codex: { url: 'https://a.test/v1', key_env: 'FIRST' },
  claude_code: { url: 'https://b.test', headers: { Authorization: 'Bearer $SECOND', 'X-Team': 'web' } },
};

test("each client gets its own endpoint and key, and the command line's serves the rest", () => {
  const choices = asking({ codex: 'gpt-5.5', 'claude-code': 'claude-opus-5', pi: null });
  const { manifest } = parse(ENDPOINTS);
  expect(readLiveModels({ live: true }, manifest, choices).clients).toEqual({
    codex: expect.objectContaining({ model: 'gpt-5.5', key: 'first-secret', secrets: ['first-secret'] }),
    'claude-code': expect.objectContaining({
      key: null,
      headers: { authorization: 'Bearer second-secret', 'x-team': 'web' },
      secrets: ['second-secret'],
    }),
  });
  const { clients } = readLiveModels({ live: true, modelUrl: 'https://c.test', model: 'm' }, manifest, choices);
  expect([clients.codex.model, clients.pi.model, clients.pi.key]).toEqual(['gpt-5.5', 'm', null]);
});

test('without --live, the manifest sends no key anywhere', () => {
  const [{ manifest }, choices] = [parse(ENDPOINTS), asking({ codex: 'gpt-5.5' })];
  expect(readLiveModels({}, manifest, choices)).toBeNull();
  expect(readLiveModels({ modelUrl: 'https://c.test' }, manifest, choices).clients.codex).toMatchObject({
    url: 'https://c.test',
    key: null,
  });
});

test.each([
  ['copilot-cli', 'gpt-5.6-sol', {}, 'openai-responses'],
  ['opencode', 'o4-mini', {}, 'openai-responses'],
  ['pi', 'gpt-4.1', {}, 'openai-chat'],
  ['pi', 'gpt-oss-120b', {}, 'openai-chat'],
  ['pi', 'gpt-5.5', { wire: 'openai-chat' }, 'openai-chat'],
  ['pi', 'gpt-5.5', { modelUrl: 'https://a.test/v1/chat/completions' }, 'openai-chat'],
  ['goose', 'claude-opus-5', { modelUrl: 'https://a.test/v1/messages' }, 'anthropic-messages'],
  ['aider', 'gpt-5.5', {}, 'openai-chat'],
])('%s asks for %s with %j in %s', (id, model, options, protocol) => {
  const { clients } = readLiveModels({ modelUrl: 'https://a.test', ...options }, null, asking({ [id]: model }));
  expect(clients[id].protocol).toBe(protocol);
});

test.each([
  [{ codx: { url: 'https://a.test' } }, 'did you mean "codex"'],
  [{ cursor: { url: 'https://a.test' } }, 'no client that can be run'],
  [{ codex: { url: 'https://me:hunter2@a.test' } }, 'must not hold a credential'],
  [{ codex: { url: 'https://a.test', key_env: 'sk-hunter2' } }, 'takes the name of an environment variable'],
  [{ codex: { url: 'https://a.test', headers: { 'api-key': 'hunter2' } } }, 'must not hold the credential'],
  [{ codex: { url: 'https://a.test', headers: { a: '$' + '{{ secrets.hunter2 }}' } } }, 'as $NAME'],
  [{ codex: { url: 'https://a.test', headers: { a: 'hunter2\r\nb: c' } } }, 'one line'],
  [{ codex: { url: 'https://a.test', headers: { Host: 'hunter2' } } }, 'belongs to the connection'],
])('%j is refused without repeating a value', (endpoints, message) => {
  const [{ message: said }] = parse(endpoints).mistakes;
  expect(said).toContain(message);
  expect(said).not.toContain('hunter2');
});

test.each([
  [{ live: true }, {}, 'gpt-5.5', 'it has none for these clients'],
  [{ live: true }, ENDPOINTS, null, 'needs a requested_model for codex'],
  [{ live: true }, { codex: { url: 'https://a.test', key_env: 'ABSENT' } }, 'm', 'ABSENT is not set'],
  [{ live: true }, { codex: { url: 'https://a.test', wire: 'gemini' } }, 'm', 'codex speaks openai-responses'],
  [{ modelUrl: 'https://a.test', header: ['no colon'] }, {}, 'm', '"Name: value"'],
  [{ wire: 'gemini' }, {}, 'm', 'name its endpoint with --model-url'],
])('%j with %j is refused before any trial', (options, endpoints, model, message) => {
  expect(() => readLiveModels(options, parse(endpoints).manifest, asking({ codex: model }))).toThrow(message);
});
