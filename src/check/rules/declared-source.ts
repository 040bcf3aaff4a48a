import type { ClientChoice } from '../../clients/model/loader.js';
import { governedDirectory, isInstructionLike, isRuleFile } from '../../clients/names.js';
import type { ClientPin } from '../../manifest/types.js';
import { predict } from '../../predict/predict.js';
import type { Launch } from '../../project/launches.js';
import { matchAny } from '../../project/patterns.js';
import { arrives } from '../../project/reach.js';
import { canonicalJson } from '../../text/hash.js';
import { isIgnored } from '../../tree/gitignore.js';
import { layoutWorkspace } from '../../tree/layout.js';
import { isInside, resolve } from '../../tree/paths.js';
import { atKey, sampleOf } from '../manifest-faults.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { locate, severityIn, show } from '../sightings.js';

interface Pinned {
  client: ClientChoice;
  pin: ClientPin;
  launches: Launch[];
  at(...keys: (string | number)[]): Pick<Fault<'declared-source'>, 'path' | 'line' | 'client' | 'data'>;
}

export const declaredSourceRule: Rule<'declared-source'> = {
  id: 'declared-source',
  severity: 'error',
  summary: "A client's sources, imports or settings in the manifest that do not hold",

  *check(context) {
    for (const client of context.clients) {
      const { id } = client.loader;
      const pin = context.manifest?.clients[id];
      if (!pin) continue;
      const launches = context.launches.filter((launch) => launch.client === client);
      const pinned: Pinned = {
        client,
        pin,
        launches,
        at: (...keys) => ({ ...atKey(context, 'clients', id, ...keys), client: id }),
      };
      if (pin.sources) yield* checkEntries(context, pinned, pin.sources);
      if (pin.sources) yield* checkCoverage(context, pinned, pin.sources);
      yield* checkImports(context, pinned);
      yield* checkSettings(context, pinned);
    }
  },
};

/** An entry holds from the root, and from any directory that has instructions of its own. */
function coveredBy({ workspace: { root } }: RuleContext, entries: readonly string[]): (path: string) => boolean {
  const matches = matchAny(entries);
  return (path) =>
    matches(path) || matches(resolve(root, path).slice(governedDirectory(resolve(root, path), root).length + 1));
}

function* checkEntries(
  context: RuleContext,
  { client, launches, at }: Pinned,
  entries: string[],
): Generator<Fault<'declared-source'>> {
  const { view, root } = context.workspace;
  const sources = launches.flatMap(({ briefing }) => briefing.sources);
  const isListed = coveredBy(context, entries);
  const held = sources.filter((one) => arrives(one) || (one.reason === 'shadowed' && isListed(one.cause ?? '')));
  const loaded = [...new Set(held.flatMap(({ path, real_path }) => [path, real_path]))];
  const holdsAtAll = loaded.some(isListed);
  for (const [index, entry] of entries.entries()) {
    const covers = coveredBy(context, [entry]);
    if (loaded.some(covers)) continue;
    const present =
      context.files.map((path) => show(context, path)).find(covers) ??
      (view.exists(resolve(root, entry)) ? entry : null);
    const sample = resolve(root, sampleOf(entry));
    const isStandard =
      isInstructionLike(sample) &&
      governedDirectory(sample, root) === root &&
      (!isRuleFile(sample) || entry.includes('*'));
    // With a directory to check, files elsewhere were not tried.
    if (
      present === null &&
      context.workspace.files().some((path) => isInstructionLike(path) && covers(show(context, path)))
    )
      continue;
    yield {
      ...at('sources', index),
      severity: present === null && isStandard && holdsAtAll ? 'note' : 'error',
      subject: `${client.loader.id} ${entry}`,
      message: (who) =>
        present === null
          ? `No file matches ${entry}, a declared source of ${who}.`
          : `${present} is a declared source of ${who}, but is never loaded.`,
      remedy:
        present === null
          ? 'Restore the file, or remove the entry.'
          : `Run briefed explain --client ${client.loader.id} to see why, or remove the entry.`,
    };
  }
}

