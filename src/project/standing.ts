// How sure it is that someone starts a client in a directory that has instructions.
import { readText } from '../clients/model/parts.js';
import { governedDirectory, isRuleFile } from '../clients/names.js';
import { basename, chain, child, dirname, relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';

/** The instructions in a project template, or among the files that a site serves, are meant for other repositories. */
const TEMPLATE = /(?:^|\/)(?:template(?:\/|$)|templates\/.|_static(?:\/|$))/;

const PACKAGE_FILES = [
  'package.json',
  'go.mod',
  'Cargo.toml',
  'pyproject.toml',
  'pom.xml',
  'build.gradle',
  'build.gradle.kts',
  'Gemfile',
  'composer.json',
];

/** What a framework writes between its own marks, and keeps up to date. */
const MANAGED_BLOCK = /<!--\s*(?:BEGIN|START)\b[\s\S]*?<!--\s*END\b[^>]*>/gi;

export function isTemplate({ view, root }: Workspace, dir: string): boolean {
  const holdsOnlyPages = () => view.list(dir).every(({ name }) => name.endsWith('.md'));
  return dir !== root && (TEMPLATE.test(relative(root, dir)) || (basename(dir) === 'templates' && holdsOnlyPages()));
}

/** False where the files show that nobody set the directory up as a place to start in. `filesIn` gives a directory's instructions. */
export function isLikelyStart(workspace: Workspace, dir: string, filesIn: (dir: string) => readonly string[]): boolean {
  const { view, root } = workspace;
  const own = filesIn(dir);
  if (isTemplate(workspace, dir) || basename(dir) === '.github') return false;
  if (own.length === 0) return true;
  const texts = own.map((path) => (view.size(path) < 8192 ? readText(view, path) : 'long'));
  const isToolWritten =
    texts.some((text) => text.search(MANAGED_BLOCK) >= 0) &&
    texts.every((text) => /^(?:\s*@\S+(?=\s|$))*\s*$/.test(text.replace(MANAGED_BLOCK, '')));
  if (isToolWritten) return false;
  if (PACKAGE_FILES.some((name) => view.exists(child(dir, name)))) return true;
  const above = chain(root, dirname(dir)).flatMap((at) => filesIn(at).filter((path) => !isRuleFile(path)));
  return !own.every((path) => above.some((from) => sendsReaderTo(workspace, from, path)));
}

/** Whether a text names a file in words, by its path from the text's own directory. An import is not such a name. */
export function sendsReaderTo({ view, root }: Workspace, from: string, path: string): boolean {
  const text = readText(view, from);
  const name = relative(governedDirectory(from, root), path);
  for (let at = text.indexOf(name); at >= 0; at = text.indexOf(name, at + 1))
    if (!/(?:[\w@-]|\w\/|@\.\/)$/.test(text.slice(Math.max(0, at - 3), at))) return true;
  return false;
}
