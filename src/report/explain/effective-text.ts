import { isOffer, isProgram } from '../../briefing/context.js';
import { isSent } from '../../briefing/types.js';
import { findLoader } from '../../clients/select.js';
import type { ExplainedBriefing, ExplainedSource } from '../../diagnosis/annotate.js';
import { sayItem, sayWhy } from '../../diagnosis/context.js';
import { printable, printableBlock } from '../../text/printable.js';
import { count } from '../../text/words.js';
import { sayAssumed } from '../caveats.js';
import { paint, type Terminal } from '../terminal.js';
import { sayClient } from './list.js';

/** The text that each client is sent, under a line that names each file. The sources must carry their `text`. */
export function renderEffectiveText(briefings: readonly ExplainedBriefing[], terminal: Terminal): string {
  const label = (text: string) => paint(terminal, 'cyan', `──── ${printable(text)}`);
  return briefings
    .map((briefing) => {
      const queue = briefing.sources.filter(isSent);
      const isInline = findLoader(briefing.client)?.imports === 'inline';

      function renderSource(source: ExplainedSource): string[] {
        const notes = [
          source.imported_by && `imported by ${source.imported_by}`,
          source.phase === 'lazy' && 'added by the touch',
        ].filter(Boolean);
        const lines = [label(source.path + (notes.length > 0 ? ` (${notes.join(', ')})` : ''))];
        const rows = printableBlock(source.text ?? '')
          .replace(/\n$/, '')
          .split('\n');
        const edges = isInline ? briefing.imports.filter(({ from }) => from === source.path) : [];
        for (const [index, row] of rows.entries()) {
          lines.push(row);
          for (const edge of edges.filter(({ line }) => line === index + 1)) {
            if (edge.mangled) lines.push(label(`@${edge.written} is replaced with an error message`));
            const isNext =
              edge.outcome === 'imported' && queue[0]?.imported_by === source.path && queue[0].path === edge.to;
            if (!isNext) continue;
            for (const inner of renderSource(queue.shift() as ExplainedSource)) lines.push(inner);
            if (index < rows.length - 1) lines.push(label(`${source.path}, continued`));
          }
        }
        if (source.cut) lines.push(label(`cut here: ${count(source.bytes - source.cut.byte, 'byte')} not sent`));
        return lines;
      }

      const parts = [
        paint(terminal, 'bold', `════ ${sayClient(briefing)}`),
        ...sayAssumed(briefing.assumptions).map(label),
        ...(queue.length === 0 ? [label('no instruction text is known to be sent')] : []),
      ];
      while (queue.length > 0) parts.push(renderSource(queue.shift() as ExplainedSource).join('\n'));
      for (const item of briefing.context ?? []) {
        const name = `${sayItem(item)}${isOffer(item) || isProgram(item) ? ` (${item.path})` : ''}`;
        if (item.text !== undefined) parts.push(label(name), printableBlock(item.text).trimEnd());
        if (item.status === 'truncated' || item.reason === 'program-output')
          parts.push(label(`${item.text === undefined ? name : 'cut here'}: ${sayWhy(item)}`));
      }
      return parts.join('\n');
    })
    .join('\n\n');
}
