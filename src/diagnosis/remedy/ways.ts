// The ways in which a file's text can be brought to a client that does not get it, without a copy. A bridge is a file
// under the client's own name that imports the text, or is a link to it. Paths are absolute.
import { listInstructionFiles } from '../../clients/inventory.js';
import type { Loader } from '../../clients/model/loader.js';
import { isInstructionLike, isRuleFile } from '../../clients/names.js';
import { perObject } from '../../memo.js';
import { fieldsOf } from '../../project/rule-scopes.js';
import { basename, child, dirname, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { holdsOnlyImports, readDocument } from '../source-text.js';
import type { Edit } from './edits.js';
import { planSetting } from './settings.js';

export interface Way {
  kind: 'import' | 'extend' | 'link' | 'setting';
  /** In the imperative, with every path. */
  description: string;
  /** A sentence that calls the file "it". */
  advice: string;
  edits: Edit[];
}

export interface Need {
  path: string;
  /** The directory that the file instructs. */
  dir: string;
  /** For a rule: the globs that limit it. */
  globs?: readonly string[];
  /** True when the bridge has to import other files too, which a link could not. */
  needsRoom?: boolean;
}

/** Whether the repository makes its bridges with links at least as often as with imports. */
const prefersLinks = perObject((workspace: Workspace) => {
  const { view } = workspace;
  const named = listInstructionFiles(workspace).filter((path) => !isRuleFile(path) && view.isFile(path));
  const links = named.filter((path) => view.entryKind(path) === 'link');
  const imports = () =>
    named.filter((path) => view.entryKind(path) === 'file' && view.size(path) > 0 && holdsOnlyImports(workspace, path));
  return links.length > 0 && links.length >= imports().length;
});

/** The entry that holds a name, however it is spelled: a second spelling could not be checked out on every disk. */
export function findInAnyCase({ view }: Workspace, path: string): string | undefined {
  if (view.entryKind(path) !== 'missing') return path;
  const wanted = basename(path).toLowerCase();
  const held = view.list(dirname(path)).find(({ name }) => name.toLowerCase() === wanted);
  return held && child(dirname(path), held.name);
}

/** The likeliest first. Whether one works is for a trial to show. */
export function listWays(workspace: Workspace, loader: Loader, need: Need): Way[] {
  const { view, root } = workspace;
  const { path, dir, globs, needsRoom } = need;
  if (globs) return linkRule(workspace, loader, need, globs);
  const own = child(dir, loader.names[0]);
  const held = findInAnyCase(workspace, own);
  const setting = planSetting(workspace, loader, need);
  if (own === path) return [];
  if (loader.readsOnlyListed || (held && held !== own)) return setting ? [setting.way] : [];
  const text = readDocument(workspace, path);
  const line = `@${relative(dirname(own), path).replace(/^(?![A-Za-z]|\.\.\/)/, './')}`;
  const where = (name: string) =>
    dirname(name) === dirname(path) ? 'beside it' : `in ${dir === root ? 'the root' : `${relative(root, dir)}/`}`;
  const byImport: Way = held
    ? {
        kind: 'extend',
        description: `Add ${line} to ${relative(root, own)}`,
        advice: `Add the line ${line} to the ${loader.names[0]} ${where(own)}.`,
        edits: [{ kind: 'append', path: own, text: line }],
      }
    : {
        kind: 'import',
        description: `Create ${relative(root, own)} holding ${line}`,
        advice: `Create ${loader.names[0]} ${where(own)}, holding the line ${line}.`,
        edits: [{ kind: 'create', path: own, text: line + (text.includes('\r\n') ? '\r\n' : '\n') }],
      };
  const imports = loader.imports !== null && view.entryKind(own) !== 'link' ? [byImport] : [];
  const linkAt = (name: string): Way[] =>
    findInAnyCase(workspace, child(dir, name))
      ? []
      : [
          {
            ...linkTo(workspace, child(dir, name), path),
            advice: `Create ${name} ${where(child(dir, name))}, as a link to it.`,
          },
        ];
  // A rule or an imported page cannot stand for all of a directory's instructions.
  const isMain = !isRuleFile(path) && isInstructionLike(path);
  const links = isMain ? linkAt(loader.names[0]) : [];
  const spare = isMain
    ? loader.names
        .slice(1)
        .filter((name) => !/\.(?:local|override)\./.test(name) && basename(name) === loader.names[0])
        .flatMap(linkAt)
    : [];
  const rules = isMain ? [] : linkRule(workspace, loader, need, []);
  const bridges =
    prefersLinks(workspace) && !needsRoom ? [...links, ...rules, ...imports] : [...imports, ...links, ...rules];
  // Under the shared name, imports that the client sends as they stand would look like a fault of the text.
  const isSettingFirst = setting?.isHabit || (loader.imports === null && /^@\S+\.md\s*$/m.test(text));
  const settings = setting ? [setting.way] : [];
  return isSettingFirst ? [...settings, ...bridges, ...spare] : [...bridges, ...spare, ...settings];
}

export function linkTo({ root }: Workspace, link: string, path: string): Way {
  const description = `Link ${relative(root, link)} to ${relative(root, path)}`;
  const edits: Edit[] = [{ kind: 'link', path: link, target: relative(dirname(link), path) }];
  return { kind: 'link', description, advice: `Create ${relative(root, link)}, as a link to it.`, edits };
}

/** One file can serve several folders of rules, since each client passes over the keys of the others. */
function linkRule(workspace: Workspace, loader: Loader, { path, dir }: Need, globs: readonly string[]): Way[] {
  const place = loader.rules?.find((one) => 'folder' in one);
  if (!place || !isRuleFile(path) || (globs.length > 0 && !place.scopeKey)) return [];
  const { folder, ending = '.md', scopeKey } = place;
  const stems = [basename(path).replace(/(?:\.instructions)?\.\w+$/, ''), basename(path).replaceAll('.', '-')];
  const link = stems
    .map((stem) => child(dir, `${folder}/${stem}${ending}`))
    .find((name) => !findInAnyCase(workspace, name));
  if (!link || path.includes(`/${folder}/`)) return [];
  const way = linkTo(workspace, link, path);
  if (globs.length === 0 || fieldsOf(workspace, path).some(({ key }) => key === scopeKey)) return [way];
  const field = `${scopeKey}: ${JSON.stringify(scopeKey === 'paths' ? globs : globs.join(','))}`;
  const end = readDocument(workspace, path).includes('\r\n') ? '\r\n' : '\n';
  return [
    {
      ...way,
      description: `${way.description}, and add ${scopeKey} to it`,
      advice: `${way.advice.slice(0, -1)}, and add ${field} to its frontmatter.`,
      edits: [...way.edits, { kind: 'replace', path, line: 2, column: 1, from: '', to: field + end }],
    },
  ];
}
