import type { LayoutEntry } from '../../src/tree/layout.js';
import type { Random } from './random.js';

/** A layout while it is being made. */
export interface Draft {
  random: Random;
  tree: Record<string, LayoutEntry>;
  home: Record<string, LayoutEntry>;
  env: Record<string, string>;
  declared: Record<string, unknown>;
  trusted: boolean;
  cwd: string;
  /** The directories from the root down to `cwd`. */
  chain: string[];
  /** A line of prose that no other file has. */
  prose(): string;
  /** Writes a settings file into a directory of the chain, or now and then into one where it has no effect. */
  addSettings(path: string, text: string): void;
}

/** Where the generator aims for one client. It adds to the layouts that every client gets, and removes nothing. */
export interface Profile {
  /** The names that the client may read in a directory, by default or by a setting. */
  names: readonly string[];
  rules?: readonly { folder: string; suffix: string; key: string }[];
  /** The user's own instruction files, relative to the home directory. */
  personal?: readonly string[];
  /** Sizes in bytes at which something changes. */
  limits?: readonly number[];
  /** Adds settings. It is called for about two layouts in five. */
  configure?(draft: Draft): void;
  /** Adds settings that hold text, choose skills or start programs. */
  addText?(draft: Draft): void;
  /** True where compactions and sub-agents are modelled. */
  hasStates?: true;
}
