// The repairs of `check --fix`, as edits that the editor makes.
import { type CodeAction, CodeActionKind, type Range, type TextEdit, type WorkspaceEdit } from 'vscode-languageserver';
import type { RepairedFile } from '../check/fix/changes.js';
import { planFixes } from '../check/fix/plan.js';
import { decodeText } from '../text/decode.js';
import { resolve } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { describeFinding } from './diagnostics.js';
import { rangeOf } from './places.js';
import type { CheckedRepository } from './repository.js';

/** How the editor knows a file. The version is null for one that is not open. */
export type Identify = (path: string) => { uri: string; version: number | null };

/** Each repair is first tried in memory. One that would harm a client comes back disabled, with the reason. */
export function listActions(
  { input, reported }: CheckedRepository,
  name: string,
  lines: Range,
  identify: Identify,
): CodeAction[] {
  const { workspace } = input;
  const { view, root } = workspace;
  return [...reported].flatMap(([revealed, finding]): CodeAction[] => {
    const isHere = view.realPath(resolve(root, finding.path)) === view.realPath(name);
    if (!finding.fix || !isHere || finding.line <= lines.start.line || finding.line > lines.end.line + 1) return [];
    const action = {
      title: finding.fix.description,
      kind: CodeActionKind.QuickFix,
      diagnostics: [describeFinding(workspace, revealed, finding)],
    };
    const { changes, refused } = planFixes(input, [revealed]);
    const reason =
      refused[0]?.reason ??
      (changes.some(({ content }) => content?.kind === 'link') &&
        'an editor cannot make a link; run briefed check --fix');
    return [reason ? { ...action, disabled: { reason } } : { ...action, edit: toEdit(view, changes, identify) }];
  });
}

function toEdit(view: FileView, changes: readonly RepairedFile[], identify: Identify): WorkspaceEdit {
  return {
    documentChanges: changes.flatMap(({ from, to, content }) => {
      const textDocument = identify(from ?? to);
      const before = from === null ? '' : decodeText(view.bytes(from));
      return [
        ...(from === null ? [{ kind: 'create', uri: textDocument.uri } as const] : []),
        ...(content ? [{ textDocument, edits: [replaceMiddle(before, decodeText(content.bytes))] }] : []),
        ...(from !== null && from !== to
          ? [{ kind: 'rename', oldUri: textDocument.uri, newUri: identify(to).uri } as const]
          : []),
      ];
    }),
  };
}

/** Whole words are replaced, so that no edit starts inside a character or a line end. */
function replaceMiddle(before: string, after: string): TextEdit {
  const [old, now] = [before.split(/(\s+)/), after.split(/(\s+)/)];
  let [head, tail] = [0, 0];
  while (head < Math.min(old.length, now.length) && old[head] === now[head]) head++;
  while (head + tail < Math.min(old.length, now.length) && old.at(-1 - tail) === now.at(-1 - tail)) tail++;
  const lengthOf = (count: number) => old.slice(0, count).join('').length;
  return {
    range: rangeOf(before, lengthOf(head), lengthOf(old.length - tail)),
    newText: now.slice(head, now.length - tail).join(''),
  };
}
