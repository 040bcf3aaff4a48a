// Makes a repository from a seed.
import { posix } from 'node:path';
import type { ContextState } from '../../src/briefing/types.js';
import type { ClientFacts } from '../../src/clients/model/facts.js';
import type { LayoutEntry } from '../../src/tree/layout.js';
import { VIRTUAL_ROOT } from '../../src/tree/workspace.js';
import type { Case } from './case.js';
import { encode, inventFrontmatter, padTo, placeImport } from './content.js';
import { addContext } from './context.js';
import type { Draft, Profile } from './profile.js';
import { Random } from './random.js';

const { join, dirname, basename, relative } = posix;
const DIRECTORY_NAMES = ['src', 'pkg', 'api', 'web', 'Apps', 'my docs', 'données', '.hidden', '(auth)'];
const COMMON_NAMES = [
  'AGENTS.md',
  'AGENTS.override.md',
  'CLAUDE.md',
  'CLAUDE.local.md',
  '.claude/CLAUDE.md',
  'GEMINI.md',
  '.github/copilot-instructions.md',
  '.cursorrules',
];

/** With `client`, the layout also gets skills and their like. All else that a seed gives stays the same. */
export function generateCase(
  seed: string,
  profile: Profile,
  client?: ClientFacts,
): { layout: Case; features: Set<string> } {
  const random = new Random(seed);
  const descend = (from: string, levels: number): string[] => {
    const next = join(from, random.pick(random.chance(75) ? DIRECTORY_NAMES.slice(0, 5) : DIRECTORY_NAMES));
    return levels === 0 ? [] : [next, ...descend(next, levels - 1)];
  };
  const chain = ['.', ...descend('.', random.variant('launch depth', { root: 0, 'root again': 0, 1: 1, 2: 2, 3: 3 }))];
  const cwd = chain.at(-1) as string;
  const below = descend(cwd, random.int(1, 3));
  const aside = [join(random.pick(chain), 'other')];
  let serial = 0;
  const draft: Draft = {
    random,
    cwd,
    chain,
    home: {},
    env: {},
    declared: {},
    trusted: true,
    tree: Object.fromEntries([...below, ...aside].map((dir) => [dir, { dir: true }])),
    prose: () => `Rule number ${++serial} is CANARY${serial}X.\n`,
    addSettings(path, text) {
      const dir = random.chance(10, 'settings: misplaced')
        ? random.pick(['..', ...below])
        : random.pick(['.', cwd, ...chain]);
      draft.tree[join(dir, path)] = random.chance(4, 'settings: broken') ? `${text.slice(0, -3)}{ = ,` : text;
    },
  };

  const touch = chooseTarget(draft, below, aside);
  const dirs = [...chain, ...below, ...aside];
  const files = new Writer(draft, profile, touch.target ?? 'src/f.ts');
  for (const dir of [...dirs, ...(random.chance(30, 'above the root') ? ['..', '../..'] : [])])
    files.fillDirectory(dir);
  for (const path of profile.personal ?? []) if (random.chance(10, 'user files')) draft.home[path] = draft.prose();
  if (random.chance(10, 'git-ignored files'))
    draft.tree['.gitignore'] = `${random.pick([...profile.names, '*.md', 'notes*', '.github', 'src'])}\n`;
  if (profile.configure && random.chance(40, 'settings')) profile.configure(draft);

  const git = chooseGit(draft, below);
  if (client && random.chance(75)) addContext(draft, client, dirs);
  if (client && random.chance(35, 'text in settings')) profile.addText?.(draft);

  const { tree, home, env, declared, trusted } = draft;
  const unlessEmpty = <Value extends object>(value: Value) => (Object.keys(value).length > 0 ? value : undefined);
  const own = unlessEmpty(home) || unlessEmpty(env) ? home : undefined;
  const layout = {
    name: `seed-${seed}`,
    tree,
    ...git,
    cwd,
    ...touch,
    home: own,
    env: unlessEmpty(env),
    declared: unlessEmpty(declared),
  };
  const state =
    client && profile.hasStates && random.chance(12)
      ? random.variant<ContextState>('state', { compacted: 'compacted', subagent: 'subagent' })
      : undefined;
  return { layout: { ...layout, state, trusted: trusted ? undefined : false }, features: random.features };
}

