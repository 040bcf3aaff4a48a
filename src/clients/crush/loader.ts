// The real client shows these rules on the layouts in test/data/measured/crush.jsonl.
import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { child, comparePaths, resolve } from '../../tree/paths.js';
import { listRecursively } from '../../tree/walk.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { isUsableUnchecked, judgeName, judgePlace, lastValue } from '../model/parts.js';
import { crushFacts, NAMES } from './facts.js';
import { readLayers } from './settings.js';

/**
 * Crush also lists lower-case spellings, such as `agents.md`, but never reads them: it sorts its list and keeps one
 * spelling of each name, whether or not a file has it.
 */
const RULES = '.cursor/rules/';
const DEFAULT_PATHS: readonly string[] = [...NAMES, RULES];
const SETTING = 'options.context_paths';

export const crushLoader: Loader = {
  ...crushFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    ledger.projectRoot = cwd;
    const layers = readLayers(context, ledger);
    const added = layers.flatMap(({ values }) => stringsOf(valueAt(values, 'options', 'context_paths')));
    const { origin } = lastValue(layers, 'options', 'context_paths');
    ledger.setting('context_paths', added, origin);

    const spellings = new Map<string, string>();
    for (const entry of [...new Set([...DEFAULT_PATHS, ...added])].sort(comparePaths)) {
      if (entry.startsWith('$') && entry.includes('$(')) {
        // The path is the output of a command.
        ledger.fail('indeterminate', { setting: SETTING });
        continue;
      }
      const written = expand(context, entry);
      const path = resolve(cwd, written);
      const preferred = spellings.get(written.toLowerCase());
      if (preferred === undefined) {
        spellings.set(written.toLowerCase(), path);
        loadPath(context, written, DEFAULT_PATHS.includes(entry), ledger);
      } else if (view.exists(path)) ledger.skip(path, 'wrong-case', { cause: preferred });
    }

    // `initialize_as` says only where Crush writes a first file. People expect it to be read.
    for (const name of stringsOf(lastValue(layers, 'options', 'initialize_as').value)) {
      const path = resolve(cwd, name);
      if (view.isFile(path) && !ledger.entries.some((entry) => entry.path === path))
        ledger.skip(path, 'name-not-read', { setting: SETTING });
    }
    return { whyNot: (path) => explainAbsence(path, cwd) };
  },
};

/** `~` and variables count only at the start of an entry. One variable that is not set leaves all of it as it is. */
function expand({ home, env, cwd }: LoadContext, entry: string): string {
  if (entry.startsWith('~')) return (home ?? '/~') + entry.slice(1);
  if (!entry.startsWith('$')) return entry;
  const variables: LoadContext['env'] = { ...env, HOME: home ?? undefined, PWD: cwd };
  let isComplete = true;
  const expanded = entry.replace(/\$(?:\{([^}]*)\}|([A-Za-z_]\w*))?/g, (_, braced?: string, bare?: string) => {
    const value = variables[braced ?? bare ?? ''];
    if (typeof value !== 'string' || value === '') isComplete = false;
    return value ?? '';
  });
  return isComplete ? expanded : entry;
}

/** A folder adds every file below it, of any type, with its frontmatter and whatever that says. */
function loadPath({ view, cwd }: LoadContext, written: string, isDefault: boolean, ledger: Ledger): void {
  const path = resolve(cwd, written);
  const details: Details = isDefault ? {} : { setting: SETTING };
  const send = (file: string, reason: Reason) =>
    isUsableUnchecked(view, file, ledger) && ledger.send(file, isDefault ? reason : 'configured', details);
  // A relative entry loses its final slash. An absolute one keeps it, and so leads through a link.
  const keepsSlash = written.startsWith('/') && written.endsWith('/');
  if (!view.isDir(path)) {
    if (!keepsSlash) send(path, 'discovered');
    return;
  }
  const isEntered = keepsSlash || view.entryKind(path) !== 'link';
  const files = isEntered ? listRecursively(view, path, { followLinks: false }) : [];
  for (const file of files) send(file, 'always-on-rule');
}

function explainAbsence(path: string, cwd: string): Verdict {
  if (path.startsWith(child(cwd, RULES))) return skipped('link-not-followed');
  const rulesAt = path.lastIndexOf(`/${RULES}`);
  if (rulesAt >= 0) return judgePlace(path, cwd, undefined, path.slice(0, rulesAt) || '/');
  const name = NAMES.find((known) => path.endsWith(`/${known}`)) ?? '';
  return (
    judgeName(path, NAMES, skipped('name-not-read', { setting: SETTING })) ??
    judgePlace(path, cwd, undefined, path.slice(0, -name.length - 1) || '/')
  );
}
