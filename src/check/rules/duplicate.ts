import { isSent, type Source } from '../../briefing/types.js';
import { listRepeats, SEND_PROMPT_ONCE } from '../../diagnosis/context.js';
import { sayHowToSendOnce } from '../../diagnosis/slips.js';
import { findBareName, holdsOnlyImports, spanOf } from '../../diagnosis/source-text.js';
import type { Launch } from '../../project/launches.js';
import { count } from '../../text/words.js';
import { basename, comparePaths } from '../../tree/paths.js';
import { MAIN_FILE } from '../bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { inLaunch, locate } from '../sightings.js';

export const duplicateRule: Rule<'duplicate'> = {
  id: 'duplicate',
  severity: 'warning',
  summary: 'Text that is sent twice',
  quotesNothing: true,

  *check(context) {
    for (const launch of context.launches) {
      for (const { item, path, bytes } of listRepeats(launch.briefing)) {
        yield {
          ...inLaunch(launch),
          path: locate(context, item.key === null ? (item.cause ?? item.path) : item.path),
          line: 1,
          subject: path,
          data: { file: path, bytes },
          message: (who) =>
            `This prompt holds ${path}, whose text is sent anyway, so ${count(bytes, 'byte')} reach ${who} twice.`,
          remedy: SEND_PROMPT_ONCE,
        };
      }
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
    remedy: sayHowToSendOnce(edge, edge && classifyBridge(context, launch, edge.from)),
  };
}

/** The import in another client's file is that client's only way to the text. */
function classifyBridge(context: RuleContext, { client }: Launch, from: string): 'bare' | 'with-text' | undefined {
  if (!MAIN_FILE.test(`/${from}`) || ['AGENTS.md', basename(client.loader.names[0])].includes(basename(from))) return;
  return holdsOnlyImports(context.workspace, locate(context, from)) ? 'bare' : 'with-text';
}
