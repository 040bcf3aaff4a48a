import { isTameGlob, splitGlobList } from '../../text/globs.js';
import { picomatch } from '../../text/vendor.js';
import { basename, relative } from '../../tree/paths.js';
import { listRecursively } from '../../tree/walk.js';
import { frontmatterOf, type ScopedRule, unquoted, writtenValue } from '../documented/scopes.js';
import type { LoadContext } from '../model/loader.js';
import { readFields } from '../scope-keys.js';

/** How many folders below its location a rule may lie. */
const MAX_DEPTH = 5;

export function isRuleName(path: string): boolean {
  return (
    path.endsWith('.instructions.md') || (isClaudeRule(path) && path.endsWith('.md') && basename(path) !== 'README.md')
  );
}

function isClaudeRule(path: string): boolean {
  return path.includes('/.claude/rules/');
}

/** A location is a folder, a file or a glob. The open folder itself is not searched in depth. */
export function findRules({ view, cwd, instructionFiles }: LoadContext, locations: readonly string[]): ScopedRule[] {
  const paths = locations.flatMap((place) => {
    if (place.includes('*'))
      return isTameGlob(place) ? instructionFiles().filter((path) => matcherOf(`${place}{,/*}`)(path)) : [];
    if (!view.isDir(place)) return place;
    const most = place === cwd ? 0 : MAX_DEPTH;
    return (
      most === 0
        ? view.list(place).map(({ name }) => `${place}/${name}`)
        : listRecursively(view, place, { followLinks: true })
    ).filter((path) => relative(place, path).split('/').length <= most + 1);
  });
  return [...new Set(paths)].flatMap((path) =>
    isRuleName(path) && view.isFile(path) ? { path, globs: globsOf(path, frontmatterOf(view, path)) } : [],
  );
}

/** `applyTo` counts only as one text, and `paths` as a list too. */
function globsOf(path: string, frontmatter: string | null): string[] {
  if (isClaudeRule(path)) {
    const field = readFields(`---\n${frontmatter ?? ''}---\n`).find(({ key }) => key === 'paths');
    return field ? field.values.map(({ text }) => text) : ['**'];
  }
  const written = writtenValue(frontmatter, 'applyTo').replace(/\s+#[^"']*$/, '');
  return /^(?:\[|-\s)/.test(written) ? [] : splitGlobList(unquoted(written.replace(/^[>|][-+]?\s+/, '')));
}

export function isForEveryFile({ globs }: ScopedRule): boolean {
  return globs.some((glob) => ['**', '**/*', '*'].includes(glob));
}

/** The globs are tried on the absolute path. */
export function matchesAttached({ globs }: ScopedRule, path: string): boolean {
  return globs.some((glob) => isTameGlob(glob) && matcherOf(/^(?:\*\*)?\//.test(glob) ? glob : `**/${glob}`)(path));
}

const matcherOf = (glob: string) => picomatch()(glob, { dot: true, nocase: true, noextglob: true, nonegate: true });
