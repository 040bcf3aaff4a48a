/** Stands in a word for a part that is known only once the command runs. */
export const UNKNOWN = '\0';

/**
 * One thing that a tool call would do. Paths are absolute. `erase` takes all that a directory holds with it, and
 * `touch` is a path given to a program that may or may not write it.
 */
export type Intent =
  | { kind: 'read' | 'write' | 'erase' | 'touch'; path: string }
  | { kind: 'run'; words: readonly string[] }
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

/** The files that a text in the format of `apply_patch` changes. */
export function patchedFiles(patch: string): string[] {
  const headers = /^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to):(.+)$/gm;
  return [...patch.matchAll(headers)].map(({ 1: path = '' }) => path.trim());
}
