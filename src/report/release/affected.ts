import type { AffectedReason, AffectedResult } from '../../api/affected.js';
import { paint, paragraphs, type Terminal } from '../terminal.js';
import { caveatLines, itemized } from './sections.js';

function describeReason({ kind, path, change, from, detail }: AffectedReason): string {
  const what = from === null ? [path, change].filter(Boolean).join(' ') : `${from} renamed to ${path}`;
  return `${kind}: ${what && detail ? `${what} (${detail})` : what || detail}`;
}

export function renderAffected(result: AffectedResult, terminal: Terminal): string {
  return paragraphs(caveatLines(terminal, result), renderAnswer(result, terminal));
}

function renderAnswer({ affected, base, reasons }: AffectedResult, terminal: Terminal): string {
  if (!affected)
    return paint(
      terminal,
      'green',
      `Not affected: nothing that the instructions depend on has changed since ${base?.slice(0, 12)}.`,
    );
  const heading = reasons.every(({ kind }) => kind === 'unknown')
    ? 'Affected, because it cannot be told:'
    : 'Affected: this change needs qualifying.';
  return itemized(terminal, paint(terminal, 'yellow', heading), reasons.map(describeReason), 50).join('\n');
}

/** For `GITHUB_OUTPUT`. No text of the repository's goes into it. */
export function renderStepOutputs({ affected, reasons }: AffectedResult): string {
  const kinds = [...new Set(reasons.map(({ kind }) => kind))].join(',');
  return `affected=${affected}\nrelease_gate=${affected}\nkinds=${kinds}\n`;
}
