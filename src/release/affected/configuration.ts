// Changes to the manifest, to client settings and to the approved binaries.
import { posix } from 'node:path';
import { changeOf, findChangedPairs, isSame, pairUp } from '../../briefing/pairing.js';
import { BASELINE_FILE } from '../../check/baseline.js';
import { controlMatcher } from '../../contract/enforcement/control-files.js';
import { BriefedError } from '../../errors.js';
import { MANIFEST_FILE } from '../../manifest/names.js';
import { LOCK_FILE } from '../../project/own-output.js';
import { readFormat } from '../../storage/format.js';
import { child } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { contextSettingsOf, readLoaderKeys } from '../candidate/loader-keys.js';
import { LOCK_FORMAT } from '../store/formats.js';
import type { FileChange } from './changes.js';
import type { AffectedKind, AffectedReason } from './reason.js';
import { reasonFor } from './reason.js';
import { type AffectedSide, pathsOf, type Sides } from './side.js';

const PIN_KINDS = {
  version: 'client',
  support: 'client',
  binary_sha256: 'client',
  requested_model: 'model',
  settings: 'settings',
  sources: 'manifest',
  imports: 'manifest',
} as const;

/** Comments, owners, stages and the label are left out: they change neither what is sent nor how it is judged. */
export function manifestReasons(
  { manifest: before }: AffectedSide,
  { manifest: after }: AffectedSide,
): AffectedReason[] {
  const reason = (kind: AffectedKind, detail: string) =>
    reasonFor({ path: MANIFEST_FILE, change: 'changed' }, kind, detail);
  const pins = pairUp(Object.entries(before.clients), Object.entries(after.clients), ([id]) => id).flatMap((pair) => {
    const [old, now] = [pair.before?.[1], pair.after?.[1]];
    if (!old || !now) return reason('client', `${pair.key} was ${changeOf(pair)}`);
    return (Object.keys(PIN_KINDS) as (keyof typeof PIN_KINDS)[])
      .filter((field) => !isSame(old[field], now[field]))
      .map((field) => reason(PIN_KINDS[field], `clients.${pair.key}.${field}`));
  });
  const sections = [
    'execution_classes',
    'declared_references',
    'typed_contracts',
    'canaries',
    'endpoints',
    'trials',
    'enforcement',
    'policy',
    'check',
  ] as const;
  const markersDiffer = !isSame(before.repository.trust_root_markers, after.repository.trust_root_markers);
  return [
    ...pins,
    ...sections.filter((key) => !isSame(before[key], after[key])).map((key) => reason('manifest', key)),
    ...(before.bases[0]?.sha256 === after.bases[0]?.sha256 ? [] : [reason('manifest', 'its base')]),
    ...(markersDiffer ? [reason('root-marker', 'repository.trust_root_markers')] : []),
  ];
}

const PACKAGE_LISTS =
  /(?:^|\/)(?:package(?:-lock)?\.json|npm-shrinkwrap\.json|pnpm-(?:lock|workspace)\.yaml|yarn\.lock|bun\.lockb?)$/;

/** Git does not hold a base that comes from a package, so any change of the packages may be a change of it. */
export function packageReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const hasPackage = sides.some(({ manifest }) => manifest.bases.some(({ place }) => place === 'package'));
  return changes.flatMap((one) =>
    hasPackage && PACKAGE_LISTS.test(one.path) ? reasonFor(one, 'manifest', "it may change the manifest's base") : [],
  );
}

/** The other files by which the gates judge. */
export function verdictReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const uses = new Map(
    sides.flatMap(({ manifest: { check, policy } }) => [
      [check.baseline ?? BASELINE_FILE, 'gate one accepts the findings in it'] as const,
      [posix.normalize(policy?.allowlist ?? '.'), 'gate two is held to it'] as const,
    ]),
  );
  return changes.flatMap((one) => {
    const [use] = pathsOf(one).flatMap((path) => uses.get(path) ?? []);
    return use ? reasonFor(one, 'manifest', use) : [];
  });
}

export function settingsReasons(changes: readonly FileChange[], sides: Sides): AffectedReason[] {
  const loaders = sides.flatMap(({ project }) =>
    project.clients.flatMap(({ loader }) => [loader, contextSettingsOf(loader)]),
  );
  const [old = [], now = []] = sides.map(({ workspace }) => readLoaderKeys(workspace, loaders));
  const steering = findChangedPairs(old, now, ({ path }) => path).map((pair): AffectedReason => {
    const keys = pairUp(pair.before?.values ?? [], pair.after?.values ?? [], (one) => one.keys.join('.'));
    const detail = keys.flatMap((one) => (isSame(one.before, one.after) ? [] : one.key)).join(', ') || null;
    const change = changes.find(({ path }) => path === pair.key)?.change ?? 'changed';
    return reasonFor({ path: pair.key, change }, 'settings', detail);
  });
  // Permissions and hooks steer no loader. They matter once gate two probes them.
  const isControl = controlMatcher(sides[1].manifest);
  const probed = changes.filter((one) => pathsOf(one).some(isControl));
  return [...steering, ...probed.map((one) => reasonFor(one, 'control', 'the enforcement probes test it'))];
}

/** A promotion rewrites the lock file, and is no reason. Another binary under the same version is. */
export function lockReasons(trees: readonly Workspace[]): AffectedReason[] {
  const reason = (detail: string) => [reasonFor({ path: LOCK_FILE, change: 'changed' }, 'client', detail)];
  const [old, now] = trees.map(({ view, root }) => view.read(child(root, LOCK_FILE)));
  if (!old || !now || Buffer.compare(old, now) === 0) return [];
  try {
    const [before, after] = [old, now].map((bytes) => readFormat(LOCK_FORMAT, bytes, LOCK_FILE));
    const isSameRelease = before?.last_known_good.snapshot_sha256 === after?.last_known_good.snapshot_sha256;
    return Object.entries(after?.clients ?? {}).flatMap(([id, pin]) => {
      const was = before?.clients[id];
      if (isSameRelease && !isSame(was, pin)) return reason(`the fingerprints of ${id} were edited`);
      const isReplaced =
        was?.version === pin.version && was.platform === pin.platform && was.binary_sha256 !== pin.binary_sha256;
      return isReplaced ? reason(`the binary digest of ${id}`) : [];
    });
  } catch (error) {
    if (error instanceof BriefedError) return reason(error.message);
    throw error;
  }
}
