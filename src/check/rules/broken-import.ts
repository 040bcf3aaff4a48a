import { type ImportIntent, isOptional, readIntent } from '../../diagnosis/import-intent.js';
import { diagnoseImport, MEND_IMPORT, sayHowToImport } from '../../diagnosis/slips.js';
import { spanOf } from '../../diagnosis/source-text.js';
import { remember } from '../../memo.js';
import { dirname, relative, resolve } from '../../tree/paths.js';
import { findUnparsedImports } from '../false-bridges.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { arrivesIn, findImports, forClient, type ImportSighting, show, textOwner } from '../sightings.js';

const BROKEN = new Set(['import-missing', 'dangling-link', 'link-loop', 'unreadable']);

export const brokenImportRule: Rule<'broken-import'> = {
  id: 'broken-import',
  severity: 'error',
  summary: 'An import that leads to no file',
  explanation: `An \`@path\` is resolved from the file that holds it, not from the root. It ends at the first space, and some clients take punctuation after it for part of the name. A path in another script needs \`./\` in front. When it leads nowhere, most clients carry on without a word.

It is an error when the text was surely meant as an import, and a warning when it may be only a pointer to a source file. Prose such as \`@scope/pkg\` or \`@param\` is not reported here. A file that only some checkouts have, because git ignores it or it lies outside the repository, is a note.

Correct the path. \`--fix\` does so when the file was renamed, is spelled in another case, or was written from the root.`,
  fixable: true,

  *check(context) {
    yield* findUnparsedImports(context);
    const intents = remember<ImportIntent>();
    const broken = [...findImports(context, ({ outcome }) => BROKEN.has(outcome))].flatMap((sighting) => {
      const { launch, edge } = sighting;
      const intent = intents(`${edge.from}\0${edge.line}\0${edge.written}`, () =>
        readIntent(context.workspace, sighting),
      );
      const isHarmless = intent.nearMiss !== null && arrivesIn(context, launch, intent.nearMiss.path);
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
  const { launch, edge, from, to } = sighting;
  const { written, nearMiss } = intent;
  const path = textOwner(context, from);
  const isPersonal = !nearMiss && (written.startsWith('~') || isOptional(workspace, intent.target));
  const movedTo = blame?.to && workspace.view.isFile(blame.to) ? blame.to : undefined;
  const meant = nearMiss?.path ?? movedTo;
  const spelled = meant && (written.startsWith('./') ? './' : '') + relative(dirname(from), meant);
  const isRespelling =
    spelled && nearMiss?.kind !== 'punctuation' && !/[\s\\]/.test(spelled) && nearMiss?.kind !== 'backslash';
  const span = spanOf(workspace, path, edge.line, `@${written}`);
  const edit = {
    kind: 'replace',
    path,
    line: edge.line,
    column: span.column,
    from: `@${written}`,
    to: `@${spelled}`,
  } as const;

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
    ...forClient(launch),
    ...span,
    severity: isPersonal ? 'note' : intent.kind === 'sure' ? 'error' : 'warning',
    path,
    line: edge.line,
    subject: written,
    data: { written, ...(nearMiss && { slip: nearMiss.kind }), ...(meant && { meant: show(context, meant) }) },
    message: (who) => `@${written} imports nothing for ${who}: ${cause}.`,
    remedy,
    fix:
      isRespelling && intent.kind === 'sure' && span.column
        ? { description: `Import @${spelled} in ${show(context, path)}`, edits: [edit] }
        : undefined,
    blame,
  };
}
