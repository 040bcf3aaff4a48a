import type { Ledger } from '../../briefing/ledger.js';
import { child, isInside } from '../../tree/paths.js';
import { isUsable } from '../model/parts.js';
import { documentOf } from './document.js';
import { cutMemoryIndex } from './limits.js';
import type { ClaudeRun } from './run.js';
import { MAX_FILE_BYTES } from './search.js';

/** The index of the notes that the client keeps for each repository. It comes last, and its imports are plain text. */
export function sendMemoryIndex({ view, settings, behaviour, context }: ClaudeRun, ledger: Ledger): void {
  const path = settings.memoryDir && child(settings.memoryDir, 'MEMORY.md');
  const bytes = path && isUsable(view, path, ledger) && view.size(path) <= MAX_FILE_BYTES && view.read(path);
  if (!bytes) return;
  const document = documentOf(bytes, behaviour);
  const cut = cutMemoryIndex(document);
  if (context.home === null || !isInside(context.home, path)) {
    const text = cut ? documentOf(bytes.subarray(0, cut.at), behaviour).content : document.content;
    const verdict = cut
      ? ({
          status: 'truncated',
          reason: 'too-large',
          limit: cut.limit,
          detail: sayLines(text, document.content),
        } as const)
      : ({ status: 'loaded', reason: 'configured' } as const);
    const named = { kind: 'memory', name: 'MEMORY.md', setting: 'autoMemoryDirectory' } as const;
    if (text !== '') ledger.context.push({ ...named, path, ...verdict, text, whole: document.content });
    return;
  }
  ledger.send(path, cut?.reason ?? 'user-file', {
    stripped: document.stripped,
    ...(cut && { cutAt: cut.at, limit: cut.limit }),
  });
}

function sayLines(sent: string, whole: string): string {
  return `it is cut after line ${sent.split('\n').length} of ${whole.split('\n').length}`;
}
