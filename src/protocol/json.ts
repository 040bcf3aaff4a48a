// Reading and writing the JSON of other programs. What they wrote is never trusted to have a shape.
import { isRecord, parseData, valueAt } from '../text/structured.js';
import type { EncodedReply } from './exchange.js';

/** Undefined for text that is absent or not JSON. */
export function jsonOf(text: string | null | undefined): unknown {
  const parsed = parseData(text ?? '', 'json');
  return parsed.ok ? parsed.value : undefined;
}

export function fieldsOf(value: unknown): Record<string, unknown> {
  return isRecord(value) ? value : {};
}

export function recordsOf(value: unknown): Record<string, unknown>[] {
  return Array.isArray(value) ? value.filter(isRecord) : [];
}

export function stringOr<Other>(value: unknown, other: Other): string | Other {
  return typeof value === 'string' ? value : other;
}

/** A count or an amount, so never negative. */
export function numberAt(value: unknown, ...keys: string[]): number | null {
  const found = valueAt(value, ...keys);
  return typeof found === 'number' && found >= 0 ? found : null;
}

export function listAt(value: unknown, ...keys: string[]): unknown[] {
  const found = valueAt(value, ...keys);
  return Array.isArray(found) ? found : [];
}

/** Content is a string, or a list of blocks of which some have text. */
export function textsOf(content: unknown): string[] {
  return typeof content === 'string' ? [content] : recordsOf(content).flatMap(({ text }) => stringOr(text, []));
}

export function jsonReply(value: unknown): EncodedReply {
  return { contentType: 'application/json', body: JSON.stringify(value) };
}

/** Server-sent events. With `named`, each event is labelled with its own `type`. */
export function eventStream(events: readonly (Record<string, unknown> | string)[], named = false): EncodedReply {
  const encode = (event: (typeof events)[number]) =>
    typeof event === 'string'
      ? `data: ${event}\n\n`
      : `${named ? `event: ${event.type}\n` : ''}data: ${JSON.stringify(event)}\n\n`;
  return { contentType: 'text/event-stream', body: events.map(encode).join('') };
}
