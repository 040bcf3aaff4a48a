import type { Terminal } from '../report/terminal.js';
import { printableJson, withoutLogCommands } from '../text/printable.js';

const DEFAULT_WIDTH = 100;
const LEAST_WIDTH = 40;

/** What renderers need to know about stdout. `COLUMNS`, `NO_COLOR` and `FORCE_COLOR` are obeyed. */
export function terminal(): Terminal {
  const { COLUMNS, NO_COLOR, FORCE_COLOR, TERM } = process.env;
  const { stdout, stderr } = process;
  const isTerminal = stdout.isTTY === true;
  // What goes into `less` or `head` ends up on the terminal that stderr has.
  const behindPipe = (stderr.isTTY && stderr.columns) || DEFAULT_WIDTH;
  return {
    width: Math.max(
      LEAST_WIDTH,
      (isTerminal && stdout.columns) || Number(COLUMNS) || Math.min(DEFAULT_WIDTH, behindPipe),
    ),
    color: !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : isTerminal && TERM !== 'dumb'),
  };
}

export type Renderers = Record<string, () => string | Promise<string>>;

/** A result as JSON, or through the renderer named by `format`. */
export async function render(format: string, result: unknown, renderers: Renderers): Promise<string> {
  const rendered = (await renderers[format]?.()) ?? printableJson(result);
  // Annotations are commands themselves, and their renderer starts each line with words of its own.
  const text = format === 'github' ? rendered : withoutLogCommands(rendered);
  return text === '' || text.endsWith('\n') ? text : `${text}\n`;
}

export async function emit(format: string, result: unknown, renderers: Renderers): Promise<void> {
  process.stdout.write(await render(format, result, renderers));
}
