import type { InitResult } from '../api/init.js';
import { printable } from '../text/printable.js';
import { listOf } from '../text/words.js';
import { itemized, paragraphs, sentence, waiverLines } from './release-parts.js';
import { paint, type Terminal, table } from './terminal.js';

export function renderInit(result: InitResult, terminal: Terminal): string {
  const clients = result.clients.map(({ client, version, support }) =>
    support === 'qualified' ? `${client}@${version}` : `${client} (predicted)`,
  );
  const rows = [
    ...result.written.map((path) => ['wrote', path]),
    ...result.existing.map((path) => ['kept', `${path}, which was there`]),
    ['clients', listOf(clients)],
    ['classes', listOf(result.execution_classes, 6)],
  ];
  return paragraphs(
    table(rows.map((row) => row.map(printable))),
    itemized(
      terminal,
      paint(
        terminal,
        'red',
        'Gate one will refuse these. Mend them, or accept them with "briefed check --update-baseline":',
      ),
      result.errors,
      5,
    ),
    waiverLines(terminal, result.waivers),
    sentence(terminal, null, 'Next: commit, then "briefed release qualify --install" and "briefed release promote".'),
  );
}
