import { basename, dirname } from '../../tree/paths.js';
import { type ImportReference, resolveWithHome } from '../model/imports.js';
import type { MemoryFile } from './document.js';
import type { ClaudeRun } from './run.js';

export const MAX_HOPS = 4;

/** A file with any other extension is never loaded. One with none is. */
const TEXT_EXTENSIONS = new Set(
  `adoc asciidoc astro bash bat c cc cfg clj cljc cljs cmake cmd conf config cpp cjs cs css csv cts cxx dart diff edn
  ejs elm env erb erl ex exs f f90 f95 fish for go gql gradle graphql h hbs hpp hrl hs htm html hxx ini jade java js
  json jsx kt kts latex less lhs lock log lua make makefile md mjs ml mli mts org patch php pl pm properties proto ps1
  pug py pyi pyw r rake rb rs rst sass sbt scala scss sh sql svelte swift tex text toml ts tsx txt vue xml yaml yml
  zsh`.split(/\s+/),
);

export function hasTextName(path: string): boolean {
  const extension = extensionOf(path);
  return extension === null || TEXT_EXTENSIONS.has(extension);
}

/** The imports of a file. They are resolved from where the file really is, not from a link to it. */
export function findImports(run: ClaudeRun, document: MemoryFile, realPath: string): ImportReference[] {
  const locate = (path: string) => resolveWithHome(run.context, dirname(realPath), path.trim().normalize('NFC'));
  const couldNameFile = (word: string) => {
    // Most such words name a package, as in `scope/name`, and there is no such directory.
    const scope = /^[a-z][a-z0-9-]*(?:\.[a-z]+)?(?=\/(?!.*\.\.))/i.exec(word)?.[0];
    if (scope !== undefined && [scope, scope.split('.')[0] as string].every((name) => !run.view.exists(locate(name))))
      return false;
    const stem = /^[\w./~-]*/.exec(word)?.[0] ?? '';
    const prefixes = [...word.matchAll(/[^\w/-]|_|$/g)].map(({ index }) => word.slice(0, index));
    return [stem, ...prefixes].some((prefix) => run.view.isFile(locate(prefix.replaceAll('\\ ', ' '))));
  };

  const references = new Map<string, ImportReference>();
  for (const { word, line } of document.mentions(couldNameFile)) {
    const whole = (word.split('#')[0] ?? '').replaceAll('\\ ', ' ');
    if (!/^(?:[\w.-]|~\/|\/[^/])/.test(whole) || whole.includes('\0')) continue;
    const trimmed = run.behaviour.trimsPunctuation ? withoutPunctuation(whole) : whole;
    // Only a Markdown file is imported once punctuation is off. `@notes.txt,` names neither file.
    const isDropped = trimmed !== whole && !/\.md$/i.test(trimmed);
    const written = isDropped ? whole : trimmed;
    const to = locate(written);
    if (!references.has(to) && !(isDropped && run.view.exists(to))) references.set(to, { written, line, to });
  }
  return [...references.values()];
}

/** Takes off the punctuation that ends a sentence, and closing brackets that nothing in the path opens. */
function withoutPunctuation(path: string): string {
  if (/\w$/.test(path)) return path;
  const surplus = new Map(
    ['()', '[]', '{}'].map(([open = '', close = '']) => [close, path.split(close).length - path.split(open).length]),
  );
  let end = path.length;
  for (; end > 0; end--) {
    const last = path.charAt(end - 1);
    const unopened = surplus.get(last) ?? 0;
    if (unopened > 0) surplus.set(last, unopened - 1);
    else if (!'.,:;!?'.includes(last)) break;
  }
  return path.slice(0, end);
}

function extensionOf(path: string): string | null {
  const name = basename(path);
  const dot = name.lastIndexOf('.');
  return dot > 0 ? name.slice(dot + 1).toLowerCase() : null;
}
