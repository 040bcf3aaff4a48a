// Standard output and error. Node takes milliseconds to set up either as a stream, so that is put off.
import { writeSync } from 'node:fs';
import { errorCode, errorMessage } from '../errors.js';

const opened = new Set<NodeJS.WriteStream>();

/** A reader that has seen enough, such as `head`, is no error. The command still ends with its own exit code. */
function failToPrint(error: unknown): void {
  if (errorCode(error) === 'EPIPE') return;
  stderr().write(`briefed: cannot write the output: ${errorMessage(error)}\n`);
  process.exit(2);
}

function open(stream: NodeJS.WriteStream, onError: (error: unknown) => void): NodeJS.WriteStream {
  if (!opened.has(stream)) opened.add(stream.on('error', onError));
  return stream;
}

export function stdout(): NodeJS.WriteStream {
  return open(process.stdout, failToPrint);
}

export function stderr(): NodeJS.WriteStream {
  return open(process.stderr, () => {});
}

export function stdoutIsTerminal(): boolean {
  return process.getBuiltinModule('node:tty').isatty(1);
}

/** What goes into `less` or `head` ends up on the terminal that stderr has. */
export function widthBehindPipe(): number {
  return (process.getBuiltinModule('node:tty').isatty(2) && stderr().columns) || Number.POSITIVE_INFINITY;
}

export function print(text: string): void {
  // A Windows console takes its text only through the stream.
  if (process.platform === 'win32' || opened.size > 0) {
    stdout().write(text);
    return;
  }
  const bytes = Buffer.from(text);
  let written = 0;
  try {
    while (written < bytes.length) written += writeSync(1, bytes, written);
  } catch (error) {
    if (errorCode(error) === 'EAGAIN') stdout().write(bytes.subarray(written));
    else failToPrint(error);
  }
}

/** True when nothing that was printed can still be on its way. */
export function isAllPrinted(): boolean {
  return opened.size === 0;
}
