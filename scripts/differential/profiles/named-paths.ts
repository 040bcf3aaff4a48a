import { posix } from 'node:path';
import type { Draft } from '../profile.js';

const { join, relative } = posix;

/** Entries for a setting that lists files, written as seen from the launch directory. It makes the files they need. */
export function inventPaths(draft: Draft): string[] {
  const { random, tree, home, cwd, chain, prose } = draft;
  const spell = (path: string) => relative(join('/a/b', cwd), join('/a/b', path));
  const write = (dir: string, name: string) => {
    tree[join(dir, name)] ??= prose();
    return name;
  };
  const folder = () => {
    const dir = random.pick([cwd, ...chain]);
    for (const name of ['a.md', 'B.md', 'c.txt', '.d.md', 'deep/e.md'])
      if (random.chance(70)) write(dir, `guides/${name}`);
    tree[join(dir, 'guides/linked')] = { link: `../${write(dir, 'store/f.md').replace(/\/.*/, '')}` };
    return 'guides';
  };
  return Array.from({ length: random.int(1, 4) }, () =>
    random.variant<() => string>('listed path', {
      'in the launch directory': () => write(cwd, 'TEAM.md'),
      'from the root': () => write('.', 'STYLE.md'),
      'a usual name': () => random.pick(['AGENTS.md', './AGENTS.md', 'CLAUDE.md', 'CONVENTIONS.md', 'agents.md']),
      'any entry of the tree': () => spell(random.pick(Object.keys(tree).filter((path) => !path.endsWith('.ts')))),
      'above the root': () => spell(write('.', '../outside/listed.md')),
      absolute: () => `/workspace/parent/repo/${write('.', 'POLICY.md')}`,
      'in the home directory': () => {
        home['notes/own.md'] ??= prose();
        return random.pick(['~/notes/own.md', '~/notes/*.md', '$HOME/notes/own.md']);
      },
      folder: () => folder() + random.pick(['', '/']),
      glob: () => `${folder()}/${random.pick(['*.md', '**', '**/*.md', '*.{md,txt}', '[a-c].*'])}`,
      'glob at any depth': () => random.pick(['**/AGENTS.md', '*/CLAUDE.md', '**/notes?.md']),
      missing: () => 'gone.md',
    })(),
  );
}
