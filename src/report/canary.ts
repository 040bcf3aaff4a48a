import type { CanaryPlantResult, CanaryRemoveResult, CanaryScoreResult, PlantedFile } from '../api/canary.js';
import { printable } from '../text/printable.js';
import { listOf } from '../text/words.js';
import { paint, type Terminal, table, wrap } from './terminal.js';

const OUTCOMES: Record<CanaryRemoveResult['files'][number]['outcome'], string> = {
  restored: 'restored byte for byte',
  deleted: 'deleted: it did not exist before',
  'edits-kept': 'canary removed, your edits kept',
  gone: 'no longer there; if it was moved, delete its "Canary token" line by hand',
};

export function renderPlanted({ files, prompt }: CanaryPlantResult, terminal: Terminal): string {
  return [
    ...table(files.map((file) => [nameOf(file), file.token, file.created ? paint(terminal, 'dim', 'new file') : ''])),
    '',
    'Start a fresh session of your client, and ask:',
    '',
    paint(terminal, 'cyan', `  ${prompt}`),
    '',
    'Save the answer to a file, then run:',
    '',
    '  briefed canary score answer.txt',
    '  briefed canary remove',
  ].join('\n');
}

export function renderScore({ files, unknown_tokens }: CanaryScoreResult, terminal: Terminal): string {
  const verdict = (reported: boolean) =>
    reported ? paint(terminal, 'green', 'reported') : paint(terminal, 'yellow', 'not reported');
  const caveat =
    'This is self-report, not evidence of loading: a language model can leave out a token that it received, or find one with a tool. "briefed probe" reads the request itself.';
  return [
    ...table(files.map((file) => [nameOf(file), verdict(file.reported)])),
    ...(unknown_tokens.length > 0 ? ['', `In the answer, but not planted: ${listOf(unknown_tokens, 5)}`] : []),
    '',
    wrap(caveat, terminal.width),
  ].join('\n');
}

export function renderRemoved({ files }: CanaryRemoveResult): string {
  if (files.length === 0) return 'No canary is planted here.';
  return table(files.map((file) => [printable(file.path), OUTCOMES[file.outcome]])).join('\n');
}

function nameOf({ path, names }: PlantedFile): string {
  const links = names.filter((name) => name !== path);
  return printable(links.length > 0 ? `${path} (as ${listOf(links)})` : path);
}
