import { isSent } from '../../briefing/types.js';
import { type ImportIntent, isOptional, readIntent } from '../../diagnosis/import-intent.js';
import { diagnoseImport, MEND_IMPORT, sayHowToImport } from '../../diagnosis/slips.js';
import { remember } from '../../memo.js';
import { dirname, relative, resolve } from '../../tree/paths.js';
import { findUnparsedImports } from '../false-bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { atImport, findImports, type ImportSighting, show } from '../sightings.js';

const BROKEN = new Set(['import-missing', 'dangling-link', 'link-loop', 'unreadable']);

export const brokenImportRule: Rule<'broken-import'> = {
  id: 'broken-import',
  severity: 'error',
  summary: 'An import that leads to no file',
  fixable: true,

  *check(context) {
    yield* findUnparsedImports(context);
    const intents = remember<ImportIntent>();
    const broken = [...findImports(context, ({ outcome }) => BROKEN.has(outcome))].flatMap((sighting) => {
      const { launch, edge } = sighting;
      const intent = intents(`${edge.from}\0${edge.line}\0${edge.written}`, () =>
        readIntent(context.workspace, sighting),
      );
      const meant = intent.nearMiss && show(context, context.workspace.view.realPath(intent.nearMiss.path));
      const isHarmless = launch.briefing.sources.some((one) => one.real_path === meant && isSent(one));
      return intent.kind === 'prose' || isHarmless ? [] : [{ sighting, intent }];
    });
    const missing = broken.filter(({ intent }) => !intent.nearMiss && !isOptional(context.workspace, intent.target));
    const departures = context.history?.departures([
      ...new Set(missing.map(({ intent }) => show(context, intent.target))),
    ]);
    for (const { sighting, intent } of broken) {
      const departure = departures?.get(show(context, intent.target));
      if (departure === 'hidden') continue;
      const moved = departure && context.history?.destination(departure);
      const to = moved ? resolve(context.workspace.root, moved) : null;
      yield describe(context, sighting, intent, departure && { commit: departure.commit, from: intent.target, to });
    }
  },
};

function describe(
  context: RuleContext,
  sighting: ImportSighting,
  intent: ImportIntent,
  blame: Fault['blame'],
): Fault<'broken-import'> {
  const { workspace } = context;
  const { edge, from, to } = sighting;
  const { written, nearMiss } = intent;
  const place = atImport(context, sighting, written);
  const { path, line, column } = place;
  const isPersonal = !nearMiss && (written.startsWith('~') || isOptional(workspace, intent.target));
  const movedTo = blame?.to && workspace.view.isFile(blame.to) ? blame.to : undefined;
  const meant = nearMiss?.path ?? movedTo;
  const spelled = meant && (written.startsWith('./') ? './' : '') + relative(dirname(from), meant);
  const isRespelling =
    spelled && nearMiss?.kind !== 'punctuation' && !/[\s\\]/.test(spelled) && nearMiss?.kind !== 'backslash';
  const edit = { kind: 'replace', path, line, column, from: `@${written}`, to: `@${spelled}` } as const;
  const when = blame?.commit ? ` in ${blame.commit.slice(0, 10)}` : '';
  const fate = blame?.to
    ? `was moved to ${show(context, blame.to)}${when}`
    : blame
      ? `was removed${when}`
      : 'does not exist';
  const state = edge.outcome === 'import-missing' ? fate : 'cannot be read';
  const { cause, remedy } = nearMiss
    ? diagnoseImport(nearMiss.kind, spelled ?? '')
    : {
        cause: `${written.startsWith('~') ? written : show(context, to)} ${state}`,
        remedy: spelled ? sayHowToImport(spelled) : MEND_IMPORT,
      };
  return {
    ...place,
    severity: isPersonal ? 'note' : intent.kind === 'sure' ? 'error' : 'warning',
    data: { written, ...(nearMiss && { slip: nearMiss.kind }), ...(meant && { meant: show(context, meant) }) },
    message: (who) => `@${written} imports nothing for ${who}: ${cause}.`,
    remedy,
    fix:
      isRespelling && intent.kind === 'sure' && column
        ? { description: `Import @${spelled} in ${show(context, path)}`, edits: [edit] }
        : undefined,
    blame,
  };
}
