import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { afterEach, expect, test, vi } from 'vitest';
import { crushDriver } from '../../src/clients/crush/driver.js';
import { piDriver } from '../../src/clients/pi/driver.js';
import { installClient } from '../../src/lab/install/install.js';
import { locateClient } from '../../src/lab/install/locate.js';
import { tempDir } from '../support/repo.js';

afterEach(() => vi.unstubAllEnvs());

/** An empty cache, and a PATH that holds only these shell scripts. */
function machine(programs = {}) {
  const [cache, bin] = [tempDir(), tempDir()];
  for (const [name, body] of Object.entries(programs))
    writeFileSync(join(bin, name), `#!/bin/sh\nPATH=/usr/bin:/bin\n${body}\n`, { mode: 0o755 });
  vi.stubEnv('BRIEFED_CACHE_DIR', cache);
  vi.stubEnv('PATH', bin);
  return cache;
}

/** Stands in for `npm install --prefix dir`. It puts two executables there. */
const NPM = `mkdir -p node_modules/p && cd node_modules/p && : > cli.js && : > native && echo {} > ../../package-lock.json`;
const needing = (node, file = 'cli.js') => ({
  ...piDriver,
  distribution: () => ({ kind: 'npm', package: 'p', executables: [`node_modules/p/${file}`], node }),
});

test('a release runs on Node only if its executable is a script', async () => {
  machine({ npm: NPM });
  expect((await installClient(needing(1), '1.0.0')).runtime).toEqual({ kind: 'node', node: null });
  expect((await installClient(needing(1, 'native'), '2.0.0')).runtime).toEqual({ kind: 'native' });
});

test('a client that a newer Node installed gets a Node of its own under an older one', async () => {
  machine({ npm: NPM });
  await installClient(needing(1), '1.0.0');
  expect(await locateClient(needing(999), '1.0.0')).toBeNull();
  const { runtime } = await locateClient(needing(999), '1.0.0', { install: true });
  expect(runtime).toEqual({ kind: 'node', node: expect.stringMatching(/^\d+\./) });
  expect((await locateClient(needing(999), '1.0.0')).runtime).toEqual(runtime);
});

const FIRST_RELEASE = JSON.parse(readFileSync(new URL('../data/contract-v1.json', import.meta.url), 'utf8'));

test('a client whose Python has gone is not installed', async () => {
  const folder = join(machine(), 'clients/pi/1.0.0');
  mkdirSync(folder, { recursive: true });
  const locateWith = (prefix) => {
    const stored = JSON.parse(FIRST_RELEASE['cache/clients/goose/1.52.0/briefed-install.json']);
    const record = { ...stored, runtime: { kind: 'python', prefix } };
    writeFileSync(join(folder, 'briefed-install.json'), JSON.stringify(record));
    return locateClient(piDriver, '1.0.0');
  };
  expect(await locateWith(tempDir())).toMatchObject({ folder });
  expect(await locateWith(join(tempDir(), 'gone'))).toBeNull();
});

test('without its package manager, --install takes that version from PATH, or names the client', async () => {
  machine({ crush: 'echo crush version v0.46.1' });
  const locate = (version) => locateClient(crushDriver, version, { install: true, sandbox: false });
  expect(await locate('0.46.1')).toMatchObject({ version: '0.46.1', origin: { kind: 'path' } });
  await expect(locate('0.45.0')).rejects.toThrow(/^cannot install crush@0\.45\.0: it needs micromamba/);
});

test('a cache that cannot be written is named with its variable', async () => {
  const file = join(machine(), 'file');
  writeFileSync(file, '');
  vi.stubEnv('BRIEFED_CACHE_DIR', file);
  await expect(installClient(piDriver, '1.0.0')).rejects.toThrow(/^cannot install pi@1\.0\.0.*BRIEFED_CACHE_DIR/);
});

test("of npm's failure, only the cause is told", async () => {
  const lines = ['code ECONNRESET', 'syscall read', 'network the request failed', 'network Check your proxy.'];
  machine({ npm: `${lines.map((line) => `echo npm error ${line} >&2`).join('; ')}; exit 1` });
  await expect(installClient(piDriver, '1.0.0')).rejects.toThrow(/^cannot install pi@1\.0\.0: the request failed$/);
});
