import { readFileSync, statSync } from 'node:fs';
import { canaryPlant, canaryRemove, canaryScore } from '../../api/canary.js';
import { BriefedError } from '../../errors.js';
import { renderPlanted, renderRemoved, renderScore } from '../../report/canary.js';
import { decodeData } from '../../text/decode.js';
import type { Command } from '../options.js';
import { emit, terminal } from '../output.js';

const MAX_ANSWER_BYTES = 64 * 1024 * 1024;

export function register(program: Command): void {
  const canary = program
    .command('canary')
    .description('check by hand which files a client loads, for a client that cannot be probed')
    .examples('briefed canary plant AGENTS.md CLAUDE.md', 'briefed canary score answer.txt', 'briefed canary remove');
  canary
    .command('plant')
    .description('add a unique token to each file, and print the question to ask')
    .argument('<file...>', 'instruction files; one that does not exist is made')
    .formats()
    .examples('briefed canary plant AGENTS.md CLAUDE.md')
    .action(async (files: string[], { format }) => {
      const result = await canaryPlant({ files });
      await emit(format, result, { text: () => renderPlanted(result, terminal()) });
    });
  canary
    .command('score')
    .description("say which tokens the client's answer holds; this is self-report")
    .argument('<answer>', 'a file that holds the answer, or - for standard input')
    .formats()
    .examples('briefed canary score answer.txt')
    .action(async (file: string, { format }) => {
      const result = await canaryScore({ answer: await readAnswer(file) });
      await emit(format, result, { text: () => renderScore(result, terminal()) });
    });
  canary
    .command('remove')
    .description('restore every planted file, and keep your own edits')
    .formats()
    .examples('briefed canary remove')
    .action(async ({ format }) => {
      const result = await canaryRemove();
      await emit(format, result, { text: () => renderRemoved(result) });
    });
}

async function readAnswer(file: string): Promise<string> {
  const text = decodeData(await readBytes(file));
  // A token cannot be found in such text, which would pass for a file that did not load.
  if (text.includes('\0'))
    throw new BriefedError('bad-file', 'the answer holds null bytes, as UTF-16 does; save it as UTF-8');
  return text;
}

async function readBytes(file: string): Promise<Uint8Array> {
  if (file === '-') return (await import('node:stream/consumers')).buffer(process.stdin);
  const stats = statSync(file, { throwIfNoEntry: false });
  if (stats && (stats.isFile() || stats.isFIFO()) && stats.size <= MAX_ANSWER_BYTES) return readFileSync(file);
  const fault = stats ? 'is not a file of at most 64 MiB' : 'does not exist';
  throw new BriefedError('bad-file', `${file} ${fault}; save the client's answer to a file, or pipe it to "score -"`);
}
