// The words for each reason. They complete a sentence about a file, so most start in lower case.

import type { Reason } from '../briefing/reasons.js';
import { type Briefing, type Source, TRIGGERS, type Trigger } from '../briefing/types.js';
import { homeOf } from '../clients/names.js';
import { ownScopeKey } from '../clients/scope-keys.js';
import { findLoader } from '../clients/select.js';
import { findSharedPlace } from '../predict/assumptions.js';
import { formatNumber, listOf, sayFile } from '../text/words.js';
import { basename } from '../tree/paths.js';
import { sayHowToScope } from './slips.js';

export const TOUCHES: Record<Trigger, string> = {
  read: 'read',
  shell: 'shown with cat',
  write: 'written',
  mention: 'mentioned with @',
};

/** How a sentence refers to the file, or to several files that share it. The verb is singular for both. */
interface Pronouns {
  it: string;
  them: string;
  its: string;
}
const ONE: Pronouns = { it: 'it', them: 'it', its: 'its' };
const SEVERAL: Pronouns = { it: 'each', them: 'them', its: 'their' };

/** Why a file has its status: the fields of a source that the words are made from. */
export type Grounds = Pick<Source, 'path' | 'reason' | 'cause' | 'setting' | 'limit' | 'since' | 'key'> & {
  imported_by?: string | null;
  detail?: string;
};
type Facts = Grounds & Partial<Source> & { is_above_submodule?: boolean };

export function groundsOf({ path, reason, cause, setting, limit, since, key, imported_by }: Facts): Grounds {
  const fields = Object.entries({ cause, setting, limit, since, key, imported_by });
  return { path, reason, ...Object.fromEntries(fields.filter(([, value]) => (value ?? null) !== null)) };
}

/** What a remedy may know of the briefing around a source. */
type Surroundings = Partial<Pick<Briefing, 'client'>>;

const bytes = (limit = 0) => `${formatNumber(limit)} bytes`;
const touched = ({ triggers = ['read'] }: Facts) =>
  triggers.length === TRIGGERS.length
    ? 'touched'
    : listOf(
        triggers.map((trigger) => TOUCHES[trigger]),
        4,
        'or',
      );
const laterVersion = ({ since }: Facts) => (since ? ` before version ${since}` : '');

/** A directory as a person would say it. */
export function sayDirectory(path: string): string {
  return path === '.' ? 'the root' : `${path}/`;
}

