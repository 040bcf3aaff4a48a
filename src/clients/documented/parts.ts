// Parts of the loader models that rest on a vendor's documentation alone. What a vendor leaves unsaid is `unknown`.

import { type Details, type Ledger, type SendDetails, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import type { Trigger } from '../../briefing/types.js';
import { once, perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import { findCode } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { chain, child, dirname, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { findUp } from '../../tree/walk.js';
import type { LoadContext, Touch } from '../model/loader.js';
import { isUsable, judgeName, readText } from '../model/parts.js';

/** No vendor says whether a shell command counts as working on a file. */
export const FILE_TRIGGERS: readonly Trigger[] = ['read', 'write', 'mention'];

export function undocumented(details: Details = {}): Verdict {
  return { ...details, status: 'unknown', reason: 'undocumented' };
}

/** An editor or a service has the whole repository open. The launch directory is where in it the work is. */
export function openProject({ view, cwd }: LoadContext, ledger: Ledger): string {
  ledger.projectRoot = findUp(view, cwd, ['.git']);
  return ledger.projectRoot ?? cwd;
}

/** True for a regular file. No vendor says what becomes of a link, so that is recorded as unknown. */
export function isPlainFile(view: FileView, path: string, ledger: Ledger): boolean {
  if (!isUsable(view, path, ledger)) return false;
  if (view.entryKind(path) === 'link') ledger.record(path, undocumented({ cause: view.realPath(path) }));
  return view.entryKind(path) !== 'link';
}

/** Sends a file after a touch, if the vendor names that kind of touch. */
export function sendAfter(
  touch: Touch,
  triggers: readonly Trigger[],
  path: string,
  reason: Reason,
  ledger: Ledger,
  details: SendDetails = {},
): boolean {
  if (triggers.includes(touch.trigger) && touch.kind !== 'dir') return ledger.send(path, reason, details);
  ledger.record(path, undocumented(details));
  return false;
}

/** The verdict on a name that the vendor does not list, or null. Whether case matters is never said. */
export function judgeDocumentedName(path: string, names: readonly string[]): Verdict | null {
  const verdict = judgeName(path, names, skipped('name-not-read'));
  return verdict?.reason === 'wrong-case' ? undocumented({ cause: verdict.cause }) : verdict;
}

interface Mention {
  written: string;
  line: number;
}

const mentionsOf = perObject((bytes: Uint8Array): Mention[] => {
  const text = decodeUtf8(bytes);
  const lineAt = lineLocator(text);
  const code = once(() => findCode(text).ranges);
  return [...text.matchAll(/@(?<![^\s(]@)([^\s)]{0,1024}[^\s).,:;!?])/g)]
    .filter(({ index, 1: written = '' }) => /[./]/.test(written) && !covers(code(), index))
    .map(({ index, 1: written = '' }) => ({ written, line: lineAt(index) }));
});

/** The `@path` words of a file that stand outside code. */
export function findMentions(view: FileView, path: string): Mention[] {
  const bytes = view.read(path);
  return bytes?.includes(0x40) ? mentionsOf(bytes) : [];
}

/** For a vendor that does not say whether `@path` brings in a file. */
export function doubtMentions(view: FileView, path: string, root: string, ledger: Ledger): void {
  for (const { written } of findMentions(view, path)) {
    const to = [dirname(path), root].map((dir) => resolve(dir, written)).find((one) => view.isFile(one));
    if (to !== undefined) ledger.record(to, undocumented({ importedBy: path }));
  }
}

/** Whether a file has more characters than `limit`, without decoding one that cannot or must. */
export function isLongerThan(view: FileView, path: string, limit: number): boolean {
  const size = view.size(path);
  return size > limit && (size > limit * 4 || readText(view, path).length > limit);
}

/** The directories under `top` that a touch enters and that the launch in `cwd` has not covered, outermost first. */
export function enteredBy({ path, kind }: Touch, top: string, cwd: string): string[] {
  return chain(top, kind === 'dir' ? path : dirname(path)).filter((dir) => !isInside(dir, cwd));
}

/** The verdict on a file outside the project, or null. */
export function judgeOutside(path: string, root: string): Verdict | null {
  return isInside(root, path) ? null : skipped('above-root', { cause: child(root, '.git') });
}
