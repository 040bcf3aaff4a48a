// Finds the commit that removed a path, by comparing the trees along a line of first parents.
import type { Clone } from '../tree/clone.js';
import { type AskGit, tryGit } from '../tree/git.js';

/** A history of at most this many commits is read whole. */
const SHORT_HISTORY = 200;
/** Windows allows a command line of 32,767 characters. */
const MAX_ARGUMENT_CHARACTERS = 16_000;
/** Git tries each path on each entry of each tree. Past this many paths times trees, it is quicker without them. */
const MAX_NARROWING = 6000;
/** By the length of an object's name. */
const EMPTY_TREE: Record<number, string> = {
  40: '4b825dc642cb6eb9a060e54bf8d69288fbee4904',
  64: '6ef19b41225c5369f1c104d45d8d85efa9b057b53b14b4b9b939dd74decc5321',
};

/** Two places in the line, as distances from its tip. -1 is an empty tree after the tip. */
type Stretch = [newer: number, older: number];
const AFTER_TIP: Stretch = [-1, 0];

/** A commit and its first parents, the newest first. */
export class FirstParents {
  /** True when the clone lacks a commit or a tree that would have been read. */
  isCutShort: boolean;
  readonly #git: (args: readonly string[], input?: string) => string | null;
  /** Each line is a commit, a space and its tree. */
  readonly #line: string[];
  readonly #stretches: Stretch[];
  #everyRemoval: Map<string, Stretch> | undefined;

  /** `distances` are those of the trees that are compared first. */
  constructor(root: string, tip: string, distances: readonly number[], clone: Clone, ask: AskGit) {
    this.#git = (args, input) => tryGit(root, args, input, ask);
    const length = (distances.at(-1) as number) + 1;
    const most = `--max-count=${length}`;
    const listing = this.#git(['rev-list', '--first-parent', '--format=%H %T', most, tip, '--']);
    const line = listing?.match(/^[0-9a-f]+ [0-9a-f]+$/gm) ?? [];
    const treeless = line.findIndex((entry) => clone.missingTrees().has(entry.split(' ')[1] as string));
    this.#line = treeless < 0 ? line : line.slice(0, treeless);
    const isShallow = line.length < length && clone.lastCommits.has(line.at(-1)?.split(' ')[0] ?? '');
    this.isCutShort = isShallow || treeless >= 0;
    const stops = this.#within(distances);
    this.#stretches = stops.slice(1).map((older, at) => [stops[at] as number, older]);
  }

  /** The commits at these distances. */
  sample(distances: readonly number[]): string[] {
    return this.#within(distances).map((back) => this.#commitAt(back));
  }

