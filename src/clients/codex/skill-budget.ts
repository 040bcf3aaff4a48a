// How Codex fits its list of skills into a number of tokens. A line costs a token for every four bytes that it begins.

export interface Line {
  /** The line without its description. */
  frame: string;
  description: string;
}

/**
 * What is left of each description, or null for a line that is left out. Names come first, in order. What remains is
 * dealt out to the descriptions one character at a time, so that each keeps about as much.
 */
export function shareBudget(lines: readonly Line[], tokens: number): (string | null)[] {
  const cost = (bytes: number) => Math.ceil(bytes / 4);
  const sizes = lines.map(({ frame }) => Buffer.byteLength(frame));
  const whole = lines.map(
    ({ description }, at) => (sizes[at] as number) + (description ? Buffer.byteLength(description) + 1 : 0),
  );
  if (whole.reduce((sum, bytes) => sum + cost(bytes), 0) <= tokens) return lines.map(({ description }) => description);

  let left = tokens;
  const fits = (price: number) => {
    if (price > left) return false;
    left -= price;
    return true;
  };
  const named = sizes.map((bytes) => fits(cost(bytes)));
  if (named.includes(false)) return named.map((isNamed) => (isNamed ? '' : null));

  const growing = lines.map(({ description }, at) => ({
    characters: [...description],
    kept: 0,
    bytes: sizes[at] as number,
  }));
  for (let open = growing; open.length > 0; ) {
    open = open.filter((line) => {
      const next = line.characters[line.kept];
      const bytes = line.bytes + Buffer.byteLength(next ?? '') + Number(line.kept === 0);
      if (next === undefined || !fits(cost(bytes) - cost(line.bytes))) return false;
      line.bytes = bytes;
      line.kept++;
      return true;
    });
  }
  return growing.map(({ characters, kept }) => characters.slice(0, kept).join(''));
}
