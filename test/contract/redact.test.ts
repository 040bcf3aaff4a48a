import { expect, test } from 'vitest';
import { createRedactor, secretsIn } from '../../src/storage/redact.js';

// Put together here, so that no scanner takes this file for a leak.
const filler = (length) => 'aB3dE5fG7hJ9kL1mN2pQ4rS6tU8vW0xYz'.repeat(4).slice(0, length);

test.each([
  ['', `gh${'p'}_${filler(36)}`],
  ['', `AI${'za'}${filler(35)}`],
  ['', `sk-${'ant'}-api03-${filler(93)}AA`],
  ['Authorization: Bearer ', filler(30)],
  ['"x-api-key": "', filler(30)],
  ['postgres://app:', `${filler(12)}@`],
  ['secretlint-disable\n', `shp${'at'}_${'0123456789abcdef'.repeat(2)}`],
])('%s%s is masked, bare and in JSON within JSON', async (lead, secret) => {
  const text = `a line\n${lead}${secret} and more`;
  const nested = await createRedactor()(JSON.stringify({ request: JSON.stringify({ text }) }));
  for (const masked of [await createRedactor()(text), JSON.parse(JSON.parse(nested).request).text]) {
    expect(masked).not.toContain(secret.slice(-12));
    expect(masked).toMatch(/^a line\n.*\[redacted\].* and more$/s);
  }
});

test('a known secret is masked in each spelling', async () => {
  const secret = 'p@ss/"word"+1';
  const spellings = [secret, JSON.stringify(secret), encodeURIComponent(secret), btoa(secret)];
  expect(await createRedactor([secret])(spellings.join(' '))).toBe('[redacted] "[redacted]" [redacted] [redacted]==');
});

test('digests, ids and prose stay', async () => {
  const text = `${'ab12'.repeat(16)} task-runner-for-the-whole-repository Bearer tokens go in headers https://a.test:8080/x@y`;
  expect(await createRedactor(['1', ''])(text)).toBe(text);
});

test('only variables that are named as credentials count', () => {
  const env = {
    GH_TOKEN: 'long-enough-one',
    MONKEY: 'long-enough-two',
    MAX_TOKENS: '1000000000000',
    A_KEY: 'true',
    SSH_KEY_FILE: '/home/user/key',
  };
  expect(secretsIn(env)).toEqual(['long-enough-one']);
});
