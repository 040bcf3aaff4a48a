// The cause and the remedy of each slip that lies in the text of a file. A cause starts in lower case.

import { formatNumber } from '../text/words.js';
import { basename } from '../tree/paths.js';

export interface Diagnosis {
  cause: string;
  remedy: string;
}

export type ImportSlip = 'punctuation' | 'space' | 'case' | 'from-root' | 'backslash';

export const MEND_IMPORT = 'Correct the path or remove the import. If it is not meant as one, put it in backticks.';
export const MEND_SETTINGS = 'Correct the file.';
export const MEND_IDLE_SETTING = 'Correct the setting, or remove it.';

/** A key in a settings file that does not count for it. */
export function diagnoseUnapplied(key: string, path: string, cwd: string): Diagnosis {
  if (key === 'instructionFiles')
    return {
      cause: "only each user's own settings can set it",
      remedy: 'Remove it, and import AGENTS.md from CLAUDE.md.',
    };
  const [, folder = '', name = ''] = /([^/]+)\/([^/]+)$/.exec(path) ?? [];
  const local =
    folder === '.claude' ? `, or move the key to ${folder}/settings.local.json at the root, which does count` : '';
  return { cause: `${name} is read only in the launch directory`, remedy: `Copy it to ${cwd}/${folder}/${local}.` };
}

/** `spelled` is the file that was meant, as the import should name it. */
export function sayHowToImport(spelled: string): string {
  return /\s/.test(spelled) ? 'Rename the file so that its path holds no space.' : `Write @${spelled}.`;
}

export function diagnoseImport(slip: ImportSlip, spelled: string): Diagnosis {
  const causes = {
    punctuation: 'the punctuation after it is taken for part of the name',
    space: `the path ends at the first space, so ${spelled} is not found`,
    backslash: 'a backslash does not separate folders in an import',
    case: `the file is spelled ${spelled}`,
    'from-root': 'an import starts from the folder of its own file',
  };
  return {
    cause: causes[slip],
    remedy: slip === 'punctuation' ? 'Put a space after the path.' : sayHowToImport(spelled),
  };
}

/** Prose that starts with `@`, which a client takes for an import that leads nowhere. */
export function diagnoseMangled(who: string, isSeveral = false): Diagnosis {
  return {
    cause: `${isSeveral ? 'are taken for imports' : 'is taken for an import'} by ${who}, and replaced with an error message`,
    remedy: `Put ${isSeveral ? 'them' : 'it'} in backticks.`,
  };
}

/** A file that holds only the name of another. */
export function diagnoseBareName(name: string, kind: 'flattened-link' | 'lacks-at' | 'no-imports'): Diagnosis {
  if (kind === 'flattened-link') {
    return {
      cause: `git records a link to ${name}, but this checkout has a text file`,
      remedy: 'Set core.symlinks to true and check it out again, or commit an import or a copy in place of the link.',
    };
  }
  const remedy =
    kind === 'lacks-at' ? sayHowToImport(name) : `Make the file a link to ${name}, or move the text into it.`;
  return { cause: 'a file name is not an import', remedy };
}

/** `byte` is the offset of the first invalid byte, or null for a file in UTF-16. */
export function diagnoseEncoding(byte: number | null): Diagnosis {
  const cause = byte === null ? 'is UTF-16' : `is not valid UTF-8 at byte ${formatNumber(byte)}`;
  return { cause, remedy: 'Save it as UTF-8.' };
}

/** `key` is the scope key that a rule has, `ownKey` the one that its folder takes. Either may be missing. */
export function sayHowToScope(key: string | undefined, ownKey: string | null): string {
  if (ownKey === null) return 'Say in the text which files the rule is about.';
  return key !== undefined && key !== ownKey
    ? `Write ${ownKey}: in place of ${key}:.`
    : 'Write the frontmatter as plain YAML on the very first lines, indented with spaces, in UTF-8 without a BOM.';
}

/** A text that is sent twice. `bridge` is the import that repeats it, when another client has no other way to the text. */
export function sayHowToSendOnce(edge?: { from: string; to: string }, bridge?: 'bare' | 'with-text'): string {
  if (!edge) return 'Keep one of the two, unless another client needs both names.';
  if (!bridge) return 'Remove the import.';
  const link = bridge === 'bare' ? `Make ${edge.from} a symbolic link to ${edge.to}, or accept` : 'Accept';
  return `The client that ${basename(edge.from)} is for needs this import. ${link} the cost and turn this rule off for the file.`;
}
