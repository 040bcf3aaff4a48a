// Kilo fills `{file:path}` and `{env:NAME}` in an instruction file as it does in its settings. In the project's
// files, a placeholder that it will not fill costs the whole file, without a warning, even in a code block.

import type { Ledger } from '../../briefing/ledger.js';
import { perObject } from '../../memo.js';
import { asBuffer, decodeUtf8 } from '../../text/decode.js';
import { lineLocator } from '../../text/lines.js';
import { dirname } from '../../tree/paths.js';
import { expandImports, type ImportReference, refuseUnusable, resolveWithHome } from '../model/imports.js';
import { isUsableUnchecked } from '../model/parts.js';
import { findPlaceholders, isConfined, type Placeholder } from '../opencode-family/config.js';
import type { FlavourContext, Pick } from '../opencode-family/flavour.js';

interface Located extends Placeholder {
  line: number;
  /** After a `$`, as in `${env:HOME}`. That is text in a project's file, and a placeholder in the user's own. */
  isEscaped: boolean;
}

export function sendFilled(launch: FlavourContext, { path, reason, details, isOwn }: Pick, ledger: Ledger): void {
  const { view, worktree, cwd } = launch;
  if (!isUsableUnchecked(view, path, ledger)) return;
  const boundary = worktree ?? cwd;
  const isOutside = (file: string) => !isOwn && view.exists(file) && !isConfined(boundary, view.realPath(file));
  if (isOutside(path)) {
    // Outside git, the search runs to `/` and can choose files that are then refused.
    if (!isConfined(boundary, path)) ledger.skip(path, worktree ? 'place-not-searched' : 'no-root');
    else ledger.skip(path, 'link-outside', { cause: boundary });
    return;
  }

  const bytes = view.read(path);
  const placeholders = (bytes ? locate(bytes) : []).filter(({ isEscaped }) => isOwn || !isEscaped);
  const target = ({ argument }: Placeholder) => resolveWithHome(launch, dirname(path), argument);
  const refused = placeholders.find((found) => (found.kind === 'env' ? !isOwn : isOutside(target(found))));
  if (refused) {
    ledger.skip(path, 'refused-reference', { key: refused.text });
    return;
  }
  ledger.send(path, reason, details);
  const references = placeholders
    .filter(({ kind }) => kind === 'file')
    .map((found): ImportReference => ({ written: found.argument, line: found.line, to: target(found) }));
  // What a placeholder brings in is not filled in its turn. One that names no file is replaced by nothing.
  let isTop = true;
  const find = () => {
    const found = isTop ? references : [];
    isTop = false;
    return found;
  };
  expandImports(path, { find, refuse: ({ to }) => refuseUnusable(launch, to) }, ledger);
}

const locate = perObject((bytes: Uint8Array): Located[] => {
  const buffer = asBuffer(bytes);
  if (!buffer.includes('{env:') && !buffer.includes('{file:')) return [];
  const text = decodeUtf8(bytes);
  const lineAt = lineLocator(text);
  return findPlaceholders(text).map((found) => ({
    ...found,
    line: lineAt(found.index),
    isEscaped: text[found.index - 1] === '$',
  }));
});
