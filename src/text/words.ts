/** With commas between thousands. `toLocaleString` would load ICU's number data, which is slow. */
export function formatNumber(value: number): string {
  return String(value).replace(/\B(?=(\d{3})+$)/g, ',');
}

/** `1 file`, `2 files`. */
export function count(value: number, noun: string, plural = `${noun}s`): string {
  return `${formatNumber(value)} ${value === 1 ? noun : plural}`;
}

/** `a, b and c`. Past `most` items it ends in `and 3 more`, but never in `and 1 more`. */
export function listOf(items: readonly string[], most = Number.POSITIVE_INFINITY, conjunction = 'and'): string {
  const shown =
    items.length > most + 1 ? [...items.slice(0, most), `${formatNumber(items.length - most)} more`] : items;
  return shown.length < 2 ? shown.join('') : `${shown.slice(0, -1).join(', ')} ${conjunction} ${shown.at(-1)}`;
}

/** Names `path` in a sentence about the file `subject`. Beside a nested file, a bare name would seem to lie there too. */
export function sayFile(path: string, subject: string): string {
  return !path.includes('/') && subject.includes('/') ? `the root's ${path}` : path;
}
