import { lineLocator } from '../../text/lines.js';
import { findCode } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { listTexts } from '../documents.js';
import type { Rule } from '../rule.js';

/** A row of `=` alone is not looked for, since it also underlines a heading. */
const MARKER = /^(?:<{7,}|>{7,}) \S.*$/gm;

export const conflictMarkerRule: Rule = {
  id: 'conflict-marker',
  severity: 'error',
  summary: 'A merge conflict that was left in the text',
  quotesNothing: true,

  *check(context) {
    for (const { path, text } of listTexts(context)) {
      if (!text.includes('<<<<<<< ') && !text.includes('>>>>>>> ')) continue;
      const blocks = findCode(text).fences.map(({ range }) => range);
      const mentions = [...text.replace(MARKER, (line) => ' '.repeat(line.length)).matchAll(/conflict|merg|rebas/gi)];
      const mayBeExample = mentions.some(({ index }) => !covers(blocks, index));
      const lineAt = lineLocator(text);
      let isOpen = false;
      for (const { 0: marker, index } of text.matchAll(MARKER)) {
        if (mayBeExample && covers(blocks, index)) continue;
        const closes = isOpen && marker.startsWith('>');
        isOpen = marker.startsWith('<');
        if (closes) continue;
        yield {
          path,
          line: lineAt(index),
          subject: '',
          message: 'A merge conflict is left here, and agents are sent it as it stands.',
          remedy: 'Resolve it, and delete the markers.',
        };
      }
    }
  },
};
