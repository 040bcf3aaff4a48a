/** How a caller follows and ends slow work. */
export interface Watched {
  signal?: AbortSignal;
  onProgress?: (message: string) => void;
}

/** The options of every command that runs real clients. */
export interface RunOptions extends Watched {
  /** Install the clients that the cache lacks. */
  install?: boolean;
  /** False runs the clients with access to the user's files and network, isolated only by a copy and an empty home. */
  sandbox?: boolean;
  /** How many clients run at once. */
  jobs?: number;
  /** The seconds that one run of a client may take. */
  timeout?: number;
}
