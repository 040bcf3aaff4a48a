import type { WhyResult } from '../api/why.js';
import type { Status } from '../briefing/types.js';
import { sayDirectory } from '../diagnosis/reasons.js';
import { titleOf } from '../diagnosis/situation.js';
import { groupBy } from '../memo.js';
import { count, listOf } from '../text/words.js';
import type { LineAnswer, LineMatch } from '../why/types.js';
import { paint, paragraphs, type Style, say, sentence, type Terminal } from './terminal.js';

const MAX_SHOWN = 5;

const MAX_DIRECTORIES = 3;

const VERDICTS: Record<Status, [word: string, Style]> = {
  loaded: ['yes', 'green'],
  truncated: ['cut', 'red'],
  conditional: ['later', 'cyan'],
  listed: ['maybe', 'cyan'],
  unknown: ['?', 'yellow'],
  skipped: ['no', 'red'],
};

const ELSEWHERE: Record<Status, string> = {
  loaded: 'it arrives',
  truncated: 'it is cut:',
  conditional: 'it comes later:',
  listed: 'it may come:',
  unknown: 'it is not known:',
  skipped: 'it does not arrive:',
};

export function renderWhy(result: WhyResult, terminal: Terminal, showsAll = false): string {
  const { words, cwd, target, matches, answers, nearest } = result;
  const quote = ({ path, line, text }: LineMatch) => [
    sentence(terminal, 'bold', `${path}:${line}`),
    paint(terminal, 'dim', say(terminal, text ?? 'Git does not track this file; --show-private quotes it.', '  ')),
  ];
  if (matches.length === 0) {
    const lead = nearest.length > 0 ? 'These lines come nearest.' : 'Try fewer words.';
    return paragraphs(say(terminal, `No file here holds "${words}". ${lead}`), ...nearest.map(quote));
  }
  const shown = showsAll ? matches : matches.slice(0, MAX_SHOWN);
  const more = matches.length - shown.length + result.more;
  // One place is enough for a client to get the words from.
  const advised = new Set(
    [
      ...groupBy(
        answers.filter(({ remedy }) => remedy),
        ({ client, version }) => client + version,
      ).values(),
    ].map(([first]) => first),
  );
  const arriving = answers.filter(({ status }) => status === 'loaded');
  return paragraphs(
    sentence(terminal, 'dim', `Launched in ${sayDirectory(cwd)}${target === null ? '' : `, touching ${target}`}.`),
    ...shown.map((match) => {
      const own = answers
        .filter(({ path, line }) => path === match.path && line === match.line)
        .map((answer) => (advised.has(answer) ? answer : { ...answer, remedy: null }));
      const twinOf = ({ client, version, status }: LineAnswer) =>
        status === 'loaded' ? undefined : arriving.find((one) => one.client === client && one.version === version);
      return [...quote(match), ...renderAnswers(own, terminal, twinOf)];
    }),
    more > 0 &&
      sentence(
        terminal,
        'dim',
        `${count(more, 'more place')}; give more words${shown.length < matches.length ? ', or --all' : ''}.`,
      ),
  );
}

/** The answers for one line. Clients with the same answer share a row. */
export function renderAnswers(
  answers: readonly LineAnswer[],
  terminal: Terminal,
  twinOf: (answer: LineAnswer) => LineAnswer | undefined = () => undefined,
): string[] {
  const alike = groupBy(answers, (answer) =>
    JSON.stringify([answer.status, answer.cause, answer.remedy, answer.elsewhere, twinOf(answer)?.path]),
  );
  const nameOf = ({ client, version }: LineAnswer) =>
    titleOf(client) + (answers.filter((one) => one.client === client).length > 1 ? ` ${version}` : '');
  return [...alike.values()].flatMap((group) =>
    renderAnswer(group[0], listOf(group.map(nameOf)), twinOf(group[0]), terminal),
  );
}

/** `twin` is another place from which the client gets the same words. */
function renderAnswer(
  { status, cause, remedy, elsewhere }: LineAnswer,
  who: string,
  twin: LineAnswer | undefined,
  terminal: Terminal,
): string[] {
  const [word, style] = VERDICTS[status];
  const indent = ' '.repeat(9);
  const also = twin ? ` The same words arrive from ${twin.path}:${twin.line}.` : '';
  return [
    say(terminal, `${who}: ${cause}.${also}`, `  ${paint(terminal, style, word.padEnd(7))}`),
    ...(remedy ? [say(terminal, remedy, `${indent}→ `)] : []),
    ...elsewhere.map((other) => {
      const places = listOf(other.directories.map(sayDirectory), MAX_DIRECTORIES, 'or');
      return paint(
        terminal,
        'dim',
        say(terminal, `For a launch in ${places}, ${ELSEWHERE[other.status]} ${other.cause}.`, indent),
      );
    }),
  ];
}
