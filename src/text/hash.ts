import canonicalize from 'canonicalize';

/** Node's cryptography is loaded on first use, since most calls of the hook hash nothing. */
export function startSha256(): import('node:crypto').Hash {
  return process.getBuiltinModule('node:crypto').createHash('sha256');
}

/** In hex. A string is hashed as UTF-8. */
export function sha256(data: string | Uint8Array): string {
  return startSha256().update(data).digest('hex');
}

/** RFC 8785 JSON: equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? 'null';
}

export function hashJson(value: unknown): string {
  return sha256(canonicalJson(value));
}
