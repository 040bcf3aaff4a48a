import type { FileView } from '../tree/view.js';
import type { Ledger } from './ledger.js';
import { isUsable } from './parts.js';

/** Like `isUsable`, for a client that opens a path without asking what it is: on a FIFO it waits for ever. */
export function isUsableUnchecked(view: FileView, path: string, ledger: Ledger): boolean {
  if (view.resolve(path).kind === 'special') ledger.fail('client-fails', { cause: path });
  return isUsable(view, path, ledger);
}
