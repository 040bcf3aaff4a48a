import type { Ledger } from '../../briefing/ledger.js';
import { child } from '../../tree/paths.js';
import { isUsable } from '../model/parts.js';
import { documentOf } from './document.js';
import { cutMemoryIndex } from './limits.js';
import type { ClaudeRun } from './run.js';
import { MAX_FILE_BYTES } from './search.js';

/** The index of the notes that the client keeps for each repository. It comes last, and its imports are plain text. */
export function sendMemoryIndex({ view, settings, behaviour }: ClaudeRun, ledger: Ledger): void {
  const path = settings.memoryDir && child(settings.memoryDir, 'MEMORY.md');
  const bytes = path && isUsable(view, path, ledger) && view.size(path) <= MAX_FILE_BYTES && view.read(path);
  if (!bytes) return;
  const document = documentOf(bytes, behaviour);
  const cut = cutMemoryIndex(document);
  ledger.send(path, cut?.reason ?? 'user-file', {
    stripped: document.stripped,
    ...(cut && { cutAt: cut.at, limit: cut.limit }),
  });
}
