/** A rough count of tokens: one for every four bytes of UTF-8. Always show it as an estimate. */
export function estimateTokens(bytes: number): number {
  return Math.ceil(bytes / 4);
}
