// The real client shows these rules on the layouts in test/data/measured/goose.jsonl.
import { type Details, type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import type { Reason } from '../../briefing/reasons.js';
import { parseData } from '../../text/structured.js';
import { chain, child, dirname, isInside, resolve } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import type { LoadContext, Loader, Touch } from '../model/loader.js';
import { judgeName, judgePlace, readSettings } from '../model/parts.js';
import { offerContext } from './context.js';
import { gooseFacts } from './facts.js';
import { type HintPlace, IMPORT_LIMITS, loadHint } from './hints.js';
import { findIgnoringFile } from './ignore.js';

const DEFAULT_NAMES: readonly string[] = ['.goosehints', 'AGENTS.md'];
const SETTING = 'CONTEXT_FILE_NAMES';

export const gooseLoader: Loader = {
  ...gooseFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    const user = findUserDirs(context);
    const names = readNames(context, user?.config, ledger);
    ledger.setting('import_max_hops', IMPORT_LIMITS.hops, 'default');
    const load = (dirs: readonly string[], place: HintPlace, reason: Reason, into: Ledger) => {
      for (const dir of dirs)
        for (const name of names) {
          const why: [Reason, Details] = DEFAULT_NAMES.includes(name)
            ? [reason, {}]
            : [reason === 'discovered' ? 'configured' : reason, { setting: SETTING }];
          loadHint(context, resolve(dir, name), place, why, into);
        }
    };

    if (user) {
      const shared = names.includes('AGENTS.md') ? [child(user.agents, 'AGENTS.md')] : [];
      for (const path of [...names.map((name) => resolve(user.config, name)), ...shared])
        loadHint(context, path, { boundary: dirname(path) }, ['user-file', {}], ledger);
    }
    // Anything named `.git` ends the search, whether or not git would accept it.
    const root = findUp(view, cwd, ['.git']);
    const boundary = root ?? cwd;
    const dirs = chain(boundary, cwd);
    ledger.projectRoot = boundary;
    load(dirs, { boundary, ignoredBy: (path) => findIgnoringFile(view, dirs, cwd, path) }, 'discovered', ledger);
    ledger.context.push(...offerContext(context));

    return {
      // .gitignore does not apply to the imports of these files.
      touch: (touch, into) => load(findTouchedDirs(context, touch), { boundary }, 'target-in-directory', into),
      lazyNames: names,
      whyNot: (path) => explainAbsence(path, names, cwd, root),
    };
  },
};

function findUserDirs({ home, env, cwd }: LoadContext): { config: string; agents: string } | null {
  if (!home) return null;
  const moved = env.GOOSE_PATH_ROOT?.startsWith('/') && resolve(cwd, env.GOOSE_PATH_ROOT);
  if (moved) return { config: child(moved, 'config'), agents: child(moved, '.agents') };
  const base = env.XDG_CONFIG_HOME?.startsWith('/') ? env.XDG_CONFIG_HOME : child(home, '.config');
  return { config: resolve(base, 'goose'), agents: child(home, '.agents') };
}

/** The variable hides config.yaml. A value that is not a list of strings means the default, without a warning. */
function readNames(context: LoadContext, configDir: string | undefined, ledger: Ledger): readonly string[] {
  const { value, origin } = findNamesSetting(context, configDir, ledger);
  const isValid = Array.isArray(value) && value.every((name) => typeof name === 'string');
  return ledger.setting('context_file_names', isValid ? value : DEFAULT_NAMES, isValid ? origin : 'default');
}

function findNamesSetting({ view, env, declared }: LoadContext, configDir: string | undefined, ledger: Ledger) {
  if (declared.context_file_names !== undefined) return { value: declared.context_file_names, origin: 'manifest' };
  const variable = env[SETTING];
  if (variable !== undefined) {
    const parsed = parseData(variable, 'json');
    return { value: parsed.ok ? parsed.value : null, origin: 'environment' };
  }
  const layer = configDir ? readSettings(view, child(configDir, 'config.yaml'), 'yaml', ledger) : null;
  return layer && layer !== 'invalid'
    ? { value: layer.values[SETTING], origin: layer.origin }
    : { value: null, origin: 'default' };
}

/**
 * goose takes the parent of any path in a tool's arguments, whether or not the call succeeds. If that directory
 * really lies below the launch, each directory on the way down to it is read.
 */
function findTouchedDirs({ view, cwd }: LoadContext, { path, trigger }: Touch): string[] {
  if (trigger === 'mention') return [];
  const { kind, realPath } = view.resolve(dirname(path));
  const isThere = kind === 'dir' || (kind === 'missing' && trigger === 'write');
  return isThere && isInside(cwd, realPath) ? chain(cwd, realPath).slice(1) : [];
}

function explainAbsence(path: string, names: readonly string[], cwd: string, root: string | null): Verdict {
  const otherwise = skipped(DEFAULT_NAMES.some((name) => path.endsWith(`/${name}`)) ? 'excluded' : 'name-not-read', {
    setting: SETTING,
  });
  const byName = judgeName(path, names, otherwise);
  if (byName) return byName;
  // Below the launch, only a place that no touch stands for is left, such as `.claude/AGENTS.md`.
  if (isInside(cwd, path))
    return { status: 'conditional', reason: 'awaits-directory', triggers: ['read', 'shell', 'write'] };
  return judgePlace(path, cwd, root && child(root, '.git'));
}
