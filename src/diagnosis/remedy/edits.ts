import { groupBy } from '../../memo.js';
import { decodeText, detectEncoding } from '../../text/decode.js';
import { type Content, contentIn, withChanges } from '../../tree/overlay.js';
import { relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { replaceInBytes } from './edit-bytes.js';

/** One mechanical change to the repository. */
export type Edit =
  /** Replaces `from` on one line: at `column` when that is given, else its first occurrence there. */
  | { kind: 'replace'; path: string; line: number; column?: number; from: string; to: string }
  | { kind: 'rename'; path: string; to: string }
  | { kind: 'create'; path: string; text: string }
  /** Adds a paragraph at the end. */
  | { kind: 'append'; path: string; text: string }
  /** Makes a symbolic link. `target` is what the link holds, so it starts from the link's own directory. */
  | { kind: 'link'; path: string; target: string };

/** What a file holds after all its edits but a rename. Null when they do not fit it, or each other. */
export function applyEdits(held: Content | null, edits: readonly Edit[]): Content | null {
  const distinct = [...new Map(edits.map((edit) => [JSON.stringify(edit), edit])).values()];
  const [first, second] = distinct;
  if (distinct.some(({ kind }) => kind === 'link'))
    return first?.kind === 'link' && !second && !held ? { kind: 'link', bytes: Buffer.from(first.target) } : null;
  const created = distinct.flatMap((edit) => (edit.kind === 'create' ? edit.text : []));
  // Only files of imports can be joined.
  if (created.length > 0)
    return held || (second && !created.every((text) => text.startsWith('@')))
      ? null
      : { kind: 'file', bytes: Buffer.from(created.join('')) };
  if (held?.kind !== 'file') return null;
  const bytes = replaceInBytes(
    held.bytes,
    distinct.filter((edit) => edit.kind === 'replace'),
  );
  const added = distinct.flatMap((edit) => (edit.kind === 'append' ? edit.text : []));
  if (!bytes || added.length === 0) return bytes && { ...held, bytes };
  if (detectEncoding(bytes).startsWith('utf-16')) return null;
  const text = decodeText(bytes);
  const gap = text === '' || /\n\r?\n$/.test(text) ? '' : text.endsWith('\n') ? '\n' : '\n\n';
  const tail = `${gap}${added.join('\n')}\n`.replaceAll('\n', text.includes('\r\n') ? '\r\n' : '\n');
  return { ...held, bytes: Buffer.concat([bytes, Buffer.from(tail)]) };
}

/** The workspace after edits that rename nothing. Null when one does not fit. */
export function withEdits(workspace: Workspace, edits: readonly Edit[]): Workspace | null {
  const { root } = workspace;
  const byFile = groupBy(edits, ({ path }) => relative(root, resolve(root, path)));
  const changes = new Map([...byFile].map(([name, own]) => [name, applyEdits(contentIn(workspace, name), own)]));
  return [...changes.values()].includes(null) ? null : withChanges(workspace, changes);
}
