// What looks like an instruction file or a client's settings, whichever client is asked. Observation relies on these
// tests too, so they are wider than what any loader reads, and they ignore case. All paths are absolute.
import { escapeRegExp } from '../text/globs.js';
import { basename, dirname } from '../tree/paths.js';
import { CLIENTS } from './facts.js';

/** A pattern for any of the names, in which `*` stands for any text within one part of a path. */
function anyOf(names: readonly string[]): string {
  return `(?:${[...new Set(names)].map((name) => name.split('*').map(escapeRegExp).join('[^/]+')).join('|')})`;
}

const BORROWED_NAMES = new Set(CLIENTS.flatMap(({ borrowedNames = [] }) => borrowedNames));
const OWN_NAMES = CLIENTS.flatMap(({ names }) => names.map(basename)).filter((name) => !BORROWED_NAMES.has(name));

/** The `AGENTS` of AGENTS.md, and its like. */
export const NAME_STEMS: readonly string[] = [
  ...new Set(OWN_NAMES.flatMap((name) => /^[A-Z]+(?=\.)/.exec(name) ?? [])),
];

const STEM_NAME = new RegExp(`^${anyOf(NAME_STEMS)}\\.md$`);

const PATTERNS = CLIENTS.flatMap(({ namePatterns = [] }) => namePatterns);
const INSTRUCTION_NAME = new RegExp(
  `^(?:${anyOf(NAME_STEMS)}\\.(?:local\\.|override\\.)?md|${anyOf([...OWN_NAMES, ...PATTERNS])})$`,
  'i',
);

const PLACES = CLIENTS.flatMap(({ rules = [] }) => rules);
export const RULE_FOLDERS = PLACES.filter((place) => 'folder' in place);

/** A client may read a text file of another kind from its folder, or from one for a mode such as `rules-code`. */
const RULE_FILE = new RegExp(
  PLACES.map((place) => {
    if ('file' in place) return `/${anyOf([place.file])}$`;
    const { folder, ending = '' } = place;
    const endings = ending.lastIndexOf('.') > 0 ? [ending] : ['.md', '.mdc', '.txt'];
    return `/${anyOf(folder.endsWith('/rules') ? [folder, `${folder}-*`] : [folder])}/.*${anyOf(endings)}$`;
  }).join('|'),
  'i',
);

/** Folders in which clients keep instructions and settings. Several of them also read skills from `.agents`. */
export const CLIENT_FOLDERS: readonly string[] = [
  ...new Set(['.agents', ...CLIENTS.flatMap(({ folders = [] }) => folders)]),
];

/** Each client's settings files, relative to a directory. `*` stands for any text. */
export const SETTINGS_PATHS: readonly string[] = CLIENTS.flatMap(({ settingsFiles, otherSettings = [] }) => [
  ...settingsFiles.map(({ path }) => path),
  ...otherSettings,
]);
const SETTINGS_FILE = new RegExp(`/${anyOf(SETTINGS_PATHS)}$`);

export function isInstructionLike(path: string): boolean {
  const name = basename(path);
  if (INSTRUCTION_NAME.test(name)) return !isAboutAgents(path, name);
  return BORROWED_NAMES.has(name) || isRuleFile(path);
}

/** True for a name that is more often an ordinary document than an instruction file. */
export function hasBorrowedName(path: string): boolean {
  return BORROWED_NAMES.has(basename(path));
}

/** A file in a folder of rules, as opposed to one that is found by its name. Every such folder is a hidden one. */
export function isRuleFile(path: string): boolean {
  return path.includes('/.') && RULE_FILE.test(path);
}

export function isSettingsLike(path: string): boolean {
  return SETTINGS_FILE.test(path);
}

/** The folder of rules that holds a path. */
export function ruleFolderOf(path: string): (typeof RULE_FOLDERS)[number] | undefined {
  return RULE_FOLDERS.find(({ folder }) => path.includes(`/${folder}/`));
}

/** The directory that a file instructs: its own, or the one that holds the client's folder. */
export function governedDirectory(path: string, root: string): string {
  let governed = dirname(path);
  for (let dir = governed; dir !== root && dir !== '/'; dir = dirname(dir)) {
    if (!CLIENT_FOLDERS.includes(basename(dir))) continue;
    // This folder holds workflows, so a file with the usual name in it is about those.
    if (basename(dir) === '.github' && STEM_NAME.test(basename(path)) && !isRuleFile(path)) break;
    if (dir === governed || isRuleFile(path)) governed = dirname(dir);
    break;
  }
  return governed;
}

/** A client's own folders of sub-agents and commands hold files such as `gemini.md` that define one. */
function isAboutAgents(path: string, name: string): boolean {
  return name === name.toLowerCase() && /\/\.[a-z]+\/(?:agents?|commands?)\/[^/]+$/.test(path);
}

/** Like `governedDirectory`, for paths that are relative to the root. */
export function homeOf(path: string): string {
  return governedDirectory(`/${path}`, '/').slice(1) || '.';
}
