import type { ExplainResult } from '../../api/explain.js';
import type { ExplainedBriefing } from '../../diagnosis/annotate.js';
import { sayAssumptions, sayRoot, saySituation } from '../../diagnosis/situation.js';
import { listSurprises } from '../../diagnosis/surprises.js';
import { count } from '../../text/words.js';
import { sayAssumed } from '../caveats.js';
import { paint, say, type Terminal } from '../terminal.js';
import { renderList, sayClient } from './list.js';
import { renderTable } from './table.js';

const MAX_SURPRISES = 8;

const NEXT = 'briefed check looks at every directory. briefed why "some words" follows one rule.';

/** A table for several clients, an ordered list for one, and then the surprises. `showsAll` leaves nothing out. */
export function renderExplanation(result: ExplainResult, terminal: Terminal, showsAll = false): string {
  const { briefings } = result;
  const first = briefings[0] as ExplainedBriefing;
  const line = (text: string) => say(terminal, text);
  const isAlone = briefings.length === 1;
  const isAbsent = result.target_exists === false && first.trigger !== 'write';
  const oddity = isAbsent
    ? ', which does not exist'
    : result.target_is_directory
      ? ', which is a directory; name a file in it'
      : '';
  const head = [
    ...(isAlone ? [paint(terminal, 'bold', line(sayClient(first)))] : []),
    paint(terminal, isAlone ? null : 'bold', line(`${saySituation(first)}${oddity}`)),
    ...sayRoot(result).map(line),
    paint(terminal, 'dim', line(`${sayAssumptions(first, result.home)}${result.home ? '' : ' (--home)'}.`)),
    ...briefings
      .flatMap(({ assumptions }) => sayAssumed(assumptions))
      .map((text) => paint(terminal, 'yellow', line(text))),
    '',
  ];
  if (
    briefings.every(
      ({ sources, problems, context = [], only_in_main_checkout: missed }) =>
        sources.length + problems.length + context.length === 0 && !missed,
    )
  ) {
    return [
      ...head,
      line(`There is no instruction file in ${result.root} or above it. Most clients read an AGENTS.md at the root.`),
    ].join('\n');
  }

  const surprises = listSurprises(briefings.filter(({ client }) => result.clients_in_use.includes(client)));
  const shown = showsAll || surprises.length <= MAX_SURPRISES + 1 ? surprises : surprises.slice(0, MAX_SURPRISES);
  const more = surprises.length - shown.length;
  const tail = [
    ...(shown.length > 0 ? ['', paint(terminal, 'bold', 'Surprises')] : []),
    ...shown.map((text) => say(terminal, text, `${paint(terminal, 'yellow', '!')} `)),
    ...(more > 0 ? [paint(terminal, 'dim', `${count(more, 'more surprise')}; --all lists them.`)] : []),
    '',
    paint(terminal, 'dim', line(NEXT)),
  ];
  const body = isAlone ? renderList(first, terminal, showsAll) : renderTable(briefings, terminal, showsAll);
  return [...head, ...body, ...tail]
    .join('\n')
    .replace(/\n{3,}/g, '\n\n')
    .trimEnd();
}
