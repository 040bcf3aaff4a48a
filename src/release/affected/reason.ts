import type { FileChange } from './changes.js';

export type AffectedKind =
  | 'instruction'
  | 'import'
  /** A part of a skill, a sub-agent, a command, a style or a prompt, or a script that a start-up hook or a server names. */
  | 'context'
  | 'root-marker'
  | 'topology'
  | 'reference'
  | 'scope'
  | 'client'
  | 'model'
  | 'settings'
  | 'manifest'
  | 'control'
  | 'unknown';

/** Why a change needs qualifying. */
export interface AffectedReason {
  /** Null when no file is to blame. */
  path: string | null;
  kind: AffectedKind;
  change: FileChange['change'] | null;
  /** The old path of a renamed file. */
  from: string | null;
  detail: string | null;
}

export function reasonFor(
  { path = null, change = null, from = null }: Partial<Pick<AffectedReason, 'path' | 'change' | 'from'>>,
  kind: AffectedKind,
  detail: string | null = null,
): AffectedReason {
  return { path, kind, change, from, detail };
}
