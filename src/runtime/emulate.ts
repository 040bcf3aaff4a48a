import { sentBytes } from '../briefing/source.js';
import { isSent, type Source } from '../briefing/types.js';
import { parseClient } from '../clients/select.js';
import { predict } from '../predict/predict.js';
import { decodeUtf8 } from '../text/decode.js';
import { splitGlobList } from '../text/globs.js';
import { chain, dirname, isInside, relative, resolve, toNativePath } from '../tree/paths.js';
import { openWorkingTree } from '../tree/workspace.js';
import { Intake } from './intake.js';
import type { Site } from './places.js';
import type { DiscoverOptions, Instructions } from './types.js';

const NO_LIMITS = { maxFiles: Infinity, maxBytes: Infinity, oversize: 'truncate' } as const;

/** What a client would send in a trusted folder, with an empty home, once it has read the target. */
export async function emulateClient(client: string, site: Site, options: DiscoverOptions): Promise<Instructions> {
  const { root, cwd, target } = site;
  const { confine = false, maxDepth = Infinity } = options;
  const choice = parseClient(client);
  const { workspace } = openWorkingTree(toNativePath(cwd));
  // Nothing is accounted for that the loader does not meet, so the repository is never walked.
  const { sources } = predict(workspace, choice, { cwd, target }, { account: [] });
  const locate = (path: string) => resolve(workspace.root, path);
  const show = (path: string) => relative(root, locate(path));

  const intake = new Intake(options, NO_LIMITS);
  const withheld = new Set<string>();
  for (const source of sources) {
    const path = show(source.path);
    const importer = source.imported_by === null ? undefined : show(source.imported_by);
    let isTaken = false;
    if (!isSent(source)) intake.skip(path, source.reason, explain(source, choice.loader.title, show));
    else if (importer !== undefined && withheld.has(importer))
      intake.skip(path, 'importer-skipped', `it is imported by ${importer}, which is skipped`);
    else if (confine && ![source.path, source.real_path].every((at) => isInside(root, locate(at))))
      intake.skip(path, 'outside-root', 'it lies outside the root');
    else if (chain(root, dirname(locate(source.path))).length - 1 > maxDepth) intake.skipTooDeep(path, maxDepth);
    else if (!intake.skipSecret(workspace.view, workspace.root, locate(source.path), path)) {
      const reason = await intake.offer({
        path,
        bytes: source.bytes,
        offered: source.included_bytes,
        truncated: source.status === 'truncated',
        scope: source.scope && rebase(source.scope, workspace.root, root),
        ...(importer === undefined ? {} : { imported_by: importer }),
        read: (limit) => sentBytes(workspace, source).subarray(0, limit),
        decode: decodeUtf8,
      });
      isTaken = reason === null;
    }
    if (!isTaken) withheld.add(path);
  }
  return intake.finish();
}

/** A briefing's globs start at the repository, and the caller's root may lie below or above that. */
function rebase(scope: string, repository: string, root: string): string {
  if (repository === root) return scope;
  const [below, above] = [`${relative(repository, root)}/`, `${relative(root, repository)}/`];
  const move = (glob: string) => {
    if (glob.startsWith(below)) return glob.slice(below.length);
    return glob.startsWith('**') && isInside(repository, root) ? glob : above + glob;
  };
  return splitGlobList(scope)
    .map((glob) => glob.replace(/^(!?)(.*)$/s, (_, not, rest) => not + move(rest)))
    .join(',');
}

function explain({ status, reason, cause }: Source, client: string, show: (path: string) => string): string {
  const verdict = status === 'unknown' ? `it is not known whether ${client} sends it` : `${client} does not send it`;
  return `${verdict}${status === 'conditional' ? ' yet' : ''}: ${reason}${cause === undefined ? '' : ` (${show(cause)})`}`;
}
