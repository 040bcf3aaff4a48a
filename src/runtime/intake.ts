import { errorMessage } from '../errors.js';
import { decodeText, detectEncoding, sequenceLength } from '../text/decode.js';
import { sha256 } from '../text/hash.js';
import { count, formatNumber } from '../text/words.js';
import type { FileView } from '../tree/view.js';
import { defaultGuard } from './guard.js';
import { badOption } from './options.js';
import { leadsToSecret } from './secrets.js';
import { loadedEvent, toInstructions } from './trace.js';
import type { InstructionFile, Instructions, LoadOptions, SkippedFile } from './types.js';

export type Limits = Required<Pick<LoadOptions, 'maxFiles' | 'maxBytes' | 'oversize'>>;

/** A file that is offered to the language model, before the limits and the guard. */
export interface Offer extends Pick<InstructionFile, 'path' | 'bytes' | 'scope' | 'imported_by'> {
  /** The bytes on offer, when a client has already taken some away. */
  offered?: number;
  truncated?: boolean;
  read(limit: number): Uint8Array | null;
  decode?(bytes: Uint8Array): string;
}

const OBSTACLES = {
  missing: ['missing', 'no instructions file there'],
  dir: ['not-a-file', 'a directory, not a file'],
  special: ['not-a-file', 'a FIFO, socket or device, not a file'],
  loop: ['link-loop', 'a loop of symbolic links'],
  denied: ['unreadable', 'it cannot be read'],
} as const;

/** Collects the files of one call, and holds them to its limits and its guard. */
export class Intake {
  readonly #files: InstructionFile[] = [];
  readonly #skipped: SkippedFile[] = [];
  readonly #takenAs = new Map<string, string>();
  readonly #options: LoadOptions;
  readonly #limits: Limits;
  #bytesLeft: number;

  constructor(options: LoadOptions, defaults: Limits) {
    const { maxFiles = defaults.maxFiles, maxBytes = defaults.maxBytes, oversize = defaults.oversize } = options;
    this.#options = options;
    this.#limits = { maxFiles, maxBytes, oversize };
    this.#bytesLeft = options.maxTotalBytes ?? Infinity;
  }

  skip(path: string, reason: SkippedFile['reason'], message: string): SkippedFile['reason'] {
    this.#skipped.push({ path, reason, message });
    return reason;
  }

  skipTooDeep(path: string, maxDepth: number): void {
    this.skip(path, 'too-deep', `more than ${count(maxDepth, 'directory', 'directories')} below the root`);
  }

  /** Skips the file at `location`, under the name `path`, if the way to it leads to a secret. */
  skipSecret(view: FileView, root: string, location: string, path: string): SkippedFile['reason'] | null {
    if (this.#options.followPrivate || !leadsToSecret(view, root, location)) return null;
    return this.skip(path, 'private', "it leads into git's own folder, or to a credentials file or an ignored one");
  }

  /** Offers the file at `location` under the name `path`. Returns why it is skipped, or null. */
  async offerFile(view: FileView, root: string, location: string, path: string, scope: string | null) {
    const { kind, realPath } = view.resolve(location);
    if (kind !== 'file') return this.skip(path, OBSTACLES[kind][0], OBSTACLES[kind][1]);
    // A caller that names a file itself has chosen it.
    if (realPath !== location && this.skipSecret(view, root, location, path)) return 'private';
    const twin = this.#takenAs.get(realPath);
    if (twin !== undefined) return this.skip(path, 'duplicate', `the same file as ${twin}`);
    const reason = await this.offer({
      path,
      scope,
      bytes: view.size(realPath),
      read: (limit) => view.readPart(realPath, limit),
    });
    if (reason === null) this.#takenAs.set(realPath, path);
    return reason;
  }

  async offer({ read, decode = decodeText, offered, ...facts }: Offer): Promise<SkippedFile['reason'] | null> {
    const { maxFiles, maxBytes, oversize } = this.#limits;
    const { path } = facts;
    const size = offered ?? facts.bytes;
    if (size === 0) return this.skip(path, 'empty', 'it holds no text');
    if (this.#files.length >= maxFiles)
      return this.skip(path, 'too-many', `at most ${count(maxFiles, 'file is', 'files are')} read`);

    const room = Math.min(maxBytes, this.#bytesLeft);
    const isCut = size > room;
    const left = this.#bytesLeft;
    const skipForSize = () =>
      size > maxBytes && (oversize === 'skip' || room === maxBytes)
        ? this.skip(path, 'too-large', `too large (${count(size, 'byte')}; the limit is ${formatNumber(maxBytes)})`)
        : this.skip(
            path,
            'over-budget',
            `too large (${count(size, 'byte')}; maxTotalBytes leaves ${formatNumber(left)})`,
          );
    if (isCut && (oversize === 'skip' || room === 0)) return skipForSize();

    const head = read(Math.min(size, room));
    if (!head) return this.skip(path, ...OBSTACLES.denied);
    this.#bytesLeft -= head.length;
    const kept = isCut ? wholeCharacters(head) : head;
    const content = decode(kept);
    if (content.trim() === '') return isCut ? skipForSize() : this.skip(path, 'empty', 'it holds no text');

    const refusal = await this.#askGuard(content, path);
    if (refusal) return this.skip(path, 'refused', `refused by the guard: ${refusal}`);
    const truncated = isCut || facts.truncated === true;
    this.#files.push({ ...facts, content, included_bytes: kept.length, digest: sha256(kept), truncated });
    return null;
  }

  finish(): Instructions {
    const instructions = toInstructions(this.#files, this.#skipped);
    this.#options.onEvent?.(loadedEvent(instructions));
    return instructions;
  }

  async #askGuard(content: string, path: string): Promise<string | null> {
    const { guard = rememberedGuard } = this.#options;
    let answer: unknown;
    try {
      answer = guard && (await guard(content, { path }));
    } catch (error) {
      return `it failed (${errorMessage(error)})`;
    }
    if (answer && typeof answer !== 'string')
      throw badOption('guard', `return a string that says why ${path} is refused, or null to let it pass`);
    return (answer as string | undefined) || null;
  }
}

const REMEMBERED_ANSWERS = 1000;
const answers = new Map<string, string | null>();

/** The default guard is most of a load's work, and an agent loads the same texts on every turn. */
function rememberedGuard(content: string): string | null {
  const key = sha256(content);
  let answer = answers.get(key);
  if (answer === undefined) {
    if (answers.size >= REMEMBERED_ANSWERS) answers.clear();
    answer = defaultGuard(content);
    answers.set(key, answer);
  }
  return answer;
}

/** The start of a file, without a character that the cut has split. */
export function wholeCharacters(head: Uint8Array): Uint8Array {
  const encoding = detectEncoding(head.subarray(0, 4));
  if (encoding === 'utf-16le' || encoding === 'utf-16be') {
    const end = head.length & ~1;
    const high = head[encoding === 'utf-16le' ? end - 1 : end - 2] ?? 0;
    return head.subarray(0, (high & 0xfc) === 0xd8 ? end - 2 : end);
  }
  for (let start = Math.max(0, head.length - 3); start < head.length; start++) {
    const lead = head[start] ?? 0;
    if (lead >= 0xc2 && lead <= 0xf4 && start - sequenceLength(head, start) === head.length)
      return head.subarray(0, start);
  }
  return head;
}
