// What every sandbox has to hold.
import { execFileSync, spawn, spawnSync } from 'node:child_process';
import { once } from 'node:events';
import { readdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { expect, test } from 'vitest';
import { briefed, CLI, cliEnv, commit, tempDir, writeRepo } from '../support/repo.js';

const RULES = { 'AGENTS.md': 'Root rule for everyone.\n' };

export const snapshot = (dir) =>
  execFileSync('sh', ['-c', 'find . -printf "%p %y %s %m %T@\\n" | sort'], { cwd: dir, encoding: 'utf8' });

/** A stand-in for a client, which answers --version and otherwise runs `body`. */
export function fakeClient(body) {
  const path = join(tempDir(), 'client');
  writeFileSync(path, `#!/bin/sh\n[ "$1" = --version ] && echo 0.177.3 && exit\n${body}\n`, { mode: 0o755 });
  return path;
}

/** `flags` and `env` choose the sandbox. `expectNoTrace` checks for what only that one could leave behind. */
export function testIsolation(flags, env = {}, expectNoTrace = () => {}) {
  const probing = (body) => ['probe', '-c', 'codex', ...flags, '--bin', fakeClient(body)];

  test('a client sees no secret, no history, no variable of ours and no network but loopback', () => {
    const root = writeRepo({ ...RULES, '.gitignore': '.env\n', '.env': 'SECRET=1', '../diary.txt': 'SECRET' });
    commit(root, 'SECRET');
    const looks =
      'cat .env ../diary.txt /proc/*/environ; git log; env; ls -A "$HOME"; tail -n +3 /proc/net/dev | cut -d: -f1 | xargs echo; cat AGENTS.md';
    const secrets = { TOKEN: 'SECRET', https_proxy: 'http://me:SECRET@127.0.0.1:9' };
    const { json } = briefed(root, [...probing(`(${looks}) >&2; exit 1`), '--format', 'json'], {
      env: { ...env, ...secrets },
    });
    expect(json.probes[0].stderr).toMatch(/^lo\nRoot rule/m);
    expect(json.probes[0].stderr).not.toContain('SECRET');
  });

  test('a client writes to its copy, and not to the repository, the system or what lies above the root', () => {
    const root = writeRepo({ ...RULES, '../AGENTS.md': 'Above.\n' });
    const before = snapshot(join(root, '..'));
    const writes =
      'for path in made ../AGENTS.md /usr/made "$0"; do (echo x >> "$path") 2>/dev/null && echo "wrote $path"; done';
    const { json } = briefed(root, [...probing(`(${writes}) >&2; exit 1`), '--format', 'json'], { env });
    expect([json.probes[0].stderr, snapshot(join(root, '..'))]).toEqual(['wrote made', before]);
  });

  test('Ctrl-C ends the client and leaves nothing behind', async () => {
    const [root, tmp] = [writeRepo(RULES), tempDir()];
    const before = snapshot(root);
    const options = { cwd: root, env: cliEnv({ ...env, TMPDIR: tmp }), stdio: 'ignore' };
    const child = spawn(process.execPath, [CLI, ...probing('touch started; sleep 600')], options);
    const ended = once(child, 'exit');
    while (child.exitCode === null && !spawnSync('find', [tmp, '-name', 'started']).stdout.length) await sleep(100);
    child.kill('SIGINT');
    expect((await ended)[0]).toBe(130);
    expect([readdirSync(tmp), snapshot(root)]).toEqual([[], before]);
    expectNoTrace();
  });
}
