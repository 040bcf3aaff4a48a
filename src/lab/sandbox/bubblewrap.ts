import { spawnSync } from 'node:child_process';
import { existsSync, lstatSync, readFileSync, readlinkSync } from 'node:fs';
import { findOnPath, lastWords, runProcess } from '../process.js';
import type { Mount, Sandbox, SandboxCheck } from './types.js';

interface Bubblewrap {
  program: string;
  version: string;
  /** The flags that give the program a user of its own, where the kernel allows that. */
  user: string[];
  hasOverlays: boolean;
}

/** The only parts of this machine that a sandbox shows: its programs and libraries. */
const SYSTEM_PATHS = [
  '/usr',
  '/bin',
  '/sbin',
  '/lib',
  '/lib32',
  '/lib64',
  '/etc/alternatives',
  '/etc/ld.so.cache',
  '/etc/ssl/certs',
  '/nix/store',
];
/** Places under `/usr` where people keep their own projects. */
const HIDDEN_PATHS = ['/usr/src', '/usr/local/src', '/usr/home'];
const ISOLATION = ['--unshare-all', '--die-with-parent', '--new-session', '--cap-drop', 'ALL', '--hostname', 'sandbox'];
const SANDBOX_UID = 1000;

/** The command line that runs `command` with no network, and with nothing in view but the system and `mounts`. */
function sandboxCommand(
  sandbox: Bubblewrap,
  mounts: readonly Mount[],
  cwd: string,
  command: readonly string[],
): string[] {
  const flags = mounts.flatMap((mount) => {
    if (mount.kind === 'dir') return ['--dir', mount.at];
    if (mount.kind === 'link') return ['--symlink', mount.target, mount.at];
    if (mount.kind === 'scratch' && sandbox.hasOverlays)
      return ['--overlay-src', mount.from, '--tmp-overlay', mount.at];
    return [mount.kind === 'writable' ? '--bind' : '--ro-bind', mount.from, mount.at];
  });
  return [sandbox.program, ...ISOLATION, ...sandbox.user, ...systemFlags(), ...flags, '--chdir', cwd, '--', ...command];
}

/** True for a path that every sandbox already shows, and in which nothing can be created. */
export function isSystemPath(path: string): boolean {
  const under = (dir: string) => path === dir || path.startsWith(`${dir}/`);
  return [...SYSTEM_PATHS, '/proc', '/dev', '/sys'].some(under) && ![...HIDDEN_PATHS, '/dev/shm'].some(under);
}

function systemFlags(): string[] {
  const shown = SYSTEM_PATHS.filter((path) => existsSync(path)).flatMap((path) =>
    lstatSync(path).isSymbolicLink() && path.lastIndexOf('/') === 0
      ? ['--symlink', readlinkSync(path), path]
      : ['--ro-bind', path, path],
  );
  const hidden = HIDDEN_PATHS.filter((path) => lstatSync(path, { throwIfNoEntry: false })?.isDirectory()).flatMap(
    (path) => ['--tmpfs', path],
  );
  return [...shown, ...hidden, '--proc', '/proc', '--dev', '/dev', '--tmpfs', '/tmp'];
}

/** It is tried, not guessed. */
export function tryBubblewrap(): SandboxCheck {
  if (process.platform !== 'linux') return { sandbox: null, problem: 'bubblewrap needs Linux', remedy: '' };
  const program = findOnPath('bwrap');
  if (!program) {
    return {
      sandbox: null,
      problem: "bubblewrap's bwrap is not on PATH",
      remedy: 'Install the package "bubblewrap" with apt, dnf or pacman',
    };
  }
  const run = ([command = '', ...args]: string[]) =>
    spawnSync(command, args, { env: {}, encoding: 'utf8', timeout: 30_000 });
  const version = /[\d.]+/.exec(run([program, '--version']).stdout ?? '')?.[0] ?? 'unknown';
  const user = ['--unshare-user', '--uid', `${SANDBOX_UID}`, '--gid', `${SANDBOX_UID}`];
  const overlay: Mount = { kind: 'scratch', from: '/usr/share', at: '/tmp/overlay' };
  let said = '';
  for (const abilities of [
    { user, hasOverlays: true },
    { user, hasOverlays: false },
    { user: [], hasOverlays: false },
  ]) {
    const sandbox = { program, version, ...abilities };
    const result = run(sandboxCommand(sandbox, abilities.hasOverlays ? [overlay] : [], '/', ['/bin/sh', '-c', ':']));
    if (result.status === 0) return { sandbox: toSandbox(sandbox) };
    said = lastWords(result.stderr ?? result.error?.message ?? '', 1);
  }
  return { sandbox: null, problem: `bubblewrap cannot make a sandbox here (${said})`, remedy: namespaceRemedy() };
}

function toSandbox(bubblewrap: Bubblewrap): Sandbox {
  return {
    id: 'bubblewrap',
    description: `bubblewrap ${bubblewrap.version}`,
    image: null,
    uid: SANDBOX_UID,
    node: null,
    tunnel: null,
    run: ({ mounts, cwd, argv, env, timeoutSeconds, signal }) =>
      runProcess(sandboxCommand(bubblewrap, mounts, cwd, argv), { env, timeoutSeconds, signal }),
  };
}

function namespaceRemedy(): string {
  const switchPath = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns';
  return existsSync(switchPath) && readFileSync(switchPath, 'utf8').trim() === '1'
    ? 'AppArmor restricts user namespaces: give bwrap a profile, or run "sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0"'
    : 'Allow user namespaces (sysctl user.max_user_namespaces); a container needs a seccomp profile that permits them';
}
