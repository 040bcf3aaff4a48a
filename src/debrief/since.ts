import { misuse } from '../errors.js';

const SECONDS = { m: 60, h: 3600, d: 86_400, w: 604_800 } as const;
const SPAN = /^(\d+) ?(m(?:in(?:ute)?s?)?|h(?:ours?)?|d(?:ays?)?|w(?:eeks?)?)(?: ago)?$/;

/** In milliseconds since 1970. A day starts at local midnight. */
export function parseSince(typed: string, now: number = Date.now()): number {
  const text = typed.trim();
  const [, amount, unit = ''] = SPAN.exec(text.toLowerCase()) ?? [];
  if (amount) return now - Number(amount) * SECONDS[unit[0] as keyof typeof SECONDS] * 1000;
  const days = ['today', 'yesterday'].indexOf(text.toLowerCase());
  if (days >= 0) {
    const day = new Date(now);
    return new Date(day.getFullYear(), day.getMonth(), day.getDate() - days).getTime();
  }
  const time = /^\d{4}-\d\d-\d\d/.test(text) ? Date.parse(text.length === 10 ? `${text}T00:00` : text) : Number.NaN;
  if (Number.isNaN(time))
    throw misuse(`"${typed}" is not a time; write 90m, 12h, 3d, 2w, today, yesterday or a date such as 2026-12-24`);
  return time;
}
