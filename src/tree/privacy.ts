// Text that git would not track is private: what it ignores, its own folder, whatever lies outside the root, and local
// content that it does not hold. This is the one place that decides it. It never looks for what resembles a key.
import { BriefedError, orRefusal } from '../errors.js';
import { groupBy, once, perKey } from '../memo.js';
import { findConverted } from './attributes.js';
import { runGit, splitRecords } from './git.js';
import { isIgnored } from './gitignore.js';
import { type GitIndex, listWorkingTree } from './listing.js';
import { asBlob } from './objects.js';
import { chain, child, dirname, isInside, relative } from './paths.js';
import type { FileView } from './view.js';
import type { Workspace } from './workspace.js';

/** Takes real paths, which need not exist. A call may run git, so ask about many at a time. */
export type PrivacyJudge = (paths: readonly string[]) => Set<string>;

/** A larger file that git may not hold is taken for private unread. */
const MAX_COMPARED_BYTES = 16 * 1024 * 1024;

const GIT_FOLDER = /(?:^|\/)\.git(?:\/|$)/i;
const CREDENTIALS_FILE = new RegExp(
  [
    String.raw`(?:\.env(?:[.-][\w.-]+)?|[^/]+\.env|\.envrc|\.dev\.vars|\.flaskenv)`,
    String.raw`(?:[._]netrc|\.npmrc|\.pypirc|\.pgpass|\.my\.cnf|\.htpasswd|\.git-credentials|\.vault-token|kubeconfig)`,
    String.raw`\.?(?:credentials?|secrets?)(?:\.(?:json|ya?ml|toml|ini|env))?`,
    String.raw`(?:id_(?:rsa|dsa|ecdsa|ed25519)|[^/]+\.(?:pem|key|p12|pfx|jks|keystore|tfvars|tfstate))`,
    String.raw`(?:\.(?:ssh|aws|gnupg|kube|docker|azure|config\/(?:gh|gcloud))\/.+|\.codex\/auth\.json|proc\/\w+\/environ)`,
  ]
    .map((name) => `(?:^|/)${name}$`)
    .join('|'),
  'i',
);
const SAMPLE = /[.-](?:example|sample|template|dist|defaults?|md)$/i;

/** Whether a path lies in git's own folder, or has a name under which programs keep credentials. */
export function isCredentialsPath(path: string): boolean {
  return GIT_FOLDER.test(path) || (CREDENTIALS_FILE.test(path) && !SAMPLE.test(path));
}

/** The paths that lead to private text. A link is judged by the file at its end. */
export function findPrivate({ view, privateAmong }: Workspace, paths: Iterable<string>): Set<string> {
  const asked = [...paths];
  const found = privateAmong(asked.map((path) => view.realPath(path)));
  return new Set(asked.filter((path) => found.has(view.realPath(path))));
}

/** Where git cannot be asked, the ignore files decide, and a file with a name for credentials counts as ignored. */
export function seemsPrivate(view: FileView, root: string, path: string): boolean {
  if (!isInside(root, path) || isCredentialsPath(relative(root, path))) return true;
  return chain(root, path).some((step) => step !== root && isIgnored(view, root, step));
}

/** For a working tree. `index` gives null where git cannot say what it tracks. */
export function createPrivacyJudge(view: FileView, root: string, index: () => GitIndex | null): PrivacyJudge {
  const verdicts = new Map<string, boolean>();
  const judgeOfInner = perKey((inner: string) =>
    createPrivacyJudge(
      view,
      inner,
      once(() => listWorkingTree(view, inner).index),
    ),
  );
  const nameOf = (path: string) => relative(root, path);
  const isHeldByGit = (path: string) => {
    const bytes = view.size(path) <= MAX_COMPARED_BYTES && view.read(path);
    return !view.isFile(path) || (!!bytes && asBlob(bytes, index()?.get(nameOf(path))?.id ?? '') !== null);
  };

  function askGit(paths: readonly string[], tracked: GitIndex): string[] {
    // A submodule or another repository inside this one answers for its own files, unless it is ignored as a whole.
    const isRepository = (dir: string) => dir !== root && view.exists(child(dir, '.git'));
    const ownerOf = (path: string) => !tracked.has(nameOf(path)) && chain(root, dirname(path)).find(isRepository);
    const byRepository = groupBy(paths, (path) => ownerOf(path) || root);
    const own = byRepository.get(root) ?? [];
    const inner = [...byRepository].filter(([owner]) => owner !== root);
    const untracked = [...own, ...inner.map(([owner]) => owner)].map(nameOf).filter((name) => !tracked.has(name));
    const ignored = findIgnored(root, untracked);
    const converted = findConverted(root, own.map(nameOf));
    const mayDiffer = (name: string) => converted.has(name) || tracked.get(name)?.isUnwatched;
    return [
      ...own.filter((path) => ignored.has(nameOf(path)) || (mayDiffer(nameOf(path)) && !isHeldByGit(path))),
      ...inner.flatMap(([owner, held]) => (ignored.has(nameOf(owner)) ? held : [...judgeOfInner(owner)(held)])),
    ];
  }

  function judge(paths: readonly string[]): readonly string[] {
    const tracked = paths.length > 0 && index();
    if (!tracked) return paths.filter((path) => seemsPrivate(view, root, path));
    const found = orRefusal(() => askGit(paths, tracked));
    return found instanceof BriefedError ? paths : found;
  }

  return (paths) => {
    const fresh = [...new Set(paths)].filter((path) => !verdicts.has(path));
    for (const path of fresh) verdicts.set(path, !isInside(root, path) || GIT_FOLDER.test(nameOf(path)));
    for (const path of judge(fresh.filter((one) => one !== root && !verdicts.get(one)))) verdicts.set(path, true);
    return new Set(paths.filter((path) => verdicts.get(path)));
  };
}

function findIgnored(root: string, names: readonly string[]): Set<string> {
  if (names.length === 0) return new Set();
  // With `./` in front, a name that starts with a colon is no pathspec magic.
  const input = names.map((name) => `./${name}\0`).join('');
  const { stdout } = runGit(root, ['check-ignore', '--no-index', '-z', '--stdin'], { input, alsoFine: 1 });
  return new Set(splitRecords(stdout).map((name) => name.slice(2)));
}
