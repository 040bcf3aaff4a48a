// The plugins that the settings enable from a marketplace in a local folder. One from elsewhere is no part of the tree.

import type { ContextEntry } from '../../briefing/context.js';
import type { Ledger } from '../../briefing/ledger.js';
import { isRecord, stringAt, stringsOf, valueAt } from '../../text/structured.js';
import { basename, child, isInside, resolve } from '../../tree/paths.js';
import { findDefinitions, MARKDOWN } from '../model/definitions.js';
import { lastValue, readLayers, type SettingsLayer } from '../model/parts.js';
import type { ClaudeRun } from './run.js';

export interface Plugin {
  name: string;
  dir: string;
  /** Its folders of one kind: the usual one, and those that its manifest adds. */
  folders(kind: 'skills' | 'commands' | 'agents'): string[];
  /** The files that can hold its hooks and servers. */
  settings: SettingsLayer[];
}

export function listPlugins(run: ClaudeRun, ledger: Ledger): Plugin[] {
  const { view, cwd, settings, context } = run;
  const read = (path: string) => readLayers(view, [path], 'json', ledger);
  const ids = settings.layers.flatMap(({ values }) =>
    Object.keys(isRecord(values.enabledPlugins) ? values.enabledPlugins : {}),
  );
  return [...new Set(context.trusted ? ids : [])].flatMap((id): Plugin[] => {
    const [name = '', market = ''] = id.split('@');
    const enabled = lastValue(settings.layers, 'enabledPlugins', id);
    const { value: source } = lastValue(settings.layers, 'extraKnownMarketplaces', market, 'source');
    const place = stringAt(source, 'source') === 'directory' ? stringAt(source, 'path') : null;
    if (enabled.value !== true || place === null) return [];
    const top = resolve(run.checkout?.owner ?? cwd, place);
    const [catalogue] = read(child(top, '.claude-plugin/marketplace.json'));
    const entry = [catalogue?.values.plugins].flat().find((one) => stringAt(one, 'name') === name);
    if (entry === undefined)
      ledger.problem(enabled.origin, 'idle', `enabledPlugins names ${id}, which no marketplace in ${place} lists`);
    const folder = stringAt(entry, 'source');
    if (folder === null) return [];
    const dir = resolve(top, folder);
    const manifest = read(child(dir, '.claude-plugin/plugin.json'));
    const folders: Plugin['folders'] = (kind) => {
      const added = stringsOf(manifest[0]?.values[kind] ?? valueAt(entry, kind)).map((path) => resolve(dir, path));
      return [...new Set([...(kind === 'skills' || added.length === 0 ? [child(dir, kind)] : []), ...added])];
    };
    const own = ['hooks/hooks.json', '.mcp.json'].flatMap((path) => read(child(dir, path)));
    return [{ name: stringAt(manifest[0]?.values, 'name') ?? name, dir, folders, settings: [...manifest, ...own] }];
  });
}

/** A plugin at the top of the project shares its CLAUDE.md with the project, which does send it. */
export function listUnusedParts({ view, cwd }: ClaudeRun, { dir }: Plugin): ContextEntry[] {
  const own = isInside(dir, cwd) ? [] : [child(dir, 'CLAUDE.md')].filter((path) => view.isFile(path));
  return [...own, ...findDefinitions(view, child(dir, 'rules'), { names: MARKDOWN })].map((path) => ({
    kind: 'memory',
    name: basename(path),
    path,
    status: 'skipped',
    reason: 'plugin-part',
  }));
}
