import { basename, dirname } from '../../tree/paths.js';
import type { Rule } from '../rule.js';
import { findSources, forClient, isAtHome, locate, show } from '../sightings.js';

export const wrongCaseRule: Rule = {
  id: 'wrong-case',
  severity: 'warning',
  summary: 'A name that differs from an instruction file only in case',
  explanation: `A file called \`agents.md\` or \`Claude.md\` may load on a disk that ignores case, as is usual on macOS and Windows, and not on Linux, where CI and cloud agents run. Pages about agents, such as \`docs/agents.md\`, are left alone.

Rename it, or let \`--fix\` do so. On a disk that ignores case, git notices the new name only after \`git mv\`.`,
  fixable: true,

  *check(context) {
    const { view } = context.workspace;
    for (const sighting of findSources(context, ({ reason }) => reason === 'wrong-case')) {
      const { launch, source, path } = sighting;
      if (!source.cause || !isAtHome(context, sighting) || context.reach.has(launch.client, path)) continue;
      const meant = locate(context, source.cause);
      const isTaken = view.entryKind(meant) !== 'missing';
      const rename = `Rename ${show(context, path)} to ${source.cause}`;
      yield {
        ...forClient(launch),
        path,
        line: 1,
        subject: '',
        message: (who) => `Not loaded by ${who} on a disk that tells case apart: the name must be ${basename(meant)}.`,
        remedy: isTaken ? `Merge it into ${source.cause}.` : `${rename}.`,
        fix:
          isTaken || dirname(meant) !== dirname(path)
            ? undefined
            : { description: rename, edits: [{ kind: 'rename', path, to: meant }] },
      };
    }
  },
};
