import { contextFolderOf } from '../../clients/context-files.js';
import { isInHiddenFolder, sayRemedy } from '../../diagnosis/reasons.js';
import { arrives } from '../../project/reach.js';
import { basename, child, dirname } from '../../tree/paths.js';
import type { Fault, Rule, RuleContext } from '../rule.js';
import { forClient, locate, show } from '../sightings.js';
import { describeLoss, findLosses } from './context-lost.js';

export const unreadFolderRule: Rule<'unread-folder'> = {
  id: 'unread-folder',
  severity: 'warning',
  summary: 'Files in a folder that looks right, and that no client reads',
  *check(context) {
    for (const { launch, loss } of findLosses(context)) {
      if (loss.kind !== 'unread') continue;
      const [{ path, reason }] = loss.items;
      const isPointedTo = isNamed(context, contextFolderOf(`/${path}`)?.folder ?? dirname(path));
      if (reason !== 'plugin-part' && context.reach.byAny(locate(context, path))) continue;
      // Each user may set the variable for themselves.
      yield {
        ...describeLoss(context, launch, loss),
        severity: isPointedTo || reason === 'name-not-read' ? 'note' : 'warning',
      };
    }
    yield* findHiddenInstructions(context);
  },
};

/** The instructions may tell the agent to look there. */
function isNamed({ documents }: RuleContext, folder: string): boolean {
  return documents.some(({ path, text }) => !path.includes(`/${folder}/`) && text.includes(folder));
}

/** An AGENTS.md in a folder such as `.agent`, where the root has none. */
function* findHiddenInstructions(context: RuleContext): Generator<Fault<'unread-folder'>> {
  const { view, root } = context.workspace;
  for (const path of context.files.filter((file) => isInHiddenFolder(show(context, file)))) {
    const name = show(context, path);
    if (view.exists(child(root, basename(path))) || isNamed(context, dirname(name))) continue;
    const atRoot = context.launches.filter(({ cwd }) => cwd === root);
    if (atRoot.some(({ briefing }) => briefing.sources.some((one) => one.path === name && arrives(one)))) continue;
    for (const launch of atRoot.filter(({ client }) => client.loader.names.includes(basename(path)))) {
      yield {
        ...forClient(launch),
        path,
        line: 1,
        subject: '',
        data: { kind: 'memory', reason: 'below-launch', paths: [name] },
        message: (who) => `Never loaded by ${who} at a launch in the root: it instructs only ${dirname(name)}/.`,
        remedy: sayRemedy({ path: name, reason: 'below-launch' }),
      };
    }
  }
}
