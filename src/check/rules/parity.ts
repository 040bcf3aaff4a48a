import { type ContextItem, isTold } from '../../briefing/context.js';
import { contextFolderOf } from '../../clients/context-files.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { countItems, nameItems } from '../../diagnosis/context.js';
import { withEdits } from '../../diagnosis/remedy/edits.js';
import { tryUnlessKnown } from '../../diagnosis/remedy/trial.js';
import { findInAnyCase, linkTo, type Need } from '../../diagnosis/remedy/ways.js';
import { predict } from '../../predict/predict.js';
import { listOf } from '../../text/words.js';
import { basename, child, dirname } from '../../tree/paths.js';
import { planBridge } from '../bridges.js';
import { type Disparity, findFileDisparities, findSkillDisparities, hasRulesFor } from '../disparities.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { locate, show, textOwner } from '../sightings.js';

const NAME_THEM = 'If they should all get it, name the clients in the manifest or with --client, and run --fix.';

const SHARED_SKILLS = '.agents/skills';

export const parityRule: Rule<'parity'> = {
  id: 'parity',
  severity: 'warning',
  summary: 'A file, rule or skill that reaches one client and not another',
  fixable: true,
  quotesNothing: true,

  *check(context) {
    for (const disparity of findFileDisparities(context)) yield describeFile(context, disparity);
    for (const disparity of findSkillDisparities(context)) yield describeSkills(context, disparity);
  },
};

function isAsked({ named }: RuleContext, { having, lacking }: Disparity<unknown>): boolean {
  return named.has(lacking.loader.id) && having.some(({ loader }) => named.has(loader.id));
}

const titlesOf = (clients: readonly ClientChoice[]) => listOf([...new Set(clients.map(({ loader }) => loader.title))]);

function describeFile(context: RuleContext, disparity: Disparity<Need & { importer?: string }>): Fault<'parity'> {
  const { what, having, lacking } = disparity;
  const isWanted = isAsked(context, disparity);
  const mend = isWanted
    ? planBridge(context, lacking, { ...what, needsRoom: hasRulesFor(context, lacking, what.dir) })
    : { remedy: NAME_THEM };
  // A client that follows imports gets this one with the file that holds it.
  const comesAlong = what.importer && lacking.loader.imports !== null && !context.reach.has(lacking, what.importer);
  return {
    client: lacking.loader.id,
    severity: isWanted ? 'warning' : 'note',
    path: textOwner(context, what.path),
    line: 1,
    subject: '',
    data: { paths: [show(context, what.path)], reaches: having.map(({ loader }) => loader.id) },
    message: (who) => `This ${what.globs ? 'scoped rule' : 'file'} reaches ${titlesOf(having)}, but not ${who}.`,
    ...mend,
    ...(comesAlong && { fix: undefined }),
  };
}

function describeSkills(context: RuleContext, disparity: Disparity<[ContextItem, ...ContextItem[]]>): Fault<'parity'> {
  const { what, having, lacking } = disparity;
  const paths = what.map(({ path }) => path);
  const isWanted = isAsked(context, disparity);
  const fix = isWanted ? linkSkills(context, lacking, what) : undefined;
  const [one, they] = what.length === 1 ? [true, 'it'] : [false, 'them'];
  const sayStep = (loader: ClientChoice['loader']) =>
    loader.contextFolders?.skill
      ? `Link ${they} under ${skillFolderOf(loader)}.`
      : `${loader.title} has no way to take a skill.`;
  return {
    client: lacking.loader.id,
    severity: isWanted ? 'warning' : 'note',
    path: textOwner(context, locate(context, what[0].path)),
    line: 1,
    subject: what.map(({ real_path }) => real_path).join(),
    data: { paths, reaches: having.map(({ loader }) => loader.id) },
    message: (who) =>
      `${one ? `The skill ${what[0].name} reaches` : `${countItems(what)} (${nameItems(what)}) reach`} ${titlesOf(having)}, but not ${who}.`,
    remedy: isWanted ? (_, loaders) => [...new Set(loaders.map(sayStep))].join(' ') : NAME_THEM,
    fix,
  };
}

function skillFolderOf({ contextFolders }: ClientChoice['loader']): string | undefined {
  return contextFolders?.skill?.includes(SHARED_SKILLS) ? SHARED_SKILLS : contextFolders?.skill?.[0];
}

function linkSkills(context: RuleContext, client: ClientChoice, skills: readonly ContextItem[]): Fault['fix'] {
  const { workspace } = context;
  const folder = skillFolderOf(client.loader);
  const cwd = contextFolderOf(locate(context, skills[0]?.path ?? ''))?.owner;
  if (!folder || !cwd) return undefined;
  const ways = skills.flatMap(({ path, real_path }) => {
    const link = child(cwd, `${folder}/${basename(dirname(`/${path}`))}`);
    const isFree = basename(path) === 'SKILL.md' && !findInAnyCase(workspace, link);
    return isFree ? linkTo(workspace, link, dirname(locate(context, real_path))) : [];
  });
  const edits = ways.flatMap((way) => way.edits);
  const works = () => {
    const changed = withEdits(workspace, edits);
    const offered = changed ? predict(changed, client, { cwd }, { account: [], triggers: [] }).context : [];
    const isHad = (item: ContextItem) => isTold(item) || item.status === 'unknown' || item.reason === 'manual';
    return (
      offered?.some((item) => isHad(item) && skills.some(({ real_path }) => real_path === item.real_path)) ?? false
    );
  };
  if (!ways[0] || !tryUnlessKnown(workspace, ['skills', client.loader.id, client.version], works)) return undefined;
  return {
    description:
      ways.length === 1 ? ways[0].description : `Link ${ways.length} skills under ${show(context, child(cwd, folder))}`,
    edits,
  };
}
