// The words for each reason. They complete a sentence about a file, so most start in lower case.

import type { Reason } from '../briefing/reasons.js';
import type { Source, Trigger } from '../briefing/types.js';
import { formatNumber, listOf } from '../text/words.js';
import { basename } from '../tree/paths.js';

const TOUCHES: Record<Trigger, string> = {
  read: 'read',
  shell: 'shown with cat',
  write: 'written',
  mention: 'mentioned with @',
};

const folderOf = (path: string) => (path.includes('/') ? path.slice(0, path.lastIndexOf('/')) : '.');
const bytes = (limit = 0) => `${formatNumber(limit)} bytes`;
const touched = ({ triggers = ['read'] }: Source) =>
  listOf(
    triggers.map((trigger) => TOUCHES[trigger]),
    4,
    'or',
  );
const laterVersion = ({ since }: Source) => (since ? ` before version ${since}` : '');

/** A directory as a person would say it. */
export function sayDirectory(path: string): string {
  return path === '.' ? 'the root' : `${path}/`;
}

const CAUSES: Record<Reason, (source: Source) => string> = {
  discovered: () => 'found by its name',
  'user-file': () => 'your own file',
  configured: ({ setting }) => `named by ${setting ?? 'a setting'}`,
  fallback: ({ cause, setting }) =>
    setting
      ? `a fallback name from ${setting}`
      : `used because there is no ${cause ? basename(cause) : 'preferred file'}`,
  imported: ({ imported_by }) => `imported by ${imported_by}`,
  'always-on-rule': () => 'a rule with no scope',
  'scope-ignored': ({ key }) =>
    `it is always on, because ${key ? `the key "${key}" does not scope a rule here` : 'its frontmatter is not recognised'}`,
  'target-in-directory': () => 'the target is under its directory',
  'target-in-scope': ({ scope }) => `the target matches ${scope}`,
  observed: () => 'found in the request',
  'over-budget': ({ cause, limit, phase }) =>
    cause
      ? `${cause} used most of the ${bytes(limit)} that ${phase === 'lazy' ? 'one tool result may hold' : 'all files share'}`
      : `the limit is ${bytes(limit)}`,
  'too-large': ({ limit }) => `it is larger than ${bytes(limit)}`,
  'awaits-directory': (source) => `loads once a file in ${source.scope ?? 'its directory'} is ${touched(source)}`,
  'awaits-scope': (source) => `loads once a file matching ${source.scope} is ${touched(source)}`,
  'on-request': (source) =>
    `the model is told of it${source.scope ? ` for ${source.scope}` : ''} and must open it itself${laterVersion(source)}`,
  manual: () => 'it loads only when you name it',
  shadowed: ({ cause }) => `${cause} takes its place`,
  'fallback-disabled': ({ cause, path }) => `${cause} exists, which turns off the fallback to ${basename(path)}`,
  duplicate: ({ cause }) => `its text is already sent${cause ? ` as ${cause}` : ''}`,
  'sent-through-link': ({ cause }) => `its text arrives through the link ${cause}`,
  'name-not-read': (source) => `this name is not read${laterVersion(source)}`,
  'wrong-case': ({ cause = '' }) =>
    `the name must be spelled ${basename(cause)}; only a disk that ignores case would find it`,
  'place-not-searched': (source) => `this name is not read in this place${laterVersion(source)}`,
  'below-launch': () => 'it is below the launch directory, and never loads whatever file is touched',
  'off-path': () => 'it is in another branch of the tree',
  'above-root': ({ cause }) => `the upward search stops at ${cause ?? 'the project root'}`,
  'no-root': () => 'no root marker such as .git was found, so the directories above are not searched',
  'above-launch': () => 'the directories above the launch directory are not searched',
  'worktree-owner': () => 'it is in the checkout that owns this worktree',
  excluded: ({ setting, cause }) =>
    `${setting ?? 'a setting'}${cause && basename(cause) !== setting ? ` in ${cause}` : ''} leaves it out`,
  'rule-disabled': ({ key }) => `${key ? `its "${key}"` : 'its frontmatter'} lets it apply to nothing`,
  untrusted: ({ status }) =>
    status === 'unknown'
      ? 'the folder is not trusted, so a headless run exits before any request'
      : 'the folder is not trusted',
  'git-ignored': () => 'git ignores it',
  empty: () => 'it holds no text',
  'not-a-file': () => 'it is not a regular file',
  unreadable: ({ cause }) => (cause ? `${cause} cannot be read, which ends the whole search` : 'it cannot be read'),
  'dangling-link': () => 'it is a link to nothing',
  'link-loop': ({ cause }) =>
    cause ? `${cause} is a loop of links, which ends the whole search` : 'it is a loop of links',
  'link-outside': ({ cause = '.', real_path }) =>
    `it links to ${real_path}, outside ${cause === '.' ? 'the repository' : `${cause}/`}`,
  'link-not-followed': () => 'it is a link, and links are not followed here',
  'bad-encoding': () => 'it is not taken for UTF-8 text',
  'refused-reference': ({ key }) => `it holds ${key}, for which the client drops the whole file`,
  'import-missing': () => 'the import leads to no file',
  'import-cycle': ({ imported_by }) => `${imported_by} imports it in a cycle`,
  'import-depth': ({ limit, imported_by }) => `the import in ${imported_by} is more than ${limit} levels deep`,
  'import-outside': ({ cause = '.', imported_by }) =>
    `${imported_by} imports it from outside ${cause === '.' ? 'the repository' : `${cause}/`}`,
  'import-unsupported': ({ imported_by }) =>
    `the import in ${imported_by} is of a kind of file or path that is not followed`,
  'import-limit': ({ limit }) => `the limit of ${formatNumber(limit ?? 0)} on imports was reached`,
  undocumented: () => 'the vendor does not say',
  indeterminate: ({ setting }) => `it depends on ${setting ?? 'something other than the files'}`,
  'client-fails': ({ cause, setting }) =>
    `the client stops before its first request${cause || setting ? ` because of ${cause ?? setting}` : ''}`,
  'beyond-limit': ({ setting }) => `${setting ?? 'it'} passes one of briefed's own limits`,
};

