import type { DiffResult } from '../../api/diff.js';
import { isLoss } from '../../diff/loss.js';
import { printableBlock } from '../../text/printable.js';
import { count } from '../../text/words.js';
import { codeBlock, codeSpan, escapeMarkdown, keepWithin, markdownTable } from '../markdown.js';
import { clip } from '../terminal.js';
import { listStatements } from './effects.js';
import { skipSharedStarts } from './patch-lines.js';
import {
  LAUNCH_HEADING,
  listCaveats,
  listFigures,
  listLaunchRows,
  listSettingChanges,
  patchesToShow,
  sayComparison,
  sayOutcome,
} from './summary.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const ROOM = { effects: 24_000, patches: 24_000, rows: 8000, settings: 4000 };
const LINE_WIDTH = 240;
const MAX_LINES = 80;
const VOICE = { path: codeSpan, text: escapeMarkdown };
/** A workflow finds its earlier comment by this line. */
const MARKER = '<!-- briefed diff -->';

/** For a pull-request comment: what is lost comes first, and the text and figures are folded away. */
export function renderDiffMarkdown(result: DiffResult): string {
  const statements = listStatements(result, VOICE).map(({ effect, sentence }) => {
    const figures = listFigures(effect).join('; ');
    return `- ${isLoss(effect) ? '**Lost:** ' : ''}${sentence}${figures ? ` <sub>${figures}</sub>` : ''}`;
  });
  const items = keepWithin(statements, ROOM.effects);
  const left = statements.length - items.length;
  const patches = [...patchesToShow(result.effects)].map(
    ([effect, lines]) => `${codeSpan(effect.path)}\n\n${fence(lines)}`,
  );
  const allRows = listLaunchRows(result);
  const lines = allRows.map((row) => row.join(' | '));
  const rows = allRows.slice(0, keepWithin(lines, ROOM.rows).length);
  const settings = listSettingChanges(result).map((sentence) => `- ${escapeMarkdown(sentence)}`);
  return [
    `${MARKER}\n### What coding agents are told`,
    escapeMarkdown(sayOutcome(result)),
    [
      ...items,
      ...(left > 0 ? [`- There is no room for ${count(left, 'more effect')}.`] : []),
      ...keepWithin(settings, ROOM.settings),
    ].join('\n'),
    fold('The text that is sent', patches.length, keepWithin(patches, ROOM.patches), (shown) => shown.join('\n\n')),
    fold('Tokens and budgets', allRows.length, rows, (shown) => markdownTable(LAUNCH_HEADING, shown)),
    ...listCaveats(result).map(escapeMarkdown),
    `<sub>${escapeMarkdown(sayComparison(result))}. Predicted by briefed; no client was run.</sub>`,
  ]
    .filter(Boolean)
    .join('\n\n');
}

function fold<Part>(title: string, total: number, shown: Part[], render: (shown: Part[]) => string): string {
  if (shown.length === 0) return '';
  const note = shown.length < total ? ` (the first ${shown.length} of ${total})` : '';
  return `<details>\n<summary>${title}${note}</summary>\n\n${render(shown)}\n\n</details>`;
}

function fence(lines: readonly string[]): string {
  const rest = lines.length > MAX_LINES ? [`@@ ${count(lines.length - MAX_LINES, 'more line')} @@`] : [];
  const shown = skipSharedStarts(lines, LINE_WIDTH)
    .slice(0, MAX_LINES)
    .map((line) => clip(line, LINE_WIDTH));
  return codeBlock('diff', printableBlock([...shown, ...rest].join('\n')));
}
