// What a repository tells an agent beside its instruction files.

import { perText } from '../memo.js';
import { hashJson, sha256 } from '../text/hash.js';
import { relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Reason } from './reasons.js';
import type { Particulars, Phase, Status } from './types.js';

/** `setting` is text that a settings file holds or names. A `hook` and a `server` are programs that add text. */
export type ContextKind = 'skill' | 'agent' | 'command' | 'style' | 'setting' | 'hook' | 'server' | 'memory';

export interface ContextVerdict extends Pick<Particulars, 'cause' | 'setting' | 'limit' | 'since'> {
  /** `listed` is offered by name and description. `truncated` has lost some or all of that description, or of its text. */
  status: Status;
  reason: Reason;
  /** What the client objects to, such as a key of the frontmatter. */
  detail?: string;
}

/** What a loader writes down. Its paths are absolute. */
export interface ContextEntry extends ContextVerdict {
  kind: ContextKind;
  name: string;
  path: string;
  key?: string;
  phase?: Phase;
  /** Exactly what is sent. */
  text?: string;
  /** What would be sent without a limit. By default, `text`. */
  whole?: string;
  inputs?: string[];
  /** For one that has a `key`: its value there. */
  definition?: unknown;
}

/** A skill, a sub-agent, a command, a text in the settings, or a program that adds text. */
export interface ContextItem extends ContextVerdict {
  kind: ContextKind;
  /** The name by which the language model knows it. */
  name: string;
  path: string;
  /** The path with links resolved. */
  real_path: string;
  /** Its place in a settings file, as keys joined by dots. */
  key: string | null;
  phase: Phase;
  /** The size of what would be sent without a limit. Of a skill, that is its entry in the listing. */
  bytes: number;
  included_bytes: number;
  /** Of the text that is sent, without the white space at its ends. */
  sha256: string | null;
  /** Of its whole file, or of its value in the settings, and of its `inputs`. Null on an observed item. */
  definition_sha256: string | null;
  /** The other files that it draws on: one that a prompt includes, or the script of a hook. */
  inputs?: string[];
  /** Exactly what is sent. A result holds it only on request. */
  text?: string;
}

export function isTold({ status }: { status: Status }): boolean {
  return status === 'loaded' || status === 'truncated' || status === 'listed';
}

/** True for the kinds that are offered to the language model in a list, by name and description. */
export function isOffer({ kind }: { kind: ContextKind }): boolean {
  return kind === 'skill' || kind === 'agent' || kind === 'command';
}

export function isProgram({ kind }: { kind: ContextKind }): boolean {
  return kind === 'hook' || kind === 'server';
}

/** The same item has the same id in every revision, version and run. */
export function contextId({ kind, real_path, key }: ContextItem): string {
  return `${real_path}\0${key ?? ''}\0${kind === 'command' ? 'skill' : kind}`;
}

export function describeContext({ view, root }: Workspace, entry: ContextEntry, withText = false): ContextItem {
  const { kind, name, path, key = null, phase = 'launch', ...rest } = entry;
  const { text, whole = text, cause, inputs = [], definition, ...verdict } = rest;
  const sent = isTold(entry) ? (text ?? '') : null;
  const own = key === null ? view.digest(path) : hashJson(definition ?? whole ?? null);
  const defined = inputs.length === 0 ? own : hashJson([own, ...inputs.map((input) => view.digest(input))]);
  return {
    kind,
    name,
    path: relative(root, path),
    real_path: relative(root, view.isFile(path) ? view.realPath(path) : path),
    key,
    phase,
    ...verdict,
    bytes: Buffer.byteLength(whole ?? ''),
    included_bytes: Buffer.byteLength(sent ?? ''),
    sha256: sent === null ? null : digestOf(sent),
    definition_sha256: entry.reason === 'observed' ? null : defined,
    ...(cause !== undefined && { cause: cause.startsWith('/') ? relative(root, cause) : cause }),
    ...(inputs.length > 0 && { inputs: inputs.map((input) => relative(root, input)) }),
    ...(withText && sent !== null && { text: sent }),
  };
}

const digestOf = perText((text) => sha256(text.replaceAll('\r\n', '\n').trim()));