  /** Like `sample`, but every commit of a short history. */
  landmarks(distances: readonly number[]): { commits: string[]; isSample: boolean } {
    const isSample = this.#line.length > SHORT_HISTORY;
    return { commits: this.sample(isSample ? distances : [...this.#line.keys()]), isSample };
  }

  /**
   * For each path that a commit removed, the newest such commit, and null for one that the tip holds. It finds the
   * stretch in which each path went, and then reads only those stretches commit by commit. `within` holds all the paths.
   */
  findRemovals(paths: readonly string[], within: readonly string[] = paths): Map<string, string | null> {
    if (paths.length === 0 || this.#line.length === 0) return new Map();
    const rough = this.#findStretches(paths, within);
    const isLong = ([newer, older]: Stretch) => older - newer > 1;
    const exact = this.#narrowDown([...rough].filter(([, stretch]) => isLong(stretch)));
    const removals = new Map<string, string | null>();
    for (const [path, stretch] of rough) {
      const newer = (isLong(stretch) ? exact?.get(path) : stretch)?.[0];
      if (newer !== undefined) removals.set(path, newer < 0 ? null : this.#commitAt(newer));
    }
    return removals;
  }

  /** For each path, the one step of its stretch in which it went. */
  #narrowDown(unsettled: readonly [path: string, Stretch][]): Map<string, Stretch> | null {
    const [only, other] = unsettled;
    if (only && !other) {
      // Asked about one path, git can stop at the first commit that touches it.
      const search = ['rev-list', '--first-parent', '--max-count=1', this.#commitAt(only[1][0]), '--', only[0]];
      const commit = this.#git(['--literal-pathspecs', ...search])?.trim();
      const back = commit ? this.#line.findIndex((entry) => entry.startsWith(commit)) : -1;
      this.isCutShort ||= commit === undefined;
      return back < 0 ? null : new Map([[only[0], [back, back + 1]]]);
    }
    const steps = [...new Set(unsettled.map(([, stretch]) => stretch))]
      .sort((a, b) => a[0] - b[0])
      .flatMap(([newer, older]) =>
        Array.from({ length: older - newer }, (_, at): Stretch => [newer + at, newer + at + 1]),
      );
    const paths = unsettled.map(([path]) => path);
    return this.#compare(steps, paths);
  }

  #findStretches(paths: readonly string[], within: readonly string[]): Map<string, Stretch> {
    const isNarrow = within.length * this.#stretches.length <= MAX_NARROWING && fitsCommandLine(within);
    // A partial clone may lack the older trees. Then only the tip is known.
    const atOnce = isNarrow && !this.#everyRemoval ? this.#compare([AFTER_TIP, ...this.#stretches], within) : null;
    const near = atOnce ?? this.#compare([AFTER_TIP], within);
    if (!atOnce) this.#everyRemoval ??= this.#compare(this.#stretches, []) ?? new Map();
    const found = new Map<string, Stretch>();
    for (const path of paths) {
      const stretch = near?.get(path) ?? this.#everyRemoval?.get(path);
      if (stretch) found.set(path, stretch);
    }
    return found;
  }

  /**
   * For each file or directory that is gone at the newer end of a stretch, the first such stretch. With no paths, or
   * too many, it answers for the whole tree. Null when git fails.
   */
  #compare(stretches: readonly Stretch[], paths: readonly string[]): Map<string, Stretch> | null {
    const removals = new Map<string, Stretch>();
    if (stretches.length === 0) return removals;
    const options = ['--stdin', '-r', '-t', '-z', '--name-status', '--no-renames', '--diff-filter=D'];
    const input = stretches.map((ends) => `${this.#treeAt(ends[1])} ${this.#treeAt(ends[0])}\n`).join('');
    const narrowing = fitsCommandLine(paths) ? paths : [];
    const output = this.#git(['--literal-pathspecs', 'diff-tree', ...options, '--', ...narrowing], input);
    this.isCutShort ||= output === null;
    if (output === null) return null;
    // Git repeats each line of the input, and all are equally long.
    const lineLength = input.length / stretches.length;
    for (let at = 0, index = -1; at < output.length; ) {
      if (output[at] !== 'D') {
        at += lineLength;
        index++;
        continue;
      }
      const path = output.slice(at + 2, output.indexOf('\0', at + 2));
      if (!removals.has(path)) removals.set(path, stretches[index] as Stretch);
      at += path.length + 3;
    }
    return removals;
  }

  #within(distances: readonly number[]): number[] {
    const last = this.#line.length - 1;
    return last < 0 ? [] : [...new Set(distances.map((back) => Math.min(back, last)))];
  }

  #commitAt(back: number): string {
    const entry = this.#line[back] as string;
    return entry.slice(0, entry.length >> 1);
  }

  #treeAt(back: number): string {
    const entry = this.#line[Math.max(0, back)] as string;
    const length = entry.length >> 1;
    return back < 0 ? (EMPTY_TREE[length] as string) : entry.slice(length + 1);
  }
}

function fitsCommandLine(paths: readonly string[]): boolean {
  return paths.join(' ').length <= MAX_ARGUMENT_CHARACTERS;
}
