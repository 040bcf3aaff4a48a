import { listOf } from '../../text/words.js';
import { type Gap, PARTIAL_CLONE, unreadableFolders } from '../../tree/gaps.js';
import { child } from '../../tree/paths.js';
import { findPrivate } from '../../tree/privacy.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { show } from '../sightings.js';

export const notCheckedRule: Rule = {
  id: 'not-checked',
  severity: 'error',
  summary: 'A folder or a file that could not be read',
  quotesNothing: true,
};

/** What the other rules have met and could not read. */
export function findUnread(context: RuleContext): { fault: Fault; gap: Gap }[] {
  const { workspace } = context;
  const folders = (workspace.unreadableFolders?.() ?? []).filter((dir) => context.counts(child(dir, 'any-file')));
  const ignored = findPrivate(workspace, folders);
  const unread = folders
    .filter((dir) => !ignored.has(dir))
    .map((path): { fault: Fault; gap: Gap } => {
      const name = show(context, path);
      const message = 'This folder cannot be read, so whatever it holds was not checked.';
      const remedy = 'Give it read and search permission.';
      return { fault: { path, line: 1, subject: '', message, remedy }, gap: unreadableFolders([name]) };
    });
  const withheld = workspace.withheld?.() ?? [];
  const path = withheld.find(context.owns);
  if (path === undefined) return unread;
  const names = withheld.map((one) => show(context, one));
  const fault: Fault = {
    severity: 'warning',
    atWorst: 'error',
    path,
    line: 1,
    subject: '',
    message: `The sparse checkout leaves out ${listOf(names, 5)}, which could not be read: ${PARTIAL_CLONE.detail}.`,
    remedy: `Run ${PARTIAL_CLONE.remedy}.`,
  };
  return [...unread, { fault, gap: PARTIAL_CLONE }];
}