function chooseTarget(
  { random, tree, cwd, chain }: Draft,
  below: string[],
  aside: string[],
): Pick<Case, 'target' | 'trigger'> {
  if (!random.chance(70)) return {};
  const dir = random.chance(75, 'target: below the launch')
    ? random.pick([...below, ...below.slice(-1)])
    : random.variant('target', {
        'in the launch directory': cwd,
        'outside the launch directory': random.pick([...aside, ...chain]),
      });
  const trigger = random.chance(50, 'trigger: read')
    ? 'read'
    : random.variant('trigger', { shell: 'shell', write: 'write', mention: 'mention' } as const);
  const target = join(dir, 'f.ts');
  const exists = trigger === 'write' ? random.chance(15, 'target: overwritten') : !random.chance(4, 'target: missing');
  if (exists) tree[target] = 'export const neutral = true;\n';
  if (dir === cwd || !random.chance(5, 'target: through a link')) return { target, trigger };
  tree[join(cwd, 'shortcut')] = { link: relative(`/${cwd}`, `/${dir}`) };
  return { target: join(cwd, 'shortcut/f.ts'), trigger };
}

function chooseGit({ random, tree, chain }: Draft, below: string[]): Pick<Case, 'git' | 'worktrees'> {
  if (!random.chance(30)) return {};
  const inner = random.pick([...chain.slice(1), below[0] as string]);
  return random.variant<() => Pick<Case, 'git' | 'worktrees'>>('git', {
    none: () => ({ git: [] }),
    'inner repository': () => ({ git: ['.', inner] }),
    'root above': () => ({ git: ['..'] }),
    'worktree inside its owner': () => ({ worktrees: { [inner]: '.' } }),
    'worktree beside its owner': () => ({ git: ['../main'], worktrees: { '.': '../main' } }),
    'empty .git': () => {
      tree[join(inner, '.git')] = { dir: true };
      return {};
    },
  })();
}

/** Writes instruction files, and the files that they import or link to. */
class Writer {
  readonly #written: string[] = [];
  #extras = 0;

  constructor(
    readonly draft: Draft,
    readonly profile: Profile,
    readonly target: string,
  ) {}

  fillDirectory(dir: string): void {
    const { random } = this.draft;
    const { names, rules = [] } = this.profile;
    for (let left = random.pick([0, 1, 1, 1, 2, 2, 3]); left > 0; left--) {
      const name = random.chance(80) ? random.pick([names[0] as string, ...names]) : random.pick(COMMON_NAMES);
      const recase = (text: string) =>
        random.variant('name case', {
          lower: text.toLowerCase(),
          upper: text.toUpperCase(),
          mixed: text[0] + text.slice(1).toLowerCase(),
        });
      this.#place(join(dir, dirname(name), random.chance(6) ? recase(basename(name)) : basename(name)));
    }
    if (rules.length === 0 || !random.chance(dir === '.' ? 55 : 22, 'rule files')) return;
    for (let left = random.int(1, 3); left > 0; left--) {
      const { folder, suffix, key } = random.pick(rules);
      const name =
        random.pick(['a', 'b', 'Z', 'deep/c']) +
        (random.chance(8, 'rule files: other suffix') ? random.pick(['.txt', '.md', '.MD']) : suffix);
      const scope = relative(`/x/y/${random.chance(80) ? dir : '.'}`, `/x/y/${this.target}`);
      this.#place(join(dir, folder, name), random.chance(80) ? inventFrontmatter(random, key, scope) : '');
    }
  }

