/** How much of what two lines share is kept before the place where they part. */
const LEAD = 20;
/** In a longer run of changed lines, no line is looked at beside the others. */
const MAX_PAIRED = 200;

/**
 * A paragraph is often one line, and an edit near its end would not survive a clip to `width`. So a long line that
 * starts as its counterpart does loses that start instead.
 */
export function skipSharedStarts(lines: readonly string[], width: number): string[] {
  const runs: string[][] = [];
  for (const [at, line] of lines.entries()) {
    if (isChanged(line) && isChanged(lines[at - 1])) runs.at(-1)?.push(line);
    else runs.push([line]);
  }
  return runs.flatMap((run) =>
    run.map((line) => {
      if (line.length <= width || run.length > MAX_PAIRED) return line;
      const shared = Math.max(0, ...run.map((other) => (other[0] === line[0] ? 0 : firstDifference(line, other))));
      if (shared < width - LEAD) return line;
      const start = Math.max(1, shared - LEAD);
      return `${line[0]}…${line.slice(start).replace(/^[\uDC00-\uDFFF]/, '')}`;
    }),
  );
}

function isChanged(line: string | undefined): boolean {
  return line?.[0] === '+' || line?.[0] === '-';
}

/** The signs do not count. */
function firstDifference(a: string, b: string): number {
  let at = 1;
  while (at < a.length && a[at] === b[at]) at++;
  return at;
}
