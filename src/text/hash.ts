import { createHash } from 'node:crypto';
import canonicalize from 'canonicalize';

/** In hex. A string is hashed as UTF-8. */
export function sha256(data: string | Uint8Array): string {
  return createHash('sha256').update(data).digest('hex');
}

/** RFC 8785 JSON: equal values give equal text, whatever the order of their keys. */
export function canonicalJson(value: unknown): string {
  return canonicalize(value) ?? 'null';
}

export function hashJson(value: unknown): string {
  return sha256(canonicalJson(value));
}
