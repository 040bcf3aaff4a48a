import { diff } from '../text/vendor.js';

/** Larger texts, and those that differ in more lines, get no patch. */
export const PATCH_LIMITS = { bytes: 1024 * 1024, lines: 4000 } as const;

export function unifiedHunks(before: string, after: string): string | null {
  if (before === after) return '';
  const patch = diff().structuredPatch('', '', before, after, '', '', {
    context: 2,
    maxEditLength: PATCH_LIMITS.lines,
  });
  if (!patch) return null;
  const range = (start: number, lines: number) => `${lines === 0 ? start - 1 : start},${lines}`;
  return patch.hunks
    .flatMap(({ oldStart, oldLines, newStart, newLines, lines }) => [
      `@@ -${range(oldStart, oldLines)} +${range(newStart, newLines)} @@`,
      ...lines.filter((line) => !line.startsWith('\\')),
    ])
    .join('\n');
}
