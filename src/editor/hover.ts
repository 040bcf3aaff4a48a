import { type Hover, MarkupKind } from 'vscode-languageserver';
import { listTexts } from '../check/documents.js';
import { predict } from '../predict/predict.js';
import { codeBlock } from '../report/markdown.js';
import { renderAnswers } from '../report/why.js';
import { decodeText } from '../text/decode.js';
import { answerFor, listAccount } from '../why/answers.js';
import { rangeOf, spanOfLine } from './places.js';
import type { CheckedRepository } from './repository.js';

const WIDTH = 76;

/** What `why` says of one line, for a launch in the root. Null outside the files that instruct an agent. */
export function describeLine({ run: { context } }: CheckedRepository, name: string, line: number): Hover | null {
  const { workspace, clients, documents } = context;
  const path = workspace.view.realPath(name);
  if (!listTexts(context).some((one) => one.path === path)) return null;
  const text = decodeText(workspace.view.bytes(path));
  const [start, end] = spanOfLine(text, line);
  const written = text.slice(start, end);
  if (written.trim() === '') return null;
  const range: [number, number] = [end - written.trimStart().length, start + written.trimEnd().length];
  const situation = { cwd: workspace.root };
  const briefings = clients.map((client) => predict(workspace, client, situation));
  const names = documents.find((one) => one.path === path)?.names ?? [path];
  const hit = { path, text, range, lines: [line + 1, line + 1] as [number, number] };
  const answers = answerFor(context, situation, [hit], listAccount(workspace, briefings, names), clients);
  const rows = renderAnswers(answers, { width: WIDTH, color: false });
  const value = `Who gets this line, when launched in the root:\n\n${codeBlock('text', rows.join('\n').replace(/^ {2}/gm, ''))}`;
  return { contents: { kind: MarkupKind.Markdown, value }, range: rangeOf(text, ...range) };
}
