import type { ChildProcessWithoutNullStreams } from 'node:child_process';
import { spawn } from 'node:child_process';
import { accessSync, constants, statSync } from 'node:fs';
import { delimiter, isAbsolute, join } from 'node:path';
import { type Readable, Writable } from 'node:stream';

/** How much of each output stream is kept. */
const MAX_OUTPUT_BYTES = 32 * 1024 * 1024;

export interface ProcessOptions {
  cwd?: string;
  env: NodeJS.ProcessEnv;
  timeoutSeconds: number;
  signal?: AbortSignal;
  /** Takes over the program's input and output, and writes what is to count as its output. */
  talk?(program: { stdin: Writable; stdout: Readable }, output: { stdout: Writable; stderr: Writable }): void;
}

export interface ProcessResult {
  /** Null when it was ended by a signal or never started. */
  code: number | null;
  timedOut: boolean;
  stdout: string;
  stderr: string;
  milliseconds: number;
}

/**
 * Runs a program with no input, in a process group of its own. The whole group is ended when the program exits,
 * when time is up, and when the signal aborts; in the last case the promise is rejected.
 */
export function runProcess(command: readonly string[], options: ProcessOptions): Promise<ProcessResult> {
  const { cwd, env, timeoutSeconds, signal, talk } = options;
  signal?.throwIfAborted();
  const started = performance.now();
  const child = spawn(command[0] as string, command.slice(1), {
    cwd,
    env,
    detached: process.platform !== 'win32',
    stdio: [talk ? 'pipe' : 'ignore', 'pipe', 'pipe'],
  }) as ChildProcessWithoutNullStreams;
  const [stdout, stderr] = [capture(), capture()];
  child.stderr.pipe(stderr.stream, { end: false });
  if (talk) talk(child, { stdout: stdout.stream, stderr: stderr.stream });
  else child.stdout.pipe(stdout.stream);
  let timedOut = false;
  let failure = '';

  function endGroup(): void {
    try {
      if (child.pid) process.kill(process.platform === 'win32' ? child.pid : -child.pid, 'SIGKILL');
    } catch {
      // The process has already gone.
    }
  }
  const timer = setTimeout(
    () => {
      timedOut = true;
      endGroup();
    },
    Math.min(timeoutSeconds * 1000, 2 ** 31 - 1),
  );
  signal?.addEventListener('abort', endGroup);
  child.on('error', (error) => {
    failure = error.message;
  });
  child.on('exit', () => {
    clearTimeout(timer);
    endGroup();
    // A process that left the group could hold the pipes open for ever.
    setTimeout(() => {
      child.stdout.destroy();
      child.stderr.destroy();
    }, 5000).unref();
  });

  return new Promise((resolve, reject) => {
    child.on('close', (code) => {
      clearTimeout(timer);
      signal?.removeEventListener('abort', endGroup);
      if (signal?.aborted) return reject(signal.reason);
      resolve({
        code: failure ? null : code,
        timedOut,
        stdout: stdout.text(),
        stderr: stderr.text() + failure,
        milliseconds: Math.round(performance.now() - started),
      });
    });
  });
}

function capture(): { stream: Writable; text(): string } {
  const chunks: Buffer[] = [];
  let size = 0;
  const stream = new Writable({
    write(chunk: Buffer, _, done) {
      size += chunk.length;
      if (size <= MAX_OUTPUT_BYTES) chunks.push(chunk);
      done();
    },
  });
  return { stream, text: () => Buffer.concat(chunks).toString() };
}

/** Where a command is on PATH. Relative entries are passed over, since they would search the repository. */
export function findOnPath(command: string, path = process.env.PATH ?? ''): string | null {
  return (
    path
      .split(delimiter)
      .filter(isAbsolute)
      .map((dir) => join(dir, command))
      .find(isProgram) ?? null
  );
}

export function isProgram(path: string): boolean {
  try {
    accessSync(path, constants.X_OK);
    return statSync(path).isFile();
  } catch {
    return false;
  }
}

export function isNodeScript(path: string): boolean {
  return /\.[cm]?js$/.test(path);
}

/** The last lines of a program's output, on one line, for a message. */
export function lastWords(output: string, lines = 3): string {
  return output
    .slice(-4000)
    .trim()
    .split(/\s*\n\s*/)
    .slice(-lines)
    .join(' | ')
    .slice(-400);
}
