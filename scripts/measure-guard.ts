// Counts the runtime guard's refusals among the instruction files of the given repositories. With --markdown it takes
// every Markdown file. Usage: node scripts/run.mjs scripts/measure-guard.ts [--markdown] <repository>...
import { parseArgs } from 'node:util';
import { isInstructionLike } from '../src/clients/names.js';
import { defaultGuard } from '../src/runtime/guard.js';
import { decodeText } from '../src/text/decode.js';
import { printable } from '../src/text/printable.js';
import { count } from '../src/text/words.js';
import { openWorkingTree } from '../src/tree/workspace.js';

const { values, positionals } = parseArgs({ options: { markdown: { type: 'boolean' } }, allowPositionals: true });
const total = { files: 0, bytes: 0, refused: 0 };
for (const dir of positionals) {
  const { view, files } = openWorkingTree(dir).workspace;
  const wanted = files().filter(values.markdown ? (path) => /\.md[cx]?$/.test(path) : isInstructionLike);
  for (const path of new Set(wanted.map((found) => view.realPath(found)))) {
    const bytes = view.read(path);
    if (!bytes) continue;
    const refusal = defaultGuard(decodeText(bytes));
    total.files++;
    total.bytes += bytes.length;
    if (refusal === null) continue;
    total.refused++;
    console.log(`${printable(path)}: ${refusal}`);
  }
}
console.log(`${total.refused} of ${count(total.files, 'file')} refused (${count(total.bytes, 'byte')})`);
