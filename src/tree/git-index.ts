/** What git tracks, searched in the text of `git ls-files -z -v`. Names are relative to the root. */
export class GitIndex {
  /** Each record is a tag, a space, a name and a null. */
  readonly #text: string;
  readonly #met = new Set<string>();
  /** After this many searches for one name, it pays to list them all. */
  #searchesLeft = 16;
  #names: Set<string> | undefined;
  #unwatched: Set<string> | undefined;

  constructor(records: string) {
    this.#text = records;
  }

  /** Every name, once, after `prefix`. */
  paths(prefix: string): string[] {
    const text = this.#text;
    if (text === '') return [];
    const paths = text
      .slice(2, -1)
      .replace(/\0. /g, `\0${prefix.replaceAll('$', '$$$$')}`)
      .split('\0');
    paths[0] = prefix + paths[0];
    // A file in conflict has a record for each side.
    return this.#tagged('M').length > 0 ? [...new Set(paths)] : paths;
  }

  has(name: string): boolean {
    if (this.#met.has(name)) return true;
    if (this.#searchesLeft-- > 0) return this.#holds(name);
    this.#names ??= new Set(this.paths(''));
    return this.#names.has(name);
  }

  /** The names whose records hold a match. */
  matching(hint: RegExp): string[] {
    const text = this.#text;
    const search = new RegExp(hint.source, `${hint.flags}g`);
    const names: string[] = [];
    while (search.test(text)) {
      const end = text.indexOf('\0', search.lastIndex - 1);
      const name = text.slice(text.lastIndexOf('\0', end - 1) + 3, end);
      if (name !== names[names.length - 1]) names.push(name);
      this.#met.add(name);
      search.lastIndex = end + 1;
    }
    return names;
  }

  /** Those that a sparse checkout may have left out. */
  skipped(): string[] {
    return [...this.#tagged('S'), ...this.#tagged('s')];
  }

  /** Whether a file is marked skip-worktree or assume-unchanged, so that git does not look at what the disk holds. */
  isUnwatched(name: string): boolean {
    this.#unwatched ??= new Set([...this.skipped(), ...this.#tagged('h')]);
    return this.#unwatched.has(name);
  }

  #holds(name: string): boolean {
    const text = this.#text;
    for (let at = text.indexOf(` ${name}\0`); at >= 0; at = text.indexOf(` ${name}\0`, at + 1)) {
      if (at === 1 || text[at - 2] === '\0') return true;
    }
    return false;
  }

  #tagged(tag: string): string[] {
    const text = this.#text;
    const names: string[] = [];
    for (let at = text.indexOf(`${tag} `); at >= 0; at = text.indexOf(`${tag} `, at + 1)) {
      if (at === 0 || text[at - 1] === '\0') names.push(text.slice(at + 2, text.indexOf('\0', at)));
    }
    return names;
  }
}
