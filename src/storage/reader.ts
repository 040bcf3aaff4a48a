// Reads a stored format. Fields that a later release adds are let through; a later version is refused by name.
import type * as z from 'zod/mini';
import { BriefedError } from '../errors.js';
import { findMishap } from '../text/mishaps.js';
import { type DataFormat, parseData, valueAt } from '../text/structured.js';

export type Reader<Value> = (source: string, name: string) => Value;

export function reader<Value>(schema: string, shape: z.ZodMiniType, format: DataFormat = 'json'): Reader<Value> {
  return (source, name) => {
    const damaged = (fault: string) => new BriefedError('damaged', `${name} ${fault}`);
    const restore = 'restore it from git';
    if (/^<{7} /m.test(source))
      throw damaged('holds a merge conflict; take one side whole, then qualify and promote the merge');
    if (source.trim() === '') throw damaged(`is empty; ${restore}`);
    const mishap = format === 'yaml' && findMishap(source);
    if (mishap) throw damaged(`is damaged on line ${mishap.line}: ${mishap.message}, or ${restore}`);
    const parsed = parseData(source, format);
    if (!parsed.ok) throw damaged(`is damaged on line ${parsed.line ?? 1} (${parsed.message}); ${restore}`);
    const found = valueAt(parsed.value, 'schema') ?? valueAt(parsed.value, '$schema');
    if (found !== schema) {
      const family = (id: unknown) => String(id).replace(/\d+$/, '');
      if (family(found) !== family(schema)) throw damaged(`is not ${schema}; ${restore}`);
      throw new BriefedError('newer-format', `${name} is ${found}, but this briefed reads ${schema}; upgrade briefed`);
    }
    const [issue] = shape.safeParse(parsed.value).error?.issues ?? [];
    if (!issue) return parsed.value as Value;
    const value = issue.path.reduce((held, key) => (held as Record<PropertyKey, unknown>)[key], parsed.value);
    const fault = issue.code === 'custom' ? issue.message : (value ?? '') === '' ? 'is missing' : 'is not usable';
    throw damaged(`is damaged: ${issue.path.join('.')} ${fault}; ${restore}`);
  };
}
