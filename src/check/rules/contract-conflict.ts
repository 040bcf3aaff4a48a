import { wordsOf } from '../../manifest/stated.js';
import type { TypedContract } from '../../manifest/types.js';
import { matchAny } from '../../project/patterns.js';
import { literalFolder } from '../../project/rule-scopes.js';
import { isTameGlob } from '../../text/globs.js';
import { relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { atKey, sampleOf } from '../manifest-faults.js';
import type { Rule } from '../rule.js';
import { GLOB_LIMIT_WORDS } from './dead-glob.js';

export const contractConflictRule: Rule<'contract-conflict'> = {
  id: 'contract-conflict',
  severity: 'error',
  summary: 'Two typed contracts that apply to one scope and disagree',

  *check(context) {
    const contracts = context.manifest?.typed_contracts ?? [];
    for (const [index, later] of contracts.entries()) {
      if (!isTameGlob(later.scope)) {
        const message = `This scope is past ${GLOB_LIMIT_WORDS}, so it cannot be compared.`;
        yield {
          ...atKey(context, 'typed_contracts', index, 'scope'),
          subject: later.scope,
          message,
          remedy: 'Write it more simply.',
        };
      }
      for (const earlier of contracts.slice(0, index)) {
        const modes = [earlier.conflict, later.conflict];
        if (earlier.key !== later.key || wordsOf(earlier.value) === wordsOf(later.value) || modes.includes('allow'))
          continue;
        const shared = findSharedPath(context.workspace, earlier, later);
        if (shared === undefined) continue;
        yield {
          ...atKey(context, 'typed_contracts', index, 'value'),
          severity: modes.includes('error') ? 'error' : 'warning',
          subject: `${later.key} ${earlier.source} ${later.source}`,
          message: `${later.key} is "${wordsOf(later.value)}" in ${later.source} and "${wordsOf(earlier.value)}" in ${earlier.source}, and both apply to ${shared}.`,
          remedy: 'Make them agree, narrow a scope, or write conflict: allow on the exception.',
        };
        break;
      }
    }
  },
};

/** One scope when it lies in the other, whether or not it holds a file yet. Else a file that lies in both. */
function findSharedPath(workspace: Workspace, first: TypedContract, second: TypedContract): string | undefined {
  const [inFirst, inSecond] = [matchAny([first.scope]), matchAny([second.scope])];
  const isInBoth = (path: string) => inFirst(path) && inSecond(path);
  const nested = [second.scope, first.scope].find((scope) => isInBoth(sampleOf(scope)));
  const [shorter = '', longer = ''] = [literalFolder(first.scope), literalFolder(second.scope)].sort();
  if (nested !== undefined || !longer.startsWith(shorter)) return nested;
  return workspace
    .files()
    .map((path) => relative(workspace.root, path))
    .find((path) => path.startsWith(longer) && isInBoth(path));
}
