// Facts about the files of a briefing that a person needs in order to see why it came out as it did.

import { type Cut, describeCut } from '../briefing/cut.js';
import type { Reason } from '../briefing/reasons.js';
import { sentText } from '../briefing/source.js';
import { type Briefing, type ImportEdge, isSent, type Source } from '../briefing/types.js';
import type { ClientChoice, Situation } from '../clients/model/loader.js';
import { readText } from '../clients/model/parts.js';
import { type Assumption, findAssumptions } from '../predict/assumptions.js';
import { type PredictOptions, predict } from '../predict/predict.js';
import type { Scope } from '../project/scope.js';
import { detectEncoding, type Encoding, firstInvalidByte } from '../text/decode.js';
import { findCheckout } from '../tree/checkout.js';
import { isIgnored } from '../tree/gitignore.js';
import { basename, child, dirname, isInside, relative, resolve } from '../tree/paths.js';
import type { Workspace } from '../tree/workspace.js';
import { readIntent } from './import-intent.js';
import { type Advised, adviseOn } from './remedy/advice.js';
import { findScopeSlip, type ScopeSlip } from './scoping.js';
import type { ImportSlip } from './slips.js';
import { findBareName } from './source-text.js';

/** A larger file is not searched for invalid bytes. */
const MAX_INSPECTED_BYTES = 1024 * 1024;
/** A file that holds only a name is no longer. */
const MAX_NAME_BYTES = 256;

const ADVISED: readonly Reason[] = ['over-budget', 'shadowed', 'fallback-disabled'];

export interface ExplainedSource extends Source {
  /** Where a limit ends the file, and what is lost. */
  cut?: Cut;
  /** Set for a file that is not UTF-8. */
  encoding?: Encoding;
  /** The offset of the first byte that is not valid UTF-8. */
  invalid_byte?: number;
  /** Set when the file holds nothing but this name of another file: a bridge without its `@`, or a flattened link. */
  holds_only?: string;
  /** True when git records that file as a link, and the checkout made it text. */
  is_flattened_link?: boolean;
  /** Set for a rule that is not scoped as it was meant to be. */
  scope_slip?: ScopeSlip;
  /** True when the search for it ends at the top of a submodule. */
  is_above_submodule?: boolean;
  /** True for a file that a `check` of the launch directory leaves alone: test data, a page about agents, or another directory's. */
  is_left_alone?: boolean;
  /** For a client in use: what to do about a file that is cut or hidden, or whose name keeps everything from the client. */
  remedy?: string;
  /** The text that is sent, when it was asked for. */
  text?: string;
}

export interface ExplainedImport extends ImportEdge {
  /** For an import that leads nowhere: whether it looks like ordinary prose, such as `@scope/pkg`. */
  is_prose?: boolean;
  /** The file that the author seems to have meant, and what kept the client from finding it. */
  meant?: { path: string; slip: ImportSlip };
}

export interface ExplainedBriefing extends Briefing {
  sources: ExplainedSource[];
  imports: ExplainedImport[];
  /** On a prediction: the settings that exist only in the manifest, and without which it would be another. */
  assumptions?: Assumption[];
  /** In a linked worktree: the client's files that git ignores, and that so exist only in the main checkout. */
  only_in_main_checkout?: string[];
}

interface ExplainingOptions extends PredictOptions {
  print?: boolean;
  /** Marks the files that it does not count. */
  scope?: Scope;
  /** The clients in use. Any other client is spared the trials of remedies. */
  others?: Advised['others'];
}

