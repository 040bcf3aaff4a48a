import { listClientFiles } from '../clients/inventory.js';
import { LOADERS } from '../clients/loaders.js';
import { readText } from '../clients/model/parts.js';
import { isSettingsLike } from '../clients/names.js';
import { perObject } from '../memo.js';
import { mergeData, parseData, valueAt } from '../text/structured.js';
import { toml } from '../text/vendor.js';
import { fileNode } from '../tree/memory.js';
import { withNodes } from '../tree/overlay.js';
import { ancestors } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';

/**
 * A live language model can open any file of its copy, and a personal settings file often holds keys. So of each
 * private one it gets only the settings that steer a loader.
 */
export const withoutPersonalSettings: (workspace: Workspace) => Workspace = perObject((workspace) => {
  const { view, root } = workspace;
  const nearby = ancestors(root).flatMap((dir) => listClientFiles(view, dir));
  const settings = [...nearby, ...workspace.files()].filter((path) => isSettingsLike(path) && view.isFile(path));
  const known = LOADERS.flatMap(({ settingsFiles }) => settingsFiles);
  const reduced = [...findPrivate(workspace, settings)].map((path) => {
    const file = known.find((one) => path.endsWith(`/${one.path}`));
    const parsed = file && parseData(readText(view, path), file.format);
    if (!file || !parsed?.ok) return [view.realPath(path), null] as const;
    const entries = file.keys.flatMap((keys) => {
      const value = valueAt(parsed.value, ...keys);
      return value === undefined ? [] : [keys.reduceRight<unknown>((inner, key) => ({ [key]: inner }), value)];
    });
    const values = entries.reduce(mergeData, {});
    const text = file.format === 'toml' ? toml().stringify(values) : JSON.stringify(values);
    return [view.realPath(path), fileNode(Buffer.from(text))] as const;
  });
  return reduced.length === 0 ? workspace : withNodes(workspace, new Map(reduced));
});
