// The page's data, with its indexes followed.
import { groupBy } from '../../../memo.js';
import type { MapCell, MapClient, MapData, MapFinding, MapImport, MapItem } from '../map-types.js';
import { byId } from './dom.js';

export interface PageLaunch extends Omit<MapData['launches'][number], 'client' | 'imports'> {
  client: MapClient;
  cells: MapCell[];
  items: MapItem[];
  imports: MapImport[];
  sentBytes: number;
  lostBytes: number;
  hasUnknown: boolean;
}

/** What the reader has chosen. Without a path, the launch opens at its first source. */
export interface PageSelection {
  launch: PageLaunch;
  path: string | null;
  line?: number;
}
export type Select = (selection: PageSelection) => void;

const EMPTY = {
  cwd: '.',
  target: null,
  clients: [],
  launches: [],
  cells: [],
  items: [],
  imports: [],
  texts: [],
  findings: [],
};
export const data: MapData = JSON.parse(byId('data').textContent ?? 'null') ?? { ...EMPTY, changed: [], marks: {} };

export const launches: PageLaunch[] = data.launches.map((launch) => {
  const cells = launch.sources.flatMap((at) => data.cells[at] ?? []);
  const items = launch.context.flatMap((at) => data.items[at] ?? []);
  return {
    ...launch,
    items,
    client: data.clients[launch.client] as MapClient,
    cells,
    imports: launch.imports.flatMap((at) => data.imports[at] ?? []),
    sentBytes: [...cells, ...items].reduce((sum, { sentBytes }) => sum + sentBytes, 0),
    hasUnknown: [...cells, ...items].some(({ label }) => label === 'unknown'),
    lostBytes: cells.reduce((sum, { lostBytes }) => sum + lostBytes, 0),
  };
});

const byDirectory = groupBy(launches, ({ cwd }) => cwd);
const findings = groupBy(data.findings, ({ path }) => path);

export const directories: string[] = [...byDirectory.keys()];
/** One launch for each client. */
export const launchesIn = (cwd: string): PageLaunch[] => byDirectory.get(cwd) ?? [];
export const texts = new Map(data.texts.map((text) => [text.path, text]));

/** Only those that concern this client in this directory. */
export function findingsIn({ realPath, path }: MapCell, { client, cwd }: PageLaunch): MapFinding[] {
  const has = (list: readonly string[], item: string) => list.length === 0 || list.includes(item);
  return (findings.get(realPath) ?? findings.get(path) ?? []).filter(
    (one) => has(one.clients, client.id) && has(one.directories, cwd),
  );
}