  #place(path: string, frontmatter = ''): void {
    const { random, tree } = this.draft;
    if (path in tree) return;
    if (!random.chance(18)) {
      this.#write(
        path,
        frontmatter ||
          (random.chance(8, 'frontmatter: on a plain file') ? inventFrontmatter(random, 'paths', this.target) : ''),
        0,
      );
      return;
    }
    const linkTo = (to: string) => ({ link: this.#spell(path, to) });
    const earlier = this.#written.length > 0 ? random.pick(this.#written) : this.#extra('.', frontmatter, 0);
    tree[path] = random.variant<() => LayoutEntry>('file', {
      empty: () => '',
      blank: () => ' \n\n',
      'only a comment': () => '<!-- nothing yet -->\n',
      directory: () => ({ dir: true }),
      'identical copy': () => tree[earlier] as LayoutEntry,
      'link to another instruction file': () => linkTo(earlier),
      'link inside': () => linkTo(this.#extra('shared', frontmatter, 0)),
      'link outside': () => linkTo(this.#extra('../outside', frontmatter, 0)),
      'absolute link': () => ({ link: join(VIRTUAL_ROOT, earlier) }),
      'dangling link': () => ({ link: 'gone.md' }),
      'link loop': () => ({ link: basename(path) }),
    })();
  }

  #write(path: string, frontmatter: string, depth: number): void {
    const { random, tree, prose } = this.draft;
    tree[path] = '';
    const blocks = [prose()];
    if (random.chance(10, 'comments'))
      blocks.push(random.pick(['<!-- a note\nto self -->\n', 'Some <!-- inline --> note\n']));
    for (
      let left = random.chance(depth === 0 ? 40 : 20, 'imports') ? random.int(1, 3) : 0;
      left > 0 && depth < 3;
      left--
    ) {
      blocks.push(`${placeImport(random, this.#chooseImport(path, depth))}\n`);
    }
    const text = frontmatter + [...blocks, prose()].join('\n');
    const limit = random.pick([32_768, ...(this.profile.limits ?? [])]);
    const isLarge = random.chance(limit > 1_000_000 ? 1 : 7, 'size near a limit');
    tree[path] = encode(
      random,
      isLarge ? padTo(random, text, limit + random.pick([-60, -1, 0, 1, 2, 3, 500, -limit >> 1])) : text,
    );
    this.#written.push(path);
  }

  /** Writes an import's target, and returns the path as the importing file spells it. */
  #chooseImport(from: string, depth: number): string {
    const { random, tree, prose } = this.draft;
    const dir = dirname(from);
    const fresh = (into: string, name?: string) => this.#spell(from, this.#extra(into, '', depth + 1, name));
    return random.variant<() => string>('import', {
      beside: () => fresh(dir),
      'with ./': () => `./${fresh(dir)}`,
      below: () => fresh(join(dir, 'docs')),
      'at the root': () => fresh('.'),
      'outside the repository': () => fresh('../outside'),
      absolute: () => join(VIRTUAL_ROOT, dir, fresh(dir)),
      'an instruction file': () => this.#spell(from, random.pick([from, ...this.#written])),
      itself: () => basename(from),
      missing: () => random.pick(['gone.md', 'scope/pkg', 'param']),
      'a directory': () => this.#spell(from, this.draft.cwd) || '.',
      'another kind of file': () =>
        fresh(dir, random.pick(['notes.json', 'notes.txt', 'notes.png', 'NOTES', '.notes.md', 'nötes.md'])),
      'with a fragment': () => `${fresh(dir)}#part`,
      'with a space': () => fresh(dir, 'my notes.md').replace(' ', random.pick([' ', '\\ '])),
      'a link': () => {
        const link = join(dir, `notes-link${++this.#extras}.md`);
        tree[link] = { link: fresh(random.pick(['shared', '../outside'])) };
        return basename(link);
      },
      'a long chain': () => {
        const names = Array.from({ length: random.int(3, 11) }, () => `notes${++this.#extras}.md`);
        for (const [index, name] of names.entries())
          tree[join(dir, name)] = `${prose()}\n@${names[index + 1] ?? names[0]}\n`;
        return names[0] as string;
      },
    })();
  }

  #extra(dir: string, frontmatter: string, depth: number, name = `notes${++this.#extras}.md`): string {
    const path = join(dir, name);
    if (!(path in this.draft.tree)) this.#write(path, frontmatter, depth);
    return path;
  }

  #spell(from: string, to: string): string {
    return relative(join(VIRTUAL_ROOT, dirname(from)), join(VIRTUAL_ROOT, to));
  }
}
