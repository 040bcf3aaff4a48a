// Finds the names of functions, classes, modules and variables that a document gives as code.
import { findCode } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { findAsides, MAX_SCANNED_CHARACTERS } from './mentions.js';
import type { Word } from './shell.js';

/** A name or a chain of names, alone or with its arguments, its value or the brackets of a tag. */
const SYMBOL =
  /^(`+ ?(?:new |class |def |fn |func |function |export |[<@#]|\$\{?)?)([A-Za-z_]\w*(?:(?:\.|::|#)[A-Za-z_]\w*){0,8})(\(.*\)|<.*>|\}| ?\/?>|=\S*)?;? ?`+$/;

/** An ordinary word could stand for anything. */
const COMPOUND = /[a-z0-9][A-Z]|[A-Z]{2}[a-z]{2}|[A-Za-z0-9]_[A-Za-z0-9]/;

const FILE_NAME =
  /\.(?:[cm]?[jt]sx?|py|rb|rs|go|java|kt|swift|c|h|cpp|cs|php|sh|sql|css|html|vue|svelte|json|ya?ml|toml|mdx?|txt|xml|ini|env|lock|com|org|io|dev)$/;

export function findSymbols(whole: string): Word[] {
  const text = whole.slice(0, MAX_SCANNED_CHARACTERS);
  const { spans, ranges } = findCode(text);
  const unread = findAsides(text, ranges);
  return spans.flatMap(([start, end]): Word[] => {
    const [, lead = '', chain = '', rest = ''] = (end - start < 200 && SYMBOL.exec(text.slice(start, end))) || [];
    if (chain === '' || FILE_NAME.test(chain) || covers(unread, start)) return [];
    const index = start + lead.length;
    const isModule = rest === '' && /^[a-z_\d]+(?:\.[a-z_\d]+)+$/.test(chain);
    const parts = [...chain.matchAll(/\w+/g)].filter(
      ({ 0: name }) =>
        name.length >= 4 && (COMPOUND.test(name) || (name === chain && /^[A-Z][a-z]|\($/.test(name + rest[0]))),
    );
    const names = parts.map((part) => ({ text: part[0], index: index + part.index }));
    return isModule && names.length === 0 ? [{ text: chain, index }] : names;
  });
}
