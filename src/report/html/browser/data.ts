// The page's data, with its indexes followed.
import { groupBy } from '../../../memo.js';
import type { MapCell, MapClient, MapData, MapImport, MapItem } from '../map-types.js';
import { byId } from './dom.js';

export interface PageLaunch extends Omit<MapData['launches'][number], 'client' | 'imports'> {
  client: MapClient;
  cells: MapCell[];
  items: MapItem[];
  imports: MapImport[];
  sentBytes: number;
  lostBytes: number;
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
export const data: MapData = JSON.parse(byId('data').textContent ?? 'null') ?? { ...EMPTY, changed: [] };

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
    lostBytes: cells.reduce((sum, { lostBytes }) => sum + lostBytes, 0),
  };
});

const byDirectory = groupBy(launches, ({ cwd }) => cwd);
const findings = groupBy(data.findings, ({ path }) => path);

export const directories: string[] = [...byDirectory.keys()];
/** One launch for each client. */
export const launchesIn = (cwd: string): PageLaunch[] => byDirectory.get(cwd) ?? [];
export const findingsIn = ({ realPath, path }: MapCell): MapData['findings'] =>
  findings.get(realPath) ?? findings.get(path) ?? [];
