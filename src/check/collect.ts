import { findLoader } from '../clients/select.js';
import type { Edit } from '../diagnosis/remedy/edits.js';
import { linesOf } from '../diagnosis/source-text.js';
import { sha256 } from '../text/hash.js';
import { count, listOf } from '../text/words.js';
import { comparePaths, relative } from '../tree/paths.js';
import { findPrivate } from '../tree/privacy.js';
import type { Workspace } from '../tree/workspace.js';
import { compareSeverities, type Finding, type Fix, type Severity } from './finding.js';
import type { Fault, Rule, Wording } from './rule.js';

const MAX_EXCERPT_LENGTH = 1000;

/** A finding, with what it takes to recognise it in another revision. */
export interface Traced {
  /** The finding without private text. */
  finding: Finding;
  /** The finding with its private text, for a user who asks to see it, and for a repair. */
  revealed: Finding;
  subject: string;
  extent: number;
  /** The repairs that its fix joins, such as one for each client. */
  repairs: Fix[];
}

interface Group {
  rule: Rule;
  /** The gravest of the faults, whose wording the finding takes. */
  fault: Fault;
  severity: Severity;
  atWorst: Severity;
  clients: Set<string>;
  /** Each with whether the fault is more than a note there. */
  directories: Map<string, boolean>;
  fixes: Map<string, Fix>;
}

/** Joins the faults that clients and directories share into one finding each. */
export class Collector {
  readonly #workspace: Workspace;
  readonly #groups = new Map<string, Group>();

  constructor(workspace: Workspace) {
    this.#workspace = workspace;
  }

  add(rule: Rule, fault: Fault, severity: Severity, atWorst = severity): void {
    const key = `${rule.id}\0${fault.path}\0${fault.line}\0${fault.subject}`;
    const group = this.#groups.get(key) ?? {
      rule,
      fault,
      severity,
      atWorst,
      clients: new Set(),
      directories: new Map(),
      fixes: new Map(),
    };
    this.#groups.set(key, group);
    const order = compareSeverities(severity, group.severity) || (fault.extent ?? 0) - (group.fault.extent ?? 0);
    if (order > 0) Object.assign(group, { fault, severity });
    if (compareSeverities(atWorst, group.atWorst) > 0) group.atWorst = atWorst;
    if (fault.client) group.clients.add(fault.client);
    if (fault.cwd) group.directories.set(fault.cwd, severity !== 'note' || group.directories.get(fault.cwd) === true);
    if (fault.fix) group.fixes.set(JSON.stringify(fault.fix.edits), fault.fix);
  }

  dropIn(paths: ReadonlySet<string>): void {
    for (const [key, { fault }] of this.#groups) if (paths.has(fault.path)) this.#groups.delete(key);
  }

  /** Sorted by place. */
  finish(): Traced[] {
    const groups = [...this.#groups.values()].sort(
      ({ fault: a, rule: first }, { fault: b, rule: second }) =>
        comparePaths(a.path, b.path) ||
        a.line - b.line ||
        (a.column ?? 0) - (b.column ?? 0) ||
        comparePaths(first.id + a.subject, second.id + b.subject),
    );
    const named = groups.flatMap(({ fault }) => filesOf(fault));
    const hidden = findPrivate(this.#workspace, named);
    const shorten = (path: string) => relative(this.#workspace.root, path);
    const seen = new Map<string, number>();
    return groups.map((group) => {
      const { path, subject, extent = 0 } = group.fault;
      const identity = `${group.rule.id}\0${relative(this.#workspace.root, path)}\0${subject}`;
      const ordinal = seen.get(identity) ?? 0;
      seen.set(identity, ordinal + 1);
      const repairs = [...group.fixes.values()].map((fix) => ({
        ...fix,
        edits: fix.edits.map((edit) => mapPaths(edit, shorten)),
      }));
      const revealed = this.#describe(group, repairs, `${identity}\0${ordinal}`);
      const quoted = filesOf(group.fault).filter((file) => hidden.has(file));
      return {
        finding: quoted.length === 0 ? revealed : this.#conceal(revealed, group, quoted),
        revealed,
        subject,
        extent,
        repairs,
      };
    });
  }

  #describe(
    { rule, fault, severity, atWorst, clients, directories }: Group,
    repairs: readonly Fix[],
    identity: string,
  ): Finding {
    const shorten = (path: string) => relative(this.#workspace.root, path);
    const loaders = [...clients].flatMap((id) => findLoader(id) ?? []);
    const word = (wording: Wording) =>
      typeof wording === 'string' ? wording : wording(listOf(loaders.map(({ title }) => title)), loaders);
    const edits = repairs.flatMap((fix) => fix.edits);
    const description = [...new Set(repairs.map((fix) => fix.description))].join('; ');
    const { blame } = fault;
    return {
      rule: rule.id,
      severity,
      ...(compareSeverities(atWorst, severity) > 0 && { at_worst: atWorst }),
      path: shorten(fault.path),
      line: fault.line,
      column: fault.column ?? null,
      end_column: fault.endColumn ?? null,
      data: fault.data ?? null,
      message: word(fault.message),
      remedy: word(fault.remedy),
      clients: [...clients],
      directories: [...directories.keys()]
        .filter((dir) => severity === 'note' || directories.get(dir))
        .sort(comparePaths)
        .map(shorten),
      excerpt: linesOf(this.#workspace, fault.path)[fault.line - 1]?.slice(0, MAX_EXCERPT_LENGTH) || null,
      fix: edits.length > 0 ? { description, edits } : null,
      blame: blame ? { commit: blame.commit, from: shorten(blame.from), to: blame.to && shorten(blame.to) } : null,
      fingerprint: sha256(identity).slice(0, 32),
    };
  }

  /** A report is often published, so of a private file it gives the path and the size, and nothing that it says. */
  #conceal(finding: Finding, { rule, fault }: Group, quoted: readonly string[]): Finding {
    const { view, root } = this.#workspace;
    const isQuoted = !rule.quotesNothing || quoted.some((path) => fault.alsoQuotes?.includes(path));
    if (!isQuoted) return { ...finding, excerpt: null };
    const files = quoted.map((path) => `${relative(root, view.realPath(path))} (${count(view.size(path), 'byte')})`);
    return {
      ...finding,
      data: null,
      message: `${rule.summary.replaceAll('`', '')}. The details would quote ${listOf([...new Set(files)])}, whose text git does not track.`,
      remedy: 'Run briefed check --show-private to see them.',
      excerpt: null,
      fix: finding.fix && { description: `Repair ${finding.rule} in ${finding.path}:${finding.line}`, edits: [] },
      blame: null,
    };
  }
}

function filesOf({ path, alsoQuotes = [] }: Fault): string[] {
  return [path, ...alsoQuotes];
}

function mapPaths(edit: Edit, map: (path: string) => string): Edit {
  return edit.kind === 'rename'
    ? { ...edit, path: map(edit.path), to: map(edit.to) }
    : { ...edit, path: map(edit.path) };
}
