// Links to a section that its page does not have.
import { readDocument } from '../../diagnosis/source-text.js';
import { perKey } from '../../memo.js';
import { findCode, findHeadings } from '../../text/markdown.js';
import { covers } from '../../text/ranges.js';
import { nearestWord } from '../../text/suggest.js';
import { dirname, relative, resolve } from '../../tree/paths.js';
import type { Document, Fault, RuleContext } from '../rule.js';
import { decodeLink, findMentions } from './mentions.js';
import { spotOf } from './spot.js';
import { isBlueprint } from './weigh.js';

/** Sites and editors make anchors by rules of their own, which agree only on the letters and digits. */
const lettersOf = (anchor: string) => anchor.toLowerCase().replace(/[^a-z0-9\u00C0-\u1FFF\u3040-\uD7FF]/g, '');

export function* findStaleAnchors({ workspace, documents }: RuleContext): Generator<Fault<'stale-path'>> {
  const { view, root } = workspace;
  const anchorsOf = perKey((path: string) => listAnchors(readDocument(workspace, path)));
  const knownIn = perKey((path: string) => new Set(anchorsOf(path).map(lettersOf)));
  for (const document of documents) {
    for (const { path, written, index } of listLinks(document)) {
      const anchor = decodeLink(written.slice(written.indexOf('#') + 1));
      const bases = [dirname(document.path), document.skill ?? root, root];
      const page =
        path === '' ? document.path : bases.map((base) => resolve(base, path)).find((one) => view.isFile(one));
      if (!page || /^(?:|top|L\d.*)$|[<>{}$*:=/]/.test(anchor)) continue;
      const spellings = [anchor, anchor.replace(/-\d+$/, ''), anchor.replace(/^user-content-/, '')];
      if (spellings.some((one) => knownIn(page).has(lettersOf(one)))) continue;
      const near = anchorsOf(page).filter(
        (one) => `-${one}-`.includes(`-${anchor}-`) || `-${anchor}-`.includes(`-${one}-`),
      );
      const meant = near.length === 1 ? near[0] : nearestWord(anchor, anchorsOf(page).slice(0, 200));
      // A component can make sections, and a link within one text sends the agent nowhere else.
      const isMinor =
        path === '' || page.endsWith('.mdx') || document.kind === 'skill-file' || isBlueprint(root, document);
      yield {
        ...spotOf(document, index, written),
        severity: isMinor ? 'note' : 'warning',
        subject: `${path}#${anchor}`,
        alsoQuotes: [page],
        data: { written: `${path}#${anchor}`, ...(meant && { meant: `${relative(root, page)}#${meant}` }) },
        message: `${relative(root, page)} has no section #${anchor}.${meant ? ` It may be #${meant}.` : ''}`,
        remedy: meant ? `If that is the one, write #${meant}.` : 'Correct the anchor, or remove it.',
      };
    }
  }
}

/** The path is empty for a link within the document. */
function listLinks(document: Document): { path: string; written: string; index: number }[] {
  const { text } = document;
  const within = [...text.matchAll(/\]\((#[^\s()]{1,200})\)/g)].filter(
    ({ index }) => !covers(findCode(text).ranges, index),
  );
  return [
    ...findMentions(document).paths.filter(
      ({ form, written }) => (form === 'link' || form === 'code') && /\.mdx?#/.test(written),
    ),
    ...within.map(({ 1: written = '', index }) => ({ path: '', written, index: index + 2 })),
  ];
}

function listAnchors(text: string): string[] {
  const underlined = [...text.matchAll(/^(\S.*)\r?\n(?:=+|-+)[ \t\r]*$/gm)].map(([, title = '']) => title);
  const titles = [...findHeadings(text).map((heading) => heading.text), ...underlined];
  const slugs = titles.map((title) =>
    title
      .replace(/\]\([^()]*\)|\{[^{}]*\}$|<\/?a\b[^<>]*>/g, '')
      .trim()
      .toLowerCase()
      .replace(/[^\w \u00C0-\u1FFF\u3040-\uD7FF-]/g, '')
      .replaceAll(' ', '-'),
  );
  const given = [...text.matchAll(/\b(?:id|name)=["']([^"'\n]+)|\{:? ?#([\w-]+)/g)].map(
    ([, id, custom]) => (id ?? custom) as string,
  );
  return [...slugs, ...given];
}