const CAUSES: Record<Reason, (source: Facts, pronouns: Pronouns) => string> = {
  discovered: () => 'found by its name',
  'user-file': () => 'your own file',
  configured: ({ setting }) => `named by ${setting ?? 'a setting'}`,
  fallback: ({ cause, setting, path }) =>
    setting
      ? `a fallback name from ${setting}`
      : `used because there is no ${cause ? basename(cause) : basename(path) === 'AGENTS.md' ? 'CLAUDE.md' : 'AGENTS.md'}`,
  imported: ({ imported_by }) => `imported by ${imported_by}`,
  'always-on-rule': () => 'a rule with no scope',
  'scope-ignored': ({ key }, { it, its }) =>
    `${it} is always on, because ${key ? `the key "${key}" does not scope a rule here` : `${its} frontmatter is not recognised`}`,
  'target-in-directory': () => 'the target is under its directory',
  'target-in-scope': ({ scope }) => `the target matches ${scope}`,
  offered: () => 'offered by its name and description',
  'replaces-prompt': ({ setting }) => `${setting} puts it in place of the client's own system prompt`,
  'description-omitted': ({ setting, since }) =>
    `only the name is offered, ${since ? `since ${setting} is on by default from version ${since}` : `as ${setting} asks`}`,
  'program-output': () => 'adds text that only probe can see',
  'not-kept': () => 'only the main conversation has it, and only until that is compacted',
  'bad-definition': ({ detail }) => detail ?? 'the client refuses its definition',
  'bad-frontmatter': (_, { its, them }) => `${its} frontmatter cannot be parsed, so the client drops ${them}`,
  unmeasured: () => 'this client has not been measured in this state',
  observed: () => 'found in the request',
  'over-budget': ({ cause, limit, phase }) =>
    cause
      ? `the files before it, chiefly ${cause}, leave it no more of the ${bytes(limit)} that ${phase === 'lazy' ? 'one tool result may hold' : 'all files share'}`
      : `the limit is ${bytes(limit)}`,
  'too-large': ({ limit }, { it }) => `${it} is larger than ${bytes(limit)}`,
  'awaits-directory': (source) => `loads once a file in ${source.scope ?? 'its directory'} is ${touched(source)}`,
  'awaits-scope': (source) => `loads once a file matching ${source.scope} is ${touched(source)}`,
  'awaits-search': ({ detail }) => `${detail} sees the list of sub-agents only after a search for tools`,
  'on-request': (source) =>
    `the language model is told of it${source.scope ? ` for ${source.scope}` : ''} and must open it itself${laterVersion(source)}`,
  manual: () => 'it loads only when you name it',
  shadowed: ({ cause = '' }, pronouns) =>
    pronouns === ONE ? `${cause} takes its place` : `a nearby ${basename(cause)} takes the place of each`,
  'fallback-disabled': ({ cause = '', path }) => `${sayFile(cause, path)} turns off the fallback to ${basename(path)}`,
  duplicate: ({ cause }) => `its text is already sent${cause ? ` as ${cause}` : ''}`,
  'sent-through-link': ({ cause }) => `its text arrives through the link ${cause}`,
  'name-not-read': (source) => `this name is not read${laterVersion(source)}`,
  'folder-not-read': () => 'this folder is not read',
  'reserved-name': () => 'the client keeps that name for its own use',
  'plugin-part': () =>
    'a plugin supplies its skills, commands, sub-agents and hooks, but not its CLAUDE.md or its rules',
  'wrong-case': ({ cause = '' }, { them }) =>
    `the name must be spelled ${basename(cause)}; only a disk that ignores case would find ${them}`,
  'place-not-searched': (source) => `this name is not read in this place${laterVersion(source)}`,
  'below-launch': () => 'it is below the launch directory, and never loads whatever file is touched',
  'off-path': () => 'it is in another branch of the tree',
  'above-root': ({ cause, is_above_submodule }) =>
    is_above_submodule
      ? 'the launch is in a submodule, whose .git file ends the upward search'
      : `the upward search stops at ${cause ?? 'the project root'}`,
  'no-root': () => 'no root marker such as .git was found, so the directories above are not searched',
  'above-launch': () => 'the directories above the launch directory are not searched',
  'worktree-owner': () => 'it is in the checkout that owns this worktree',
  excluded: ({ setting, cause }) =>
    `${setting ?? 'a setting'}${cause && basename(cause) !== setting ? ` in ${cause}` : ''} leaves it out`,
  'rule-disabled': ({ key }, { them, its }) =>
    `${its} ${key ? `"${key}"` : 'frontmatter'} lets ${them} apply to nothing`,
  untrusted: ({ status }) =>
    status === 'unknown'
      ? 'the folder is not trusted, so a headless run exits before any request'
      : 'the folder is not trusted',
  unapproved: (_, { them }) => `each user has to accept ${them} in a terminal first, and again after every edit`,
  'git-ignored': (_, { them }) => `git ignores ${them}`,
  empty: () => 'it holds no text',
  'not-a-file': (_, { it }) => `${it} is not a regular file`,
  unreadable: ({ cause }, { it }) =>
    cause ? `${cause} cannot be read, which ends the whole search` : `${it} cannot be read`,
  'dangling-link': (_, { it }) => `${it} is a link to nothing`,
  'link-loop': ({ cause }, { it }) =>
    cause ? `${cause} is a loop of links, which ends the whole search` : `${it} is a loop of links`,
  'link-outside': ({ cause = '.', real_path }, { it }) =>
    `${it} links to ${real_path}, outside ${cause === '.' ? 'the repository' : `${cause}/`}`,
  'link-not-followed': (_, { it }) => `${it} is a link, and links are not followed here`,
  'bad-encoding': (_, { it }) => `${it} is not taken for UTF-8 text`,
  'refused-reference': ({ key }, { it }) => `${it} holds ${key}, for which the client drops the whole file`,
  'import-missing': () => 'the import leads to no file',
  'import-cycle': ({ imported_by }) => `${imported_by} imports it in a cycle`,
  'import-depth': ({ limit, imported_by }) => `the import in ${imported_by} is more than ${limit} levels deep`,
  'import-outside': ({ cause = '.', imported_by }, { them }) =>
    `${imported_by} imports ${them} from outside ${cause === '.' ? 'the repository' : `${cause}/`}`,
  'import-unsupported': ({ imported_by }) =>
    `the import in ${imported_by} is of a kind of file or path that is not followed`,
  'import-limit': ({ limit }) => `the limit of ${formatNumber(limit ?? 0)} on imports was reached`,
  unrecorded: () => 'the transcript does not say whether it was sent',
  undocumented: () => 'the vendor does not say',
  indeterminate: ({ setting }) => `it depends on ${setting ?? 'something other than the files'}`,
  'client-fails': ({ cause, setting }) =>
    `the client stops before its first request${cause || setting ? ` because of ${cause ?? setting}` : ''}`,
  'beyond-limit': ({ setting }) => `${setting ?? 'it'} passes one of briefed's own limits`,
};

