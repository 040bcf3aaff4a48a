/** From `start` up to, but not including, `end`. */
export type Range = [start: number, end: number];

/** Sorted, with ranges that touch or overlap joined and empty ones dropped. */
export function mergeRanges(ranges: readonly Range[]): Range[] {
  const merged: Range[] = [];
  for (const [start, end] of ranges.toSorted((a, b) => a[0] - b[0])) {
    const last = merged.at(-1);
    if (end <= start) continue;
    if (last && start <= last[1]) last[1] = Math.max(last[1], end);
    else merged.push([start, end]);
  }
  return merged;
}

/** The parts of `[0, size)` that the ranges leave out. */
export function invertRanges(ranges: readonly Range[], size: number): Range[] {
  const gaps: Range[] = [];
  let at = 0;
  for (const [start, end] of mergeRanges(ranges)) {
    gaps.push([at, Math.min(start, size)]);
    at = end;
  }
  return mergeRanges([...gaps, [at, size]]);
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
    const [start, end] = ranges[middle] as Range;
    if (position < start) high = middle - 1;
    else if (position >= end) low = middle + 1;
    else return true;
  }
  return false;
}
