import { expect, test } from 'vitest';
import { createScrubber, listPieces } from '../../src/lab/scrub.js';
import { layoutWorkspace } from '../../src/tree/layout.js';

const TEXT = `---
paths: ["hidden-folder/**"]
---
The staging password is "é<plum> sorbet".
Use the code tr0ub4dor-plum at the door. See @docs/public.md and @secret-plum/gone.md
`;
const { view, root } = layoutWorkspace({ tree: { 'CLAUDE.local.md': TEXT, 'docs/public.md': 'Public.' } });
const scrub = createScrubber(listPieces(view, `${root}/CLAUDE.local.md`, false));

test.each([
  ['whole', TEXT],
  ['in JSON', JSON.stringify(TEXT)],
  ['in JSON in JSON', JSON.stringify(JSON.stringify(TEXT))],
  ['cut in a line', TEXT.slice(0, TEXT.indexOf(' sorbet'))],
  ['as values that a client parsed', '| hidden-folder/** | tr0ub4dor-plum |'],
])('a private file is masked %s', (_, text) => {
  expect(scrub(`Before. ${text} After.`)).toMatch(/^Before\. (?!.*(?:plum|hidden)).*After\.$/s);
});

test('the text around it keeps its form, and a public import its name', () => {
  const request = JSON.parse(
    scrub(JSON.stringify({ text: `${TEXT}The staging password is\n`, path: 'docs/public.md' })),
  );
  expect(request).toEqual({ text: expect.stringContaining('@docs/public.md'), path: 'docs/public.md' });
});
