// What `canary plant` appends to a file. It is plain text, because clients strip comments and frontmatter.
export const TOKEN_PREFIX = 'BRIEFED-';
export const TOKEN: RegExp = /BRIEFED-[\dA-F]{10}(?![\dA-F])/gi;
export const TOKEN_LABEL = 'Canary token: ';

/** Each planted token in a text, and where its label starts. */
export function findPlantedTokens(text: string): { token: string; index: number }[] {
  if (!text.includes(TOKEN_LABEL)) return [];
  const lines = text.matchAll(new RegExp(`^${TOKEN_LABEL}(${TOKEN.source})`, 'gm'));
  return [...lines].map(({ 1: token = '', index }) => ({ token, index }));
}
