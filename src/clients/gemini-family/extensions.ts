import { parseData, stringsOf, valueAt } from '../../text/structured.js';
import { child, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { readText } from '../model/parts.js';

/** A JSON file's value, or undefined when it is absent or broken. */
export function readJson(view: FileView, path: string): unknown {
  const parsed = view.isFile(path) ? parseData(readText(view, path), 'json') : null;
  return parsed?.ok ? parsed.value : undefined;
}

export interface Extension {
  dir: string;
  contextFiles: string[];
}

/** The extensions in the user's folder that are switched on for the launch directory. */
export function activeExtensions(
  view: FileView,
  userDir: string,
  cwd: string,
  names: { manifest: string; install: string; context: string },
): Extension[] {
  const folder = child(userDir, 'extensions');
  const enablement = readJson(view, child(folder, 'extension-enablement.json'));
  return view.list(folder).flatMap((entry) => {
    const installed = child(folder, entry.name);
    const install = readJson(view, child(installed, names.install));
    const [source] = valueAt(install, 'type') === 'link' ? stringsOf(valueAt(install, 'source')) : [];
    const dir = source ? resolve(installed, source) : installed;
    const manifest = readJson(view, child(dir, names.manifest));
    const name = valueAt(manifest, 'name');
    if (typeof name !== 'string' || !isEnabled(stringsOf(valueAt(enablement, name, 'overrides')), cwd)) return [];
    const files = stringsOf(valueAt(manifest, 'contextFileName') || names.context).map((file) => resolve(dir, file));
    return [{ dir, contextFiles: files.filter((path) => isInside(dir, path) && view.exists(path)) }];
  });
}

/** Each override is a directory, with `*` after it for all below and `!` before it for off. The last match decides. */
function isEnabled(overrides: readonly string[], cwd: string): boolean {
  const last = overrides.findLast((rule) => {
    const dir = resolve('/', rule.replace(/^!|\*$/g, ''));
    return rule.endsWith('*') ? isInside(dir, cwd) : dir === cwd;
  });
  return !last?.startsWith('!');
}
