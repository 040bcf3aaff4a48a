// A trial passes when a client does what its loader model says, even if that is to send nothing.

import { isSent } from '../../briefing/types.js';
import type { ClientChoice } from '../../clients/model/loader.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { policyOf } from '../../manifest/policy.js';
import { predict } from '../../predict/predict.js';
import { child, relative } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import type { Checkout } from '../candidate/checkout.js';
import { hasInstructionName, situationOf } from '../candidate/files.js';
import { choiceOf } from '../candidate/terms.js';
import type { ReleaseRefusal } from '../refusal.js';
import type { ReleaseClass } from '../store/formats.js';

/** Whether a client gets none of the repository's instructions in any of the classes, at launch or later. */
export function receivesNothing(workspace: Workspace, choice: ClientChoice, classes: readonly ReleaseClass[]): boolean {
  return classes.every((one) =>
    predict(workspace, choice, situationOf(workspace, one)).sources.every(
      ({ path, status }) => status === 'skipped' || path.startsWith('../'),
    ),
  );
}

export function refuseUnbriefed({ workspace, manifest, candidate: { terms, graphs } }: Checkout): ReleaseRefusal[] {
  const excused = policyOf(manifest).waive.flatMap(({ contract, clients }) =>
    contract === 'delivery' || contract === 'discovery' ? (clients ?? []) : [],
  );
  const briefed = graphs.flatMap(({ briefing }) => (briefing.sources.some(isSent) ? briefing.client : []));
  return terms.clients
    .filter(({ client }) => !excused.includes(client) && !briefed.includes(client))
    .filter((pin) => receivesNothing(workspace, choiceOf(pin), terms.execution_classes))
    .map(({ client, version }) => ({
      code: 'no-instructions',
      message: `${client}@${version} receives none of the instructions in any execution class; "briefed explain --client ${client}" says why, or name it under policy.waive.delivery in ${MANIFEST_FILE}`,
    }));
}

/** The instruction files whose text no pinned client is sent in any execution class. */
export function listUnreached({ workspace: { view, root }, candidate }: Checkout): string[] {
  const reached = new Set(
    candidate.graphs.flatMap(({ briefing }) =>
      briefing.sources.flatMap((source) => (isSent(source) || source.reason === 'duplicate' ? source.real_path : [])),
    ),
  );
  return candidate.files
    .map(({ path }) => path)
    .filter((path) => hasInstructionName(path) && !view.isDir(child(root, path)))
    .filter((path) => !reached.has(relative(root, view.realPath(child(root, path)))));
}
