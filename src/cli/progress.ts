import type { Watched } from '../lab/options.js';
import { printable, withoutLogCommands } from '../text/printable.js';

const PIPE_INTERVAL_MS = 15_000;
const SIGNALS = { SIGHUP: 129, SIGINT: 130, SIGTERM: 143 } as const;

/**
 * Runs a slow task with its progress on stderr: a spinner on a terminal, every line in CI, and otherwise the newest
 * line now and then. A signal aborts the task, which cleans up after itself before the process ends.
 */
export async function withProgress<Result>(task: (running: Required<Watched>) => Promise<Result>): Promise<Result> {
  const controller = new AbortController();
  let exitCode = 0;
  const listeners = Object.entries(SIGNALS).map(([name, code]) => {
    const listener = () => {
      exitCode = code;
      controller.abort();
    };
    process.on(name, listener);
    return () => process.off(name, listener);
  });
  const spinner = process.stderr.isTTY
    ? (await import('yocto-spinner')).default({ stream: process.stderr, handleSignals: false })
    : null;
  let unsaid = '';
  const say = () => {
    if (unsaid) process.stderr.write(`${unsaid}\n`);
    unsaid = '';
  };
  const timer = setInterval(say, PIPE_INTERVAL_MS).unref();
  const onProgress = (message: string) => {
    if (spinner) spinner.start().text = printable(message);
    else unsaid = withoutLogCommands(printable(message));
    if (process.env.CI) say();
  };
  try {
    return await task({ signal: controller.signal, onProgress });
  } finally {
    clearInterval(timer);
    spinner?.stop();
    for (const remove of listeners) remove();
    if (controller.signal.aborted) {
      process.stderr.write('briefed: interrupted\n');
      process.exit(exitCode);
    }
  }
}
