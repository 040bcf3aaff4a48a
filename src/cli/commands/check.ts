import { mkdirSync, writeFileSync } from 'node:fs';
import { join, relative } from 'node:path';
import { type CheckOptions, check } from '../../api/check.js';
import { explainRules } from '../../api/rules.js';
import { renderCheck, renderRules } from '../../report/check/text.js';
import { type Command, clientOption, showPrivateOption, wholeNumber } from '../options.js';
import { emit, type Renderers, render, terminal } from '../output.js';

const REPORT_FILES = { json: 'briefed-check.json', markdown: 'briefed-check.md', sarif: 'briefed-check.sarif' };

interface Flags extends CheckOptions {
  format: string;
  out?: string;
  notes?: boolean;
  explain?: string | true;
}

export function register(program: Command): void {
  program
    .command('check')
    .description('find instructions that are lost, hidden, stale or in conflict')
    .argument('[dir]', 'check what instructs this directory and those below it', '.')
    .addOption(clientOption())
    .option('--base <rev>', 'report only what was introduced since the merge base with this revision')
    .formats('sarif', 'github', 'markdown', 'html')
    .option('--out <dir>', 'also write the report there, as briefed-check.json, .md and .sarif')
    .option('--notes', 'show notes too (JSON always has them)')
    .addOption(showPrivateOption())
    .option('--max-warnings <n>', 'fail when there are more warnings than this', wholeNumber(0))
    .option('--baseline <file>', 'the file of known findings (default: .briefed-baseline.json at the root)')
    .option('--no-baseline', 'report known findings too')
    .option('--update-baseline', 'write every error and warning into the baseline')
    .option('--fix', 'make the mechanical repairs that lose nothing for any client')
    .option('--dry-run', 'show what --fix would do, and write nothing')
    .option('--explain [rule]', "show a rule's page, or list the rules")
    .examples(
      'briefed check',
      'briefed check --base origin/main --format github',
      'briefed check --fix --dry-run',
      'briefed check --explain truncated',
    )
    .action(run);
}

async function run(dir: string, { format, out, notes = false, explain, ...options }: Flags): Promise<void> {
  if (explain !== undefined) {
    const pages = explainRules({ rule: explain === true ? undefined : explain });
    const asText = () => renderRules(pages, terminal());
    return emit(format === 'json' ? format : 'text', pages, { text: asText });
  }
  const result = await check({ ...options, dir });
  const view = { notes };
  const fromHere = (path: string) =>
    relative(result.root, '.').startsWith('..') ? path : relative('.', join(result.root, path));
  const renderers: Renderers = {
    text: () => renderCheck(result, view, terminal(), fromHere),
    github: async () => (await import('../../report/check/annotations.js')).renderAnnotations(result, view),
    markdown: async () => (await import('../../report/check/markdown.js')).renderCheckMarkdown(result, view),
    html: async () => (await import('../html.js')).checkHtml(result, { dir, showPrivate: options.showPrivate }, view),
    sarif: async () => (await import('../../report/check/sarif.js')).renderSarif(result, explainRules().rules, view),
  };
  await emit(format, result, renderers);
  if (out !== undefined) {
    mkdirSync(out, { recursive: true });
    for (const [each, name] of Object.entries(REPORT_FILES))
      writeFileSync(join(out, name), await render(each, result, renderers));
  }
  process.exitCode = result.passed ? 0 : 1;
}
