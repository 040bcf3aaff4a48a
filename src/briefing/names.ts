// What looks like an instruction file or a client's settings, whichever client is asked. Observation relies on this
// list too, so it is wider than what any loader reads, and it ignores case.
import { basename, dirname } from '../tree/paths.js';

const INSTRUCTION_NAME =
  /^(?:(?:agents?|claude|gemini|qwen|crush)(?:\.(?:local|override))?\.md|copilot-instructions\.md|.+\.instructions\.md|\.(?:cursorrules|windsurfrules|clinerules|goosehints|kilocoderules(?:-[a-z]+)?))$/i;

/** Names that some client can be made to read, but that are mostly ordinary documents. */
const BORROWED_NAME = /^(?:CONVENTIONS|CONTEXT)\.md$/;

const RULE_FILE =
  /\/(?:\.(?:claude|cursor|qwen|kilo|kilocode|windsurf|devin|cline)\/rules(?:-[^/]+)?|\.clinerules)\/.*\.(?:md|mdc|txt)$|\/\.pi\/(?:APPEND_)?SYSTEM\.md$/i;

/** Folders in which clients keep instructions and settings. */
export const CLIENT_FOLDERS: readonly string[] = [
  '.agents',
  '.claude',
  '.cline',
  '.clinerules',
  '.codex',
  '.copilot',
  '.crush',
  '.cursor',
  '.devin',
  '.gemini',
  '.github',
  '.kilo',
  '.kilocode',
  '.opencode',
  '.pi',
  '.qwen',
  '.windsurf',
];

const SETTINGS_FILE =
  /\/(?:\.(?:claude|gemini|qwen|pi|github\/copilot)\/settings(?:\.local)?\.json|\.codex\/(?:config\.toml|hooks\.json)|\.github\/hooks\/[^/]+\.json|(?:opencode|kilo|\.?crush)\.jsonc?|\.aider\.conf\.yml|\.(?:gemini|qwen|goose|aider|crush)ignore)$/;

/** `path` is absolute. */
export function isInstructionLike(path: string): boolean {
  if (!path.includes('/.') && !/\.md$/i.test(path)) return false;
  const name = basename(path);
  if (INSTRUCTION_NAME.test(name)) return !isAboutAgents(path, name);
  return BORROWED_NAME.test(name) || (path.includes('/.') && RULE_FILE.test(path));
}

/** True for a name that is more often an ordinary document than an instruction file. */
export function hasBorrowedName(path: string): boolean {
  return BORROWED_NAME.test(basename(path));
}

/** A file in a folder of rules, as opposed to one that is found by its name. */
export function isRuleFile(path: string): boolean {
  return RULE_FILE.test(path) || /\/\.github\/instructions\/.*\.instructions\.md$/i.test(path);
}

export function isSettingsLike(path: string): boolean {
  return SETTINGS_FILE.test(path);
}

/** The directory that a file instructs: its own, or the one that holds the client's folder. */
export function governedDirectory(path: string, root: string): string {
  let governed = dirname(path);
  for (let dir = governed; dir !== root && dir !== '/'; dir = dirname(dir)) {
    if (!CLIENT_FOLDERS.includes(basename(dir))) continue;
    if (dir === governed || isRuleFile(path)) governed = dirname(dir);
    break;
  }
  return governed;
}

/** A client's own folders of sub-agents and commands hold files such as `gemini.md` that define one. */
function isAboutAgents(path: string, name: string): boolean {
  return name === name.toLowerCase() && /\/\.[a-z]+\/(?:agents?|commands?)\/[^/]+$/.test(path);
}
