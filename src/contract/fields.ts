// Lenient reads of JSON that another program wrote.
import { valueAt } from '../text/structured.js';

/** A count or an amount, so never negative. */
export function numberAt(value: unknown, ...keys: string[]): number | null {
  const found = valueAt(value, ...keys);
  return typeof found === 'number' && found >= 0 ? found : null;
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = valueAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}
