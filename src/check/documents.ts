import type { ClientChoice } from '../clients/model/loader.js';
import { readDocument } from '../diagnosis/source-text.js';
import { perObject } from '../memo.js';
import type { Reach } from '../project/reach.js';
import type { Scope } from '../project/scope.js';
import { comparePaths } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Document, RuleContext } from './rule.js';

export function listDocuments(
  workspace: Workspace,
  scope: Scope,
  clients: readonly ClientChoice[],
  reach: Reach,
): Document[] {
  const { view } = workspace;
  const found = new Map<string, Document>();
  const add = (name: string, kind: Document['kind']) => {
    const path = view.realPath(name);
    const held = found.get(path);
    if (held?.names.includes(name) || !view.isFile(name) || (path !== name && !scope.owns(path))) return;
    if (held) held.names = [...held.names, name];
    else found.set(path, { path, names: [name], kind, text: readDocument(workspace, path) });
  };
  for (const path of scope.files) add(path, 'instructions');
  for (const path of scope.skills) add(path, 'skill');
  for (const path of new Set(clients.flatMap((client) => reach.of(client)))) {
    if (!found.has(path) && /\.(?:md|mdc|mdx|markdown|txt)$/i.test(path) && scope.owns(path)) add(path, 'import');
  }
  return [...found.values()].sort((a, b) => comparePaths(a.path, b.path));
}

/** The documents, and the other files of the repository that a client gets, such as an imported `package.json`. */
export const listTexts: (context: RuleContext) => readonly Pick<Document, 'path' | 'text'>[] = perObject((context) => {
  const { workspace, documents, clients, reach, owns } = context;
  const others = new Set(clients.flatMap((client) => reach.of(client)).filter(owns));
  for (const { path } of documents) others.delete(path);
  return [...documents, ...[...others].map((path) => ({ path, text: readDocument(workspace, path) }))];
});
