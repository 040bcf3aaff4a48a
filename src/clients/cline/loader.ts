// From https://docs.cline.bot/customization/cline-rules. Any rule can be switched off in the interface, which the
// files do not show; the model takes every rule to be on.

import { type Ledger, skipped, type Verdict } from '../../briefing/ledger.js';
import { parseFrontmatter } from '../../text/frontmatter.js';
import { stringsOf, valueAt } from '../../text/structured.js';
import { child, isInside, relative } from '../../tree/paths.js';
import type { FileView } from '../../tree/view.js';
import {
  FILE_TRIGGERS,
  isPlainFile,
  judgeDocumentedName,
  judgeOutside,
  openProject,
  undocumented,
} from '../documented/parts.js';
import { frontmatterOf, type ScopedRule, scopedRules } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { Loader } from '../model/loader.js';
import { clineFacts, NAMES } from './facts.js';

export const clineLoader: Loader = {
  ...clineFacts,
  launch(context, ledger) {
    const { view, home } = context;
    const root = openProject(context, ledger);
    const own = child(root, '.clinerules');
    if (home !== null && isPlainFile(view, child(home, '.agents/AGENTS.md'), ledger)) {
      ledger.send(child(home, '.agents/AGENTS.md'), 'user-file');
    }
    const folders = [
      ...(home === null ? [] : [child(home, 'Documents/Cline/Rules')]),
      own,
      child(root, '.cline/rules'),
    ];
    const scoped = folders.flatMap((folder) => readRules(view, folder, ledger));
    const rules = scopedRules(scoped, FILE_TRIGGERS);
    for (const path of NAMES.map((name) => child(root, name)).filter((one) => isPlainFile(view, one, ledger))) {
      // An older page has other formats load only without .clinerules. The newer one does not repeat that.
      if (view.exists(own)) ledger.record(path, undocumented({ cause: own }));
      else ledger.send(path, 'discovered');
    }
    return {
      ...offerDocumentedSkills(context, clineFacts, root, ledger),
      touch(touch, lazy) {
        if (isInside(root, touch.path)) rules.touch(touch, lazy, () => [[relative(root, touch.path)]]);
      },
      whyNot: (path) => rules.whyNot(path) ?? whyNot(path, root),
    };
  },
};

function readRules(view: FileView, folder: string, ledger: Ledger): ScopedRule[] {
  return view.list(folder).flatMap(({ name }) => {
    const path = child(folder, name);
    if (!/\.(?:md|txt)$/.test(name) || !isPlainFile(view, path, ledger)) return [];
    const frontmatter = frontmatterOf(view, path);
    const parsed = frontmatter === null ? null : parseFrontmatter(frontmatter);
    const paths = parsed?.ok ? valueAt(parsed.value, 'paths') : undefined;
    if (parsed?.ok === false) ledger.send(path, 'scope-ignored', { key: 'paths' });
    else if (paths === undefined) ledger.send(path, 'always-on-rule');
    else if (!Array.isArray(paths)) ledger.record(path, undocumented({ key: 'paths' }));
    else if (paths.length === 0) ledger.skip(path, 'rule-disabled', { key: 'paths' });
    else return [{ path, globs: stringsOf(paths) }];
    return [];
  });
}

/** Left unsaid: a nested AGENTS.md, folders inside a rule folder, and `.clinerules` as one file. */
function whyNot(path: string, root: string): Verdict {
  const name = relative(root, path);
  if (/^(?:\.clinerules|\.cline\/rules)(?:\/.*\.(?:md|txt))?$/.test(name)) return undocumented();
  if (/\/(?:\.clinerules|\.cline\/rules)(?:\/|$)/.test(path))
    return judgeOutside(path, root) ?? skipped('place-not-searched');
  return (
    judgeDocumentedName(path, NAMES) ??
    judgeOutside(path, root) ??
    (path.endsWith('/AGENTS.md') ? undocumented() : skipped('place-not-searched'))
  );
}
