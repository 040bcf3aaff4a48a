import type { Ledger } from '../../briefing/ledger.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { ancestors, chain, child, resolve } from '../../tree/paths.js';
import { findMisfit } from '../model/field-types.js';
import type { LoadContext } from '../model/loader.js';
import { lastValue, readSettings, type SettingsLayer } from '../model/parts.js';
import { BUDGET, FALLBACKS, MARKERS } from './facts.js';
import { SETTING_TYPES } from './field-types.js';

const DEFAULT_BUDGET = 32_768;

export interface CodexSettings {
  /** Where the user's own AGENTS.md and config.toml are. */
  userDir: string | null;
  trusted: boolean;
  budget: number;
  fallbacks: string[];
  markers: string[];
  /** From the project's root down to the launch directory. */
  dirs: string[];
  /** Lowest precedence first. `project` are the repository's among them. */
  layers: SettingsLayer[];
  project: SettingsLayer[];
}

/** The user's config.toml, then each `.codex/config.toml` from the project root down. A deeper one wins. */
export function readCodexSettings(context: LoadContext, ledger: Ledger): CodexSettings {
  const { view, cwd, home, env, declared } = context;
  const userDir = home === null ? null : env.CODEX_HOME ? resolve(cwd, env.CODEX_HOME) : child(home, '.codex');
  const read = (path: string): SettingsLayer[] => {
    const layer = readSettings(view, path, 'toml', ledger);
    if (layer === 'invalid') ledger.fail('client-fails', { cause: path });
    return layer && layer !== 'invalid' ? [layer] : [];
  };
  const own = [...(userDir ? read(child(userDir, 'config.toml')) : []), { origin: 'manifest', values: declared }];

  // The markers decide which project files are read, so a project cannot set them.
  const marking = lastValue(own, MARKERS);
  const markers = ledger.setting(
    MARKERS,
    marking.value === undefined ? ['.git'] : stringsOf(marking.value),
    marking.origin,
  );
  // For settings, but not for AGENTS.md, newer versions pass over a `.git` directory that is no repository.
  const isHollow = (path: string) =>
    context.seenIn('0.177.3') && path.endsWith('/.git') && view.isDir(path) && !view.exists(child(path, 'HEAD'));
  const marks = (path: string) => view.exists(path) && !isHollow(path);
  const root = ancestors(cwd).find((dir) => markers.some((marker) => marks(child(dir, marker)))) ?? cwd;
  const levels = ancestors(cwd)
    .filter((dir) => dir === cwd || dir === root)
    .map((dir) => valueAt(own[0]?.values, 'projects', dir, 'trust_level'));
  const trusted = context.trusted && levels.find((level) => level !== undefined) !== 'untrusted';

  const folders = chain(root, cwd)
    .map((dir) => child(dir, '.codex'))
    .filter((dir) => dir !== userDir);
  const project = trusted ? folders.flatMap((dir) => read(child(dir, 'config.toml'))) : [];
  for (const { origin, values } of project) {
    if (MARKERS in values) ledger.problem(origin, 'not-applied', MARKERS);
  }
  const layers = [...own, ...project];
  // Only a value that no deeper file overrules is looked at.
  for (const key of new Set(layers.flatMap(({ values }) => Object.keys(values)))) {
    const { value, origin } = lastValue(layers, key);
    const misfit = findMisfit({ [key]: value }, SETTING_TYPES);
    if (!misfit) continue;
    ledger.problem(origin, 'invalid', misfit);
    ledger.fail('client-fails', origin.startsWith('/') ? { cause: origin } : { setting: key });
  }

  const budget = lastValue(layers, BUDGET);
  const fallbacks = lastValue(layers, FALLBACKS);
  return {
    userDir,
    trusted,
    markers,
    dirs: chain(root, cwd),
    layers,
    project,
    budget: ledger.setting(BUDGET, typeof budget.value === 'number' ? budget.value : DEFAULT_BUDGET, budget.origin),
    fallbacks: ledger
      .setting(FALLBACKS, stringsOf(fallbacks.value), fallbacks.origin)
      .map((name) => name.trim())
      .filter((name) => name !== '' && !(name.includes('/') && context.seenIn('0.177.3'))),
  };
}
