import { governedDirectory } from '../clients/names.js';
import { type Field, ownScopeKey, readFields } from '../clients/scope-keys.js';
import { perKey, perObject, remember } from '../memo.js';
import { decodeText } from '../text/decode.js';
import { expandBraces, isTameGlob, longestLiteral } from '../text/globs.js';
import { picomatch } from '../text/vendor.js';
import { child, startingWith } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

/** How many matching files are kept to try on a client. */
const SAMPLE_SIZE = 3;

/** One glob of a rule file. */
export interface ScopePattern {
  text: string;
  line: number;
  /** Files that it matches in the dialect of any client. Null when it is past the limits, and was not compiled. */
  samples: string[] | null;
  /** True when all dialects agree that it matches the samples. */
  isPlain: boolean;
}

export function fieldsOf({ view }: Workspace, path: string): Field[] {
  return readFields(decodeText(view.bytes(path)));
}

/** The globs under the key that scopes a rule file, without negated ones. */
export function scopePatterns(workspace: Workspace, path: string): ScopePattern[] {
  return patternsIn(workspace)(path);
}

const samplesIn = perObject((_: readonly string[]) => remember<ReturnType<typeof sample>>());

const patternsIn = perObject((workspace: Workspace) =>
  perKey((path: string): ScopePattern[] => {
    const values = fieldsOf(workspace, path).find(({ key }) => key === ownScopeKey(path))?.values ?? [];
    const base = governedDirectory(path, workspace.root);
    return values
      .filter(({ text }) => !text.startsWith('!'))
      .map((value) => ({
        ...value,
        ...samplesIn(workspace.files())(`${base}\0${value.text}`, () => sample(workspace, base, value.text)),
      }));
  }),
);

/** The directories that a glob names before its first wildcard. */
export function literalFolder(pattern: string): string {
  return /^(?:[^*?{[(\\/]+\/)*/.exec(pattern.replace(/^\.?\//, ''))?.[0] ?? '';
}

function sample(workspace: Workspace, base: string, written: string): Pick<ScopePattern, 'samples' | 'isPlain'> {
  if (!isTameGlob(written)) return { samples: null, isPlain: false };
  const exact = findMatches(workspace, base, written);
  if (exact.length > 0) return { samples: exact, isPlain: !/^\.?\/|[([\\]/.test(written) };

  const bare = written.replace(/^\.?\//, '').replace(/\/$/, '');
  // Folder names such as `(auth)` and `[id]` are meant as they are written.
  const spellings = [...new Set([bare, bare.replace(/[()[\]]/g, '\\$&')])];
  const isAnchored = bare.replace(/\/\*\*$/, '').includes('/');
  const readings = spellings.flatMap((one) => (isAnchored ? [one, `${one}/**`] : [`**/${one}`, `**/${one}/**`]));
  for (const from of new Set([base, workspace.root])) {
    for (const reading of readings) {
      const samples = findMatches(workspace, from, reading);
      if (samples.length > 0) return { samples, isPlain: false };
    }
  }
  return { samples: [], isPlain: false };
}

/** The first few files under `base` that a tame glob matches. */
export function findMatches(workspace: Workspace, base: string, pattern: string, most = SAMPLE_SIZE): string[] {
  const found: string[] = [];
  for (const one of expandBraces(pattern.replace(/^\.?\//, '')) ?? []) {
    if (one === '') continue;
    const word = longestLiteral(one);
    let matches: ((path: string) => boolean) | undefined;
    for (const path of startingWith(workspace.files(), child(base, literalFolder(one)))) {
      if (!path.includes(word, base.length)) continue;
      matches ??= picomatch()(one, { dot: true, nonegate: true });
      if (matches(path.slice(base.length + 1)) && found.push(path) >= most) return found;
    }
  }
  return found;
}
