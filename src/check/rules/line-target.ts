import { LINE_TARGET_SETTING } from '../../manifest/names.js';
import { lineOfByte } from '../../text/lines.js';
import { count, formatNumber } from '../../text/words.js';
import type { Rule } from '../rule.js';

export const lineTargetRule: Rule<'line-target'> = {
  id: 'line-target',
  severity: 'note',
  summary: "A file past the manifest's `authoring_line_target`",
  quotesNothing: true,

  *check({ clients, documents, reach, workspace }) {
    for (const client of clients) {
      const target = client.declared?.[LINE_TARGET_SETTING];
      if (typeof target !== 'number') continue;
      for (const { path } of documents.filter((document) => reach.has(client, document.path))) {
        const bytes = workspace.view.bytes(path);
        const lines = lineOfByte(bytes, bytes.length - 1);
        if (lines <= target) continue;
        yield {
          client: client.loader.id,
          path,
          line: target + 1,
          subject: '',
          data: { lines, limit: target },
          message: (who) =>
            `It has ${count(lines, 'line')}, and the target for ${who} is ${formatNumber(target)}. No text is lost for that.`,
          remedy: 'Move what concerns one directory or one kind of file into instructions for it.',
        };
      }
    }
  },
};
