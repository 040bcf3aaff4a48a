// The arguments of each rule's findings, for programs that should not parse sentences. Paths are relative to the root.

import type { ContextKind } from '../briefing/context.js';
import type { Reason } from '../briefing/reasons.js';
import type { Grounds } from '../diagnosis/reasons.js';
import type { ScopeSlip } from '../diagnosis/scoping.js';
import type { ImportSlip } from '../diagnosis/slips.js';
import type { KeyPath } from '../manifest/types.js';

/** The place in the manifest that does not hold. */
type ManifestKey = { keys: KeyPath };

/** `paths` are all the files that share the fault. */
type LostContext = { kind: ContextKind; reason: Reason; paths: string[] };

/** A rule that is not listed says all by its id and its place. */
export interface RuleData {
  truncated: Grounds & { bytes: number; included_bytes: number };
  'near-budget': { used: number; limit: number };
  shadowed: Grounds;
  /** `written` is a name or an import that was meant to bring in a file. */
  unreachable: Grounds | { written: string };
  /** `reaches` has the ids of the clients that get them. */
  parity: { paths: string[]; reaches: string[] };
  'wrong-case': Grounds;
  'broken-import': { written: string; slip?: ImportSlip; meant?: string };
  'import-cycle': { chain: string[] };
  'import-depth': Grounds;
  'import-dropped': Grounds;
  'private-import': { file: string };
  'mangled-mention': { written: string };
  /** `key` is null when the client sees no frontmatter at all. */
  'ignored-scope-key': { key: string | null };
  'dead-glob': { globs: string[] } | { setting: string };
  duplicate: { file: string; bytes: number };
  'context-dropped': LostContext;
  'context-cut': LostContext;
  'unread-folder': LostContext;
  'idle-scope': { kind: ScopeSlip['kind'] | 'eager-import'; written: string };
  'idle-setting': { detail: string };
  'flattened-symlink': { written: string };
  encoding: { kind: string; byte?: number };
  'invalid-settings': { detail: string };
  'assumed-setting': ManifestKey;
  'stale-path': { written: string; meant?: string };
  'stale-command': { written: string; meant?: string };
  /** `file` last defined it. */
  'stale-symbol': { written: string; file: string };
  'declared-reference': ManifestKey;
  'declared-source': ManifestKey;
  'line-target': { lines: number; limit: number };
  'contract-conflict': ManifestKey;
  contradiction: { file: string; line: number };
  'dead-suppression': { rule: string | null };
  'dead-baseline': { rule: string; file: string };
}

export type FindingData = RuleData[keyof RuleData];
