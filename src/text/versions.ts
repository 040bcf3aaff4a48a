const VERSION = /^(\d+)\.(\d+)\.(\d+)(-[\w.-]+)?$/;

/** An exact version such as `2.1.358` or `0.9.0-beta.1`. Ranges and tags are not versions. */
export function isVersion(text: string): boolean {
  return VERSION.test(text);
}

export function compareVersions(a: string, b: string): number {
  const [left, right] = [VERSION.exec(a), VERSION.exec(b)];
  for (const part of [1, 2, 3]) {
    const difference = Number(left?.[part] ?? 0) - Number(right?.[part] ?? 0);
    if (difference !== 0) return difference;
  }
  const [leftTag, rightTag] = [left?.[4], right?.[4]];
  if (!leftTag || !rightTag) return Number(!leftTag) - Number(!rightTag);
  return leftTag.localeCompare(rightTag, 'en', { numeric: true });
}

/** The closest of `known`. The older one wins a tie. */
export function nearestVersion(version: string, known: readonly string[]): string | undefined {
  if (known.includes(version)) return version;
  const position = (text: string) =>
    (text.match(/\d+/g) ?? ([] as string[]))
      .concat('0', '0', '0')
      .slice(0, 3)
      .reduce((sum, part) => sum * 1e4 + Number(part), 0);
  const distance = (other: string) => Math.abs(position(other) - position(version));
  return known.toSorted((a, b) => distance(a) - distance(b) || compareVersions(a, b))[0];
}
