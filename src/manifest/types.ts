import type * as z from 'zod/mini';
import type { BaseFile } from './bases.js';
import type { manifestSchema } from './schema.js';

/** What the file says, with defaults filled in, paths normalised and `clients` keyed by canonical id. */
export type ManifestData = z.output<typeof manifestSchema>;
export type ClientPin = ManifestData['clients'][string];
export type EndpointSettings = ManifestData['endpoints'][string];
export type EnforcementSection = NonNullable<ManifestData['enforcement']>;
export type ProhibitedAction = EnforcementSection['actions'][number];
export type ClientControl = ProhibitedAction['controls'][number];
export type OutsideControl = ProhibitedAction['outside_controls'][number];
/** A way in which an agent can attempt an action. */
export type Route = ProhibitedAction['routes'][number];
export type TypedContract = ManifestData['typed_contracts'][number];
export type RolloutStage = ManifestData['stages'][number];

/** Leads from the top of the file to a value: `['clients', 'claude-code', 'sources', 0]`. */
export type KeyPath = readonly (string | number)[];

/** Something in the file that its owner has to mend. The message names the key and the way out. */
export interface ManifestMistake {
  line: number;
  message: string;
}

export interface Manifest extends ManifestData {
  /** The manifests that it extends, nearest first. The digest is of the values that can be inherited. */
  bases: (BaseFile & { sha256: string })[];
  /** The line of a key or a list item. For one that is not written, the line of the nearest that holds it. */
  lineOf(...keys: KeyPath): number;
  /** Values such as `<git-sha>`. Each is read as if it were absent: `check` reports it, and a release refuses it. */
  placeholders: ManifestMistake[];
}

export type ParsedManifest = { manifest: Manifest; mistakes: [] } | { manifest: null; mistakes: ManifestMistake[] };
