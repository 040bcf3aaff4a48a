import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { basename, child, dirname } from '../../tree/paths.js';
import { judgePlace } from '../model/parts.js';
import type { FlavourContext } from '../opencode-family/flavour.js';
import { FOLDERS } from './facts.js';

/** The rules of all these modes are sent, whichever mode is active. */
const MODES = ['code', 'architect', 'ask', 'debug', 'orchestrator'];
const SUFFIXES = ['', ...MODES.map((mode) => `-${mode}`)];

/** The user's rules, then those of the launch directory. No directory above it is searched. */
export function listRules(launch: FlavourContext, ledger: Ledger): string[] {
  const { view, cwd, home } = launch;
  return [
    ...(home ? listFolders(launch, home, 'rules', ledger) : []),
    ...SUFFIXES.flatMap((suffix) => {
      const legacy = child(cwd, `.kilocoderules${suffix}`);
      return [...listFolders(launch, cwd, `rules${suffix}`, ledger), ...(view.isFile(legacy) ? [legacy] : [])];
    }),
  ];
}

/** Regular `.md` files at the top of the folder: no links, and nothing deeper. Frontmatter is sent and means nothing. */
function listFolders({ view }: FlavourContext, dir: string, name: string, ledger: Ledger): string[] {
  const byName = new Map<string, string>();
  for (const folder of FOLDERS.map((parent) => child(dir, `${parent}/${name}`))) {
    for (const entry of view.list(folder).filter((found) => found.name.endsWith('.md'))) {
      const path = child(folder, entry.name);
      const preferred = byName.get(entry.name);
      if (entry.kind !== 'file') ledger.skip(path, entry.kind === 'link' ? 'link-not-followed' : 'not-a-file');
      else if (preferred) ledger.skip(path, 'shadowed', { cause: preferred });
      else byName.set(entry.name, path);
    }
  }
  return [...byName.values()];
}

/** Why a file that looks like one of Kilo's rules is not sent. Null for any other file. */
export function explainRule(path: string, cwd: string): Verdict | null {
  const [, owner, suffix = '', rest] =
    /^(.*)\/\.kilo(?:code)?\/rules(-[^/]+)?\/(.+)$/.exec(path) ?? /^(.*)\/\.kilocoderules(-[^/]+)?$/.exec(path) ?? [];
  if (owner === undefined) return null;
  if (owner !== cwd) return judgePlace(path, cwd, undefined, owner || '/');
  if (!SUFFIXES.includes(suffix) || rest?.includes('/')) return skipped('place-not-searched');
  if (/\.md$/i.test(path) && !path.endsWith('.md'))
    return skipped('wrong-case', { cause: child(dirname(path), basename(path).replace(/..$/, 'md')) });
  // Kilo takes a name with braces or brackets for a glob, so such a file is not read either.
  return skipped('name-not-read', { setting: 'instructions' });
}
