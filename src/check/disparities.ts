// The files and skills that some clients get and others do not.
import type { ContextItem } from '../briefing/context.js';
import { contextFolderOf } from '../clients/context-files.js';
import type { ClientChoice } from '../clients/model/loader.js';
import { governedDirectory, isInstructionLike, isRuleFile } from '../clients/names.js';
import { isScopeKey, matchesEverything } from '../clients/scope-keys.js';
import type { Need } from '../diagnosis/remedy/ways.js';
import { findBareName, isPointer, substanceOf } from '../diagnosis/source-text.js';
import { groupBy, perKey, perObject } from '../memo.js';
import { fieldsOf } from '../project/rule-scopes.js';
import { isTemplate } from '../project/standing.js';
import { basename } from '../tree/paths.js';
import { seemsPrivate } from '../tree/privacy.js';
import type { RuleContext } from './rule.js';
import { locate } from './sightings.js';

/** A generator adds a line or two of its own to each copy. */
const SAME_TEXT = 0.9;

export interface Disparity<What> {
  what: What;
  having: ClientChoice[];
  lacking: ClientChoice;
}

export const findFileDisparities: (context: RuleContext) => Disparity<Need & { importer?: string }>[] = perObject(
  (context) => {
    const { workspace, clients, reach, documents, launches } = context;
    const { root } = workspace;
    if (clients.length < 2) return [];
    const linesOf = perKey(
      (client: ClientChoice) =>
        new Set(reach.of(client).flatMap((path) => substanceOf(workspace, path).map(({ text }) => text))),
    );
    const importers = new Map(
      launches.flatMap(({ briefing }) =>
        briefing.imports.map(({ from, to }) => [locate(context, to), locate(context, from)] as const),
      ),
    );
    /** An imported page has the place and the scope of the instructions that bring it in. */
    const ownerOf = (path: string, depth = 0): string => {
      const importer = depth < 10 && !isInstructionLike(path) && importers.get(path);
      return importer ? ownerOf(importer, depth + 1) : path;
    };
    return documents.flatMap(({ path, names, kind }) => {
      const having = clients.filter((client) => reach.has(client, path));
      if (having.length === 0 || having.length === clients.length || (kind !== 'instructions' && kind !== 'import'))
        return [];
      const lines = substanceOf(workspace, path).filter(({ text }) => !/^@\S+$/.test(text));
      if (
        isPersonal(context, path) ||
        lines.length === 0 ||
        isPointer(workspace, path) ||
        findBareName(workspace, path)
      )
        return [];
      const name = names.includes(path) ? path : (names[0] as string);
      const owner = ownerOf(name);
      // A rule was meant to be scoped even when its key is the wrong one.
      const fields = isRuleFile(owner) ? fieldsOf(workspace, owner).filter(({ key }) => isScopeKey(key)) : [];
      const globs = [...new Set(fields.flatMap(({ values }) => values.map(({ text }) => text)))];
      const need = {
        path: name,
        dir: governedDirectory(owner, root),
        importer: kind === 'import' ? importers.get(path) : undefined,
      };
      if (isTemplate(workspace, need.dir)) return [];
      const what = globs.length === 0 || globs.some(matchesEverything) ? need : { ...need, globs };
      const hasCopy = (client: ClientChoice) =>
        lines.filter(({ text }) => linesOf(client).has(text)).length >= SAME_TEXT * lines.length;
      return clients.flatMap((lacking) =>
        having.some(({ loader }) => loader === lacking.loader) || hasCopy(lacking) ? [] : { what, having, lacking },
      );
    });
  },
);

function isPersonal({ workspace: { view, root, isLocal } }: RuleContext, path: string): boolean {
  return /\.(?:local|override)\./.test(basename(path)) || (isLocal(path) && seemsPrivate(view, root, path));
}

/** Whether the client's bridge in a directory will have to import rules too. */
export function hasRulesFor(context: RuleContext, client: ClientChoice, dir: string): boolean {
  return context.named.has(client.loader.id) && ruleHomes(context).has(`${client.loader.id} ${dir}`);
}

const ruleHomes = perObject((context: RuleContext) => {
  const rules = findFileDisparities(context).filter(({ what }) => isRuleFile(what.path) && !what.globs);
  return new Set(rules.map(({ what, lacking }) => `${lacking.loader.id} ${what.dir}`));
});

/** The skills of one folder that a client lacks because it does not look there. */
export function findSkillDisparities(context: RuleContext): Disparity<[ContextItem, ...ContextItem[]]>[] {
  const launches = context.launches.filter(({ briefing }) => briefing.target === null && !briefing.state);
  const isHad = ({ status, reason }: ContextItem) =>
    status !== 'skipped' || reason === 'manual' || reason === 'over-budget';
  return [...groupBy(launches, ({ cwd }) => cwd)].flatMap(([cwd, here]) => {
    const had = new Map(here.map(({ client, briefing }) => [client, (briefing.context ?? []).filter(isHad)]));
    const names = new Map(
      [...had].map(([client, items]) => [client, new Set(items.flatMap(({ name, real_path }) => [name, real_path]))]),
    );
    return [...new Map(here.map((launch) => [launch.client, launch.briefing.context ?? []]))].flatMap(
      ([lacking, items]) => {
        const havingOf = ({ real_path }: ContextItem) =>
          [...names].flatMap(([client, held]) => (held.has(real_path) ? client : []));
        const missed = items.filter(
          (item) =>
            item.kind === 'skill' &&
            !isPersonal(context, locate(context, item.real_path)) &&
            item.reason === 'folder-not-read' &&
            contextFolderOf(locate(context, item.path))?.owner === cwd &&
            !names.get(lacking)?.has(item.name) &&
            havingOf(item).length > 0,
        );
        const byFolder = groupBy(missed, ({ path }) => contextFolderOf(`/${path}`)?.folder);
        return [...byFolder.values()].map((what) => ({ what, having: havingOf(what[0]), lacking }));
      },
    );
  });
}
