import { explainRules, type RulePage } from '../../src/api/rules.js';

const INTRODUCTION = `<!-- \`npm run generate\` writes the table, each heading and the line under it. Edit the rest here. -->

# Rules

These are the rules of \`briefed check\`. \`briefed check --explain <rule>\` shows the same pages in a terminal. [\`check\`](check.md#accept-a-finding) says how to change a severity or suppress a finding.

The table gives the gravest severity that a rule reports by default. Many report a milder one when the fault may be intended.`;

export function pages(): Record<string, string> {
  const { rules } = explainRules();
  const table = ['| Rule | At most | `--fix` | Finds |', '| --- | --- | --- | --- |', ...rules.map(renderRow)];
  const sections = rules.map(({ id, summary, explanation }) => `## ${id}\n\n${summary}.\n\n${explanation}`);
  return { 'docs/reference/rules.md': `${[INTRODUCTION, table.join('\n'), ...sections].join('\n\n')}\n` };
}

function renderRow({ id, severity, fixable, summary }: RulePage): string {
  return `| [\`${id}\`](#${id}) | ${severity} | ${fixable ? 'yes' : ''} | ${summary} |`;
}
