import { misuse } from '../errors.js';
import { predict } from '../predict/predict.js';
import { selectClients } from '../project/clients.js';
import { defineProject } from '../project/project.js';
import { openSituation, type SituationOptions } from '../project/situation.js';
import { relative, resolve, toNativePath } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import { answerFor, listAccount } from '../why/answers.js';
import { findHits, findNearest, type Hit, listSearched } from '../why/search.js';
import type { LineAnswer, LineMatch, LineVerdict } from '../why/types.js';

const MAX_WORDS_LENGTH = 1000;

const MAX_MATCHES = 50;

/** How many characters of a long line are quoted on each side of the words. */
const QUOTED_AROUND = 150;

export interface WhyOptions extends SituationOptions {
  /** Some words of the rule, in their order. Case, spacing, line breaks and punctuation do not count. */
  words: string;
  /** Count the user's own instruction files, settings and environment too. */
  home?: boolean;
  /** Quote files that git would not track. */
  showPrivate?: boolean;
}

export interface WhyResult {
  schema: 'briefed/why/v1';
  /** The absolute path of the repository. */
  root: string;
  words: string;
  cwd: string;
  target: string | null;
  /** The first 50 places. Those in files that a client gets come first. */
  matches: LineMatch[];
  /** How many more places hold the words. */
  more: number;
  /** One for each match and each client. */
  answers: LineAnswer[];
  /** Where nothing matches: the lines that come nearest. */
  nearest: LineMatch[];
}

/** Finds where some words are written, and says for each client whether that very line arrives. It runs no client. */
export async function why(options: WhyOptions): Promise<WhyResult> {
  const { words, showPrivate = false } = options;
  if (typeof words !== 'string' || words.trim() === '')
    throw misuse('give some words of the rule, as in why "never mock the database"');
  if (words.length > MAX_WORDS_LENGTH)
    throw misuse(`give at most ${MAX_WORDS_LENGTH} characters; a few words of the rule are enough`);
  const { workspace, situation, choices, manifest } = await openSituation(options);
  const { root } = workspace;
  const project = defineProject(workspace, manifest, { clients: choices });
  const briefings = choices.map((choice) => predict(workspace, choice, situation));
  const names = listSearched(project, briefings);
  const paths = [...names.keys()];
  const found = findHits(workspace, paths, words);
  const hits = found.slice(0, MAX_MATCHES);
  const near = found.length === 0 ? findNearest(workspace, paths, words) : [];
  const hidden = showPrivate
    ? new Set()
    : findPrivate(
        workspace,
        [...hits, ...near].map(({ path }) => path),
      );
  const quote = ({ path, text, range, lines }: Hit): LineMatch => {
    const [start, end] = [text.lastIndexOf('\n', range[0]) + 1, range[1] + text.slice(range[1]).search(/[\r\n]|$/)];
    const [from, to] = [
      Math.max(start, range[0] - QUOTED_AROUND),
      Math.min(end, range[1] + QUOTED_AROUND, range[0] + MAX_WORDS_LENGTH),
    ];
    const quoted = `${from > start ? '…' : ''}${text.slice(from, to).replace(/\s+/g, ' ').trim()}${to < end ? '…' : ''}`;
    return { path: relative(root, path), line: lines[0], end_line: lines[1], text: hidden.has(path) ? null : quoted };
  };
  const answers = answerFor(
    project,
    situation,
    hits,
    listAccount(
      workspace,
      briefings,
      hits.flatMap(({ path }) => names.get(path) ?? []),
    ),
    options.client === undefined ? selectClients(workspace, project.scope, manifest) : choices,
  );
  return {
    schema: 'briefed/why/v1',
    root: toNativePath(root),
    words,
    cwd: relative(root, situation.cwd),
    target: situation.target && relative(root, situation.target),
    matches: hits.map(quote),
    more: found.length - hits.length,
    // A cause can quote a rule's globs or a skill's name.
    answers: answers.map((answer) => (hidden.has(resolve(root, answer.path)) ? withoutQuotes(answer) : answer)),
    nearest: near.map(quote),
  };
}

function withoutQuotes(answer: LineAnswer): LineAnswer {
  const conceal = <Verdict extends LineVerdict>(verdict: Verdict): Verdict =>
    verdict.status === 'conditional' || verdict.status === 'listed'
      ? { ...verdict, cause: 'the details would quote a private file' }
      : verdict;
  return { ...conceal(answer), elsewhere: answer.elsewhere.map(conceal) };
}
