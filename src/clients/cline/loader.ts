// The source of each rule is in facts.ts. What a user switches off in the interface is not known.
import { skipped } from '../../briefing/ledger.js';
import { child } from '../../tree/paths.js';
import { findOwner, sendRules } from '../cline-cli/rules.js';
import { offerSkills } from '../cline-cli/skills.js';
import { judgeOutside, openProject, undocumented } from '../documented/parts.js';
import type { Loader } from '../model/loader.js';
import { clineFacts, OTHERS_NAMES } from './facts.js';

export const clineLoader: Loader = {
  ...clineFacts,
  launch(context, ledger) {
    const root = openProject(context, ledger);
    sendRules(context, root, ledger);
    ledger.context.push(...offerSkills(context, root));
    return {
      whyNot(path) {
        if (OTHERS_NAMES.some((name) => path === child(root, name))) return undocumented();
        const owner = findOwner(path);
        return typeof owner === 'string' ? (judgeOutside(path, root) ?? skipped('place-not-searched')) : owner;
      },
    };
  },
};
