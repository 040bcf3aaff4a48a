import { listContextFiles } from '../clients/context-files.js';
import { readDocument } from '../diagnosis/source-text.js';
import { perObject, remember } from '../memo.js';
import type { Launches } from '../project/launches.js';
import type { Project } from '../project/project.js';
import { child, comparePaths, dirname, relative, resolve, startingWith } from '../tree/paths.js';
import type { Document, RuleContext } from './rule.js';

const PAGE = /\.(?:md|mdc|mdx|markdown|txt)$/i;

export function listDocuments(
  { workspace, scope, clients }: Project,
  { launches, reach }: Pick<Launches, 'launches' | 'reach'>,
): Document[] {
  const { view, root } = workspace;
  const found = new Map<string, Document>();
  const add = (name: string, kind: Document['kind'], facts: Pick<Document, 'skill' | 'isShipped'> = {}) => {
    const path = view.realPath(name);
    const held = found.get(path);
    if (held?.names.includes(name) || !view.isFile(name) || (path !== name && !scope.owns(path))) return;
    if (held) held.names = [...held.names, name];
    else found.set(path, { path, names: [name], kind, ...facts, text: readDocument(workspace, path) });
  };
  for (const path of scope.files) add(path, 'instructions');
  const instructions = [...found.values()];
  const definitions = listContextFiles(workspace);
  const met = new Set([
    ...definitions.map(({ path }) => view.realPath(path)),
    ...launches.flatMap(({ briefing: { context = [] } }) => context.map(({ real_path }) => resolve(root, real_path))),
  ]);
  const skills = scope.skills.map((path) => {
    const skill = dirname(view.realPath(path));
    const isShipped =
      !met.has(view.realPath(path)) && !instructions.some(({ text }) => text.includes(relative(root, skill)));
    add(path, 'skill', { skill, isShipped });
    return { skill, isShipped };
  });
  for (const path of new Set(clients.flatMap((client) => reach.of(client))))
    if (!found.has(path) && PAGE.test(path) && scope.owns(path)) add(path, 'import');
  for (const { kind, path, owner } of definitions) {
    const isPrompt = kind !== 'skill' && kind !== 'memory' && path.endsWith('.md');
    if (isPrompt && scope.owns(path) && scope.counts(child(owner, 'any-file')))
      add(path, kind === 'agent' ? kind : 'command');
  }
  for (const facts of skills) {
    const unnamed = new Set(
      startingWith(workspace.files(), `${facts.skill}/`).filter((path) => path.endsWith('.md') && !found.has(path)),
    );
    // An agent opens only the pages that the skill leads it to.
    const leading = [found.get(child(facts.skill, 'SKILL.md'))];
    for (const from of facts.skill === root ? [] : leading) {
      for (const path of unnamed) {
        if (!from?.text.includes(relative(dirname(from.path), path)) || !scope.owns(path) || !unnamed.delete(path))
          continue;
        add(path, 'skill-file', facts);
        leading.push(found.get(path));
      }
    }
  }
  return [...found.values()]
    .map((document) => {
      const { text: _, ...facts } = document;
      return documentsOf(view.bytes(document.path))(JSON.stringify(facts), () => document);
    })
    .sort((a, b) => comparePaths(a.path, b.path));
}

/** A file that an edit has left alone gives the same object again, and with it all that was worked out from that. */
const documentsOf = perObject((_: Uint8Array) => remember<Document>());

/** Skills, sub-agents and commands are often copied from collections, and then speak of no project in particular. */
export function isForAnyProject({ kind }: Document): boolean {
  return kind !== 'instructions' && kind !== 'import';
}

/** The documents, and the other files of the repository that a client gets, such as an imported `package.json`. */
export const listTexts: (context: RuleContext) => readonly Pick<Document, 'path' | 'text'>[] = perObject((context) => {
  const { workspace, documents, clients, reach, owns } = context;
  const others = new Set(clients.flatMap((client) => reach.of(client)).filter(owns));
  for (const { path } of documents) others.delete(path);
  return [...documents, ...[...others].map((path) => ({ path, text: readDocument(workspace, path) }))];
});
