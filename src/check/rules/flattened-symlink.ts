import { readText } from '../../clients/model/parts.js';
import { CLIENT_FOLDERS } from '../../clients/names.js';
import { diagnoseBareName } from '../../diagnosis/slips.js';
import { child, dirname, resolve } from '../../tree/paths.js';
import type { Rule } from '../rule.js';

const MAX_LINK_BYTES = 1024;

export const flattenedSymlinkRule: Rule<'flattened-symlink'> = {
  id: 'flattened-symlink',
  severity: 'error',
  summary: 'A symbolic link that was checked out as text',

  *check({ workspace, files, documents, launches }) {
    const { view, isLinkInGit } = workspace;
    const folders = [...new Set(launches.map(({ cwd }) => cwd))].flatMap((dir) =>
      view
        .list(dir)
        .flatMap(({ name }) => (CLIENT_FOLDERS.includes(name) ? [name, `${name}/rules`, `${name}/instructions`] : []))
        .map((name) => child(dir, name)),
    );
    for (const path of new Set([...files, ...folders, ...documents.map((document) => document.path)])) {
      if (view.entryKind(path) !== 'file' || view.size(path) > MAX_LINK_BYTES) continue;
      const target = readText(view, path);
      if (!/^[^@\n]+$/.test(target) || !view.exists(resolve(dirname(path), target)) || !isLinkInGit(path)) continue;
      const { cause, remedy } = diagnoseBareName(target, 'flattened-link');
      const message = `Agents get only a name: ${cause}.`;
      yield { path, line: 1, subject: '', data: { written: target }, message, remedy };
    }
  },
};
