import { isInstructionLike } from '../../clients/names.js';
import { PROSE_FILE, readIntent } from '../../diagnosis/import-intent.js';
import type { Launch } from '../../project/launches.js';
import { count } from '../../text/words.js';
import { isInside, relative } from '../../tree/paths.js';
import { findPrivate, isCredentialsPath, seemsPrivate } from '../../tree/privacy.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { atImport, findImports, findSources, forClient, locate, show } from '../sightings.js';

/** One way by which a file that is no instruction file gets to a client. */
interface Route extends Pick<Fault, 'path' | 'line' | 'column' | 'endColumn'> {
  launch: Launch;
  /** A real path. */
  target: string;
  how: string;
}

export const privateImportRule: Rule<'private-import'> = {
  id: 'private-import',
  severity: 'error',
  summary: 'An import of, or a link to, a file that git would not track',
  quotesNothing: true,

  *check(context) {
    const { workspace } = context;
    const { view, root } = workspace;
    const routes = [...findImportRoutes(context), ...findOtherRoutes(context)].filter(
      ({ target }) => !isInstructionLike(target),
    );
    const present = routes.flatMap(({ target }) => (view.isFile(target) ? target : []));
    const hidden = findPrivate(workspace, present);
    // A tree that is made from git's objects has neither the ignored files nor git's own.
    const isPrivateElsewhere = (target: string) =>
      (!view.isFile(target) || isInside(`${root}/.git`, target)) &&
      !PROSE_FILE.test(target) &&
      (isInside(root, target) ? seemsPrivate(view, root, target) : isCredentialsPath(target));
    for (const { launch, target, how, ...place } of routes) {
      if (!hidden.has(target) && !isPrivateElsewhere(target)) continue;
      const name = show(context, target);
      const isHere = hidden.has(target);
      yield {
        ...forClient(launch),
        ...place,
        severity: isCredentialsPath(name) ? 'error' : 'warning',
        subject: name,
        data: { file: name },
        // The name of a file that does not exist is only text of the importing one.
        alsoQuotes: isHere ? [] : [place.path],
        message: (who) =>
          `${how} ${name}, whose text git does not track. ${isHere ? `Its ${count(view.size(target), 'byte')} go` : 'Wherever it exists, it goes'} to the vendor of ${who}.`,
        remedy: `Take ${name} out of the instructions, or put in its place a tracked file that holds no secret.`,
      };
    }
  },
};

function* findImportRoutes(context: RuleContext): Generator<Route> {
  const { workspace } = context;
  const { view, root } = workspace;
  const mayArrive = ['imported', 'import-missing', 'dangling-link', 'import-outside'];
  for (const sighting of findImports(context, ({ outcome }) => mayArrive.includes(outcome))) {
    const { launch, edge, to } = sighting;
    const target = view.realPath(to);
    const isMeant = () => isCredentialsPath(relative(root, target)) || readIntent(workspace, sighting).kind !== 'prose';
    if (edge.outcome === 'import-missing' && !isMeant()) continue;
    // An import from outside arrives once its user approves, which is how people add notes of their own.
    if (edge.outcome === 'import-outside' && PROSE_FILE.test(target) && !isCredentialsPath(target)) continue;
    yield { launch, target, how: 'This imports', ...atImport(context, sighting) };
  }
}

/** Links, and files that a setting names. */
function* findOtherRoutes(context: RuleContext): Generator<Route> {
  const { view } = context.workspace;
  const sightings = findSources(
    context,
    ({ status, reason, imported_by }) => imported_by === null && (status !== 'skipped' || reason === 'dangling-link'),
  );
  for (const { launch, source, path } of sightings) {
    const target = view.realPath(path);
    if (target !== path) yield { launch, target, how: 'This is a link to', path, line: 1 };
    else if (source.setting !== undefined && !PROSE_FILE.test(path)) {
      const origin = launch.briefing.settings.find(
        ({ name, origin }) => name === source.setting && origin.includes('.'),
      );
      const place = origin ? locate(context, origin.origin) : path;
      yield { launch, target, how: `The setting ${source.setting} names`, path: place, line: 1 };
    }
  }
}
