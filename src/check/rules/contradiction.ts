import { isSent } from '../../briefing/types.js';
import { lineLocator } from '../../text/lines.js';
import { findCode } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { isForAnyProject } from '../documents.js';
import type { Document, Rule, RuleContext } from '../rule.js';
import { show } from '../sightings.js';

/** An order at the start of a sentence: its first words, and the rest. */
const ORDER =
  /(?:^[ \t]*(?:[-*+][ \t]+|\d+\.[ \t]+)?|[.!;] )\**(?:you )?(always|never|do not|don['’]t|must not|must never|must always|must|should not|should never|should always|avoid using|(?=use ))\**[ \t]*((?:[^.!;\r\n]|\.(?=\w)){3,160})(?=[.!;]|\r?$)/gim;

interface Order {
  document: Document;
  index: number;
  sentence: string;
}

export const contradictionRule: Rule<'contradiction'> = {
  id: 'contradiction',
  severity: 'note',
  summary: 'Opposed sentences in one briefing',

  *check(context) {
    const orders = new Map<string, { dos: Order[]; donts: Order[] }>();
    for (const document of context.documents.filter((one) => !isForAnyProject(one))) {
      for (const { 1: opening = '', 2: rest = '', index } of document.text.matchAll(ORDER)) {
        const action = rest
          .toLowerCase()
          .replace(/[*_`"]/g, '')
          .replace(/\s+/g, ' ')
          .trim();
        if (action.endsWith(':')) continue;
        const key = /^avoid/i.test(opening) ? `use ${action}` : action;
        const held = orders.get(key) ?? { dos: [], donts: [] };
        const sentence = `${opening} ${rest}`.replaceAll('**', '').trim();
        (/n['’o]t|never|avoid/i.test(opening) ? held.donts : held.dos).push({ document, index, sentence });
        orders.set(key, held);
      }
    }
    const opposed = [...orders].filter(([, { dos, donts }]) => dos.length > 0 && donts.length > 0);
    for (const [subject, sides] of opposed) {
      const [dos, donts] = [byFile(context, sides.dos), byFile(context, sides.donts)];
      for (const { client, briefing } of context.launches) {
        const sent = briefing.sources.filter(isSent).map(({ real_path }) => real_path);
        const pair = [dos, donts].flatMap((side) => side.get(sent.findLast((path) => side.has(path)) ?? '') ?? []);
        const [earlier, later] = pair.sort(
          (a, b) => a.document.path.length - b.document.path.length || a.index - b.index,
        );
        if (!earlier || !later) continue;
        yield {
          client: client.loader.id,
          path: later.document.path,
          line: lineOf(later),
          subject,
          data: { file: show(context, earlier.document.path), line: lineOf(earlier) },
          message: `"${later.sentence}" opposes "${earlier.sentence}" at ${show(context, earlier.document.path)}:${lineOf(earlier)}, and both are sent.`,
          alsoQuotes: [earlier.document.path],
          remedy: 'Remove one, or say which is the exception.',
        };
      }
    }
  },
};

/** The first order of each file, outside code blocks. */
function byFile(context: RuleContext, orders: readonly Order[]): Map<string, Order> {
  const found = new Map<string, Order>();
  for (const order of orders) {
    const path = show(context, order.document.path);
    if (found.has(path)) continue;
    const blocks = findCode(order.document.text).fences.map(({ range }) => range);
    if (!covers(blocks, order.index)) found.set(path, order);
  }
  return found;
}

function lineOf({ document, index }: Order): number {
  return lineLocator(document.text)(index);
}
