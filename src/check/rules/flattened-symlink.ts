import { findBareName } from '../bridges.js';
import type { Rule } from '../rule.js';

export const flattenedSymlinkRule: Rule = {
  id: 'flattened-symlink',
  severity: 'error',
  summary: 'A symbolic link that was checked out as text',
  explanation: `With \`core.symlinks=false\`, the default of Git for Windows, git writes a link as a small file that holds the name of its target. The agent gets that name and none of the instructions.

Turn \`core.symlinks\` on and check the file out again. A file that holds an import such as \`@AGENTS.md\` works on every platform.`,

  *check({ workspace, files, isLinkInGit }) {
    for (const path of files) {
      const bare = workspace.view.entryKind(path) === 'file' && findBareName(workspace, path);
      if (!bare || !isLinkInGit(path)) continue;
      yield {
        path,
        line: 1,
        subject: '',
        message: `Git records a link to ${bare.text}, but this checkout has a text file, so agents get only that name.`,
        remedy: `Set core.symlinks to true and check it out again, or commit a file that holds @${bare.text}.`,
      };
    }
  },
};
