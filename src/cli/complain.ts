import { wrap } from '../report/terminal.js';
import { printable } from '../text/printable.js';

/** Writes a message to stderr: broken between words for a terminal, and otherwise as one line for a log. */
export function complain(message: string): void {
  const stream = process.stderr;
  const line = `briefed: ${printable(message)}`;
  stream.write(`${stream.isTTY && stream.columns > 0 ? wrap(line, stream.columns, '', '  ') : line}\n`);
}
