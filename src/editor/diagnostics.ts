import { type Diagnostic, DiagnosticSeverity, DiagnosticTag, type Range } from 'vscode-languageserver';
import type { Finding, Severity } from '../check/finding.js';
import { titleOf } from '../diagnosis/situation.js';
import { MANIFEST_FILE } from '../manifest/names.js';
import { groupBy } from '../memo.js';
import { decodeText } from '../text/decode.js';
import { listOf } from '../text/words.js';
import { resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { rangeOf, spanOfLine } from './places.js';
import type { CheckedRepository } from './repository.js';

const SOURCE = 'briefed';
const SEVERITIES: Record<Severity, DiagnosticSeverity> = {
  error: DiagnosticSeverity.Error,
  warning: DiagnosticSeverity.Warning,
  note: DiagnosticSeverity.Hint,
};

/** By absolute path. */
export function listDiagnostics({
  input: { workspace },
  reported,
  run,
  mistakes,
}: CheckedRepository): Map<string, Diagnostic[]> {
  const isCurrent = ({ path }: Finding) => mistakes.length === 0 || path !== MANIFEST_FILE;
  const all = [
    ...mistakes.map(({ line, message }) => {
      const text = textOf(workspace, MANIFEST_FILE);
      return {
        path: MANIFEST_FILE,
        diagnostic: refusal(message, 'bad-manifest', rangeOf(text, ...spanOfLine(text, line - 1))),
      };
    }),
    ...[...reported]
      .filter(([finding]) => isCurrent(finding))
      .map(([revealed, finding]) => ({
        path: finding.path,
        diagnostic: describeFinding(workspace, revealed, finding),
      })),
    // Text is dimmed even where the baseline holds its finding, since it is cut all the same.
    ...run.traced.flatMap(({ revealed }) => dimCutText(workspace, revealed) ?? []),
  ];
  return new Map(
    [...groupBy(all, ({ path }) => resolve(workspace.root, path))].map(([path, own]) => [
      path,
      own.map(({ diagnostic }) => diagnostic),
    ]),
  );
}

/** Stands where `check` would stop with an error. */
export function refusal(message: string, code: string, range: Range = rangeOf('', 0, 0)): Diagnostic {
  return { range, severity: DiagnosticSeverity.Error, source: SOURCE, code, message };
}

/** Editors pass diagnostics on to language models, so the words are those that quote no private file. */
export function describeFinding(
  workspace: Workspace,
  revealed: Finding,
  { rule, severity, message, remedy }: Finding,
): Diagnostic {
  const { path, line, column, end_column } = revealed;
  const text = textOf(workspace, path);
  const [first, last] = spanOfLine(text, line - 1);
  const start = findCut(workspace, revealed) ?? first + (column ?? 1) - 1;
  const end = end_column === null ? Math.max(start, last) : first + end_column - 1;
  return {
    range: rangeOf(text, Math.min(start, text.length), Math.min(end, text.length)),
    severity: SEVERITIES[severity],
    source: SOURCE,
    code: rule,
    message: `${message} ${remedy}`.trim(),
  };
}

function dimCutText(workspace: Workspace, finding: Finding): { path: string; diagnostic: Diagnostic } | null {
  const { path, clients } = finding;
  const [text, start] = [textOf(workspace, path), findCut(workspace, finding)];
  if (start === null) return null;
  const diagnostic: Diagnostic = {
    range: rangeOf(text, start, text.length),
    severity: DiagnosticSeverity.Hint,
    tags: [DiagnosticTag.Unnecessary],
    source: SOURCE,
    code: 'cut-text',
    message: `This text is cut off for ${listOf(clients.map(titleOf))}.`,
  };
  return { path, diagnostic };
}

/** The index of the first character that does not arrive whole. Null for a finding that is about no cut. */
function findCut({ view, root }: Workspace, { rule, path, data }: Finding): number | null {
  if (rule !== 'truncated' || !data || !('included_bytes' in data)) return null;
  const bytes = view.bytes(resolve(root, path));
  const [kept, text] = [decodeText(bytes.subarray(0, data.included_bytes)), decodeText(bytes)];
  return text.startsWith(kept) ? kept.length : kept.length - 1;
}

function textOf({ view, root }: Workspace, path: string): string {
  return decodeText(view.bytes(resolve(root, path)));
}
