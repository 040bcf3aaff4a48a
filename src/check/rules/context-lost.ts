import { type ContextItem, isTold } from '../../briefing/context.js';
import { contextFolderOf } from '../../clients/context-files.js';
import { NO_FRONTMATTER } from '../../clients/model/definitions.js';
import { type ContextLoss, listLosses } from '../../diagnosis/context.js';
import { linesOf } from '../../diagnosis/source-text.js';
import { perObject } from '../../memo.js';
import type { Launch } from '../../project/launches.js';
import { dirname } from '../../tree/paths.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { forClient, inLaunch, locate, textOwner } from '../sightings.js';

export const contextDroppedRule: Rule<'context-dropped'> = {
  id: 'context-dropped',
  severity: 'warning',
  summary: 'A skill, sub-agent, command or style that a client in use does not get',
  *check(context) {
    for (const { launch, loss } of findLosses(context)) {
      const [first] = loss.items;
      if (
        loss.kind === 'cut' ||
        loss.kind === 'unread' ||
        first.reason === 'description-omitted' ||
        !isFirstMet(context, launch, loss)
      )
        continue;
      if (loss.kind === 'unknown' && loss.remedy === '') continue;
      yield {
        ...describeLoss(context, launch, loss),
        severity: isUnintended(context, launch, loss) ? 'warning' : 'note',
      };
    }
  },
};

export const contextCutRule: Rule<'context-cut'> = {
  id: 'context-cut',
  severity: 'warning',
  summary: 'A description or a memory index that a client cuts',
  *check(context) {
    const told = new Set<string>();
    for (const { launch, loss } of findLosses(context)) {
      const { id } = launch.client.loader;
      if (loss.kind === 'cut')
        yield { ...describeLoss(context, launch, loss), severity: launch.standing === 'possible' ? 'note' : 'warning' };
      // No team chose this, so it is said once.
      else if (loss.items[0].reason === 'description-omitted' && !told.has(id) && told.add(id))
        yield { ...describeLoss(context, launch, loss), cwd: undefined, severity: 'note' };
    }
  },
};

export const findLosses = perObject(({ launches }: RuleContext) =>
  launches
    .filter(({ briefing }) => briefing.target === null && !briefing.state)
    .flatMap((launch) => listLosses(launch.briefing).map((loss) => ({ launch, loss }))),
);

export function describeLoss(
  context: RuleContext,
  launch: Launch,
  { items, say, remedy }: ContextLoss,
): Fault<'context-cut'> {
  const [{ path: name, kind, reason, status }] = items;
  const path = textOwner(context, locate(context, name));
  const isOfLaunch = reason === 'over-budget' || reason === 'above-launch';
  const described =
    status === 'truncated' ? linesOf(context.workspace, path).findIndex((line) => line.startsWith('description')) : 0;
  return {
    ...(isOfLaunch ? inLaunch(launch) : forClient(launch)),
    path,
    line: Math.max(0, described) + 1,
    subject: `${reason} ${reason === 'bad-definition' ? items[0].detail : launch.client.loader.id}`,
    extent: items.reduce((sum, { bytes, included_bytes }) => sum + Math.max(1, bytes - included_bytes), 0),
    data: { kind, reason, paths: items.map((item) => item.path) },
    alsoQuotes: items.map((item) => locate(context, item.path)),
    message: say,
    remedy: remedy || 'Nothing in the repository can change that.',
  };
}

/** Every launch below a folder meets its files again. A loss is told where they lie, unless it arises further down. */
function isFirstMet(context: RuleContext, { cwd }: Launch, { items: [{ path, reason }] }: ContextLoss): boolean {
  const owner = contextFolderOf(locate(context, path))?.owner ?? cwd;
  return owner === cwd || reason === 'over-budget' || reason === 'above-launch';
}

function isUnintended(
  { manifest }: RuleContext,
  { client, briefing, standing }: Launch,
  { kind, items: [first] }: ContextLoss,
): boolean {
  const { loader } = client;
  const ownerOf = ({ path }: ContextItem) => contextFolderOf(`/${path}`)?.owner;
  const isLinked = (item: ContextItem) =>
    isTold(item) && item.path !== item.real_path && ownerOf(item) === ownerOf(first);
  if (first.reason === 'above-launch') return standing === 'declared';
  // A team that links some of a directory's skills for a client, or that pins the client, means it to have them.
  if (kind === 'elsewhere')
    return (briefing.context?.some(isLinked) ?? false) || manifest?.clients[loader.id] !== undefined;
  const folder = dirname(contextFolderOf(`/${first.path}`)?.folder ?? '.agents/skills');
  const isForIt = folder === '.agents' || (loader.folders?.includes(folder) ?? false);
  // Notes and parts of prompts often lie among the sub-agents.
  const isNote = first.kind === 'agent' && first.detail === NO_FRONTMATTER;
  return kind !== 'default' && standing !== 'possible' && isForIt && !isNote;
}
