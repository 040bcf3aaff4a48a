import {
  existsSync,
  mkdirSync,
  readdirSync,
  realpathSync,
  rmSync,
  statSync,
  symlinkSync,
  writeFileSync,
} from 'node:fs';
import { basename, dirname, join } from 'node:path';
import { BriefedError } from '../errors.js';
import { makeScratch, removeTree } from '../storage/scratch.js';
import { diskStore } from '../tree/disk.js';
import { isInside, resolve } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { listRecursively } from '../tree/walk.js';
import { VIRTUAL_HOME } from '../tree/workspace.js';
import { nodeFor } from './install/install.js';
import type { InstalledClient } from './install/installed.js';
import { type ProcessResult, runProcess } from './process.js';
import { isSystemPath } from './sandbox/bubblewrap.js';
import { DIALOGUE_SOURCE } from './sandbox/dialogue.js';
import { RELAY_SOURCE, type RelayPlan } from './sandbox/relay.js';
import type { Mount, Sandbox } from './sandbox/types.js';

/** The port of the recorder on a sandbox's private loopback. */
const BRIDGE_PORT = 47_600;
export const BRIDGE_URL = `http://127.0.0.1:${BRIDGE_PORT}`;
/** Linux allows a socket's path 107 bytes. */
const MAX_SOCKET_PATH = 107;
const MAX_ARTIFACT_BYTES = 64 * 1024 * 1024;

function systemFiles(uid: number): Record<string, string> {
  return {
    passwd: `${uid === 0 ? '' : 'root:x:0:0::/root:/bin/sh\n'}user:x:${uid}:${uid}::${VIRTUAL_HOME}:/bin/bash\n`,
    group: `${uid === 0 ? '' : 'root:x:0:\n'}user:x:${uid}:\n`,
    hosts: '127.0.0.1 localhost sandbox\n',
  };
}

export interface SandboxCommand {
  commands: RelayPlan['commands'];
  cwd: string;
  env: Record<string, string>;
  mounts: readonly Mount[];
  timeoutSeconds: number;
  signal?: AbortSignal;
}

/** The PATH of a run. Its own programs lie beside its home directory. */
export function searchPath(home: string): string {
  return `${dirname(home)}/bin:/usr/bin:/bin:/usr/sbin:/sbin`;
}

/** The surroundings of one run of one client: an empty home, a folder for its reports, and its own programs. */
export class RunDirectory {
  /** On this machine. */
  readonly dir: string;
  /** The paths that the client sees. */
  readonly home: string;
  readonly out: string;
  /** How the client is started, as it sees itself. */
  readonly argv: string[];
  readonly #client: InstalledClient;
  readonly #sandbox: Sandbox | null;
  readonly #top: string;
  readonly #clientAt: string;

