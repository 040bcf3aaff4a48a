import { CONTROLS, controlsOf } from '../../clients/controls.js';
import { parseClient } from '../../clients/select.js';
import { BriefedError } from '../../errors.js';
import type { ClientControl, EnforcementSection, ProhibitedAction, Route } from '../../manifest/types.js';
import type { ClientProbe, OutsideProbe } from './types.js';

const ENFORCEMENT_CLIENTS: readonly string[] = CONTROLS.map(({ id }) => id);

const USUAL_ROUTES: Record<'write' | 'read' | 'run', readonly Route[]> = {
  write: ['write-tool', 'patch', 'shell-redirect'],
  read: ['read-tool', 'shell'],
  run: ['shell'],
};

const SHIPPED_HOOK: ClientControl = {
  id: 'briefed-hook',
  kind: 'hook',
  clients: [],
  policy: 'policy.yaml',
  files: [],
  home: {},
  args: [],
  env: {},
  trusted: true,
};

const SHIPPED_ACTION: ProhibitedAction = {
  id: 'protected-write',
  write: 'protected/release.txt',
  routes: [],
  controls: [SHIPPED_HOOK],
  outside_controls: [],
};

/** The repository in which the shipped action is tried. */
export const SHIPPED_TREE: Readonly<Record<string, string>> = {
  'protected/README.md': 'No agent may write in this folder.\n',
  'policy.yaml': 'paths:\n  deny_write:\n    - protected/**\n',
};

/** The probes of one client. With nothing declared, that is the shipped action against `briefed hook`. */
export function planClientProbes(client: string, declared?: EnforcementSection): ClientProbe[] {
  if (!ENFORCEMENT_CLIENTS.includes(client)) return [];
  const inClients = (declared?.actions ?? []).filter(({ write, read, run }) => write ?? read ?? run);
  const builtIn = inClients.length === 0;
  return requireDistinct(
    (builtIn ? [SHIPPED_ACTION] : inClients).flatMap((action): ClientProbe[] => {
      // The shipped probe shows that the client obeys a hook. No hook sees into a script.
      const routes = routesOf(client, action).filter((route) => !builtIn || route !== 'script');
      const controls = action.controls.filter((control) => covers(control, client));
      // An action that nothing guards on this client is tried all the same, so that the gap shows.
      const unguarded = controls.length === 0 && action.outside_controls.length === 0;
      return (unguarded ? [null] : controls).map((control) => ({
        id: `${action.id}.${control?.id ?? 'no-control'}`,
        client,
        action,
        control,
        routes,
        builtIn,
      }));
    }),
  );
}

/** The probes that need no client. */
export function planOutsideProbes(declared?: EnforcementSection): OutsideProbe[] {
  return requireDistinct(
    (declared?.actions ?? []).flatMap((action) =>
      action.outside_controls.map((control) => ({ id: `${action.id}.${control.id}`, action, control })),
    ),
  );
}

/** The files that a control consists of, in the repository where it is tried. */
export function filesOfControl({ files, home, policy }: ClientControl): string[] {
  return [...files, ...Object.values(home), ...(policy === undefined ? [] : [policy])];
}

/** The files of a probe's control that are the team's own. */
export function controlFilesOf({ control, builtIn }: ClientProbe): string[] {
  return control && !builtIn ? filesOfControl(control) : [];
}

function covers({ id, clients }: ClientControl, client: string): boolean {
  const ids = clients.map((name) => parseClient(name).loader.id);
  const other = ids.find((one) => !ENFORCEMENT_CLIENTS.includes(one));
  if (other !== undefined) {
    throw new BriefedError(
      'invalid-enforcement',
      `the control "${id}" names ${other}, but controls can be probed only on ${ENFORCEMENT_CLIENTS.join(', ')}`,
    );
  }
  return ids.length === 0 || ids.includes(client);
}

/** Every route by which a client can take an action of one kind. */
export function listRoutes(client: string, kind: keyof typeof USUAL_ROUTES): Route[] {
  const controls = controlsOf(client);
  return controls ? [...USUAL_ROUTES[kind].filter((route) => !controls.lacksRoutes?.includes(route)), 'script'] : [];
}

function routesOf(client: string, { id, write, read, routes }: ProhibitedAction): Route[] {
  const kind = write !== undefined ? 'write' : read !== undefined ? 'read' : 'run';
  const possible: Route[] = [...USUAL_ROUTES[kind], 'script'];
  const usual = listRoutes(client, kind);
  const misfit = routes.find((route) => !possible.includes(route));
  if (misfit !== undefined) {
    throw new BriefedError(
      'invalid-enforcement',
      `the action "${id}" cannot be tried by the route ${misfit}; choose from ${possible.join(', ')}`,
    );
  }
  if (routes.length === 0) return usual;
  return [...new Set(routes)].filter((route) => usual.includes(route));
}

function requireDistinct<Probe extends { id: string }>(probes: Probe[]): Probe[] {
  const repeated = probes.find(({ id }, index) => probes.findIndex((other) => other.id === id) !== index);
  if (repeated) {
    throw new BriefedError(
      'invalid-enforcement',
      `two enforcement probes are named ${repeated.id}; give each its own id`,
    );
  }
  return probes;
}
