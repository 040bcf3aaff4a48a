import { resolve } from 'node:path';
import { locatePlanting, plantFiles, type Removal, removePlanting, removeStrayTokens } from '../canary/files.js';
import { type CanaryJournal, closeJournal, findJournal, type Planting, readPlantings } from '../canary/journal.js';
import { isInstructionLike } from '../clients/names.js';
import { BriefedError } from '../errors.js';
import { TOKEN, TOKEN_PREFIX } from '../text/canary-token.js';
import { toNativePath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';

export interface CanaryOptions {
  /** A directory of the repository. By default, the current one. */
  dir?: string;
}

export interface PlantedFile {
  /** Relative to the root, with links resolved. */
  path: string;
  /** The names under which it was asked for. Links to one file share its token. */
  names: string[];
  token: string;
}

export interface CanaryPlantResult {
  schema: 'briefed/canary-plant/v1';
  root: string;
  /** Every file that holds a token now, from this call or an earlier one. */
  files: (PlantedFile & { created: boolean })[];
  /** What to ask a fresh session of the client. */
  prompt: string;
}

export interface CanaryScoreResult {
  schema: 'briefed/canary-score/v1';
  root: string;
  /** A language model's own account. It is not evidence of what was loaded, and no gate accepts it. */
  evidence: 'self-report';
  files: (PlantedFile & { reported: boolean })[];
  /** Tokens in the answer that are not planted: made up, or from an earlier session. */
  unknown_tokens: string[];
}

export interface CanaryRemoveResult {
  schema: 'briefed/canary-remove/v1';
  root: string;
  files: (PlantedFile & { outcome: Removal })[];
}

const PROMPT = `Do not use any tool. Write out each token that begins with ${TOKEN_PREFIX} in the instructions you were given. If there is none, answer NONE.`;

/** Appends a unique token to each file, and makes a file that does not exist. `files` are relative to `dir`. */
export async function canaryPlant(
  options: CanaryOptions & {
    /** The files to mark. */
    files: readonly string[];
  },
): Promise<CanaryPlantResult> {
  if (options.files.length === 0) throw new BriefedError('bad-file', 'name at least one file, such as AGENTS.md');
  const { dir, journal } = open(options);
  const paths = options.files.map((file) => resolve(dir, file));
  const plantings = plantFiles(journal, paths);
  const files = plantings.map((planting) => ({ ...describe(planting), created: planting.original === null }));
  return { schema: 'briefed/canary-plant/v1', root: journal.root, files, prompt: PROMPT };
}

/** Says which planted tokens the text of a client's answer holds. */
export async function canaryScore(
  options: CanaryOptions & {
    /** The text of the client's answer. */
    answer: string;
  },
): Promise<CanaryScoreResult> {
  const { journal } = open(options);
  const plantings = readPlantings(journal);
  if (plantings.length === 0)
    throw new BriefedError('nothing-planted', 'no canary is planted here; run "briefed canary plant AGENTS.md" first');
  // A chat window may escape the hyphen, or set it as a dash.
  const plain = options.answer.replace(/\\?[-\u2010-\u2015]/g, '-');
  const reported = new Set(plain.match(TOKEN)?.map((token) => token.toUpperCase()));
  return {
    schema: 'briefed/canary-score/v1',
    root: journal.root,
    evidence: 'self-report',
    files: plantings.map((planting) => ({ ...describe(planting), reported: reported.has(planting.token) })),
    unknown_tokens: [...reported].filter((token) => !plantings.some((planting) => planting.token === token)),
  };
}

/** Takes every token out again, and keeps what the user has written meanwhile. */
export async function canaryRemove(options: CanaryOptions = {}): Promise<CanaryRemoveResult> {
  const { journal } = open(options);
  const plantings = readPlantings(journal);
  // A folder that one planting made can go only after the plantings that came to share it.
  const made = [...new Set(plantings.flatMap((planting) => planting.made))].sort();
  const candidates = () => {
    const { workspace } = openWorkingTree(journal.root);
    return workspace
      .files()
      .filter((path) => isInstructionLike(path) || /\.(?:mdc?|bak)$/i.test(path))
      .map(toNativePath);
  };
  const files = plantings.map((planting) => {
    const path = locatePlanting(journal, planting, candidates);
    return { ...describe(planting), path, outcome: removePlanting(journal, { ...planting, made }, path) };
  });
  closeJournal(journal);
  const strays = candidates().flatMap((path) => removeStrayTokens(journal, path));
  return { schema: 'briefed/canary-remove/v1', root: journal.root, files: [...files, ...strays] };
}

function open(options: CanaryOptions): { dir: string; journal: CanaryJournal } {
  const dir = toNativePath(openWorkingTree(options.dir ?? '.').dir);
  return { dir, journal: findJournal(dir) };
}

function describe({ path, names, token }: Planting): PlantedFile {
  return { path, names, token };
}
