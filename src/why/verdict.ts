// Whether one line of a file reaches one client in one situation.
import { type ContextItem, isOffer, isProgram, isTold } from '../briefing/context.js';
import { type Briefing, isSent, NEAREST_FIRST, type Source } from '../briefing/types.js';
import { governedDirectory, isInstructionLike } from '../clients/names.js';
import { NOUNS, sayHowToMend, sayWhy } from '../diagnosis/context.js';
import { sayReason } from '../diagnosis/reasons.js';
import { type Advised, adviseOn } from '../diagnosis/remedy/advice.js';
import { predict } from '../predict/predict.js';
import { scopePatterns } from '../project/rule-scopes.js';
import { byteOffset, decodeUtf8 } from '../text/decode.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import { phraseFinder } from '../text/phrase.js';
import type { Range } from '../text/ranges.js';
import { formatNumber } from '../text/words.js';
import { basename, child, dirname, isInside, relative, resolve, startingWith } from '../tree/paths.js';
import type { Hit } from './search.js';
import type { LineVerdict } from './types.js';

export interface Judged extends LineVerdict {
  /** It may run trials. */
  advise(): string;
}

const NO_ADVICE = () => '';

/** Of the ways in which the client meets the file, the one that comes nearest to sending the line counts. */
export function judgeLine(launch: Advised, hit: Hit): Judged {
  const { workspace, briefing } = launch;
  const name = relative(workspace.root, hit.path);
  const holds = ({ real_path, inputs = [], kind }: ContextItem) =>
    real_path === name ||
    inputs.includes(name) ||
    (kind === 'skill' && basename(real_path) === 'SKILL.md' && isInside(dirname(`/${real_path}`), `/${name}`));
  const items = (briefing.context ?? []).filter(holds).flatMap((item) => judgeInItem(launch, item, hit) ?? []);
  const sources = briefing.sources
    .filter(({ real_path }) => real_path === name)
    .map((source) => judgeInSource(launch, source, hit));
  const rank = ({ status, reason }: Judged) => 2 * NEAREST_FIRST.indexOf(status) + Number(reason === 'name-not-read');
  const [best] = [...items, ...sources].sort((a, b) => rank(a) - rank(b));
  return (
    best ?? {
      status: 'skipped',
      reason: 'name-not-read',
      phase: null,
      cause: 'nothing loads this part of the file',
      advise: NO_ADVICE,
    }
  );
}

function judgeInSource(launch: Advised, source: Source, hit: Hit): Judged {
  const { status, reason, phase, path } = source;
  const asItsFile = { status, reason, cause: sayReason(source) };
  if (status === 'conditional' || (status === 'listed' && reason === 'awaits-scope')) {
    const touched = predictTouched(launch, source);
    const then = touched && judgeInSource(touched.launch, touched.source, hit);
    return then && then.status !== 'loaded' ? then : { ...asItsFile, phase: 'lazy', advise: NO_ADVICE };
  }
  if (!isSent(source)) {
    const advise = () => (status === 'skipped' ? adviseOn(launch, source) : '');
    return { ...asItsFile, phase: status === 'listed' ? 'lazy' : null, advise };
  }
  const [start, end] = bytesOf(launch, hit);
  const left = source.excluded.find(([from, to]) => from < end && to > start);
  if (!left) {
    const when = phase === 'lazy' ? `after the touch of ${launch.briefing.target}` : 'at launch';
    const how = source.imported_by
      ? `, imported by ${source.imported_by}`
      : path === source.real_path
        ? ''
        : `, through the link ${path}`;
    return {
      status: 'loaded',
      reason: status === 'truncated' ? 'discovered' : reason,
      phase,
      cause: when + how,
      advise: NO_ADVICE,
    };
  }
  if (status === 'truncated' && left === source.excluded.at(-1)) {
    const advise = () => `${adviseOn(launch, source)} Or move this line nearer the top.`.trim();
    const cause = `the file is cut at byte ${formatNumber(left[0])}, since ${sayReason(source)}`;
    return left[0] > start
      ? { status, reason, phase, cause, advise }
      : { status: 'skipped', reason, phase: null, cause, advise };
  }
  const part = hit.range[0] < (splitFrontmatter(hit.text)?.end ?? 0) ? 'the frontmatter' : 'a comment';
  const cause = `the file is sent, but the line is in ${part}, which the client strips`;
  return {
    status: 'skipped',
    reason: 'stripped',
    phase: null,
    cause,
    advise: () => `Move it out of ${part.replace(/^a /, 'the ')}.`,
  };
}

