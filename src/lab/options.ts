import type { SandboxChoice } from './sandbox/types.js';

/** How a caller follows and ends slow work. */
export interface Watched {
  /** Ends the work, and every process that it started. */
  signal?: AbortSignal;
  /** Is told of each step, in one line. */
  onProgress?: (message: string) => void;
}

/** The options of every command that runs real clients. */
export interface RunOptions extends Watched {
  /** Install the clients that the cache lacks. */
  install?: boolean;
  /** `bubblewrap` or `container`; by default, the first that works. False runs the clients with access to the user's files and network, isolated only by a copy and an empty home. */
  sandbox?: SandboxChoice;
  /** How many clients run at once. */
  jobs?: number;
  /** The seconds that one run of a client may take. */
  timeout?: number;
}
