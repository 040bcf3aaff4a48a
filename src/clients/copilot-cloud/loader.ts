// From GitHub's pages on repository instructions:
// https://docs.github.com/copilot/how-tos/copilot-on-github/customize-copilot/add-custom-instructions/add-repository-instructions

import { type Ledger, skipped } from '../../briefing/ledger.js';
import { splitGlobList } from '../../text/globs.js';
import { chain, child, dirname, isInside, relative } from '../../tree/paths.js';
import { listRecursively } from '../../tree/walk.js';
import {
  doubtMentions,
  FILE_TRIGGERS,
  isPlainFile,
  judgeDocumentedName,
  judgeOutside,
  openProject,
  sendAfter,
  undocumented,
} from '../documented/parts.js';
import { frontmatterOf, type ScopedRule, scopedRules, unquoted, writtenValue } from '../documented/scopes.js';
import { offerDocumentedSkills } from '../documented/skills.js';
import type { LoadContext, Loader } from '../model/loader.js';
import { copilotCloudFacts, NAMES } from './facts.js';

export const copilotCloudLoader: Loader = {
  ...copilotCloudFacts,
  launch(context, ledger) {
    const { view, cwd, target } = context;
    const root = openProject(context, ledger);
    const send = (path: string, reason: 'discovered' | 'fallback') => {
      if (isPlainFile(view, path, ledger) && ledger.send(path, reason)) doubtMentions(view, path, root, ledger);
    };
    const agentsFiles = (dir: string) =>
      chain(root, dir)
        .map((one) => child(one, 'AGENTS.md'))
        .filter((path) => view.isFile(path));
    send(child(root, NAMES[0]), 'discovered');

    // The nearest AGENTS.md takes precedence. Whether those further up are sent as well is not said.
    const farther = agentsFiles(target !== null && isInside(root, target) ? dirname(target) : cwd);
    const nearest = farther.pop();
    for (const path of agentsFiles(cwd)) {
      if (path === nearest) send(path, 'discovered');
      else ledger.record(path, undocumented({ cause: nearest }));
    }
    // One CLAUDE.md or GEMINI.md at the root is offered as an alternative. What happens with more is not said.
    const alternatives = ['CLAUDE.md', 'GEMINI.md']
      .map((name) => child(root, name))
      .filter((path) => view.isFile(path));
    for (const path of alternatives) {
      const rival = agentsFiles(root)[0] ?? alternatives.find((other) => other !== path);
      if (rival === undefined) send(path, 'fallback');
      else ledger.record(path, undocumented({ cause: rival }));
    }

    const rules = scopedRules(readRules(context, root, ledger), FILE_TRIGGERS);
    return {
      ...offerDocumentedSkills(context, copilotCloudFacts, root, ledger),
      touch(touch, lazy) {
        if (!isInside(root, touch.path)) return;
        const found = agentsFiles(dirname(touch.path)).filter((path) => !isInside(dirname(path), cwd));
        for (const path of found) {
          if (farther.includes(path)) lazy.record(path, undocumented({ cause: nearest }));
          else if (path !== found.at(-1)) continue;
          else if (isPlainFile(view, path, lazy)) sendAfter(touch, FILE_TRIGGERS, path, 'target-in-directory', lazy);
        }
        rules.touch(touch, lazy, () => [[relative(root, touch.path)]]);
      },
      whyNot: (path) =>
        rules.whyNot(path) ??
        (path.endsWith('.instructions.md') ? skipped('place-not-searched') : judgeDocumentedName(path, NAMES)) ??
        judgeOutside(path, root) ??
        skipped('place-not-searched'),
    };
  },
};

function readRules({ view }: LoadContext, root: string, ledger: Ledger): ScopedRule[] {
  const paths = listRecursively(view, child(root, '.github/instructions'), { followLinks: false });
  return paths.flatMap((path) => {
    if (!path.endsWith('.instructions.md') || !isPlainFile(view, path, ledger)) return [];
    const frontmatter = frontmatterOf(view, path);
    const excluded = writtenValue(frontmatter, 'excludeAgent');
    const applyTo = writtenValue(frontmatter, 'applyTo').replace(/\s+#[^"']*$/, '');
    const globs = splitGlobList(unquoted(applyTo));
    if (/\bcloud-agent\b/.test(excluded)) ledger.skip(path, 'rule-disabled', { key: 'excludeAgent' });
    // Many repositories write `coding-agent`, which the present page does not list.
    else if (excluded !== '' && !/^\W*code-review\W*$/.test(excluded))
      ledger.record(path, undocumented({ key: 'excludeAgent' }));
    else if (globs.length === 0 || /^[-[>|]/.test(applyTo)) ledger.record(path, undocumented({ key: 'applyTo' }));
    else if (globs.some((glob) => glob === '**' || glob === '**/*')) ledger.send(path, 'always-on-rule');
    else return [{ path, globs }];
    return [];
  });
}
