// Accounts for the skills and their like that a loader never met.
import { type ContextEntry, isTold } from '../briefing/context.js';
import { skipped, type Verdict } from '../briefing/ledger.js';
import type { ContextState } from '../briefing/types.js';
import type { ContextFile } from '../clients/context-files.js';
import type { ClientFacts } from '../clients/model/facts.js';
import type { Session } from '../clients/model/loader.js';
import { judgePlace } from '../clients/model/parts.js';
import { basename, child, comparePaths, dirname } from '../tree/paths.js';
import type { FileView } from '../tree/view.js';
import { keepInState } from './state.js';

/** What the language model is told comes first, in the client's order. The rest follow by path, each real file once. */
export function accountForContext(
  view: FileView,
  [client, session]: [ClientFacts, Session],
  { cwd, state, failure }: { cwd: string; state: ContextState; failure: Verdict | null },
  recorded: readonly ContextEntry[],
  present: readonly ContextFile[],
): ContextEntry[] {
  // What a touch has brought no longer waits.
  const arrived = new Set(recorded.filter(isTold).map(({ path }) => path));
  const met = recorded.filter(({ reason, path }) => reason !== 'awaits-scope' || !arrived.has(path));
  const known = new Set(met.map(({ path }) => view.realPath(path)));
  const isOwn = ({ kind, folder }: ContextFile) =>
    kind !== 'memory' && (client.contextFolders?.[kind]?.includes(folder) ?? false);
  const unmet = [...present.filter(isOwn), ...present.filter((file) => !isOwn(file))].flatMap(
    (file): ContextEntry[] => {
      const { kind, name, path } = file;
      if (known.has(view.realPath(path))) return [];
      known.add(view.realPath(path));
      const verdict =
        session.whyNotOffered?.(file) ?? (isOwn(file) ? explainUnmet(file, cwd) : skipped('folder-not-read'));
      return [{ kind, name, path, ...verdict }];
    },
  );
  const all = failure ? [...met, ...unmet].map((entry) => ({ ...entry, ...failure })) : [...met, ...unmet];
  const kept = keepInState(session, state, all as ContextEntry[]);
  return [...kept.filter(isTold), ...kept.filter((one) => !isTold(one)).sort((a, b) => comparePaths(a.path, b.path))];
}

/** A file in a folder of the client's own kind. */
function explainUnmet({ kind, path, folder, owner }: ContextFile, cwd: string): Verdict {
  if (kind === 'style') return skipped('manual');
  if (owner !== cwd) return judgePlace(path, cwd, undefined, owner);
  const isMiscased = kind === 'skill' && basename(path) !== 'SKILL.md' && dirname(path) !== child(owner, folder);
  return isMiscased
    ? skipped('wrong-case', { cause: child(dirname(path), 'SKILL.md') })
    : skipped('place-not-searched');
}
