import type { Edit } from '../../diagnosis/remedy/edits.js';
import { perObject } from '../../memo.js';
import { lineLocator } from '../../text/lines.js';
import type { Document, Fault } from '../rule.js';

const locatorOf = perObject(({ text }: Document) => lineLocator(text));

/** Where the `text` that starts at `index` stands in a document. */
export function spotOf(
  document: Document,
  index: number,
  text: string,
): Required<Pick<Fault, 'path' | 'line' | 'column' | 'endColumn'>> {
  const column = index - document.text.lastIndexOf('\n', index);
  return { path: document.path, line: locatorOf(document)(index), column, endColumn: column + text.length };
}

export function replacement(document: Document, index: number, from: string, to: string): Edit {
  const { path, line, column } = spotOf(document, index, from);
  return { kind: 'replace', path, line, column, from, to };
}
