import { asBuffer } from './decode.js';

/** A function from an index into `text` to its line number, counted from 1. */
export function lineLocator(text: string): (index: number) => number {
  let starts: number[] | undefined;
  return (index) => {
    starts ??= lineStarts(text);
    let low = 0;
    let high = starts.length;
    while (low < high) {
      const middle = (low + high) >> 1;
      if ((starts[middle] as number) <= index) low = middle + 1;
      else high = middle;
    }
    return low;
  };
}

/** The line, counted from 1, that holds a byte. */
export function lineOfByte(bytes: Uint8Array, offset: number): number {
  const buffer = asBuffer(bytes);
  let line = 1;
  for (let at = buffer.indexOf(10); at >= 0 && at < offset; at = buffer.indexOf(10, at + 1)) line++;
  return line;
}

/** The index at which each line starts. */
export function lineStarts(text: string): number[] {
  const starts = [0];
  for (let at = text.indexOf('\n'); at >= 0; at = text.indexOf('\n', at + 1)) starts.push(at + 1);
  return starts;
}
