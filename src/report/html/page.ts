// The frame that every report shares. A page needs no other file, and its policy lets it load none.

import { createHash } from 'node:crypto';
import { VERSION } from '../../version.js';
import type { MapData } from './map-types.js';
import { type HtmlContent, html, Markup, type Tone } from './markup.js';
import { STYLE } from './style.js';

/** The code in `browser/`, which the build bundles. */
declare const PAGE_SCRIPT: string;

export interface Section {
  id: string;
  title: string;
  /** One line under the title. */
  lead?: HtmlContent;
  body: HtmlContent;
}

export interface Figure {
  value: string;
  label: string;
  tone?: Tone;
}

export interface Page {
  command: string;
  /** The absolute path of the repository. Only its name is shown. */
  root: string;
  headline: string;
  lead: HtmlContent;
  figures: readonly Figure[];
  sections: readonly (Section | null)[];
  map: MapData | null;
}

export function renderPage({ command, root, headline, lead, figures, map, ...page }: Page): string {
  const name = root.split(/[\\/]/).findLast(Boolean) ?? root;
  const sections = page.sections.filter((section) => section !== null);
  const digest = createHash('sha256').update(PAGE_SCRIPT).digest('base64');
  const data = JSON.stringify(map).replace(
    /#(?=#(?:vso)?\[)|[<\p{Cc}\u200E\u200F\u2028-\u202E\u2066-\u2069]/gu,
    (found) => `\\u${found.charCodeAt(0).toString(16).padStart(4, '0')}`,
  );
  return html`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'sha256-${digest}'; base-uri 'none'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>${name} · briefed ${command}</title>
<style>${new Markup(STYLE)}</style>
</head>
<body>
<header class="top">
<span class="brand"><span class="logo" aria-hidden="true"><i></i><i></i><i></i></span>briefed <span class="soft">${command}</span></span>
<span class="repository">${name}</span>
<nav aria-label="Sections">${sections.map(({ id, title }) => html`<a href="#${id}">${title}</a>`)}</nav>
<button id="theme" type="button" class="quiet" hidden></button>
</header>
<main>
<div class="hero">
<div><h1>${headline}</h1><p class="soft">${lead}</p></div>
<dl class="figures">${figures.map(({ value, label, tone }) => html`<div class="${tone}"><dt>${label}</dt><dd>${value}</dd></div>`)}</dl>
</div>
${sections.map((section) => html`<section id="${section.id}"><div class="heading"><h2>${section.title}</h2><p class="soft">${section.lead}</p></div>${section.body}</section>\n`)}
</main>
<footer class="soft">Written by briefed ${VERSION}. Tokens are estimates, at four bytes each.</footer>
<script id="data" type="application/json">${new Markup(data)}</script>
<script>${new Markup(PAGE_SCRIPT)}</script>
</body>
</html>
`.source;
}
