// The real client shows these rules on the layouts named `context-*` in test/data/measured/pi.jsonl.
import type { ContextEntry } from '../../briefing/context.js';
import { skipped } from '../../briefing/ledger.js';
import { isIgnored } from '../../tree/gitignore.js';
import { ancestors, basename, child, dirname, isInside } from '../../tree/paths.js';
import { findUp } from '../../tree/walk.js';
import {
  type Definition,
  type DefinitionReader,
  FOR_USER_ONLY,
  MARKDOWN,
  NO_DESCRIPTION,
  optedOut,
  readDefinitions,
  readHeader,
  refused,
  SKILL_FILE,
} from '../model/definitions.js';
import type { LoadContext } from '../model/loader.js';
import { asXml, escapeXml, offer, settleNames } from '../model/offers.js';

const AS_SKILL = asXml('    ', escapeXml);
const IGNORE_FILES = ['.gitignore', '.ignore', '.fdignore'];

export function offerSkills(context: LoadContext, userDir: string | null): ContextEntry[] {
  const { view, cwd, home, trusted } = context;
  const top = findUp(view, cwd, ['.git']) ?? '/';
  const shared = ancestors(cwd).filter((dir) => isInside(top, dir) && dir !== home);
  const project = [child(cwd, '.pi'), ...shared.map((dir) => child(dir, '.agents'))].flatMap((dir) =>
    findSkills(context, dir),
  );
  const own = [userDir, home && child(home, '.agents')].flatMap((dir) => (dir ? findSkills(context, dir) : []));
  const shut = trusted ? [] : project.map((one) => ({ ...one, verdict: skipped('untrusted') }));
  return [...settleNames(view, [...(trusted ? project : []), ...own], 'first'), ...shut].map((one) =>
    offer(one, AS_SKILL),
  );
}

/** Any Markdown file may be a skill too: at the top of pi's own folder, and below the top of the shared one. */
function findSkills({ view }: LoadContext, dir: string): Definition[] {
  const folder = child(dir, 'skills');
  const walk = { names: MARKDOWN, skips: /^(?:\.|node_modules$)/ };
  const all = readDefinitions(view, 'pi', ['skill', folder], walk, readSkill).filter(
    ({ path }) => !basename(path).startsWith('.') && !IGNORE_FILES.some((name) => isIgnored(view, folder, path, name)),
  );
  const isNamed = (path: string) => SKILL_FILE.test(basename(path));
  const skillDirs = new Set(all.flatMap(({ path }) => (isNamed(path) ? dirname(path) : [])));
  return all.filter(({ path, verdict }) => {
    if (
      ancestors(dirname(path))
        .slice(Number(isNamed(path)))
        .some((above) => skillDirs.has(above))
    )
      return false;
    return (
      isNamed(path) ||
      (verdict?.reason !== 'bad-definition' && (dirname(path) === folder) !== (basename(dir) === '.agents'))
    );
  });
}

const readSkill: DefinitionReader = (text, _, path) => {
  const header = readHeader(text, 'strict');
  if (typeof header === 'string') return refused(header);
  const { name, description } = header.fields;
  if (typeof description !== 'string' || description.trim() === '') return refused(NO_DESCRIPTION);
  return {
    name: typeof name === 'string' && name !== '' ? name : basename(dirname(path)),
    description,
    ...(header.fields[FOR_USER_ONLY] === true && optedOut(FOR_USER_ONLY)),
  };
};