const REMEDIES: Partial<Record<Reason, (source: Source) => string>> = {
  'over-budget': ({ cause, path, setting }) => `Shorten ${cause ?? path}${setting ? `, or raise ${setting}` : ''}.`,
  'too-large': () => 'Shorten it or split it.',
  'scope-ignored': ({ key, path }) =>
    `Scope it with "${path.endsWith('.instructions.md') ? 'applyTo' : 'paths'}"${key ? '' : ', in valid YAML on the very first lines'}.`,
  shadowed: ({ cause }) => `Merge the two, or remove ${cause}.`,
  'fallback-disabled': ({ path }) =>
    basename(path) === 'AGENTS.md'
      ? 'Add a CLAUDE.md beside it that holds @AGENTS.md, or put that line in the one that is there.'
      : 'Add an AGENTS.md beside it; a link will do.',
  'name-not-read': ({ setting, since }) =>
    since ? 'Upgrade, or import it from a file that is read.' : setting ? `Add the name to ${setting}.` : '',
  'wrong-case': () => 'Rename it.',
  'below-launch': ({ path }) => `Start in ${sayDirectory(folderOf(path))} to get it.`,
  'above-root': ({ setting }) => (setting ? `${setting} sets where it stops.` : ''),
  'no-root': () => 'Run git init in the top directory.',
  'link-outside': ({ setting }) => `Use a copy${setting ? `, or set ${setting}` : ''}.`,
  'import-depth': ({ setting }) => `Import it from higher in the chain${setting ? `, or change ${setting}` : ''}.`,
  'import-outside': ({ setting, cause }) =>
    cause === '.' || !setting
      ? `Keep a copy inside${setting ? `, or set ${setting}` : ''}.`
      : `Start in the root, use a link in place of the import, or approve external imports (${setting}).`,
  'refused-reference': () => 'Reword it, or put $ before it.',
  'import-cycle': () => 'Remove that import.',
  'bad-encoding': () => 'Save it as UTF-8.',
};

/** Why a source has its status. The result holds repository text, so it has to be escaped for its format. */
export function sayReason(source: Source): string {
  return CAUSES[source.reason](source);
}

/** What to do about it, as a sentence. Empty when there is nothing to suggest. */
export function sayRemedy(source: Source): string {
  return REMEDIES[source.reason]?.(source) ?? '';
}
