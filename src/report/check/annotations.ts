import type { CheckResult } from '../../api/check.js';
import { printable } from '../../text/printable.js';
import {
  type CheckView,
  describeCaveats,
  describeCounts,
  describeCoverage,
  describeFinding,
  describeRepair,
  visibleFindings,
} from './summary.js';

const COMMANDS = { error: 'error', warning: 'warning', note: 'notice' };

/** Workflow commands, which GitHub Actions shows as annotations. It keeps ten of a kind for each step. */
export function renderAnnotations(result: CheckResult, view: CheckView): string {
  const annotations = visibleFindings(result, view).map((finding) => {
    const { path, line, column, end_column, rule, severity, remedy } = finding;
    const fields = { file: path, line, col: column, endColumn: end_column, title: `briefed ${rule}` };
    const properties = Object.entries(fields)
      .filter(([, value]) => value !== null)
      .map(([name, value]) => `${name}=${escapeData(String(value)).replaceAll(':', '%3A').replaceAll(',', '%2C')}`);
    return `::${COMMANDS[severity]} ${properties.join(',')}::${escapeData(describeFinding(finding))}%0A${escapeData(remedy)}`;
  });
  const caveats = describeCaveats(result).map((caveat) => `::warning title=briefed::${escapeData(caveat)}`);
  const plain = [
    ...result.fixes.map(describeRepair),
    `${describeCounts(result, view)}.`,
    ...describeCoverage(result, view),
  ];
  return [...caveats, ...annotations, ...plain.map(printable)].join('\n');
}

function escapeData(text: string): string {
  return printable(text).replaceAll('%', '%25');
}
