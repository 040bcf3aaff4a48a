import type { ClientChoice, Situation } from '../briefing/loader.js';
import { governedDirectory, isRuleFile } from '../briefing/names.js';
import { readText } from '../briefing/parts.js';
import { predict } from '../briefing/predict.js';
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import { chain, child, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { listLaunchDirectories } from './directories.js';
import type { Severity } from './finding.js';
import { Reach } from './reach.js';
import { scopePatterns } from './rule-scopes.js';
import type { Scope } from './scope.js';

/**
 * How sure it is that someone starts a client there. `declared` is an execution class, or the root when there is
 * none. `likely` has instructions or settings of its own. `possible` is any other directory.
 */
export type Standing = 'declared' | 'likely' | 'possible';

export interface Launch {
  client: ClientChoice;
  cwd: string;
  standing: Standing;
  /** The rule file whose scope this launch tries, by reading a file that it should match. */
  tries?: string;
  briefing: Briefing;
}

export interface Survey {
  launches: Launch[];
  reach: Reach;
}

/** The severity of a certain fault that shows only in this launch. */
export function severityIn({ standing }: Launch): Severity {
  return standing === 'declared' ? 'error' : standing === 'likely' ? 'warning' : 'note';
}

/** Predicts every client in every directory that can differ, and in each of the `declared` situations. */
export function surveyLaunches(
  workspace: Workspace,
  clients: readonly ClientChoice[],
  scope: Scope,
  declared: readonly Situation[],
): Survey {
  const { root } = workspace;
  const filesIn = new Map<string, string[]>();
  for (const path of scope.files) {
    const dir = governedDirectory(path, root);
    filesIn
      .set(dir, filesIn.get(dir) ?? [])
      .get(dir)
      ?.push(path);
  }
  const namedIn = new Map([...filesIn].map(([dir, files]) => [dir, files.filter((path) => !isRuleFile(path))]));
  const concerning = (cwd: string) =>
    chain(root, cwd).flatMap((dir) => (dir === cwd ? filesIn : namedIn).get(dir) ?? []);
  const dirs = new Set([...listLaunchDirectories(workspace, clients, scope.counts), ...filesIn.keys()]);
  const plain = declared.length === 0 ? findPlainDirectory(workspace, dirs, scope) : undefined;

  const survey: Survey = { launches: [], reach: new Reach(workspace) };
  for (const client of clients) {
    const run = (situation: Situation, standing: Standing, account: readonly string[], tries?: string) => {
      const briefing = predict(workspace, client, situation, { account });
      survey.reach.add(client, briefing);
      survey.launches.push({ client, cwd: situation.cwd, standing, tries, briefing });
      return briefing;
    };
    const visit = (cwd: string, standing: Standing, account: readonly string[]) => {
      const { sources } = run({ cwd }, standing, account);
      const own = new Set(filesIn.get(cwd)?.map((path) => relative(root, path)));
      for (const source of sources.filter(({ path }) => own.has(path))) {
        const rule = resolve(root, source.path);
        for (const target of targetsToTry(workspace, source)) {
          const told = run({ cwd, target }, standing, [], rule).sources;
          if (told.some((one) => one.path === source.path && isSent(one))) break;
        }
      }
    };
    for (const situation of declared) run(situation, 'declared', concerning(situation.cwd));
    for (const dir of dirs) if (dir !== root) visit(dir, 'likely', concerning(dir));
    // Some files load only on the way down from the root, under the root's settings.
    const awaited = scope.files.filter((path) => !survey.reach.has(client, path));
    visit(root, declared.length === 0 ? 'declared' : 'likely', [...new Set([...concerning(root), ...awaited])]);
    if (plain) run({ cwd: plain }, 'possible', concerning(plain));
  }
  return survey;
}

/** A scoped rule needs a launch of its own when dialects differ on its globs, or when it may import something. */
function targetsToTry(workspace: Workspace, source: Source): string[] {
  if (source.reason !== 'awaits-scope') return [];
  const path = resolve(workspace.root, source.path);
  const patterns = scopePatterns(workspace, path);
  const plain = patterns.find(({ isPlain }) => isPlain)?.samples ?? [];
  if (plain.length === 0) return patterns.flatMap(({ samples }) => samples ?? []).slice(0, 12);
  return /(?:^|\s)@(?:\.\.?\/|[\w./-]+\.(?:md|mdc|txt)\b)/.test(readText(workspace.view, path))
    ? plain.slice(0, 1)
    : [];
}

/** It stands for every directory that has no instructions of its own. */
function findPlainDirectory({ view, root }: Workspace, taken: ReadonlySet<string>, scope: Scope): string | undefined {
  const names = view
    .list(root)
    .flatMap(({ name, kind }) => (kind === 'dir' && /^(?!node_modules)\w/.test(name) ? name : []));
  return [...names.filter((name) => name === 'src'), ...names]
    .map((name) => child(root, name))
    .find((dir) => !taken.has(dir) && scope.counts(child(dir, 'any-file')));
}
