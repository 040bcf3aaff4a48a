import type { InitResult } from '../../api/init.js';
import { listOf } from '../../text/words.js';
import type { Terminal } from '../terminal.js';
import { paragraphs, say, sentence } from '../terminal.js';
import { itemized, summaryLines, waiverLines } from './sections.js';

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
    summaryLines(terminal, rows),
    itemized(
      terminal,
      sentence(
        terminal,
        'red',
        'Gate one will refuse these. Mend them, or accept them with "briefed check --update-baseline":',
      ),
      result.errors,
      5,
    ),
    itemized(
      terminal,
      sentence(terminal, 'yellow', 'A launch in these directories has an error, so a release will not test it:'),
      (result.left_out ?? []).map(({ cwd, reason }) => `${cwd}/: ${reason}`),
      5,
    ),
    waiverLines(terminal, result.waivers),
    result.needs_package === true &&
      sentence(
        terminal,
        'yellow',
        'Write into the workflow, as BRIEFED_PACKAGE, the git URL or tarball that briefed is installed from.',
      ),
    result.instruction_files === 0 &&
      sentence(terminal, 'yellow', 'There is no instruction file here yet. Write an AGENTS.md before you release.'),
    say(
      terminal,
      `Next: ${result.errors.length > 0 ? 'mend or accept those errors, ' : ''}${result.in_git ? '' : '"git init" and '}commit, then "briefed release qualify --install" and "briefed release promote".`,
    ),
  );
}
