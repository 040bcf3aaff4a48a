/** Stands in a word for a part that is known only once the command runs. */
export const UNKNOWN = '\0';

/** Stands for the name of a file that a program chooses. */
export const ANY_NAME = '…';

/** `erase` takes all that a directory holds with it. `touch` gives a path to a program that may or may not write it. */
export type Access = 'read' | 'write' | 'erase' | 'touch';

/** One thing that a tool call would do. Paths are absolute. */
export type Intent =
  | { kind: Access; path: string }
  /** With `startsAnywhere`, the words are another program's arguments. */
  | { kind: 'run'; words: readonly string[]; startsAnywhere?: boolean }
  | { kind: 'connect'; host: string };

/** The hosts of the URLs in a text. */
export function hostsIn(text: string): string[] {
  return [...text.matchAll(/:\/\/([^\s/?#"'`<>()]+)/g)].flatMap(({ 1: authority = '' }) =>
    // Programs disagree on whether a backslash ends the host, so both readings count.
    [...new Set([authority, authority.split('\\')[0] ?? ''])].map(hostOf),
  );
}

/** The host of `user@host:port`, spelled as a resolver would take it. */
export function hostOf(authority: string): string {
  const written = authority.slice(authority.lastIndexOf('@') + 1).replace(/(?<=^[^[]*|\]):.*$/s, '');
  const url = `http://${written}`;
  return (URL.canParse(url) && !written.includes(UNKNOWN) ? new URL(url).hostname : written.toLowerCase()).replace(
    /\.$/,
    '',
  );
}

/** The files that a unified diff, or a text in the format of `apply_patch`, changes. */
export function patchedFiles(patch: string): string[] {
  const headers = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm;
  const pairs = /^--- (?:a\/)?([^\t\n]+).*\n\+\+\+ (?:b\/)?([^\t\n]+)/gm;
  return [...patch.matchAll(headers), ...patch.matchAll(pairs)].flatMap((match) =>
    match.slice(1).map((path) => path.trim()),
  );
}
