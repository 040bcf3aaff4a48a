// The manifest as YAML: its values, and the line of each.

import type { Document } from 'yaml';
import { errorMessage } from '../errors.js';
import { lineLocator } from '../text/lines.js';
import { MAX_YAML_ALIASES } from '../text/structured.js';
import { findSyntaxHint } from '../text/syntax-hints.js';
import { yaml } from '../text/vendor.js';
import type { KeyPath, ManifestMistake } from './types.js';

export const MAX_MANIFEST_DEPTH = 32;

export interface YamlFile {
  value: unknown;
  lineOf(keys: KeyPath): number;
}

const QUOTE_IT = 'put the value in quotes';
const REMEDIES: Record<string, string> = {
  TAB_AS_INDENT: 'indent with spaces',
  DUPLICATE_KEY: 'keep one of the two',
  BAD_SCALAR_START: QUOTE_IT,
  BLOCK_AS_IMPLICIT_KEY: `check the indentation, and if the value holds ": ", ${QUOTE_IT}`,
  BAD_INDENT: 'check the indentation and the brackets above',
  MISSING_CHAR: 'check the quotes, brackets and indentation here and above',
  MULTILINE_IMPLICIT_KEY: 'write "key: value", with a space after the colon',
};

export function parseYamlFile(text: string): YamlFile | ManifestMistake {
  const lineAt = lineLocator(text);
  const unsound = findSyntaxHint(text) ?? findDeepNest(text, lineAt);
  if (unsound) return unsound;

  const document = yaml().parseDocument(text, { merge: true, prettyErrors: false, logLevel: 'silent' });
  const error = document.errors.find(({ code }) => code === 'TAB_AS_INDENT') ?? document.errors[0];
  if (error) {
    const message = `not valid YAML: ${error.message.replace(/^./, (first) => first.toLowerCase())}`;
    return { line: lineAt(error.pos[0]), message: `${message}; ${REMEDIES[error.code] ?? 'check this line'}` };
  }
  try {
    const value: unknown = document.toJS({ maxAliasCount: MAX_YAML_ALIASES });
    if (isDeeperThan(value, MAX_MANIFEST_DEPTH)) return tooDeep(1);
    return { value, lineOf: (keys) => lineAt(offsetOf(document, keys)) };
  } catch (thrown) {
    return describeAliasFault(document, errorMessage(thrown), lineAt);
  }
}

/** The parser would take long over it. */
function findDeepNest(text: string, lineAt: (index: number) => number): ManifestMistake | null {
  const nest = text.search(new RegExp(`(?:[[{] ?|[-?] ){${MAX_MANIFEST_DEPTH * 4}}`));
  return nest >= 0 ? tooDeep(lineAt(nest)) : null;
}

function tooDeep(line: number): ManifestMistake {
  return { line, message: `values nest more than ${MAX_MANIFEST_DEPTH} deep, or hold themselves; flatten them` };
}

function isDeeperThan(value: unknown, depth: number): boolean {
  if (typeof value !== 'object' || value === null) return false;
  return depth === 0 || Object.values(value).some((item) => isDeeperThan(item, depth - 1));
}

/** An unquoted glob such as `*.md` parses as an alias, and fails only when it is resolved. */
function describeAliasFault(document: Document, said: string, lineAt: (index: number) => number): ManifestMistake {
  const isBomb = /excessive/i.test(said);
  let fault: ManifestMistake = { line: 1, message: `not valid YAML: ${said}` };
  yaml().visit(document, {
    Alias(_, alias) {
      if (!isBomb && alias.resolve(document)) return undefined;
      const message = isBomb
        ? `aliases expand more than ${MAX_YAML_ALIASES} times; write the values out`
        : `YAML takes *${alias.source} for an alias; ${QUOTE_IT}`;
      fault = { line: lineAt(alias.range?.[0] ?? 0), message };
      return yaml().visit.BREAK;
    },
  });
  return fault;
}

function offsetOf(document: Document, keys: KeyPath): number {
  const { isAlias, isMap, isNode, isScalar, isSeq } = yaml();
  let node: unknown = document.contents;
  let offset = document.contents?.range?.[0] ?? 0;
  for (const key of keys) {
    if (isAlias(node)) node = node.resolve(document);
    const pair = isMap(node) ? node.items.find((item) => isScalar(item.key) && String(item.key.value) === key) : null;
    const marker: unknown = isSeq(node) ? node.items[Number(key)] : pair?.key;
    if (!isNode(marker)) break;
    offset = marker.range?.[0] ?? offset;
    node = pair ? pair.value : marker;
  }
  return offset;
}
