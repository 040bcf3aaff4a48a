import type { Case } from './case.js';

/**
 * Removes from a layout all that a disagreement does not need: whole files, halves first, then other fields, then
 * lines. Each try runs a real client, so it stops after `budget` of them.
 */
export async function shrinkCase(
  layout: Case,
  stillFails: (smaller: Case) => Promise<boolean>,
  budget: number,
): Promise<Case> {
  let best = layout;
  let left = budget;
  const attempt = async (smaller: Case) => {
    const isSmaller = left-- > 0 && (await stillFails(smaller));
    if (isSmaller) best = smaller;
    return isSmaller;
  };

  async function reduce<Item>(items: Item[], rebuild: (kept: Item[]) => Case): Promise<void> {
    let kept = items;
    for (let size = Math.ceil(kept.length / 2); size >= 1 && left > 0; size = size === 1 ? 0 : Math.ceil(size / 2)) {
      for (let at = 0; at < kept.length && left > 0; ) {
        const fewer = kept.toSpliced(at, size);
        if (await attempt(rebuild(fewer))) kept = fewer;
        else at += size;
      }
    }
  }

  const stays = ([path]: [string, unknown]) => path === layout.target || `${layout.cwd}/`.startsWith(`${path}/`);
  const fixed = {
    [layout.cwd ?? '.']: { dir: true as const },
    ...Object.fromEntries(Object.entries(layout.tree).filter(stays)),
  };
  await reduce(
    Object.entries(layout.tree).filter((entry) => !stays(entry)),
    (kept) => ({ ...best, tree: { ...fixed, ...Object.fromEntries(kept) } }),
  );
  for (const field of ['home', 'env', 'declared', 'trusted', 'worktrees', 'git', 'target', 'state'] as const) {
    if (best[field] !== undefined) await attempt({ ...best, [field]: undefined });
  }
  for (const [path, text] of Object.entries(best.tree)) {
    const lines = typeof text === 'string' ? text.split(/(?<=\n)(?=[^\n])/) : [];
    if (lines.length > 1 && lines.length < 40)
      await reduce(lines, (kept) => ({ ...best, tree: { ...best.tree, [path]: kept.join('') } }));
  }
  return best;
}
