// The real client shows these rules on the layouts in test/data/measured/aider.jsonl.
import { isUtf8 } from 'node:buffer';
import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { stringsOf } from '../../text/structured.js';
import { findCheckout } from '../../tree/checkout.js';
import { isIgnored } from '../../tree/gitignore.js';
import { ancestors, child, isInside, resolve } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import { listRecursively } from '../../tree/walk.js';
import { resolveWithHome } from '../model/imports.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { isUsableUnchecked, readSettings } from '../model/parts.js';
import { aiderFacts, type KEYS, SETTINGS_NAME } from './facts.js';
import { type Option, readOptions } from './settings.js';

/** Images go to the language model as pictures, or not at all. */
const IMAGE = /\.(?:png|jpe?g|gif|bmp|tiff|webp|pdf)$/;

/** aider looks for no file by its name, and a touch adds nothing. It sends what its options list. */
export const aiderLoader: Loader = {
  ...aiderFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    const root = findCheckout(view, cwd)?.root ?? null;
    ledger.projectRoot = root ?? cwd;
    const option = readOptions(context, root, ledger);
    const [read, encoding] = [option('read'), option('encoding')];
    ledger.setting('read', read.values, read.origin);
    const codec = ledger.setting('encoding', encoding.values.at(-1) ?? 'utf-8', encoding.origin);
    const send = (path: string, setting: string) => {
      if (!isUsableUnchecked(view, path, ledger)) return;
      const refusal = refuseContent(view, path, codec);
      if (refusal) ledger.record(path, refusal);
      else ledger.send(path, 'configured', { setting });
    };

    for (const path of listReadOnly(context, read)) send(path, '--read');
    const isOn = (key: (typeof KEYS)[number], usual: string) =>
      /^(?:true|yes|on|1)$/i.test(option(key).values[0] ?? usual);
    const [repository, addsIgnored] = [isOn('git', 'true') ? root : null, isOn('add-gitignore-files', 'false')];
    for (const path of listEditable(context, option('file'), repository, addsIgnored, ledger)) send(path, '--file');
    noteUnapplied(context, root, read, ledger);

    // A script of commands can add any file.
    const hasScript = option('load').values.length > 0;
    return {
      whyNot: (path) => {
        const twin = ledger.sentAs(path);
        if (twin) return skipped('duplicate', { cause: twin });
        if (hasScript) return { status: 'unknown', reason: 'indeterminate', setting: '--load' };
        // CONVENTIONS.md is the name that aider's manual suggests, so its absence is always worth a word.
        return skipped(path.endsWith('/CONVENTIONS.md') ? 'excluded' : 'name-not-read', { setting: '--read' });
      },
    };
  },
};

/** A relative path starts at the launch directory, not at the file that lists it. There are no globs. */
function listReadOnly(context: LoadContext, { values }: Option): string[] {
  const { view, cwd } = context;
  const paths = values.flatMap((written) => {
    const path = written.startsWith('~/') ? resolveWithHome(context, cwd, written) : join(view, cwd, written);
    if (!view.isDir(path)) return [path];
    return listRecursively(view, path, { followLinks: false }).filter((file) => view.isFile(file));
  });
  return [...new Set(paths.map((path) => (view.exists(path) ? view.realPath(path) : path)))];
}

/**
 * Files opened for editing are sent whole as well. Unlike read-only ones, they obey the ignore files. aider creates
 * one that is missing, empty, which voids a probe if the name is that of an instruction file.
 */
function listEditable(
  { view, cwd }: LoadContext,
  { values, origin }: Option,
  root: string | null,
  addsIgnored: boolean,
  ledger: Ledger,
): string[] {
  const paths = values.map((written) => view.realPath(join(view, cwd, written)));
  const folder = paths.find((path) => view.isDir(path));
  // One folder names the repository to work in. Among several paths it is an error.
  if (folder && paths.length > 1) ledger.fail('client-fails', origin.startsWith('/') ? { cause: origin } : {});
  return [...new Set(paths)].filter((path) => {
    if (!view.isFile(path)) return false;
    if (!root || !isInside(root, path)) return true;
    if (!addsIgnored && isIgnored(view, root, path)) ledger.skip(path, 'git-ignored');
    else if (view.isFile(child(root, '.aiderignore')) && isIgnored(view, root, path, '.aiderignore'))
      ledger.skip(path, 'excluded', { setting: '.aiderignore' });
    else return true;
    return false;
  });
}

/** `..` is taken after the links before it. */
function join(view: FileView, cwd: string, written: string): string {
  const parts = written.split('/');
  return parts.reduce(
    (dir, part) => resolve(part === '..' ? view.realPath(dir) : dir, part),
    written.startsWith('/') ? '/' : cwd,
  );
}

function refuseContent(view: FileView, path: string, encoding: string): Verdict | null {
  if (IMAGE.test(path)) return skipped('bad-encoding');
  const codec = encoding.toLowerCase().replace(/[-_ ]/g, '');
  if (/^(?:latin1|iso88591|l1)$/.test(codec)) return null;
  const bytes = view.bytes(path);
  if (/^utf8(?:sig)?$/.test(codec)) return isUtf8(bytes) ? null : skipped('bad-encoding', { setting: '--encoding' });
  // Of Python's other encodings, all that is relied on is that most of them agree on ASCII.
  const isPlain = !/^utf(?:16|32)/.test(codec) && bytes.every((byte) => byte < 0x80);
  return isPlain ? null : { status: 'unknown', reason: 'indeterminate', setting: '--encoding' };
}

/** Points out the `read` lists that look as if they applied: one that another replaces, and one between launch and root. */
function noteUnapplied({ view, cwd }: LoadContext, root: string | null, read: Option, ledger: Ledger): void {
  for (const dir of ancestors(cwd).filter((at) => isInside(root ?? cwd, at))) {
    const path = child(dir, SETTINGS_NAME);
    const layer = path === read.origin ? null : readSettings(view, path, 'yaml', ledger.fork());
    if (layer && layer !== 'invalid' && stringsOf(layer.values.read).length > 0)
      ledger.problem(path, 'not-applied', 'read');
  }
}