function* checkCoverage(
  context: RuleContext,
  { client, pin, launches, at }: Pinned,
  entries: string[],
): Generator<Fault<'declared-source'>> {
  const { view, root } = context.workspace;
  const isListed = coveredBy(context, entries);
  const imported = new Set(pin.imports.map(({ to }) => to));
  for (const launch of launches) {
    for (const { path, status } of launch.briefing.sources) {
      if (status === 'skipped' || status === 'unknown' || imported.has(path) || isListed(path)) continue;
      const file = locate(context, path);
      if (!isInside(root, file) || (isIgnored(view, root, file) && context.workspace.isLocal(file))) continue;
      yield {
        ...at('sources'),
        severity: severityIn(launch),
        subject: `${client.loader.id} ${path}`,
        message: (who) => `${path} is loaded by ${who}, but is not among its sources.`,
        remedy: `Add it to the sources of ${client.loader.id}, or remove the file.`,
      };
    }
  }
}

function* checkImports(context: RuleContext, pinned: Pinned): Generator<Fault<'declared-source'>> {
  for (const [index, declared] of pinned.pin.imports.entries()) {
    const cause = findImportFault(context, pinned, declared);
    if (cause === null) continue;
    yield {
      ...pinned.at('imports', index),
      subject: `${pinned.client.loader.id} ${declared.from} ${declared.to}`,
      message: (who) => `${declared.from} must bring in ${declared.to} for ${who}, but ${cause}.`,
      remedy: 'Restore the bridge, or remove the entry.',
    };
  }
}

function findImportFault(
  context: RuleContext,
  { client }: Pinned,
  { from, to, bridge }: ClientPin['imports'][number],
): string | null {
  const { workspace } = context;
  const { view, root } = workspace;
  const [source, target] = [resolve(root, from), resolve(root, to)];
  if (!view.isFile(source) || !view.isFile(target)) return `${view.isFile(source) ? to : from} does not exist`;
  const isSameFile = view.realPath(source) === view.realPath(target);
  if (bridge === 'symlink')
    return isSameFile && view.entryKind(source) === 'link' ? null : 'it is not a link to that file';
  if (isSameFile) return 'the two are one file, joined by a link and not by an import';
  if (client.loader.imports === null) return 'that client has no imports';
  const atHome = predict(workspace, client, { cwd: governedDirectory(source, root) }, { account: [] });
  const edges = [atHome, ...context.launches.filter((one) => one.client === client).map(({ briefing }) => briefing)]
    .flatMap(({ imports }) => imports)
    .filter(
      (edge) =>
        view.realPath(locate(context, edge.from)) === view.realPath(source) &&
        view.realPath(locate(context, edge.to)) === view.realPath(target),
    );
  if (edges.some(({ outcome }) => outcome === 'imported' || outcome === 'duplicate')) return null;
  return edges[0] ? `the import is refused (${edges[0].outcome})` : 'the client finds no such import';
}

/** Both sides go through the loader, so that two spellings of one value compare equal. */
function* checkSettings(
  context: RuleContext,
  { client, pin, launches, at }: Pinned,
): Generator<Fault<'declared-source'>> {
  if (Object.keys(pin.settings).length === 0) return;
  const empty = layoutWorkspace({ tree: {} });
  const alone = predict(empty, client, { cwd: empty.root }, { account: [] }).settings;
  const dirs = new Set(launches.filter(({ standing }) => standing === 'declared').map(({ cwd }) => cwd));
  const bare = { ...client, declared: undefined };
  const own = [...dirs].flatMap((cwd) => predict(context.workspace, bare, { cwd }, { account: [] }).settings);
  const spell = (value: unknown) => canonicalJson(Array.isArray(value) && value.length === 1 ? value[0] : value);

  for (const [name, written] of Object.entries(pin.settings)) {
    const declared = alone.find((setting) => setting.name === name);
    const place = { ...at('settings', name), subject: `${client.loader.id} ${name}` };
    const rival = own.find(
      (one) =>
        one.name === name &&
        !['default', 'environment'].includes(one.origin) &&
        spell(one.value) !== spell(declared?.value ?? written),
    );
    if (rival) {
      const message = `${name} is ${canonicalJson(written)} here, but ${rival.origin} makes it ${canonicalJson(rival.value)}.`;
      yield { ...place, message, remedy: 'Make the two agree.' };
    } else if (declared?.origin === 'default' && spell(declared.value) !== spell(written) && spell(written) !== '[]') {
      const message = `${name} is ${canonicalJson(written)} here, but ${client.loader.title} ${client.version} has it fixed at ${canonicalJson(declared.value)}.`;
      yield { ...place, message, remedy: `Write ${canonicalJson(declared.value)}, or delete the key.` };
    }
  }
}