/** The document's text lacks the byte order mark. */
function bytesOf({ workspace }: Advised, { path, range }: Hit): Range {
  const bytes = workspace.view.bytes(path);
  const mark = Number(decodeUtf8(bytes).startsWith('\uFEFF'));
  return [byteOffset(bytes, range[0] + mark), byteOffset(bytes, range[1] + mark)];
}

/** A file that waits for a touch can be cut or stripped when it comes, which only a launch with that touch shows. */
function predictTouched(launch: Advised, waiting: Source): { launch: Advised; source: Source } | null {
  const { workspace, client } = launch;
  const { root, view } = workspace;
  const owner = resolve(root, waiting.imported_by ?? waiting.path);
  const home = governedDirectory(owner, root);
  const isPlain = (path: string) => !isInstructionLike(path) && view.isFile(path);
  const [target = child(home, 'any-file')] =
    waiting.reason === 'awaits-scope'
      ? scopePatterns(workspace, owner).flatMap(({ samples }) => samples ?? [])
      : startingWith(workspace.files(), `${home}/`).slice(0, 50).filter(isPlain);
  const { cwd, trusted } = launch.briefing;
  const briefing: Briefing = predict(
    workspace,
    client,
    { cwd: resolve(root, cwd), target, trigger: waiting.triggers?.[0], trusted },
    { account: [], triggers: [] },
  );
  const source = briefing.sources.find((one) => one.real_path === waiting.real_path && isSent(one));
  return source ? { launch: { ...launch, briefing }, source } : null;
}

/** Null for a settings file whose item is not about this line. */
function judgeInItem({ workspace, briefing }: Advised, item: ContextItem, hit: Hit): Judged | null {
  const { status, reason, phase, kind } = item;
  const words = hit.text.slice(...hit.range).replace(/\\[nrt]/g, ' ');
  const isInText = phraseFinder(words)(item.text ?? '').length > 0;
  const isOwnFile = resolve(workspace.root, item.real_path) === hit.path;
  const advise = () => sayHowToMend(item, briefing.client);
  const lost = { status: 'skipped', reason, phase: null, cause: sayWhy(item), advise } as const;
  if (isProgram(item)) {
    const cause = `this ${NOUNS[kind]} may print it, which only briefed probe can see`;
    return isOwnFile && !isInCommand(hit)
      ? null
      : status === 'skipped'
        ? lost
        : { status: 'conditional', reason, phase, cause, advise: NO_ADVICE };
  }
  const head = splitFrontmatter(hit.text)?.end ?? 0;
  const isInBody = isOffer(item) && (!isOwnFile || hit.range[0] >= head);
  if (isTold(item) && isInText && (!isInBody || (isOwnFile && head === 0))) {
    const how = isOffer(item)
      ? `in the list of ${NOUNS[kind]}s`
      : `through ${item.setting ?? item.key ?? `the ${NOUNS[kind]} ${item.name}`}`;
    return {
      status: 'loaded',
      reason: status === 'truncated' ? 'offered' : reason,
      phase,
      cause: `${phase === 'lazy' ? 'after the touch' : 'at launch'}, ${how}`,
      advise: NO_ADVICE,
    };
  }
  if (status === 'unknown' || status === 'conditional')
    return { status, reason, phase: status === 'unknown' ? null : 'lazy', cause: sayWhy(item), advise: NO_ADVICE };
  const later = (cause: string): Judged => ({
    status: 'conditional',
    reason: reason === 'manual' ? reason : 'on-request',
    phase: 'lazy',
    cause,
    advise: NO_ADVICE,
  });
  if (isInBody && reason === 'manual') return later(`only when you call the ${NOUNS[kind]} ${item.name}`);
  if (isInBody && isTold(item)) {
    if (kind === 'agent') return later(`only the sub-agent ${item.name} gets it, when it is started`);
    return later(
      `only when the ${NOUNS[kind]} ${item.name} is used${isOwnFile ? '' : ', and the language model opens this file'}`,
    );
  }
  if (status === 'skipped' || status === 'truncated') return lost;
  return isOffer(item)
    ? { ...lost, reason: 'stripped', cause: 'the client does not list this part of the frontmatter', advise: NO_ADVICE }
    : null;
}

function isInCommand({ text, range }: Hit): boolean {
  return /\b(?:command|bash)"?\s*[:=][^\n]*$/.test(text.slice(Math.max(0, range[0] - 2000), range[0]));
}