  constructor(client: InstalledClient, sandbox: Sandbox | null) {
    this.#client = client;
    this.#sandbox = sandbox;
    this.dir = makeScratch();
    if (Buffer.byteLength(this.socket ?? '') > MAX_SOCKET_PATH) {
      removeTree(this.dir);
      this.dir = makeScratch('/tmp');
    }
    this.#top = sandbox ? dirname(VIRTUAL_HOME) : this.dir;
    this.home = `${this.#top}/home`;
    this.out = `${this.#top}/out`;
    for (const name of ['home', 'out', 'tmp', 'bin', 'run']) mkdirSync(join(this.dir, name));

    // Node finds a package's neighbours only in a folder that is named node_modules.
    const keepsName = !statSync(client.folder).isDirectory() || basename(client.folder) === 'node_modules';
    this.#clientAt = sandbox ? join(this.#top, 'client', keepsName ? basename(client.folder) : '') : client.folder;
    const executable = join(this.#clientAt, client.executable);
    const interpreters = { native: [], node: [`${this.#top}/bin/node`], python: [join(dirname(executable), 'python')] };
    this.argv = [...interpreters[client.runtime.kind], executable];
  }

  /** Where the recorder should listen. Undefined without a sandbox, when it needs a port. */
  get socket(): string | undefined {
    return this.#sandbox ? join(this.dir, 'run/recorder') : undefined;
  }

  /** Where a path under the client's home or `out` lies on this machine. */
  onHost(path: string): string {
    return this.dir + path.slice(this.#top.length);
  }

  /** The whole environment of a run, before the driver adds to it. Nothing is inherited. */
  environment(cwd: string): Record<string, string> {
    const tmp = this.#sandbox ? '/tmp' : join(this.dir, 'tmp');

    return {
      PATH: searchPath(this.home),
      HOME: this.home,
      TMPDIR: tmp,
      PWD: cwd,
      USER: 'user',
      SHELL: '/bin/bash',
      LANG: 'C.UTF-8',
      TERM: 'dumb',
      NO_COLOR: '1',
      // Many MCP servers start through npx, which would wait for minutes for a network that the sandbox lacks.
      ...(this.#sandbox && { npm_config_offline: 'true' }),
    };
  }

  /** A command line that starts the client as `argv` does, and types `prompts` into one session. */
  inDialogue(argv: readonly string[], prompts: readonly string[]): string[] {
    writeFileSync(join(this.dir, 'run/dialogue.cjs'), DIALOGUE_SOURCE);
    return [`${this.#top}/bin/node`, `${this.#top}/run/dialogue.cjs`, JSON.stringify(prompts), ...argv];
  }

  writeHomeFiles(files: Record<string, string>): void {
    for (const [path, text] of Object.entries(files)) {
      const to = join(this.dir, 'home', resolve('/', path));
      mkdirSync(dirname(to), { recursive: true });
      rmSync(to, { force: true });
      writeFileSync(to, text, { mode: text.startsWith('#!') ? 0o755 : 0o644 });
    }
  }

  /** The regular files under a directory in the home or `out`, by the paths that the client saw. */
  listArtifacts(dir: string): string[] {
    const view = new FileView(diskStore());
    const paths = listRecursively(view, this.onHost(resolve('/', dir)), { followLinks: false });
    return paths.map((path) => this.#top + path.slice(this.dir.length)).filter((path) => this.#isArtifact(view, path));
  }

  readArtifact(file: string): string | null {
    const view = new FileView(diskStore());
    const path = resolve('/', file);
    const bytes = this.#isArtifact(view, path) ? view.readPart(this.onHost(path), MAX_ARTIFACT_BYTES) : null;
    return bytes && Buffer.from(bytes).toString();
  }

  async run({ commands, cwd, env, mounts, timeoutSeconds, signal }: SandboxCommand): Promise<ProcessResult> {
    const top = this.#top;
    const bridge = this.#sandbox && { socket: this.#sandbox.tunnel ?? `${top}/run/recorder`, port: BRIDGE_PORT };
    writeFileSync(join(this.dir, 'run/relay.cjs'), RELAY_SOURCE);
    writeFileSync(join(this.dir, 'run/plan.json'), JSON.stringify({ bridge, commands } satisfies RelayPlan));
    const node = `${top}/bin/node`;
    const relay = [node, `${top}/run/relay.cjs`, `${top}/run/plan.json`];
    if (!this.#sandbox) {
      if (!existsSync(node)) symlinkSync(nodeFor(this.#client), node);
      return runProcess(relay, { cwd, env, timeoutSeconds, signal });
    }
    const all = [...mounts, ...this.#ownMounts(this.#sandbox)];
    return this.#sandbox.run({ argv: relay, cwd, env, mounts: all, socket: this.socket ?? '', timeoutSeconds, signal });
  }

  remove(): void {
    removeTree(this.dir);
  }

  /** A client could leave a link in its home that leads to one of this machine's files. */
  #isArtifact(view: FileView, path: string): boolean {
    const onHost = this.onHost(path);
    return (
      (isInside(this.home, path) || isInside(this.out, path)) && view.isFile(onHost) && view.realPath(onHost) === onHost
    );
  }

  #ownMounts(sandbox: Sandbox): Mount[] {
    const top = this.#top;
    const { runtime, folder } = this.#client;
    if (runtime.kind === 'python' && sandbox.image)
      throw new BriefedError(
        'no-sandbox',
        `${this.#client.client} depends on this machine's Python, and cannot run in a container`,
      );
    return [
      ...Object.entries(systemFiles(sandbox.uid)).map(([name, text]) => {
        writeFileSync(join(this.dir, 'run', name), text);
        return readOnly(join(this.dir, 'run', name), `/etc/${name}`);
      }),
      ...['home', 'out'].map((name): Mount => ({ kind: 'writable', from: join(this.dir, name), at: `${top}/${name}` })),
      readOnly(join(this.dir, 'run'), `${top}/run`),
      ...this.#nodeMounts(sandbox),
      readOnly(folder, this.#clientAt),
      ...(runtime.kind === 'python' && !isSystemPath(runtime.prefix) ? [readOnly(runtime.prefix, runtime.prefix)] : []),
    ];
  }

  #nodeMounts({ node: own }: Sandbox): Mount[] {
    const at = `${this.#top}/bin/node`;
    const node = realpathSync(nodeFor(this.#client));
    if (own && node === realpathSync(process.execPath)) return [{ kind: 'link', target: own, at }];
    // Some builds of Node find their libraries in ../lib.
    const libraries = join(node, '../../lib');
    const needsLibraries =
      !isSystemPath(libraries) &&
      existsSync(libraries) &&
      readdirSync(libraries).some((name) => name.startsWith('libnode'));
    return [readOnly(node, at), ...(needsLibraries ? [readOnly(libraries, `${this.#top}/lib`)] : [])];
  }
}

function readOnly(from: string, at: string): Mount {
  return { kind: 'read-only', from, at };
}
