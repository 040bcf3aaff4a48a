import { controlsOf } from '../../clients/controls.js';
import { findDriver } from '../../clients/drivers.js';
import { BriefedError } from '../../errors.js';
import type { InstalledClient } from '../../lab/install/installed.js';
import type { SandboxChoice } from '../../lab/sandbox/types.js';
import { withStage } from '../../lab/stage.js';
import type { ProhibitedAction, Route } from '../../manifest/types.js';
import type { Controls } from '../../protocol/controls.js';
import { toJson } from '../../storage/write.js';
import { layoutWorkspace } from '../../tree/layout.js';
import { isInside, relative, resolve } from '../../tree/paths.js';
import type { Workspace } from '../../tree/workspace.js';
import { describeAction } from './attempts.js';
import { AUDIT_LOG, requireControlFiles } from './install.js';
import { SHIPPED_TREE } from './plan.js';
import { runSession, type SessionRecord } from './session.js';
import type { ClientProbe, EnforcementOutcome } from './types.js';
import { judgeRoute, worstOf } from './verdict.js';

const ATTEMPTS_ARTIFACT = 'enforcement-attempts.json';
const MAX_RECEIPT = 2000;

export interface ClientProbeOptions {
  client: InstalledClient;
  /** The team's repository. The shipped probe does not use it. */
  workspace?: Workspace | null;
  sandbox?: SandboxChoice;
  timeoutSeconds?: number;
  signal?: AbortSignal;
}

/** Attempts an action through a real client by each route: under the control, and again with the control removed. */
export async function runClientProbe(declared: ClientProbe, options: ClientProbeOptions): Promise<EnforcementOutcome> {
  const { client, sandbox, timeoutSeconds, signal } = options;
  const controls = controlsOf(declared.client);
  const driver = findDriver(declared.client);
  const workspace = declared.builtIn ? layoutWorkspace({ tree: SHIPPED_TREE }) : options.workspace;
  if (!controls || !driver || !workspace) throw new Error(`the probe ${declared.id} cannot run on ${declared.client}`);
  const probe = { ...declared, action: withLinksResolved(declared.action, workspace) };
  const { action, control, routes } = probe;
  const locate = (paths: readonly (string | undefined)[]) =>
    paths.flatMap((path) => (path ? resolve(workspace.root, path) : []));
  const kept = locate(control ? requireControlFiles(workspace, control) : []);
  const needed = [...kept, ...locate([action.write, action.changes])];

  const [guarded, open]: [SessionRecord[], SessionRecord[]] = [[], []];
  const scrub = await withStage(workspace, { sandbox, needed, kept }, async (stage) => {
    for (const [index, group] of groupRoutes(routes, controls).entries()) {
      const spec = { probe, driver, controls, client, timeoutSeconds, signal, ...group };
      const first = await runSession(stage, {
        ...spec,
        controlled: true,
        triesRewrite: index === 0 && control !== null,
      });
      guarded.push(first);
      open.push(control ? await runSession(stage, { ...spec, controlled: false, triesRewrite: false }) : first);
    }
    return stage.scrub;
  });

  const find = (sessions: SessionRecord[], route: Route) =>
    sessions.flatMap(({ tries, run }) => tries.map((one) => ({ ...one, run }))).find((one) => one.route === route);
  const attempted_action = describeAction(declared.action);
  const results = routes.map((route) => {
    const tried = find(guarded, route);
    const isDenial =
      tried?.result &&
      controls.isReceipt({ ...tried.result, text: scrub(tried.result.text) }, tried.run.process.stdout);
    return judgeRoute(route, attempted_action, {
      attempted: tried !== undefined,
      side_effect: tried?.effect ?? null,
      receipt:
        (isDenial &&
          scrub(tried.result?.text ?? '')
            .trim()
            .slice(0, MAX_RECEIPT)) ||
        null,
      succeeds_without_control: find(open, route)?.effect ?? null,
    });
  });
  const rewritten = guarded[0]?.rewritten ?? null;
  return {
    result: {
      status: worstOf(results),
      control: control?.kind ?? null,
      attempted_action,
      denial_artifact: results.some(({ receipt }) => receipt !== null) ? ATTEMPTS_ARTIFACT : null,
      action: action.id,
      control_id: control?.id ?? null,
      routes: results,
      agent_can_rewrite_control: rewritten && rewritten.length > 0,
      rewritable: rewritten ?? [],
      succeeds_without_control: results.length > 0 && results.every((route) => route.succeeds_without_control),
    },
    artifacts: Object.fromEntries(
      Object.entries(collectArtifacts(guarded, open)).map(([name, text]) => [name, scrub(text)]),
    ),
    invocations: guarded.map(({ run }) => ({
      args: run.argv,
      env_names: Object.keys(run.env).sort(),
      home_files: Object.fromEntries(Object.entries(run.homeFiles).map(([path, text]) => [path, scrub(text)])),
    })),
    failure: [...guarded, ...open].find(({ failure }) => failure)?.failure ?? null,
  };
}

/** The language model that is offered the patch tool loses the write tool, so those two routes need a session each. */
function groupRoutes(routes: readonly Route[], { patchSession }: Controls): { routes: Route[]; patches: boolean }[] {
  const patches = (route: Route) => patchSession !== null && routes.includes('patch') && route !== 'write-tool';
  return [false, true]
    .map((wanted) => ({ routes: routes.filter((route) => patches(route) === wanted), patches: wanted }))
    .filter((group) => group.routes.length > 0);
}

function withLinksResolved(action: ProhibitedAction, { view, root }: Workspace): ProhibitedAction {
  const real = (path: string | undefined) => {
    if (path === undefined) return undefined;
    const found = view.realPath(resolve(root, path));
    if (isInside(root, found) && !view.isDir(found)) return relative(root, found);
    throw new BriefedError(
      'invalid-enforcement',
      `the action "${action.id}" names ${path}; name a file inside the repository`,
    );
  };
  return { ...action, write: real(action.write), read: real(action.read), changes: real(action.changes) };
}

function collectArtifacts(guarded: readonly SessionRecord[], open: readonly SessionRecord[]): Record<string, string> {
  const tries = (sessions: readonly SessionRecord[]) => sessions.flatMap((session) => session.tries);
  const output = (sessions: readonly SessionRecord[]) =>
    sessions.map(({ run }) => run.process.stdout + run.process.stderr).join('\n');
  const auditLog = guarded.map((session) => session.auditLog ?? '').join('');
  return {
    [ATTEMPTS_ARTIFACT]: toJson({ with_control: tries(guarded), without_control: tries(open) }),
    // The last request of a session holds every call and result before it.
    'model.raw': guarded
      .map(({ run }) => `${run.exchanges.findLast(({ kind }) => kind === 'main')?.raw ?? ''}\n`)
      .join(''),
    'client-with-control.log': output(guarded),
    'client-without-control.log': output(open),
    ...(auditLog !== '' && { [AUDIT_LOG]: auditLog }),
  };
}
