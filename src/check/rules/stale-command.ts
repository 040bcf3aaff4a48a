import { nearestWord } from '../../text/suggest.js';
import { relative } from '../../tree/paths.js';
import type { Fault, Rule } from '../rule.js';
import { findStaleHooks } from '../stale/hooks.js';
import { TASK_NOUNS } from '../stale/invocations.js';
import { survivesRenaming } from '../stale/rewording.js';
import { findUnrunnable } from '../stale/run-bit.js';
import { replacement, spotOf } from '../stale/spot.js';
import { findStaleCommands, type StaleCommand } from '../stale/stale-commands.js';

export const staleCommandRule: Rule<'stale-command'> = {
  id: 'stale-command',
  severity: 'error',
  summary: 'A script or task that is gone, or a script without its run bit',
  fixable: true,

  *check(context) {
    const { workspace, documents } = context;
    for (const stale of findStaleCommands(context)) yield describe(workspace.root, stale);
    yield* findStaleHooks(context);
    for (const document of documents.filter(({ kind }) => kind !== 'skill-file')) {
      for (const { word, path } of findUnrunnable(workspace, document)) {
        const name = relative(workspace.root, path);
        yield {
          ...spotOf(document, word.index, word.text),
          severity: 'error',
          subject: word.text,
          data: { written: word.text },
          message: `${name} is run here as a program, but it has no run bit.`,
          remedy: `Run chmod +x on ${name} and commit it, or name its interpreter in the command.`,
        };
      }
    }
  },
};

function describe(root: string, stale: StaleCommand): Fault<'stale-command'> {
  const { document, severity, atWorst, runner, word, file, renamedTo, definedIn } = stale;
  const noun = file ? TASK_NOUNS[runner] : 'package';
  const guess = renamedTo ?? nearestWord(word.text, stale.choices);
  const lack = file
    ? `${relative(root, file.path)} ${stale.wasDefined ? 'no longer has a' : 'has no'} ${noun} "${word.text}".`
    : `No package in the repository is named "${word.text}".`;
  const elsewhere = definedIn ? ` ${relative(root, definedIn.path)} has one.` : '';
  const isSafe = renamedTo !== null && survivesRenaming(document.text, word.index, stale.fence, [renamedTo]);
  const remedy = renamedTo
    ? `${isSafe ? 'Write' : 'Reword the sentence, or if it still holds, write'} "${renamedTo}".`
    : guess
      ? `Did you mean "${guess}"?`
      : 'Correct the command, or remove it.';
  return {
    ...spotOf(document, word.index, word.text),
    severity,
    atWorst,
    alsoQuotes: file ? [file.path] : [],
    subject: `${noun} ${word.text}`,
    data: { written: word.text, ...(guess && { meant: guess }) },
    message: lack + (renamedTo ? ` It is now named "${renamedTo}".` : elsewhere),
    remedy,
    ...(isSafe && {
      fix: {
        description: `Replace ${word.text} with ${renamedTo}`,
        edits: [replacement(document, word.index, word.text, renamedTo)],
      },
    }),
  };
}
