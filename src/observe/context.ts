// Maps what a request holds beside the instruction files back to the repository. It sees no prediction.
import type { ContextEntry } from '../briefing/context.js';
import { contextFolderOf } from '../clients/context-files.js';
import { CLIENTS } from '../clients/facts.js';
import { readText } from '../clients/model/parts.js';
import type { StagedFiles } from '../lab/stage.js';
import { perObject } from '../memo.js';
import type { Addition } from '../protocol/additions.js';
import type { Driver } from '../protocol/driver.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { decodeUtf8 } from '../text/decode.js';
import { isInside } from '../tree/paths.js';
import { VIRTUAL_HOME } from '../tree/workspace.js';
import type { Whereabouts } from './attribute.js';
import { Definitions, describedLength, type KnownDefinition, squeeze, withoutEnding } from './definitions.js';
import { Candidates } from './segments.js';

export const definitionsOf = perObject(
  ({ workspace, selection }: StagedFiles) => new Definitions(workspace.view, selection),
);

/**
 * An entry that no definition accounts for is the client's own. `ownTexts` are those of them that name their file, and
 * so cannot come from a file of the repository that has the same words.
 */
export function attributeAdditions(
  stage: StagedFiles,
  where: Whereabouts,
  [driver, stdout]: [Driver, string],
  request: ModelRequest,
): { entries: ContextEntry[]; ownTexts: string[] } {
  const definitions = definitionsOf(stage);
  const additions = driver.additions?.(request, {
    stdout,
    isDefined: (name) => definitions.named(name).some(({ names }) => names.includes(name)),
    describedLength: (name, text) => Math.max(0, ...definitions.named(name).map((one) => describedLength(one, text))),
  });
  const ownFolders = Object.values(CLIENTS.find(({ id }) => id === driver.id)?.contextFolders ?? {}).flat();
  const taken = new Set<KnownDefinition>();
  /** Below zero for a definition in another client's folder, or in another branch of the tree. */
  const nearness = ({ path }: KnownDefinition) => {
    const found = contextFolderOf(path);
    if (!found || isInside(VIRTUAL_HOME, path)) return 0;
    const isOnPath = [where.cwd, where.target ?? where.cwd].some((place) => isInside(found.owner, place));
    return isOnPath && ownFolders.includes(found.folder) ? found.owner.length : -1;
  };

  function findDefinition({ kind, name, description = '', path }: Addition): KnownDefinition | undefined {
    const { view } = stage.workspace;
    if (path !== undefined) {
      const file = where.toView(path);
      return (
        definitions.all.find((one) => one.path === file) ??
        definitions.all.find((one) => view.realPath(one.path) === view.realPath(file))
      );
    }
    const words = squeeze(withoutEnding(description));
    const rank = (one: KnownDefinition) =>
      describedLength(one, description) * 4096 + nearness(one) - Number(taken.has(one)) * 2048;
    const [best] = definitions
      .named(name)
      .filter((one) => (one.kind === 'agent') === (kind === 'agent'))
      .filter((one) =>
        words === '' ? nearness(one) >= 0 : one.texts.some((text) => text.includes(words.slice(0, 24))),
      )
      .sort((a, b) => rank(b) - rank(a));
    if (best) taken.add(best);
    return best;
  }

  const ownTexts: string[] = [];
  const entries = (additions ?? []).flatMap((addition): ContextEntry[] => {
    if (addition.kind === 'memory') return describeMemory(stage, where.toView(addition.path ?? ''), addition);
    if (addition.kind === 'hook' || addition.kind === 'server') return [describeOutput(stage, where.cwd, addition)];
    const definition = findDefinition(addition);
    if (addition.path && !stage.workspace.view.exists(where.toView(addition.path))) ownTexts.push(addition.text);
    return definition ? [describeEntry(definition, addition)] : [];
  });
  return { entries, ownTexts };
}

function describeEntry(
  { kind, path, key, description: all }: KnownDefinition,
  { name, text, description = '' }: Addition,
): ContextEntry {
  const [sent, whole] = [squeeze(withoutEnding(description)), squeeze(withoutEnding(all))];
  const isCut = sent.length < whole.length && whole.startsWith(sent);
  const lost = isCut ? all.slice(withoutEnding(description).trim().length) : '';
  return {
    kind,
    name,
    path,
    key,
    status: isCut ? 'truncated' : 'listed',
    reason: 'observed',
    text,
    whole: text + (lost && description === '' ? ' ' : '') + lost,
  };
}

/** The client may have been given a stand-in, which has the length of the private file. */
function describeMemory(
  { workspace, original }: StagedFiles,
  path: string,
  { name, text: seen }: Addition,
): ContextEntry[] {
  if (isInside(VIRTUAL_HOME, path) || !workspace.view.isFile(path)) return [];
  const at = Buffer.from(workspace.view.bytes(path)).indexOf(seen);
  const text = at < 0 ? seen : decodeUtf8(original.view.bytes(path).subarray(at, at + Buffer.byteLength(seen)));
  const whole = readText(original.view, path).trim();
  const isCut =
    !squeeze(whole).endsWith(squeeze(text).slice(-200)) || (at >= 0 && whole.startsWith(text) && whole !== text);
  return [
    {
      kind: 'memory',
      name,
      path,
      status: isCut ? 'truncated' : 'loaded',
      reason: 'observed',
      text,
      whole: isCut ? whole : text,
    },
  ];
}

/** A program goes under the nearest settings file that names it. What it printed may be the text of a file. */
function describeOutput(
  { workspace, selection }: StagedFiles,
  cwd: string,
  { kind, name, text, cutFrom }: Addition,
): ContextEntry {
  const { view } = workspace;
  const naming = new RegExp(`["'.]${name.replace(/\W/g, '.')}["'\\]]`, 'i');
  const [path = cwd] = [...selection.paths]
    .filter(
      (one) =>
        /\/\.[^/]+\/(?:hooks\/)?[^/]+\.(?:jsonc?|toml)$|\/(?:\.mcp|hooks|opencode|kilo)\.jsonc?$/.test(one) &&
        naming.test(readText(view, one)),
    )
    .sort((a, b) => Number(isInside(cwd, b)) - Number(isInside(cwd, a)) || a.length - b.length);
  const { segments } = new Candidates(view, selection.paths, selection.instructions).findSegments(Buffer.from(text));
  const inputs = segments.flatMap(({ matches }) => matches[0]?.path ?? []);
  const whole = cutFrom === true ? inputs.map((input) => readText(view, input).trim()).join('\n') : cutFrom;
  return {
    kind,
    name,
    path,
    status: cutFrom ? 'truncated' : 'loaded',
    reason: 'observed',
    text,
    whole: whole || text,
    inputs,
  };
}
