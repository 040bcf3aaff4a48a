// A plan for a rollback, while it is being made.
import type { Repository } from '../../storage/repository.js';
import type { Content } from '../../tree/overlay.js';
import type { Workspace } from '../../tree/workspace.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { Move } from './moves.js';

export interface RollbackStep {
  /** `restore-keys` changes only `keys`. `keep` is a file that differs from the release and stays as it is. */
  action: 'restore' | 'restore-keys' | 'delete' | 'keep';
  path: string;
  keys: string[];
}

export interface Consent {
  /** Files other than instruction files that may be reverted or deleted. With true, all may. */
  restore: true | readonly string[];
  /** Files to leave as they are. */
  keep: readonly string[];
}

export interface RollbackDraft {
  repository: Repository;
  workspace: Workspace;
  consent: Consent;
  moves: Move[];
  steps: RollbackStep[];
  changes: Map<string, Content | null>;
  refusals: ReleaseRefusal[];
  existed(path: string): boolean;
}

export function startDraft(facts: Omit<RollbackDraft, 'steps' | 'changes' | 'refusals'>): RollbackDraft {
  return { ...facts, steps: [], changes: new Map(), refusals: [] };
}

export function propose(draft: RollbackDraft, path: string, content: Content | null, keys: string[] = []): void {
  const action = content === null ? 'delete' : keys.length > 0 ? 'restore-keys' : 'restore';
  const isKept = draft.consent.keep.includes(path);
  draft.steps = draft.steps.filter((step) => step.path !== path);
  draft.steps.push({ action: isKept ? 'keep' : action, path, keys });
  if (!isKept) draft.changes.set(path, content);
}
