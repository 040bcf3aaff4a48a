// Signatures, by OpenSSH's own program.
import { spawnSync } from 'node:child_process';
import { readFileSync, writeFileSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { BriefedError } from '../../errors.js';
import { lastWords } from '../../lab/process.js';
import { makeScratch, removeTree } from '../../storage/scratch.js';

/** A signature that a key made for anything else, such as a commit, is none for an approval. */
const NAMESPACE = 'briefed-approval';

/** The text goes in a file, which leaves the terminal free for a passphrase. */
export function sign(text: string, key: string): string {
  return withFiles({ statement: text }, (dir) => {
    const { status, stderr } = keygen(['sign', '-f', resolve(key), join(dir, 'statement')]);
    if (status === 0) return readFileSync(join(dir, 'statement.sig'), 'utf8');
    throw new BriefedError('not-signed', `ssh-keygen could not sign with ${key}: ${lastWords(stderr)}`);
  });
}

/** Whether a key that `signers` lists for `principal` made this signature of the text. */
export function verify(text: string, signature: string, principal: string, signers: string): boolean {
  return withFiles({ signature, signers }, (dir) => {
    const args = ['verify', '-f', join(dir, 'signers'), '-I', principal, '-s', join(dir, 'signature')];
    return keygen(args, text).status === 0;
  });
}

function keygen([action, ...args]: readonly string[], input?: string) {
  const ended = spawnSync('ssh-keygen', ['-Y', action ?? '', '-n', NAMESPACE, ...args], {
    input,
    stdio: [input === undefined ? 'inherit' : 'pipe', 'ignore', 'pipe'],
    encoding: 'utf8',
  });
  if ((ended.error as NodeJS.ErrnoException | undefined)?.code !== 'ENOENT') return ended;
  throw new BriefedError('no-ssh-keygen', 'signed approvals need ssh-keygen; install OpenSSH 8.2 or later');
}

function withFiles<Result>(files: Record<string, string>, task: (dir: string) => Result): Result {
  const dir = makeScratch();
  try {
    for (const [name, text] of Object.entries(files)) writeFileSync(join(dir, name), text);
    return task(dir);
  } finally {
    removeTree(dir);
  }
}
