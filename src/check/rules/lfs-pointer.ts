import { listTexts } from '../documents.js';
import type { Rule } from '../rule.js';

/** As https://github.com/git-lfs/git-lfs/blob/main/docs/spec.md defines it: the version comes first. */
const POINTER = /^version https:\/\/(?:git-lfs|hawser)\.github\.com\/spec\/v\d+\r?\n(?:.*\r?\n)*?oid \w+:/;
const MAX_POINTER_BYTES = 1024;

export const lfsPointerRule: Rule = {
  id: 'lfs-pointer',
  severity: 'error',
  summary: 'A Git LFS pointer in place of the text',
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
