import type { DocumentLink } from 'vscode-languageserver';
import { resolveMentions } from '../check/stale/suspects.js';
import { resolve } from '../tree/paths.js';
import { rangeOf, spanOfLine, uriOf } from './places.js';
import type { CheckedRepository } from './repository.js';

/** An import leads where its client takes it, and any other path where `check` finds it. */
export function listLinks({ run: { context } }: CheckedRepository, name: string): DocumentLink[] {
  const { workspace, documents, launches } = context;
  const { view, root } = workspace;
  const document = documents.find(({ path }) => path === view.realPath(name));
  if (!document) return [];
  const { text } = document;
  const edges = launches
    .flatMap(({ briefing }) => briefing.imports)
    .filter(({ from }) => view.realPath(resolve(root, from)) === document.path);
  const imports = edges.flatMap(({ line, written, to }) => {
    const [start, end] = spanOfLine(text, line - 1);
    const at = text.slice(start, end).indexOf(`@${written}`);
    return at < 0 ? [] : { start: start + at, end: start + at + written.length + 1, path: resolve(root, to) };
  });
  const mentions = resolveMentions(workspace, document).map(({ mention: { index, written }, path }) => ({
    start: index,
    end: index + written.length,
    path,
  }));
  // An import is a mention too, and several clients follow it.
  const byEnd = new Map(
    [...mentions, ...imports].filter(({ path }) => view.isFile(path)).map((link) => [link.end, link]),
  );
  return [...byEnd.values()]
    .sort((a, b) => a.start - b.start)
    .map(({ start, end, path }) => ({ range: rangeOf(text, start, end), target: uriOf(path) }));
}
