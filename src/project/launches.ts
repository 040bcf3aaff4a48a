import type { LedgerEntry } from '../briefing/ledger.js';
import { type Briefing, isSent, type Source } from '../briefing/types.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { readText } from '../clients/model/parts.js';
import { governedDirectory, isRuleFile } from '../clients/names.js';
import { BriefedError } from '../errors.js';
import { type PredictOptions, predict } from '../predict/predict.js';
import { count } from '../text/words.js';
import { chain, child, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { listLaunchDirectories } from './directories.js';
import { arrives, Reach } from './reach.js';
import { scopePatterns } from './rule-scopes.js';
import type { Scope } from './scope.js';

/** For one client. A root file's imports are followed again from each directory. */
const MAX_IMPORTS_IN_ALL = 200_000;
/** The instructions in a project template are meant for the repositories that are made from it. */
const TEMPLATE = /(?:^|\/)(?:template(?:\/|$)|templates\/.)/;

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
    const files = filesIn.get(dir) ?? [];
    files.push(path);
    filesIn.set(dir, files);
  }
  const dirs = new Set([...listLaunchDirectories(workspace, clients, scope.counts), ...filesIn.keys()].sort());
  const plain = declared.length === 0 ? findPlainDirectory(workspace, dirs, scope) : undefined;

  const survey: Survey = { launches: [], reach: new Reach(workspace) };
  for (const client of clients) {
    const tour = new Tour(workspace, client, filesIn, survey);
    const atRoot = declared.length === 0 ? 'declared' : 'likely';
    for (const dir of dirs)
      tour.visit(dir, dir === root ? atRoot : TEMPLATE.test(relative(root, dir)) ? 'possible' : 'likely');
    tour.descend(atRoot);
    for (const situation of declared) tour.launch(situation, 'declared');
    if (plain) tour.launch({ cwd: plain }, 'possible');
  }
  return survey;
}

/** One client's launches. Each accounts for few files, so that the work grows no faster than the repository. */
class Tour {
  /** By directory, the files other than rules that a launch there sends. A launch below should send them too. */
  readonly #inherited = new Map<string, string[]>();
  /** Files that a launch in their own directory misses, and that one at the root may find on its way down. */
  readonly #missed: string[] = [];
  #rootSettings: string | undefined;
  #imports = 0;

  constructor(
    private readonly workspace: Workspace,
    private readonly client: ClientChoice,
    private readonly filesIn: ReadonlyMap<string, readonly string[]>,
    private readonly survey: Survey,
  ) {}

  launch(situation: Situation, standing: Standing, keeps?: PredictOptions['keeps']): Briefing {
    const { cwd } = situation;
    const account = chain(this.workspace.root, cwd).flatMap(
      (dir) => (dir === cwd ? this.filesIn : this.#inherited).get(dir) ?? [],
    );
    return this.#record({ cwd, standing }, situation, { account, keeps });
  }

  /** Launches in a directory with files of its own. The directories above it must be visited first. */
  visit(cwd: string, standing: Standing): void {
    const { root } = this.workspace;
    // What the scoped rules above wait for is judged in their own directory.
    const keeps = ({ reason, path, importedBy }: LedgerEntry) =>
      reason !== 'awaits-scope' || cwd === root || importedBy !== undefined || isInside(cwd, path);
    const briefing = this.launch({ cwd }, standing, keeps);
    const settings = JSON.stringify(briefing.settings);
    this.#rootSettings ??= settings;
    const own = new Map(this.filesIn.get(cwd)?.map((path) => [relative(root, path), path]));
    const sent: string[] = [];
    for (const source of briefing.sources) {
      const path = own.get(source.path);
      if (path === undefined) continue;
      if (isSent(source) && !isRuleFile(path)) sent.push(path);
      const isFinal = source.reason === 'name-not-read' && settings === this.#rootSettings;
      if (!arrives(source) && !isFinal && cwd !== root) this.#missed.push(path);
      for (const target of targetsToTry(this.workspace, source)) {
        const { sources } = this.#record({ cwd, standing, tries: path }, { cwd, target }, { account: [] });
        if (sources.some((one) => one.path === source.path && isSent(one))) break;
      }
    }
    this.#inherited.set(cwd, sent);
    briefing.sources = briefing.sources.filter(({ path, reason }) => reason !== 'awaits-scope' || own.has(path));
  }

  descend(standing: Standing): void {
    const cwd = this.workspace.root;
    const missed = this.#missed.filter((path) => !this.survey.reach.has(this.client, path));
    if (missed.length > 0) this.#record({ cwd, standing }, { cwd }, { account: missed });
  }

  #record(launch: Omit<Launch, 'client' | 'briefing'>, situation: Situation, options: PredictOptions): Briefing {
    const { workspace, client, survey } = this;
    // Only the root has anything below it to wait for that no other launch accounts for.
    const triggers = situation.cwd === workspace.root ? (['read'] as const) : [];
    const briefing = predict(workspace, client, situation, { triggers, ...options });
    this.#imports += briefing.imports.length;
    if (this.#imports > MAX_IMPORTS_IN_ALL) {
      throw new BriefedError(
        'too-many-imports',
        `${client.loader.title} follows more than ${count(MAX_IMPORTS_IN_ALL, 'import')} over all launch directories, which is the most that check follows; check one directory at a time`,
      );
    }
    survey.reach.add(client, briefing);
    survey.launches.push({ ...launch, client, briefing });
    return briefing;
  }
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