/** A prediction with the facts that explain it. It still quotes private files. */
export function explainBriefing(
  workspace: Workspace,
  choice: ClientChoice,
  situation: Situation,
  { print = false, scope, others, ...options }: ExplainingOptions = {},
): ExplainedBriefing {
  const briefing = annotate(workspace, predict(workspace, choice, situation, { ...options, withText: print }), print);
  const { root } = workspace;
  for (const source of briefing.sources) {
    const path = resolve(root, source.path);
    const isForeign =
      scope && !isSent(source) && source.imported_by === null && isInside(root, path) && !scope.counts(path);
    if (isForeign) source.is_left_alone = true;
  }
  const silenced = findSilencing(briefing);
  const isInUse = others?.some(({ loader }) => loader === choice.loader) ?? true;
  for (const source of isInUse ? briefing.sources : []) {
    if (source === silenced || (ADVISED.includes(source.reason) && !source.is_left_alone))
      source.remedy = adviseOn({ workspace, client: choice, briefing, others }, source);
  }
  const missed = listOnlyInMainCheckout(workspace, choice.loader.names, briefing);
  if (missed.length > 0) briefing.only_in_main_checkout = missed;
  briefing.assumptions = findAssumptions(workspace, choice, situation, options);
  return briefing;
}

/** Adds to the briefing in place. */
export function annotate(workspace: Workspace, briefing: ExplainedBriefing, withText = false): ExplainedBriefing {
  const { view, root } = workspace;
  for (const source of briefing.sources) {
    const cut = describeCut(workspace, source);
    if (cut) source.cut = cut;
    if (withText && isSent(source)) source.text = sentText(workspace, source);
    const slip = source.reason === 'observed' ? null : findScopeSlip(workspace, briefing.client, source);
    if (slip) source.scope_slip = slip;
    if (
      source.reason === 'above-root' &&
      /^gitdir: .*\/modules\//.test(readText(view, resolve(root, source.cause ?? '.')))
    )
      source.is_above_submodule = true;
    const mayArrive = isSent(source) || source.status === 'conditional';
    if (mayArrive && source.bytes <= MAX_NAME_BYTES) noteBareName(workspace, source);
    if ((!isSent(source) && source.reason !== 'bad-encoding') || source.bytes > MAX_INSPECTED_BYTES) continue;
    const bytes = view.bytes(resolve(root, source.path));
    const encoding = detectEncoding(bytes);
    if (!encoding.startsWith('utf-8')) source.encoding = encoding;
    if (encoding === 'invalid-utf-8') source.invalid_byte = firstInvalidByte(bytes) ?? 0;
  }
  for (const edge of briefing.imports) {
    if (edge.outcome !== 'import-missing') continue;
    const { kind, nearMiss } = readIntent(workspace, { edge, from: resolve(root, edge.from) });
    edge.is_prose = kind === 'prose';
    if (nearMiss) edge.meant = { path: relative(root, nearMiss.path), slip: nearMiss.kind };
  }
  return briefing;
}

function noteBareName(workspace: Workspace, source: ExplainedSource): void {
  const path = resolve(workspace.root, source.path);
  const text = isSent(source) ? sentText(workspace, source) : readText(workspace.view, path);
  if (!/^\s*[^\s@]+\s*$/.test(text)) return;
  const bare = findBareName(workspace, path);
  if (!bare) return;
  source.holds_only = bare.text;
  if (workspace.isLinkInGit(path)) source.is_flattened_link = true;
}

function listOnlyInMainCheckout({ view, root }: Workspace, names: readonly string[], { sources }: Briefing): string[] {
  const checkout = findCheckout(view, root);
  if (!checkout?.isLinked || basename(checkout.commonDir) !== '.git') return [];
  const owner = dirname(checkout.commonDir);
  const sent = new Set(sources.filter(isSent).map(({ path }) => resolve(root, path)));
  return names.filter((name) => {
    const path = child(owner, name);
    return view.isFile(path) && !sent.has(path) && !view.exists(child(root, name)) && isIgnored(view, owner, path);
  });
}

/** Of a client that gets nothing: the file on its way that has another client's name. */
export function findSilencing({ sources, cwd }: ExplainedBriefing): ExplainedSource | undefined {
  if (sources.some(isSent)) return undefined;
  const isOnTheWay = ({ path }: Source) =>
    !path.startsWith('../') && `/${cwd}/`.startsWith(`/${path.slice(0, path.lastIndexOf('/') + 1)}`);
  return sources.find((source) => source.reason === 'name-not-read' && !source.is_left_alone && isOnTheWay(source));
}
