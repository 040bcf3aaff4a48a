import { isUtf8 } from 'node:buffer';
import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { perObject } from '../../memo.js';
import { decodeUtf8 } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import { isGitDir } from '../../tree/checkout.js';
import { chain, child, dirname, isInside, relative, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { expandImports, type ImportReference, refuseUnusable } from '../model/imports.js';
import type { LoadContext } from '../model/loader.js';
import { isUsable } from '../model/parts.js';

/** Each hint file has these limits to itself. Its own text counts against none but the last. */
export const IMPORT_LIMITS = {
  hops: 3,
  /** Whatever looks like an import counts, even if it names no file. */
  references: 64,
  /** Of imported text, with the lines that goose puts around it. */
  bytes: 1024 * 1024,
  /** The imports of a larger file are left as text. */
  scannedBytes: 128 * 1024,
} as const;

/** Where a hint file is read. */
export interface HintPlace {
  /** Neither a link nor an import may leave this directory. */
  boundary: string;
  /** The ignore file that hides an import's target. */
  ignoredBy?(path: string): string | null;
}

type Mention = Omit<ImportReference, 'to'>;

const mentionsOf = perObject((bytes: Uint8Array) => findMentions(decodeUtf8(bytes)));

/** Sends one hint file and what it imports. Nothing is ever left out for having been sent before. */
export function loadHint(
  context: LoadContext,
  path: string,
  place: HintPlace,
  [reason, details]: [Reason, Details],
  ledger: Ledger,
): void {
  const { view } = context;
  if (!isUsable(view, path, ledger)) return;
  const refusal = refusePlace(view, path, place.boundary, 'link-outside') ?? refuseEncoding(view, path);
  if (refusal) {
    ledger.record(path, refusal);
    return;
  }
  ledger.send(path, reason, details);
  const find = (file: string) => findImports(view, file);
  expandImports(path, { find, refuse: createJudge(context, place) }, ledger);
}

function createJudge(context: LoadContext, { boundary, ignoredBy }: HintPlace) {
  const { view } = context;
  const spellings: string[] = [];
  let references: number = IMPORT_LIMITS.references;
  let room: number = IMPORT_LIMITS.bytes;

  return ({ written, to }: ImportReference, stack: readonly string[]): Verdict | null => {
    const unusable = refuseUnusable(context, to);
    const unlessMissing = (verdict: Verdict) => (unusable?.reason === 'import-missing' ? unusable : verdict);
    const overLimit = (limit: number) => unlessMissing(skipped('import-limit', { limit }));
    if (view.size(stack.at(-1) as string) > IMPORT_LIMITS.scannedBytes) return overLimit(IMPORT_LIMITS.scannedBytes);
    if (stack.length > IMPORT_LIMITS.hops) return unlessMissing(skipped('import-depth', { limit: IMPORT_LIMITS.hops }));
    if (room <= 0) return overLimit(IMPORT_LIMITS.bytes);
    if (references-- <= 0) return overLimit(IMPORT_LIMITS.references);
    if (unusable) return unusable;

    // A cycle is told by the spelling of the path, not by the file. So a file that imports itself is sent twice, and
    // an `@index.md` inside a file that was reached as `@index.md` is refused although it names another file.
    const spelling = written.replace(/\/(?:\.?\/)+/g, '/');
    spellings.length = stack.length - 1;
    if (spellings.includes(spelling)) return skipped('import-cycle');
    if (written.startsWith('/') || namesGitFolder(written)) return skipped('import-unsupported');
    const folder = dirname(child(dirname(stack.at(-1) as string), written));
    const misplaced =
      refusePlace(view, folder, boundary, 'import-outside') ?? refusePlace(view, to, boundary, 'import-outside');
    if (misplaced) return misplaced;
    const ignoreFile = ignoredBy?.(to);
    if (ignoreFile) return skipped('git-ignored', { cause: ignoreFile });

    const cost = view.size(to) + `--- Content from ${written} ---\n\n--- End of ${written} ---`.length;
    if (cost > room) {
      // The first import that does not fit ends all importing, even of smaller files.
      room = 0;
      return overLimit(IMPORT_LIMITS.bytes);
    }
    const undecodable = refuseEncoding(view, to);
    if (undecodable) return undecodable;
    room -= cost;
    spellings.push(spelling);
    return null;
  };
}

function refusePlace(view: FileView, path: string, boundary: string, outside: Reason): Verdict | null {
  const [top, real] = [view.realPath(boundary), view.realPath(path)];
  if (!isInside(top, real)) return skipped(outside, { cause: boundary });
  const isGitData = namesGitFolder(relative(top, real)) || chain(top, real).some((dir) => isGitDir(view, dir));
  return isGitData ? skipped(outside === 'link-outside' ? 'link-not-followed' : 'import-unsupported') : null;
}

function namesGitFolder(path: string): boolean {
  return /(?:^|\/)\.git(?:\/|$)/i.test(path);
}

function refuseEncoding(view: FileView, path: string): Verdict | null {
  const bytes = view.read(path);
  return bytes && isUtf8(bytes) ? null : skipped('bad-encoding');
}

/** A linked hint file imports from beside the link. An imported one is known by its real path, and imports from there. */
function findImports(view: FileView, path: string): ImportReference[] {
  // Past the size that goose scans, imports are found only to say why they are lost.
  const bytes = view.size(path) > 8 * IMPORT_LIMITS.scannedBytes ? null : view.read(path);
  if (!bytes?.includes(0x40)) return [];
  const mentions = mentionsOf(bytes);
  const dir = dirname(path);
  // References past the limit all share one fate, and a few are enough to show it.
  return mentions.slice(0, 4 * IMPORT_LIMITS.references).map((mention) => {
    const { written } = mention;
    const joined = written.startsWith('/') ? written : child(dir, written);
    const isReached = view.exists(joined);
    return { ...mention, to: isReached ? view.realPath(joined) : missingPath(view, resolve(dir, written)) };
  });
}

/** `absent/../x.md` leads nowhere, although `x.md` exists. */
function missingPath(view: FileView, lexical: string): string {
  return view.exists(lexical) ? child(lexical, 'absent') : lexical;
}

/** Markdown means nothing to goose: an `@` after white space counts, in a fence or a comment too. */
function findMentions(text: string): Mention[] {
  const lineAt = lineLocator(text);
  // The look behind is for Unicode's white space, whose property class would take long to compile.
  return [...text.matchAll(/@(?<![^\s\x85]@|\uFEFF@)([\w./-]+)/g)].flatMap(({ 1: word = '', index }) => {
    const written = trimToPath(word);
    return written ? [{ written, line: lineAt(index) }] : [];
  });
}

/** Up to the end of the last extension; else a capitalised name such as `Makefile`; else anything with a dot or slash. */
function trimToPath(word: string): string | undefined {
  const extension = [...word.matchAll(/(?<=.)\.[A-Za-z\d]+/g)].at(-1);
  if (extension) return word.slice(0, extension.index + extension[0].length);
  return /^[A-Z][\w-]*/.exec(word)?.[0] ?? (/[./]/.test(word) ? word : undefined);
}
