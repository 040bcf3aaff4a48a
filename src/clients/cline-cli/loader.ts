import { findGitRoot } from '../model/git-root.js';
import type { Loader } from '../model/loader.js';
import { judgePlace } from '../model/parts.js';
import { clineCliFacts } from './facts.js';
import { findOwner, sendRules } from './rules.js';
import { offerSkills } from './skills.js';

/** The rules come from the launch directory alone, and the skills from the root. */
export const clineCliLoader: Loader = {
  ...clineCliFacts,
  launch(context, ledger) {
    const { view, cwd } = context;
    sendRules(context, cwd, ledger);
    ledger.context.push(...offerSkills(context, findGitRoot(view, cwd) ?? cwd));
    return {
      whyNot(path) {
        const owner = findOwner(path);
        return typeof owner === 'string' ? judgePlace(path, cwd, undefined, owner) : owner;
      },
    };
  },
};
