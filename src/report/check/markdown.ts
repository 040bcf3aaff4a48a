import type { CheckResult, Finding } from '../../api/check.js';
import { compareSeverities } from '../../check/finding.js';
import { count } from '../../text/words.js';
import { codeSpan, escapeMarkdown, keepWithin } from '../markdown.js';
import {
  type CheckView,
  describeCaveats,
  describeCounts,
  describeCoverage,
  describeFinding,
  describeRepair,
  visibleFindings,
} from './summary.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;

/** For a pull-request comment or a job summary. The gravest findings come first. */
export function renderCheckMarkdown(result: CheckResult, view: CheckView): string {
  const findings = visibleFindings(result, view).sort((a, b) => compareSeverities(b.severity, a.severity));
  const items = [
    ...findings.map(renderItem),
    ...result.fixes.map((repair) => `- ${escapeMarkdown(describeRepair(repair))}`),
  ];
  const shown = keepWithin(items, MAX_LENGTH);
  const rest = items.length - shown.length;
  return [
    `### briefed check: ${describeCounts(result, view).replace(/^No/, 'no')}`,
    ...describeCaveats(result).map((caveat) => `> ${escapeMarkdown(caveat)}`),
    shown.join('\n'),
    rest > 0 ? `There is no room for ${count(rest, 'more item')}. \`briefed check\` lists them all.` : '',
    escapeMarkdown(describeCoverage(result, view).join(' ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderItem(finding: Finding): string {
  const { severity, rule, path, line, remedy } = finding;
  return `- **${severity}** \`${rule}\` in ${codeSpan(`${path}:${line}`)}\\\n  ${escapeMarkdown(describeFinding(finding))}\\\n  **Remedy:** ${escapeMarkdown(remedy)}`;
}
