// Git's answers about commits and trees, which never change. Those that took a while are kept for later runs.
import { once } from '../memo.js';
import { keepFact, readFact } from '../storage/fact-cache.js';
import { findCheckout } from '../tree/checkout.js';
import { diskStore } from '../tree/disk.js';
import { type AskGit, git, tryGit } from '../tree/git.js';
import { child } from '../tree/paths.js';
import { FileView } from '../tree/view.js';

/** A quicker answer is not worth a file. */
const LEAST_MILLISECONDS = 15;

/**
 * For commands whose output depends only on objects. They must name each by its id, or as the argument `HEAD`, which
 * stands for one commit for as long as the returned function lives.
 */
export function askAboutPast(root: string, leastMilliseconds = LEAST_MILLISECONDS): AskGit {
  const state = once(() => {
    const [head, ...replaced] = tryGit(root, ['rev-parse', 'HEAD', '--glob=refs/replace'])?.split('\n') ?? [];
    const view = new FileView(diskStore());
    const gitDir = findCheckout(view, root)?.commonDir;
    if (!head || !gitDir) return null;
    // These decide which objects and parents the clone has. A partial clone gains objects only in new packs.
    const cuts = ['shallow', 'info/grafts'].map((name) => view.digest(child(gitDir, name)));
    const packs = view.list(child(gitDir, 'objects/pack')).map(({ name }) => name);
    return { head, clone: [gitDir, replaced, cuts, packs] };
  });
  return (dir, args, input) => {
    const { head, clone } = state() ?? {};
    if (!head) return git(dir, args, input);
    const fixed = args.map((arg, at) => (arg === 'HEAD' && !args.slice(0, at).includes('--') ? head : arg));
    const key = [clone, fixed, input ?? ''];
    const kept = readFact(key);
    if (kept) return kept;
    const started = performance.now();
    const answer = git(dir, fixed, input);
    if (performance.now() - started >= leastMilliseconds) keepFact(key, answer);
    return answer;
  };
}
