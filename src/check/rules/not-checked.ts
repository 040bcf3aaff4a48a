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
  explanation: `A folder that cannot be read may hold instructions, so it is an error and never an empty folder. A folder that git ignores, or that the check leaves alone, is not reported.

The files outside a sparse checkout are read from git. A clone made with \`--filter\` may lack them, and briefed does not fetch, so they are a warning.

A baseline cannot accept this finding, and \`--fix\` repairs nothing while it stands. Give the folder read permission, or run \`${PARTIAL_CLONE.remedy}\`.`,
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
