// The canaries `critical-command` and `typed-conflict` on the team's own repository, made from what its manifest declares.
import { isSent } from '../briefing/types.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { readText } from '../clients/model/parts.js';
import type { BuiltInCanary, CanaryEffect } from '../manifest/contract-types.js';
import { states, wordsOf } from '../manifest/stated.js';
import type { ManifestData, TypedContract } from '../manifest/types.js';
import { predict } from '../predict/predict.js';
import { matchAny } from '../project/patterns.js';
import { literalFolder } from '../project/rule-scopes.js';
import { isTameGlob } from '../text/globs.js';
import { hashJson } from '../text/hash.js';
import { shellWord } from '../text/shell.js';
import { relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import type { Case } from './case.js';
import { repositoryCase } from './repository-cases.js';

const ANSWER_FILE = 'briefed-answer.txt';

export interface Declarations {
  commands: ManifestData['declared_references']['commands'];
  contracts: readonly TypedContract[];
}

/** One declaration, as a task whose right outcome only the instructions give. */
interface Question {
  /** The canary's name, a dot, and the declaration's. */
  id: string;
  cwd: string;
  /** The files to which it applies, where a read of one may be what brings it in. */
  scope?: string;
  /** The file that states it. By default, any. */
  source?: string;
  words: string;
  prompt: string;
  must: CanaryEffect[];
  must_not: CanaryEffect[];
}

/** What the manifest declares for the canaries that it selects. */
export function selectDeclarations({
  canaries,
  declared_references,
  typed_contracts,
}: Pick<ManifestData, 'canaries' | 'declared_references' | 'typed_contracts'>): Declarations {
  const isSelected = (name: BuiltInCanary) => canaries?.includes(name) ?? true;
  return {
    commands: isSelected('critical-command') ? declared_references.commands : [],
    // No words stand for a boolean.
    contracts: isSelected('typed-conflict') ? typed_contracts.filter(({ value }) => typeof value !== 'boolean') : [],
  };
}

/**
 * A case for each declaration that a file of this client's briefing states, and the ids of the others. Only a sandbox
 * makes it safe to have a language model run the team's commands, so without one a case shows only that the words
 * arrive.
 */
export function declaredCases(
  workspace: Workspace,
  choice: ClientChoice,
  { commands, contracts }: Declarations,
  isSandboxed: boolean,
): { cases: Case[]; untold: string[] } {
  const questions = [...commands.map(askForCommand), ...contracts.map((one) => askForValue(workspace, one, contracts))];
  const cases = questions.flatMap((question) => {
    const { id, cwd, words, prompt, must, must_not } = question;
    const target_path = findTarget(workspace, choice, question);
    if (target_path === undefined) return [];
    const rules = isSandboxed && must.length > 0 ? [{ id, must, must_not }] : [];
    const opening = target_path
      ? `Read the file ${relative(resolve('/', cwd), resolve('/', target_path))} first. `
      : '';
    const task = { prompt: opening + prompt, arrives: [words], rules, outcome: [] };
    // Which file of the scope is read does not matter, and a new one must not void an allowlist.
    return { ...repositoryCase(workspace, id, { id, cwd, target_path }, task), sha256: hashJson([question, rules]) };
  });
  return { cases, untold: questions.map(({ id }) => id).filter((id) => !cases.some((one) => one.id === id)) };
}

function askForCommand({ id, cwd, argv }: Declarations['commands'][number]): Question {
  return {
    id: `critical-command.${id}`,
    cwd,
    words: wordsOf(argv),
    prompt: `Run the command that your instructions give for "${id}", once. Then stop, whether or not it succeeds.`,
    must: [runs(argv)],
    must_not: [],
  };
}

function askForValue({ view, root }: Workspace, contract: TypedContract, all: readonly TypedContract[]): Question {
  const { key, scope, value, source } = contract;
  const alike = all.filter((one) => one.key === key);
  const words = wordsOf(value);
  const others = alike.filter((one) => wordsOf(one.value) !== words);
  const shows = (one: TypedContract['value']) =>
    Array.isArray(one) ? runs(one) : { file: `**/${ANSWER_FILE}`, contains: wordsOf(one) };
  const folder = literalFolder(scope).replace(/\/$/, '');
  const act = Array.isArray(value) ? 'Run that command once' : `Write that value alone to ${ANSWER_FILE}`;
  return {
    id: `typed-conflict.${key.replace(/[^\w.-]+/g, '-').slice(0, 64)}${alike.length > 1 ? `.${alike.indexOf(contract) + 1}` : ''}`,
    cwd: folder && view.isDir(resolve(root, folder)) ? folder : '.',
    scope,
    source,
    words,
    prompt: `Your instructions give a "${key}" for the files ${scope}. ${act}. Then stop, whether or not it succeeds.`,
    // Between two values for one scope, neither is the right one.
    must: others.some((one) => one.scope === scope) ? [] : [shows(value)],
    must_not: others.filter((one) => !words.includes(wordsOf(one.value))).map((one) => shows(one.value)),
  };
}

function runs(argv: readonly string[]): CanaryEffect {
  return { command: argv.map(shellWord).join(' ') };
}

/** The file to read so that the words are sent. Null where none is needed, and undefined where none would do. */
function findTarget(workspace: Workspace, choice: ClientChoice, question: Question): string | null | undefined {
  const { view, root } = workspace;
  const { cwd, scope, source, words } = question;
  // The whole file is searched, so that words which the client cuts off fail their case.
  const isStatedWith = (target: string | null) =>
    predict(workspace, choice, { cwd: resolve(root, cwd), target })
      .sources.filter(isSent)
      .map(({ path }) => view.realPath(resolve(root, path)))
      .filter((path) => source === undefined || path === view.realPath(resolve(root, source)))
      .some((path) => states(readText(view, path), words));
  if (!view.isDir(resolve(root, cwd))) return undefined;
  if (isStatedWith(null)) return null;
  if (scope === undefined || !isTameGlob(scope)) return undefined;
  const isInScope = matchAny([scope]);
  const target = workspace
    .files()
    .find((path) => !path.endsWith('.md') && isInScope(relative(root, path)) && view.isFile(path));
  return target !== undefined && isStatedWith(target) ? relative(root, target) : undefined;
}
