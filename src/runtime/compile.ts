import { BriefedError } from '../errors.js';
import { sha256 } from '../text/hash.js';
import { isRecord } from '../text/structured.js';
import { count, formatNumber } from '../text/words.js';
import { wholeCharacters } from './intake.js';
import { type Checks, checkOptions, expecting, isCount, isInstructions, isListOf, isText } from './options.js';
import { type ConflictPolicy, RENDER_CHECKS, type RenderOptions, renderInstructions } from './render.js';
import { runHeader } from './trace.js';
import type { InstructionFile, Instructions, InstructionsRecord } from './types.js';

export interface CompileOptions extends RenderOptions {
  /** The platform's own rules. They are never trimmed. */
  policy?: string;
  /** What the user asks for. It is never trimmed. */
  request: string;
  /** What one of the two loading functions returned. */
  instructions?: Instructions;
  /** Anything else, such as memory or facts about the run. It is trimmed first, from the end of the list. */
  extras?: readonly { source: string; text: string }[];
  /** One budget for the text of all parts, labels included, in bytes of UTF-8. By default there is none. */
  maxBytes?: number;
}

export type PartKind = 'policy' | 'instructions' | 'extra' | 'request';
/** From most to least: `platform`, `user`, `project`, `data`. A place in the prompt gives no authority. */
export type Trust = 'platform' | 'user' | 'project' | 'data';

export interface ContextPart {
  kind: PartKind;
  trust: Trust;
  /** Where the text comes from: `platform`, `user`, the files' paths, or an extra's own source. */
  sources: string[];
  text: string;
}

export interface ManifestEntry {
  kind: PartKind;
  trust: Trust;
  source: string;
  status: 'included' | 'trimmed' | 'dropped';
  /** Of the text that was given, in UTF-8. */
  bytes: number;
  included_bytes: number;
  /** The SHA-256 of the included text. */
  digest: string;
}

/** What went into a context and what did not. It holds none of the text. */
export interface ContextManifest {
  /** Null without a budget. */
  max_bytes: number | null;
  used_bytes: number;
  conflict: ConflictPolicy;
  entries: ManifestEntry[];
  /** The files that were skipped when the instructions were loaded. */
  skipped: InstructionsRecord['skipped'];
  /** Covers every part. */
  digest: string;
}

export interface CompiledContext {
  /** In prompt order: policy, instructions, extras, request. An empty part is left out. */
  parts: ContextPart[];
  manifest: ContextManifest;
}

const TRUST: Record<PartKind, Trust> = { policy: 'platform', request: 'user', instructions: 'project', extra: 'data' };

const isExtra = expecting('an extra', (extra) => isRecord(extra) && !isText(extra.source) && !isText(extra.text));
const CHECKS: Checks = {
  policy: isText,
  request: isText,
  instructions: isInstructions,
  extras: isListOf('{ source, text } objects', isExtra),
  maxBytes: isCount(1),
  ...RENDER_CHECKS,
};

interface Input {
  kind: PartKind;
  source: string;
  text: string;
  kept: string;
  file?: InstructionFile;
}

/** Assembles a language model's context from parts that keep their trust and source, under one budget. */
export function compileContext(options: CompileOptions): CompiledContext {
  checkOptions('compileContext', options, CHECKS, ['request']);
  const { policy = '', request, instructions, extras = [], maxBytes = Infinity, conflict = 'nearest' } = options;
  const input = (kind: PartKind, source: string, text: string): Input => ({ kind, source, text, kept: text });
  const files = (instructions?.files ?? []).map(
    (file): Input => ({ ...input('instructions', file.path, file.content), file }),
  );
  const others = extras.map(({ source, text }) => input('extra', source, text));
  const first = input('policy', 'platform', policy);
  const last = input('request', 'user', request);

  const assemble = () =>
    [toPart(first), joinFiles(files, conflict), ...others.map(toPart), toPart(last)].filter(({ text }) => text !== '');
  const measure = () => assemble().reduce((sum, { text }) => sum + Buffer.byteLength(text), 0);
  // Of the files, the one furthest from the work goes first.
  for (const lowest of [...others.toReversed(), ...files]) trim(lowest, () => measure() <= maxBytes);
  const used = measure();
  if (used > maxBytes) {
    throw new BriefedError(
      'over-budget',
      `compileContext: the policy and the request take ${count(used, 'byte')} and are never trimmed; raise maxBytes from ${formatNumber(maxBytes)}`,
    );
  }

  const parts = assemble();
  const manifest: ContextManifest = {
    max_bytes: maxBytes === Infinity ? null : maxBytes,
    used_bytes: used,
    conflict,
    entries: [first, ...files, ...others, last].filter(({ text }) => text !== '').map(toEntry),
    skipped: instructions?.skipped ? runHeader(instructions).skipped : [],
    digest: sha256(JSON.stringify(parts)),
  };
  return { parts, manifest };
}

/** Keeps the longest start of the text with which everything fits, or none of it. */
function trim(input: Input, fits: () => boolean): void {
  if (fits()) return;
  const bytes = Buffer.from(input.text);
  const start = (length: number) => Buffer.from(wholeCharacters(bytes.subarray(0, length))).toString();
  let low = 0;
  for (let high = bytes.length - 1; low < high; ) {
    const middle = Math.ceil((low + high) / 2);
    input.kept = start(middle);
    if (fits()) low = middle;
    else high = middle - 1;
  }
  input.kept = start(low).trimEnd();
}

function toPart({ kind, source, kept }: Input): ContextPart {
  return { kind, trust: TRUST[kind], sources: [source], text: kept };
}

function joinFiles(inputs: readonly Input[], conflict: ConflictPolicy): ContextPart {
  const files = inputs.flatMap(({ file, text, kept }) =>
    file && kept !== '' ? { ...file, content: kept, truncated: file.truncated || kept !== text } : [],
  );
  const text = renderInstructions({ files }, { conflict });
  return { kind: 'instructions', trust: TRUST.instructions, sources: files.map(({ path }) => path), text };
}

function toEntry({ kind, source, text, kept }: Input): ManifestEntry {
  return {
    kind,
    trust: TRUST[kind],
    source,
    status: kept === text ? 'included' : kept === '' ? 'dropped' : 'trimmed',
    bytes: Buffer.byteLength(text),
    included_bytes: Buffer.byteLength(kept),
    digest: sha256(kept),
  };
}