const REMEDIES: Partial<Record<Reason, (source: Facts, pronouns: Pronouns, around?: Surroundings) => string>> = {
  'too-large': ({ limit }, { it }) => `Move text into linked files until ${it} is under ${bytes(limit)}.`,
  'scope-ignored': ({ key, path }) => sayHowToScope(key, ownScopeKey(`/${path}`)),
  shadowed: ({ cause = '' }) => `Move the text of each into that ${basename(cause)}.`,
  'name-not-read': ({ setting, since }, _, around) =>
    since
      ? `Import it from a file that is read, or upgrade to ${since}.`
      : setting
        ? `Add the name to ${saySetting(setting, around)}.`
        : '',
  'wrong-case': ({ path, cause }, pronouns) =>
    pronouns === ONE && cause ? `Rename ${path} to ${cause}.` : 'Rename them.',
  'below-launch': ({ path }) =>
    isInHiddenFolder(path)
      ? 'If it is meant for the whole repository, move it to the root.'
      : `Start in ${sayDirectory(homeOf(path))} to get it.`,
  'above-launch': ({ path }, { them }) => `Start in ${sayDirectory(homeOf(path))} to get ${them}.`,
  'above-root': ({ path, cause, setting, is_above_submodule }, _, { client = '' } = {}) => {
    const other = is_above_submodule ? findLoader(client)?.reachesParentBy : cause && `remove ${cause}`;
    const start = is_above_submodule ? 'the parent repository' : sayDirectory(homeOf(path));
    return `Start in ${start}${other ? `, or ${other}` : ''}.${setting ? ` ${setting} sets where the search stops.` : ''}`;
  },
  'no-root': () => 'Run git init in the top directory.',
  'link-outside': ({ setting }) => `Keep a copy in the repository${setting ? `, or set ${setting}` : ''}.`,
  'dangling-link': () => 'Point the link at the file, or remove it.',
  'link-loop': () => 'Replace the link with a file.',
  'link-not-followed': () => 'Replace the link with a copy or an import.',
  'not-a-file': (_, { them }) => `Replace ${them} with a file.`,
  unreadable: ({ cause }, { them }) => `Give ${cause ?? them} read permission.`,
  'git-ignored': (_, { them }) => `Take ${them} out of .gitignore.`,
  'import-unsupported': () => 'Keep the text in a Markdown file in the repository, and import that by a relative path.',
  'import-limit': () => 'Merge some of the imported files.',
  'import-depth': ({ setting }, { them }, around) =>
    `Import ${them} from higher in the chain${setting ? `, or change ${saySetting(setting, around)}` : ''}.`,
  'import-outside': ({ setting, cause }) =>
    cause === '.' || !setting
      ? `Keep a copy inside${setting ? `, or set ${setting}` : ''}.`
      : `Start in the root, use a link in place of the import, or approve external imports (${setting}).`,
  'refused-reference': () => 'Reword that reference, or put $ before it.',
  'import-cycle': () => 'Remove that import, or put it in backticks.',
  'bad-frontmatter': () => 'Make the frontmatter valid YAML. A value that starts with * or holds a colon needs quotes.',
  'bad-encoding': (_, { them }) => `Save ${them} as UTF-8.`,
};

/** A folder such as `.agent` holds no code, so nobody starts a client there. */
export function isInHiddenFolder(path: string): boolean {
  return /^\.[\w-]+$/.test(homeOf(path));
}

/** A setting with the client's own file for it. The same name in the manifest would change only the prediction. */
export function saySetting(setting: string, { client = '' }: Surroundings = {}): string {
  const loader = findLoader(client);
  const shared = loader && findSharedPlace(loader, setting);
  return shared ? `${shared.key} in ${shared.path}` : setting;
}

/** Why a source has its status. The result holds repository text, so it has to be escaped for its format. */
export function sayReason(source: Facts): string {
  return CAUSES[source.reason](source, ONE);
}

/** A reason, said of several files that share it. */
export function saySharedReason(source: Facts): string {
  return CAUSES[source.reason](source, SEVERAL);
}

/** What to do about it, where that needs no trial. Empty when there is nothing to suggest. */
export function sayRemedy(source: Facts, around?: Surroundings, isShared = false): string {
  return REMEDIES[source.reason]?.(source, isShared ? SEVERAL : ONE, around) ?? '';
}
