import type { ProcessResult } from '../process.js';

/** One part of the file system that a sandboxed program sees. `from` is a path on this machine. */
export type Mount =
  | { kind: 'read-only' | 'writable'; from: string; at: string }
  /** Writable, but the writes are thrown away. Read-only in a container, and where bubblewrap is too old for that. */
  | { kind: 'scratch'; from: string; at: string }
  | { kind: 'link'; target: string; at: string }
  | { kind: 'dir'; at: string };

export const SANDBOX_IDS = ['bubblewrap', 'container'] as const;
export type SandboxId = (typeof SANDBOX_IDS)[number];

/** One back end by name, or none with false. By default, the first that works. */
export type SandboxChoice = boolean | SandboxId;

/** Runs a Linux program with no network, and with nothing in view but a system and the mounts. */
export interface Sandbox {
  id: SandboxId;
  /** Its program and version, for people. */
  description: string;
  /** The id of the image whose system it shows. Null where that is this machine's. */
  image: string | null;
  /** The user that a program runs as. */
  uid: number;
  /** The path of its own Node. Null where this machine's runs in it. */
  node: string | null;
  /** The socket in it that leads to the recorder. Null where the recorder's own socket can be mounted. */
  tunnel: string | null;
  run(job: SandboxJob): Promise<ProcessResult>;
}

export interface SandboxJob {
  argv: readonly string[];
  cwd: string;
  /** The whole environment. */
  env: Record<string, string>;
  mounts: readonly Mount[];
  /** The recorder's socket on this machine. */
  socket: string;
  timeoutSeconds: number;
  signal?: AbortSignal;
}

export type SandboxCheck = { sandbox: Sandbox } | { sandbox: null; problem: string; remedy: string };
