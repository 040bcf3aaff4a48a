import { readDocument } from '../diagnosis/source-text.js';
import { perKey } from '../memo.js';
import { lineLocator } from '../text/lines.js';
import { findCode } from '../text/markdown.js';
import { covers } from '../text/ranges.js';
import type { Workspace } from '../tree/workspace.js';

const DIRECTIVE =
  /(<!--|(?<!\S)(?:#|\/\/))[ \t]*briefed-(disable(?:-next-line|-line|-file)?|enable)(?![\w-])([^\r\n]*)/g;

/** One rule, or every rule, switched off for a run of lines. */
export interface Suppression {
  path: string;
  line: number;
  /** Null for every rule. */
  rule: string | null;
  first: number;
  last: number;
  isUsed: boolean;
}

/** The `briefed-disable` comments of a repository's files. */
export class Suppressions {
  readonly in: (path: string) => readonly Suppression[];

  constructor(workspace: Workspace) {
    const read = perKey((path: string) => readSuppressions(path, readDocument(workspace, path)));
    this.in = (path) => read(workspace.view.realPath(path));
  }

  /** Whether a fault is switched off. It marks the comments that do so as used. */
  hide(rule: string, path: string, line: number): boolean {
    const hiding = this.in(path).filter((one) => (one.rule ?? rule) === rule && one.first <= line && line <= one.last);
    for (const one of hiding) one.isUsed = true;
    return hiding.length > 0;
  }
}

function readSuppressions(path: string, text: string): Suppression[] {
  if (!text.includes('briefed-disable')) return [];
  const lineAt = lineLocator(text);
  const { fences, spans } = findCode(text);
  const blocks = fences.map(({ range }) => range);
  const blockEnds = new Map(blocks.map(([start, end]) => [lineAt(start), lineAt(end)]));
  const found: Suppression[] = [];
  let open: Suppression[] = [];

  for (const { 0: whole, 1: opener, 2: verb, 3: rest = '', index } of text.matchAll(DIRECTIVE)) {
    // A comment that is shown as code is an example.
    if (covers(spans, index) || (opener === '<!--' && covers(blocks, index))) continue;
    const line = lineAt(index);
    const named = (rest.split(/-->|(?:^|\s)--\s/)[0] ?? '').split(/[\s,]+/).filter(Boolean);
    if (verb === 'enable') {
      const closes = ({ rule }: Suppression) => named.length === 0 || named.includes(rule ?? '');
      for (const one of open.filter(closes)) one.last = line;
      open = open.filter((one) => !closes(one));
      continue;
    }
    const filled = /\S/g;
    filled.lastIndex = index + whole.length;
    const next = lineAt(filled.exec(text)?.index ?? text.length);
    const first = verb === 'disable-file' ? 1 : verb === 'disable-next-line' ? next : line;
    const last =
      verb === 'disable-line'
        ? line
        : verb === 'disable-next-line'
          ? (blockEnds.get(next) ?? next)
          : Number.POSITIVE_INFINITY;
    const made = (named.length > 0 ? named : [null]).map((rule) => ({ path, line, rule, first, last, isUsed: false }));
    found.push(...made);
    if (verb === 'disable') open.push(...made);
  }
  return found;
}
