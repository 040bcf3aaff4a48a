/** From `start` up to, but not including, `end`. */
export type Range = [start: number, end: number];

/** Sorted, with ranges that touch or overlap joined and empty ones dropped. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  let last: Range | undefined;
  (isSorted(ranges) ? ranges : ranges.toSorted((a, b) => a[0] - b[0])).forEach(({ 0: start, 1: end }) => {
    if (end <= start) return;
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else {
      last = [start, end];
      merged.push(last);
    }
  });
  return merged;
}

/** Like `mergeRanges`, for a few sorted ranges and many. It spares the sort. */
export function joinRanges(few: readonly Range[], many: readonly Range[]): Range[] {
  const all: Range[] = [];
  let at = 0;
  for (const range of few) {
    while (at < many.length && (many[at] as Range)[0] < range[0]) all.push(many[at++] as Range);
    all.push(range);
  }
  return mergeRanges(all.concat(many.slice(at)));
}

function isSorted(ranges: readonly Range[]): boolean {
  for (let at = 1; at < ranges.length; at++) if ((ranges[at - 1] as Range)[0] > (ranges[at] as Range)[0]) return false;
  return true;
}

/** The parts of `[0, size)` that the ranges leave out. */
export function invertRanges(ranges: readonly Range[], size: number): Range[] {
  const gaps: Range[] = [];
  let at = 0;
  for (const { 0: start, 1: end } of mergeRanges(ranges)) {
    if (at < start && at < size) gaps.push([at, Math.min(start, size)]);
    at = end;
  }
  if (at < size) gaps.push([at, size]);
  return gaps;
}

export function totalLength(ranges: readonly Range[]): number {
  return ranges.reduce((sum, [start, end]) => sum + end - start, 0);
}

/** Whether one of the ranges, which must be sorted and apart, holds the position. */
export function covers(ranges: readonly Range[], position: number): boolean {
  let low = 0;
  let high = ranges.length - 1;
  while (low <= high) {
    const middle = (low + high) >> 1;
    const { 0: start, 1: end } = ranges[middle] as Range;
    if (position < start) high = middle - 1;
    else if (position >= end) low = middle + 1;
    else return true;
  }
  return false;
}
