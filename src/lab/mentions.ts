// The paths that a file could mean, read more loosely than any client would.

/** Everything after an `@` or in a `{file:...}` that could be a path, in each way that it could be read. */
export function pathsInProse(text: string): string[] {
  const found = new Set<string>();
  for (const [, written = ''] of text.matchAll(/(?:@|\{file:)((?:\\ |[^\s\0]){1,1024})/g)) {
    const whole = written.replaceAll('\\ ', ' ');
    found.add(written).add(whole);
    for (const { index } of whole.matchAll(/[^\p{L}\p{N}/]/gu)) if (index > 0) found.add(whole.slice(0, index));
  }
  return [...found];
}

/** The quoted strings and bare words of a settings file in any format. */
export function wordsInSettings(text: string): string[] {
  const matches = text.matchAll(/"([^"\n\0]{1,300})"|'([^'\n\0]{1,300})'|([^\s"',[\]\0]{1,300})/g);
  return [...new Set([...matches].map(([, double, single, bare]) => double ?? single ?? bare ?? ''))];
}
