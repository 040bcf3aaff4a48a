import type { Briefing, ContextState, Trigger } from '../briefing/types.js';
import { findLoader } from '../clients/select.js';
import { sayDirectory } from './reasons.js';

export const ACTIONS: Record<Trigger, string> = {
  read: 'reading',
  shell: 'running cat on',
  write: 'writing',
  mention: 'a mention of',
};

const STATE_WORDS: Record<ContextState, string> = {
  fresh: '',
  compacted: ', once the conversation is compacted',
  subagent: ', as the default sub-agent gets it',
};

export function titleOf(client: string): string {
  return findLoader(client)?.title ?? client;
}

/** A client's title, with its version when `among` has another version of it. */
export function nameAmong({ client, version }: Briefing, among: readonly Briefing[]): string {
  return among.some((other) => other.client === client && other.version !== version)
    ? `${titleOf(client)} ${version}`
    : titleOf(client);
}

/** `Launched in pkg/, after reading pkg/a.ts`. */
export function saySituation({ cwd, target, trigger, state = 'fresh' }: Briefing): string {
  return `Launched in ${sayDirectory(cwd)}${target === null ? '' : `, after ${ACTIONS[trigger ?? 'read']} ${target}`}${STATE_WORDS[state]}`;
}

/** Empty in git, where the root needs no explaining. */
export function sayRoot({ root, in_git }: { root: string; in_git?: boolean }): string[] {
  return in_git === false ? [`There is no git repository here, so the root is ${root}.`] : [];
}

/** What an answer takes for granted. */
export function sayAssumptions({ trusted }: Briefing, home: boolean): string {
  return `Assumes ${trusted ? 'a trusted' : 'an untrusted'} folder, and ${home ? 'counts' : 'leaves out'} your own files and settings`;
}
