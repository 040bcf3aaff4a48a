import type { ClientChoice } from '../../clients/model/loader.js';
import { chooseClient, requireLoader } from '../../clients/select.js';
import { LINE_TARGET_SETTING } from '../../manifest/names.js';
import { supportOf } from '../../manifest/policy.js';
import { pinsOf } from '../../manifest/read.js';
import type { Manifest } from '../../manifest/types.js';
import { comparePaths } from '../../tree/paths.js';
import type { ReleaseClass, ReleasePin, ReleaseTerms } from '../store/formats.js';

/** Stands in where a manifest declares no execution class. */
export const ROOT_CLASS: ReleaseClass = { id: 'repo-root', root: '.', cwd: '.', target_path: null };

/** Clients and classes are sorted, so that moving a line of the manifest makes no new release. */
export function termsOf(manifest: Manifest): ReleaseTerms {
  const clients = Object.entries(manifest.clients).map(([client, pin]): ReleasePin => {
    const { version } = chooseClient(requireLoader(client), pinsOf(manifest));
    const { [LINE_TARGET_SETTING]: _, ...settings } = pin.settings;
    return {
      client,
      version,
      support: supportOf(client, pin),
      requested_model: pin.requested_model ?? null,
      settings,
      sources: pin.sources?.toSorted() ?? null,
      imports: pin.imports,
    };
  });
  const classes = manifest.execution_classes.map(({ state, ...one }) => ({
    ...one,
    target_path: one.target_path ?? null,
    ...(state && state !== 'fresh' && { state }),
  }));
  return {
    clients: clients.sort((a, b) => comparePaths(a.client, b.client)),
    execution_classes: classes.length > 0 ? classes.sort((a, b) => comparePaths(a.id, b.id)) : [ROOT_CLASS],
    trust_root_markers: manifest.repository.trust_root_markers,
    declared_references: manifest.declared_references,
    typed_contracts: manifest.typed_contracts,
    ...(manifest.bases[0] && { base_sha256: manifest.bases[0].sha256 }),
    ...(manifest.check.include.length > 0 && { included: manifest.check.include.toSorted() }),
  };
}

export function choiceOf({ client, version, settings, requested_model }: ReleasePin): ClientChoice {
  return { loader: requireLoader(client), version, declared: settings, model: requested_model };
}
