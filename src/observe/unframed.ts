import { readText } from '../clients/model/parts.js';
import { isInstructionLike } from '../clients/names.js';
import type { ModelRequest } from '../protocol/exchange.js';
import { splitFrontmatter } from '../text/frontmatter.js';
import type { FileView } from '../tree/view.js';
import { align } from './align.js';
import type { Match } from './segments.js';

/** A shorter text could be in a client's own prompt by chance. */
const LEAST_LENGTH = 16;

/**
 * A net under the drivers: the instruction files whose text is in a request and in none of the `accounted` texts.
 * Without it, a release that changed its framing would seem to load nothing. Identical files come as one group.
 */
export function findUnframed(
  view: FileView,
  paths: Iterable<string>,
  request: ModelRequest,
  accounted: readonly string[],
): Match[][] {
  const prompt = request.parts
    .filter(({ role }) => role === 'system' || role === 'user')
    .map(({ text }) => text)
    .join('\n');
  const byBody = new Map<string, Match[]>();
  for (const path of paths) {
    if (!isInstructionLike(path) || view.size(path) > prompt.length * 4) continue;
    const text = readText(view, path);
    const body = text.slice(splitFrontmatter(text)?.end ?? 0).trim();
    if (body.length < LEAST_LENGTH || !prompt.includes(body) || accounted.some((known) => known.includes(body)))
      continue;
    const alignment = align(view.bytes(path), Buffer.from(prompt.includes(text.trim()) ? text : body), 0);
    byBody.set(body, [...(byBody.get(body) ?? []), { path, alignment }]);
  }
  const bodies = [...byBody.keys()];
  return [...byBody]
    .filter(([body]) => !bodies.some((other) => other !== body && other.includes(body)))
    .sort(([a], [b]) => prompt.indexOf(a) - prompt.indexOf(b))
    .map(([, matches]) => matches);
}
