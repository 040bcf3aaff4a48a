import { concealAll } from '../briefing/conceal.js';
import { type ExplainedBriefing, explainBriefing } from '../diagnosis/annotate.js';
import { defineProject } from '../project/project.js';
import { openSituation, type SituationOptions } from '../project/situation.js';
import { isInGit } from '../tree/git.js';
import { toNativePath } from '../tree/paths.js';

export interface ExplainOptions extends SituationOptions {
  /** Count the user's own instruction files, settings and environment too. */
  home?: boolean;
  /** Add to each source the text that is sent, private or not. */
  print?: boolean;
  /** Quote files that git would not track, as in the headings that a limit cuts off. */
  showPrivate?: boolean;
}

export interface ExplainResult {
  schema: 'briefed/explain/v1';
  /** The absolute path of the repository. */
  root: string;
  /** False outside git, where the launch directory stands for the root. */
  in_git: boolean;
  /** Whether the user's own files and settings were counted. */
  home: boolean;
  /** False when the target does not exist, which keeps some clients from loading anything for it. */
  target_exists: boolean | null;
  target_is_directory: boolean;
  /** The clients that were asked for or pinned, or that the repository has files of. Only these have surprises. */
  clients_in_use: string[];
  briefings: ExplainedBriefing[];
}

/** Predicts what each client is told when it is launched in a directory. It runs no client. */
export async function explain(options: ExplainOptions = {}): Promise<ExplainResult> {
  const { workspace, situation, choices, manifest } = await openSituation(options);
  const { print, showPrivate = print } = options;
  const { scope, clients } = defineProject(workspace, manifest, { dir: situation.cwd, clients: options.client });
  const inUse =
    options.client === undefined && situation.cwd !== workspace.root
      ? defineProject(workspace, manifest).clients
      : clients;
  const briefings = choices.map((choice) =>
    explainBriefing(workspace, choice, situation, {
      print,
      scope,
      others: inUse,
    }),
  );
  if (!showPrivate) concealAll(workspace, briefings);
  return {
    schema: 'briefed/explain/v1',
    root: toNativePath(workspace.root),
    in_git: isInGit(workspace),
    home: workspace.home !== null,
    target_exists: situation.target === null ? null : workspace.view.exists(situation.target),
    target_is_directory: situation.target !== null && workspace.view.isDir(situation.target),
    clients_in_use: [...new Set(inUse.map(({ loader }) => loader.id))],
    briefings,
  };
}
