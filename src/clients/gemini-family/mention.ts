/** The prompt with an `@path` before it. A backslash keeps white space and punctuation in the path. */
export function withMention(prompt: string, path: string | null): string {
  return path === null ? prompt : `@${path.replace(/[^\p{L}\p{N}/._@+=:%-]/gu, '\\$&')} ${prompt}`;
}
