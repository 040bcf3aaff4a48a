import type { CheckResult, Finding } from '../api/check.js';
import { compareSeverities } from '../check/finding.js';
import { printable } from '../text/printable.js';
import { count } from '../text/words.js';
import {
  type CheckView,
  describeCounts,
  describeCoverage,
  describeFinding,
  describeRepair,
  visibleFindings,
} from './check-words.js';

/** GitHub refuses a comment of more than 65,536 characters. */
const MAX_LENGTH = 60_000;

/** For a pull-request comment or a job summary. The gravest findings come first. */
export function renderCheckMarkdown(result: CheckResult, view: CheckView): string {
  const findings = visibleFindings(result, view).sort((a, b) => compareSeverities(b.severity, a.severity));
  const items = [
    ...findings.map(renderItem),
    ...result.fixes.map((repair) => `- ${escapeText(describeRepair(repair))}`),
  ];
  let length = 0;
  const shown = items.filter((item) => {
    length += item.length + 1;
    return length <= MAX_LENGTH;
  });
  const rest = items.length - shown.length;
  return [
    `### briefed check: ${describeCounts(result, view).replace(/^No/, 'no')}`,
    shown.join('\n'),
    rest > 0 ? `There is no room for ${count(rest, 'more item')}. \`briefed check\` lists them all.` : '',
    escapeText(describeCoverage(result, view).join(' ')),
  ]
    .filter(Boolean)
    .join('\n\n');
}

function renderItem(finding: Finding): string {
  const { severity, rule, path, line, remedy } = finding;
  return `- **${severity}** \`${rule}\` in ${codeSpan(`${path}:${line}`)}\\\n  ${escapeText(describeFinding(finding))}\\\n  **Remedy:** ${escapeText(remedy)}`;
}

/** GitHub links mentions, issue numbers and addresses even when they are escaped, but never in code. */
function escapeText(text: string): string {
  return printable(text)
    .split(' ')
    .map((word, index) => {
      if (!/[@`]|#\d|:\/\/|www\.|GH-\d|:\w+:/i.test(word)) {
        const escaped = word.replace(/[\\*_[\]<>&|~$#!]/g, '\\$&');
        return index === 0 ? escaped.replace(/^[-+=]|(?<=^\d+)[.)]/, '\\$&') : escaped;
      }
      const [, core = '', tail = ''] = /^(.*?)([.,;]?)$/.exec(word) ?? [];
      return codeSpan(/^`[^`]+`$/.test(core) ? core.slice(1, -1) : core) + tail;
    })
    .join(' ');
}

function codeSpan(text: string): string {
  const ticks = '`'.repeat(Math.max(0, ...(text.match(/`+/g) ?? []).map((run) => run.length)) + 1);
  return ticks.length > 1 ? `${ticks} ${printable(text)} ${ticks}` : ticks + printable(text) + ticks;
}
