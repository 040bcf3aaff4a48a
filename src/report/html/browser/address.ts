// The selection in the page's address, so that it can be shared, reloaded and gone back to.
import { data, launchesIn, type PageSelection } from './data.js';

export interface Address {
  /** Undefined on a page without a map. */
  selection: PageSelection | undefined;
  /** The section that is to be in view. */
  section: string | null;
  /** What the address names and the page does not have. */
  missing: string | null;
}

export function readAddress(): Address {
  const asked = new URLSearchParams(location.hash.slice(1));
  const [dir, id] = [asked.get('dir'), asked.get('client')];
  const there = launchesIn(dir ?? data.cwd);
  const choices = there.length > 0 ? there : launchesIn(data.cwd);
  const ofClient = choices.filter(({ client }) => client.id === id);
  const launch =
    ofClient.find(({ client }) => client.version === asked.get('version')) ??
    ofClient[0] ??
    choices.find((one) => one.lostBytes) ??
    choices[0];
  return {
    selection: launch && { launch, path: asked.get('file') || null, line: Number(asked.get('line')) || undefined },
    section: asked.get('at') ?? (dir !== null || asked.has('file') ? 'map' : null),
    missing: there.length === 0 ? `launch in ${dir}` : id !== null && ofClient.length === 0 ? `client ${id}` : null,
  };
}

export function spellAddress({ launch: { cwd, client }, path, line }: PageSelection, section?: string): string {
  const isAmbiguous = data.clients.some((other) => other.id === client.id && other !== client);
  const parts = { dir: cwd, client: client.id, version: isAmbiguous && client.version, file: path, line, at: section };
  return `#${new URLSearchParams(Object.entries(parts).flatMap(([key, value]) => (value ? [[key, String(value)]] : [])))}`;
}
