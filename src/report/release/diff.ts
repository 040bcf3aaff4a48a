import type {
  Cause,
  ReleaseDifference,
  ReleaseDiffResult,
  ReleaseDiffSection,
  SectionId,
} from '../../api/release/diff.js';
import { listOf } from '../../text/words.js';
import { renderDiff } from '../diff/text.js';
import { codeBlock } from '../markdown.js';
import { paint, paragraphs, say, sentence, type Terminal } from '../terminal.js';
import { caveatLines, spellRelease, waiverLines } from './sections.js';

export const SECTION_TITLES: Record<SectionId, string> = {
  clients: 'Client, language model and loader settings',
  roots: 'Roots and trust boundaries',
  graph: 'Graph: sources, imports, scopes, order and phases',
  frontier: 'Byte frontier and excluded tails',
  contracts: 'Typed contracts and conflict signals',
  events: 'Loader events and tool calls',
};

export const CAUSES: Record<Cause, string> = {
  resolver: 'a change to the files, imports, directories or settings has changed what is loaded',
  client: 'its version or binary changed, or it treats the same files differently',
  model: 'its name changed, or it responds differently to the same text',
};

const MAX_SHOWN = 25;

export function describeComparison({ from, to }: ReleaseDiffResult): string {
  const spell = (side: ReleaseDiffResult['from']) => `${side.kind} ${spellRelease(side)}`;
  return `From ${spell(from)} to ${spell(to)}`;
}

/** What to say of a section besides its differences. */
export function sectionNote({ id, complete, differences }: ReleaseDiffSection): string | null {
  if (complete) return differences.length === 0 ? 'no difference' : null;
  const unmeasured: Partial<Record<SectionId, string>> = {
    clients: 'binaries and observed language models are',
    contracts: 'conflict signals are',
  };
  return `${unmeasured[id] ?? 'these are'} not compared until gate two of "briefed release qualify" has run on both sides`;
}

/** `claude-code in repo-root: AGENTS.md added`. */
export function headline({ client, cases, directories = [], subject, kind, fixture }: ReleaseDifference): string {
  const places = [...cases, ...directories.map((dir) => (dir === '.' ? 'the root' : dir))];
  const place = client && `${client}${places.length > 0 ? ` in ${listOf(places, 3)}` : ''}: `;
  return `${fixture ? 'On the canary fixture, ' : ''}${place ?? ''}${subject} ${kind}`;
}

export function conclusions({ points_to, sections }: ReleaseDiffResult): string[] {
  if (points_to.length > 0)
    return points_to.map((cause) => `Points to the ${cause === 'model' ? 'language model' : cause}: ${CAUSES[cause]}.`);
  return [sections.every(({ complete }) => complete) ? 'No difference.' : 'No difference in what could be compared.'];
}

/** The repository's own classes come before the canary fixture's cases, which are many and matter less. An upgrade's effects are told apart. */
function shownOf({ differences }: ReleaseDiffSection): { shown: ReleaseDifference[]; more: string[] } {
  const sorted = differences
    .filter(({ directories }) => !directories)
    .sort((a, b) => Number(a.fixture ?? false) - Number(b.fixture ?? false));
  const rest = sorted.splice(MAX_SHOWN).length;
  return { shown: sorted, more: rest > 0 ? [`and ${rest} more; --format json has them all`] : [] };
}

export function renderReleaseDiff(result: ReleaseDiffResult, terminal: Terminal): string {
  const sections = result.sections.map((section, index) => {
    const { shown, more } = shownOf(section);
    const entries = shown.flatMap((one) => [
      say(terminal, `${headline(one)} [${one.points_to}]`, '   '),
      ...(one.before === null ? [] : [paint(terminal, 'red', say(terminal, one.before, '     - '))]),
      ...(one.after === null ? [] : [paint(terminal, 'green', say(terminal, one.after, '     + '))]),
    ]);
    const upgrades = section.id === 'graph' ? (result.upgrades ?? []).filter(({ effects }) => effects.length > 0) : [];
    const narrower = { ...terminal, width: terminal.width - 3 };
    const effects = upgrades.map((one) => renderDiff(one, narrower).replace(/^(?=.)/gm, '   '));
    const notes = [...more, sectionNote(section) ?? []]
      .flat()
      .map((note) => paint(terminal, 'dim', say(terminal, note, '   ')));
    return [paint(terminal, 'bold', `${index + 1}. ${SECTION_TITLES[section.id]}`), ...entries, ...notes, ...effects];
  });
  return paragraphs(
    caveatLines(terminal, result),
    sentence(terminal, 'bold', describeComparison(result)),
    ...sections,
    waiverLines(terminal, result.waivers),
    conclusions(result).map((text) => say(terminal, text)),
  );
}

/** For a job summary. In a fence, the repository's text links to nothing and calls nobody. */
export function renderReleaseDiffMarkdown(result: ReleaseDiffResult): string {
  const text = renderReleaseDiff(result, { width: 120, color: false });
  return paragraphs('## Instruction release', ...conclusions(result), codeBlock('text', text));
}
