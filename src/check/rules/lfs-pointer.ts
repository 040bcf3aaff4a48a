import { listTexts } from '../documents.js';
import type { Rule } from '../rule.js';

/** As https://github.com/git-lfs/git-lfs/blob/main/docs/spec.md defines it: the version comes first. */
const POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v\d+\r?\n(?:.*\r?\n)*?oid \w+:/;
const MAX_POINTER_BYTES = 1024;

export const lfsPointerRule: Rule = {
  id: 'lfs-pointer',
  severity: 'error',
  summary: 'A Git LFS pointer in place of the text',
  explanation: `Git LFS stores a pointer of three lines, and puts the file in its place only where LFS is installed and has fetched it. Everywhere else, as in most CI jobs, the agent is sent the pointer and none of the instructions. A release is made from git's objects, so it would hold the pointer too.

Take the file out of LFS: run \`git lfs pull\`, remove its \`filter=lfs\` from \`.gitattributes\`, and commit it again after \`git add --renormalize\`.`,
  quotesNothing: true,

  *check(context) {
    for (const { path, text } of listTexts(context)) {
      if (text.length > MAX_POINTER_BYTES || !POINTER.test(text)) continue;
      yield {
        path,
        line: 1,
        subject: '',
        message: 'This is a Git LFS pointer, so agents get none of the text that it stands for.',
        remedy: 'Run git lfs pull, take the file out of LFS in .gitattributes, and commit its text.',
      };
    }
  },
};
