import { mergeData, parseData } from '../../text/structured.js';

/** The manifest's names for settings, each with its key under `context` in settings.json. */
const CONTEXT_KEYS: Record<string, string> = {
  'context.fileName': 'fileName',
  'context.importFormat': 'importFormat',
  'context.includeDirectories': 'includeDirectories',
  'context.loadFromIncludeDirectories': 'loadFromIncludeDirectories',
  discovery_boundary: 'memoryBoundaryMarkers',
};

/** The settings that a manifest declares, in the shape of settings.json. */
export function declaredSettings(declared: Readonly<Record<string, unknown>>): Record<string, unknown> {
  const given = Object.entries(CONTEXT_KEYS).filter(([name]) => declared[name] !== undefined);
  return given.length === 0 ? {} : { context: Object.fromEntries(given.map(([name, key]) => [key, declared[name]])) };
}

/** The user's settings.json for a run. One that is broken stays as it is, so that the client meets it. */
export function mergeUserSettings(existing: string | null, ...additions: readonly unknown[]): string {
  const parsed = parseData(existing ?? '{}', 'jsonc');
  if (!parsed.ok || Array.isArray(parsed.value)) return existing ?? '';
  return JSON.stringify(additions.reduce(mergeData, parsed.value), null, 2);
}
