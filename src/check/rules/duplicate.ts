import { type ImportEdge, isSent, type Source } from '../../briefing/types.js';
import { findBareName, spanOf } from '../../diagnosis/source-text.js';
import type { Launch } from '../../project/launches.js';
import { count } from '../../text/words.js';
import { basename, comparePaths } from '../../tree/paths.js';
import { holdsOnlyImports, MAIN_FILE } from '../bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { inLaunch, locate } from '../sightings.js';

export const duplicateRule: Rule<'duplicate'> = {
  id: 'duplicate',
  severity: 'warning',
  summary: 'Text that is sent twice',
  explanation: `A client that reads several names sends a file again for each link to it, copy of it or import of it, unless it compares them. The second copy adds nothing, and is paid for in every request.

Keep one name that the client reads, or remove the second import. Where another client needs the bridge, accept the cost and turn the rule off for that file.`,
  quotesNothing: true,

  *check(context) {
    for (const launch of context.launches) {
      const bySize = new Map<number, Source[]>();
      const repeated = new Set<string>();
      for (const source of launch.briefing.sources.filter(isSent)) {
        if (repeated.has(source.path)) continue;
        const alike = bySize.get(source.bytes) ?? [];
        const first = alike.find((one) => one.real_path === source.real_path || one.sha256 === source.sha256);
        if (!first) {
          bySize.set(source.bytes, [...alike, source]);
          continue;
        }
        repeated.add(source.path);
        const path = locate(context, source.path);
        if (!holdsOnlyImports(context.workspace, path) && !findBareName(context.workspace, path))
          yield describe(context, launch, first, source);
      }
    }
  },
};

function describe(context: RuleContext, launch: Launch, first: Source, second: Source): Fault<'duplicate'> {
  const imported = [second, first].find(({ imported_by }) => imported_by !== null);
  const edge = launch.briefing.imports.findLast(
    ({ from, to }) => from === imported?.imported_by && to === imported.path,
  );
  // Clients send the pair in either order, and the finding must not depend on that. A link or a deeper file is spare.
  const rank = ({ path, real_path }: Source) => (path === real_path ? path.length : Number.MAX_SAFE_INTEGER);
  const isFirstKept = (rank(first) - rank(second) || comparePaths(first.path, second.path)) <= 0;
  const [kept, spare] = isFirstKept ? [first, second] : [second, first];
  const path = locate(context, edge?.from ?? spare.path);
  const other = edge ? edge.to : kept.path;
  const relation = first.real_path === second.real_path ? 'the same file' : 'the same text';
  return {
    ...inLaunch(launch),
    ...(edge && spanOf(context.workspace, path, edge.line, `@${edge.written}`)),
    path,
    line: edge?.line ?? 1,
    subject: other,
    data: { file: other, bytes: second.included_bytes },
    message: (who) =>
      `${edge ? `This import brings in ${other}, whose text is sent anyway` : `This is ${relation} as ${other}`}, so ${count(second.included_bytes, 'byte')} reach ${who} twice.`,
    remedy: edge
      ? describeRemedy(context, launch, edge)
      : 'Keep one of the two, unless another client needs both names.',
  };
}

/** The import in another client's file is that client's only way to the text. */
function describeRemedy(context: RuleContext, { client }: Launch, { from, to }: ImportEdge): string {
  const name = basename(from);
  const isBridge = MAIN_FILE.test(`/${from}`) && name !== 'AGENTS.md' && name !== basename(client.loader.names[0]);
  if (!isBridge) return 'Remove the import.';
  const link = holdsOnlyImports(context.workspace, locate(context, from))
    ? `Make ${from} a symbolic link to ${to}, or accept`
    : 'Accept';
  return `The client that ${name} is for needs this import. ${link} the cost and turn this rule off for the file.`;
}
