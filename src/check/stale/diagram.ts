// Directory listings drawn in a code block, with box characters or with indentation alone.
import type { Word } from './shell.js';

export interface DiagramEntry extends Word {
  /** The entries that it is drawn under, joined, with a final slash. Empty at the top. */
  parent: string;
  /** The outermost of those entries, likewise. */
  top: string;
}

const ROW = /^((?:[\s│├└┣┗┃─━┬╰]|[|`+\\]-{1,3}|\||- )*)(\S+)(.*)$/;
/** After a name comes the end of the line, or a remark that is set apart. */
const REMARK = /^(?:\s*$|\s\s|\t|\s(?:#|\/\/|[-–—←→(]|<-))/;

/** The entries of a block that draws a tree, or null for any other block. */
export function readDiagram(body: string, start: number): DiagramEntry[] | null {
  if (!/[├└┣┗]|[|`+]-- |^\s*[\w.-][^\s:]*\/(?:\s|$)/m.test(body)) return null;
  const entries: DiagramEntry[] = [];
  const open: { depth: number; path: string }[] = [];
  let rows = 0;
  let remarkColumn = Number.POSITIVE_INFINITY;
  for (const { 0: line, index } of body.matchAll(/^.+$/gm)) {
    const [, indent = '', name = '', rest = ''] = (line.length < 400 && ROW.exec(line)) || [];
    // A remark that is wrapped goes on below its own start.
    if (indent.length >= remarkColumn && !/[├└┣┗╰-]/.test(indent)) continue;
    remarkColumn = /\S/.test(rest) ? line.length - rest.trimStart().length : Number.POSITIVE_INFINITY;
    if (!/^[\w.[({<@$*/~\u00C0-\u1FFF\u3040-\uD7FF]/.test(name) || name.startsWith('//')) continue;
    rows++;
    if (!REMARK.test(rest) && !name.endsWith('/')) continue;
    while ((open.at(-1)?.depth ?? -1) >= indent.length) open.pop();
    const parent = open.at(-1)?.path ?? '';
    entries.push({
      text: name,
      index: start + index + indent.length,
      parent,
      top: open.find(({ path }) => path)?.path ?? '',
    });
    open.push({ depth: indent.length, path: /^\.?\/?$/.test(name) ? parent : `${parent}${name.replace(/\/?$/, '/')}` });
  }
  return entries.length >= 2 && entries.length * 2 > rows ? entries : null;
}
