import { findLoader } from '../clients/select.js';
import { sha256 } from '../text/hash.js';
import { listOf } from '../text/words.js';
import { comparePaths, relative } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { compareSeverities, type Edit, type Finding, type Fix, type Severity } from './finding.js';
import type { Fault, Wording } from './rule.js';
import { linesOf } from './source-text.js';

const MAX_EXCERPT_LENGTH = 1000;

/** A finding, with what it takes to recognise it in another revision. */
export interface Traced {
  finding: Finding;
  subject: string;
  extent: number;
}

interface Group {
  rule: string;
  /** The gravest of the faults. It does the talking. */
  fault: Fault;
  severity: Severity;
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

  add(rule: string, fault: Fault, severity: Severity): void {
    const key = `${rule}\0${fault.path}\0${fault.line}\0${fault.subject}`;
    const group = this.#groups.get(key) ?? {
      rule,
      fault,
      severity,
      clients: new Set(),
      directories: new Map(),
      fixes: new Map(),
    };
    this.#groups.set(key, group);
    const order = compareSeverities(severity, group.severity) || (fault.extent ?? 0) - (group.fault.extent ?? 0);
    if (order > 0) Object.assign(group, { fault, severity });
    if (fault.client) group.clients.add(fault.client);
    if (fault.cwd) group.directories.set(fault.cwd, severity !== 'note' || group.directories.get(fault.cwd) === true);
    if (fault.fix) group.fixes.set(JSON.stringify(fault.fix.edits), fault.fix);
  }

  /** Sorted by place. */
  finish(): Traced[] {
    const groups = [...this.#groups.values()].sort(
      ({ fault: a, rule: first }, { fault: b, rule: second }) =>
        comparePaths(a.path, b.path) ||
        a.line - b.line ||
        (a.column ?? 0) - (b.column ?? 0) ||
        comparePaths(first + a.subject, second + b.subject),
    );
    const seen = new Map<string, number>();
    return groups.map((group) => {
      const { path, subject, extent = 0 } = group.fault;
      const identity = `${group.rule}\0${relative(this.#workspace.root, path)}\0${subject}`;
      const ordinal = seen.get(identity) ?? 0;
      seen.set(identity, ordinal + 1);
      return { finding: this.#describe(group, `${identity}\0${ordinal}`), subject, extent };
    });
  }

  #describe({ rule, fault, severity, clients, directories, fixes }: Group, identity: string): Finding {
    const shorten = (path: string) => relative(this.#workspace.root, path);
    const loaders = [...clients].flatMap((id) => findLoader(id) ?? []);
    const word = (wording: Wording) =>
      typeof wording === 'string' ? wording : wording(listOf(loaders.map(({ title }) => title)), loaders);
    const edits = [...fixes.values()].flatMap((fix) => fix.edits);
    const description = [...new Set([...fixes.values()].map((fix) => fix.description))].join('; ');
    const { blame } = fault;
    return {
      rule,
      severity,
      path: shorten(fault.path),
      line: fault.line,
      column: fault.column ?? null,
      end_column: fault.endColumn ?? null,
      message: word(fault.message),
      remedy: word(fault.remedy),
      clients: [...clients],
      directories: [...directories.keys()]
        .filter((dir) => severity === 'note' || directories.get(dir))
        .sort(comparePaths)
        .map(shorten),
      excerpt: this.#quote(fault),
      fix: edits.length > 0 ? { description, edits: edits.map((edit) => mapPaths(edit, shorten)) } : null,
      blame: blame ? { commit: blame.commit, from: shorten(blame.from), to: blame.to && shorten(blame.to) } : null,
      get fingerprint() {
        return sha256(identity).slice(0, 32);
      },
    };
  }

  /** A link can lead to any file of the machine, and a report is often published. So only the repository is quoted. */
  #quote({ path, line }: Fault): string | null {
    const { view, root } = this.#workspace;
    if (/^(?:\.\.|\.git)\//.test(relative(root, view.realPath(path)))) return null;
    return linesOf(this.#workspace, path)[line - 1]?.slice(0, MAX_EXCERPT_LENGTH) || null;
  }
}

function mapPaths(edit: Edit, map: (path: string) => string): Edit {
  return edit.kind === 'rename'
    ? { ...edit, path: map(edit.path), to: map(edit.to) }
    : { ...edit, path: map(edit.path) };
}
