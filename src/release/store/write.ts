// The files that record a step of a release, as changes for a transaction.
import { ALLOWLIST_FILE, LOCK_FILE, STORE_DIR } from '../../project/own-output.js';
import { textContent } from '../../storage/disk.js';
import { toJson } from '../../storage/write.js';
import { sha256 } from '../../text/hash.js';
import { yaml } from '../../text/vendor.js';
import type { Content } from '../../tree/overlay.js';
import { listChanges } from './changes.js';
import {
  type Approval,
  type BehaviorBaseline,
  CHANGES_FORMAT,
  EVENT_FORMAT,
  LOCK_FORMAT,
  type LockFile,
  type ReleaseEvent,
  type Snapshot,
} from './formats.js';
import { objectPath, type Release } from './read.js';

export type StoreChange = [path: string, content: Content | null];

/** After so many releases that are stored as changes, one is stored whole, so that opening a release stays quick. */
const MAX_DEPTH = 100;

const LOCK_HEADER = `# Written by "briefed release". Commit it together with ${STORE_DIR}/.
# In a merge conflict, take one side whole, then qualify and promote the merge.
`;

/** Objects must reach every clone byte for byte, whatever the repository says of line ends or ignores. */
const GIT_FILES: StoreChange[] = [
  [
    `${STORE_DIR}/.gitattributes`,
    textContent('objects/* -text -filter -ident linguist-generated\nallowlist.json linguist-generated\n'),
  ],
  [`${STORE_DIR}/.gitignore`, textContent('!objects\n!objects/*\n!history\n!approvals\n!*.json\n')],
];

export function objectChange(bytes: Uint8Array): StoreChange {
  return [objectPath(sha256(bytes)), { kind: 'file', bytes }];
}

/** The objects of a release: its changes from the one before where those are few, and otherwise all of it. */
export function storeRelease(
  snapshot: Snapshot,
  baseline: BehaviorBaseline,
  previous: Release | null,
): { release: Release; objects: StoreChange[] } {
  const whole = [toJson(snapshot), toJson(baseline)];
  const changes = previous && previous.depth < MAX_DEPTH ? spellChanges(previous, whole) : null;
  const isShorter = changes !== null && changes.length * 2 < whole.join('').length;
  const texts = isShorter ? [changes] : whole;
  const depth = isShorter ? (previous?.depth ?? 0) + 1 : 0;
  return {
    release: { snapshot_sha256: sha256(texts[0] ?? ''), snapshot, baseline, depth },
    objects: texts.map((text) => objectChange(Buffer.from(text))),
  };
}

/** JSON with one change to a line. */
function spellChanges(previous: Release, texts: readonly string[]): string {
  const lists = (['snapshot', 'baseline'] as const).map((name, index) => {
    const lines = listChanges(previous[name], JSON.parse(texts[index] ?? '')).map((one) => JSON.stringify(one));
    return `"${name}": [\n${lines.join(',\n')}\n]`;
  });
  return `{\n"schema": "${CHANGES_FORMAT.id}",\n"base_sha256": "${previous.snapshot_sha256}",\n${lists.join(',\n')}\n}\n`;
}

export function lockOf({ snapshot, snapshot_sha256, baseline }: Release): LockFile {
  const { release_id, label, candidate_sha256, terms, graphs } = snapshot.candidate;
  const clients = terms.clients.map(({ client, version, requested_model }) => {
    const ran = baseline.clients.find((fingerprint) => fingerprint.client === client);
    const own = graphs.filter(({ briefing }) => briefing.client === client);
    const locked = {
      version,
      platform: ran?.platform ?? null,
      binary_sha256: ran?.binary_sha256 ?? null,
      requested_model,
      observed_models: ran?.observed_models ?? [],
      graphs: Object.fromEntries(own.map((graph) => [graph.class, graph.briefing.hashes])),
    };
    return [client, locked] as const;
  });
  return {
    schema: LOCK_FORMAT.id,
    last_known_good: {
      release_id,
      label,
      candidate_sha256,
      commit: snapshot.commit,
      snapshot_sha256,
      bundle_sha256: snapshot.bundle_sha256,
      behavior_baseline_sha256: snapshot.baseline_sha256,
    },
    clients: Object.fromEntries(clients),
  };
}

/** Makes a release the last known good. */
export function pointerChanges(release: Release): StoreChange[] {
  const lock = yaml().stringify(lockOf(release), { aliasDuplicateObjects: false, lineWidth: 0 });
  return [
    [ALLOWLIST_FILE, textContent(toJson(release.baseline.allowlist))],
    [LOCK_FILE, textContent(LOCK_HEADER + lock)],
  ];
}

export function nextEvent(
  history: readonly ReleaseEvent[],
  event: Omit<ReleaseEvent, 'schema' | 'sequence'>,
): ReleaseEvent {
  return { schema: EVENT_FORMAT.id, sequence: (history.at(-1)?.sequence ?? 0) + 1, ...event };
}

export function eventChanges(event: ReleaseEvent): StoreChange[] {
  const json = toJson(event);
  const name = `${String(event.sequence).padStart(4, '0')}-${event.action}-${event.release_id}-${sha256(json).slice(0, 6)}`;
  return [...GIT_FILES, [`${STORE_DIR}/history/${name}.json`, textContent(json)]];
}

export function approvalPath({ bundle_sha256, gate, owner }: Approval): string {
  return `${STORE_DIR}/approvals/${bundle_sha256.slice(0, 12)}-${gate}-${sha256(owner).slice(0, 8)}.json`;
}

export function approvalChanges(approval: Approval): StoreChange[] {
  return [...GIT_FILES, [approvalPath(approval), textContent(toJson(approval))]];
}
