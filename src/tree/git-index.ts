/** What precedes each path: a tag, the mode, the object and the stage. */
const RECORD_HEAD = /\0. \d{6} \w+ \d\t/g;

/** What git tracks, searched in the text of `git ls-files -z -t --stage`. Names are relative to the root. */
export class GitIndex {
  readonly #text: string;
  readonly #met = new Set<string>();
  #names: Set<string> | undefined;

  constructor(records: string) {
    this.#text = records;
  }

  /** Every name, once, after `prefix`. */
  paths(prefix: string): string[] {
    const text = this.#text;
    if (text === '') return [];
    const paths = text
      .slice(text.indexOf('\t') + 1, -1)
      .replace(RECORD_HEAD, `\0${prefix.replaceAll('$', '$$$$')}`)
      .split('\0');
    paths[0] = prefix + paths[0];
    // A file in conflict has a record for each side.
    return this.#headed('M 1', 0).length > 0 ? [...new Set(paths)] : paths;
  }

  has(name: string): boolean {
    if (this.#met.has(name)) return true;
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
      const name = this.#nameAt(text.lastIndexOf('\0', end - 1) + 1);
      if (name !== names[names.length - 1]) names.push(name);
      this.#met.add(name);
      search.lastIndex = end + 1;
    }
    return names;
  }

  withMode(mode: string): Set<string> {
    return new Set(this.#headed(` ${mode} `, 1));
  }

  /** Those that a sparse checkout may have left out. */
  skipped(): string[] {
    return this.#headed('S 1', 0);
  }

  /** The names of the records that have `part` at this offset. */
  #headed(part: string, offset: number): string[] {
    const text = this.#text;
    const names: string[] = [];
    for (let at = text.indexOf(part); at >= 0; at = text.indexOf(part, at + 1)) {
      if (at === offset || text[at - offset - 1] === '\0') names.push(this.#nameAt(at));
    }
    return names;
  }

  /** `head` lies in a record, before its name. */
  #nameAt(head: number): string {
    return this.#text.slice(this.#text.indexOf('\t', head) + 1, this.#text.indexOf('\0', head));
  }
}
