// HTML that is safe by construction: whatever is put into a template is escaped, unless it is markup already.
import { printableBlock } from '../../text/printable.js';

const ENTITIES: Record<string, string> = { '&': '&amp;', '<': '&lt;', '>': '&gt;', '"': '&quot;', "'": '&#39;' };

export class Markup {
  readonly source: string;

  constructor(source: string) {
    this.source = source;
  }
}

export type HtmlContent = Markup | string | number | false | null | undefined | readonly HtmlContent[];

export function html(strings: TemplateStringsArray, ...values: HtmlContent[]): Markup {
  return new Markup(strings.map((text, at) => text + serialize(values[at])).join(''));
}

export function escapeHtml(text: string): string {
  return printableBlock(text).replace(/[&<>"']/g, (character) => ENTITIES[character] as string);
}

function serialize(content: HtmlContent): string {
  if (content instanceof Markup) return content.source;
  if (typeof content === 'object' && content !== null) return content.map(serialize).join('');
  return content || content === 0 ? escapeHtml(String(content)) : '';
}

/** The colours that carry meaning. Each goes with a word or a sign, never alone. */
export type Tone = 'good' | 'warn' | 'bad' | 'info' | 'mute';

export function badge(tone: Tone, text: string, isSolid = false): Markup {
  return html`<span class="badge ${tone}${isSolid && ' solid'}">${text}</span>`;
}

export function dataTable(heading: readonly HtmlContent[], rows: readonly (readonly HtmlContent[])[]): Markup {
  return html`<div class="card scroll" tabindex="0"><table class="data"><thead><tr>${heading.map((cell) => html`<th scope="col">${cell}</th>`)}</tr></thead><tbody>${rows.map((row) => html`<tr>${row.map((cell) => html`<td>${cell}</td>`)}</tr>`)}</tbody></table></div>`;
}

/** The first few, and the rest behind a fold. */
export function folded(items: readonly Markup[], most: number, summary: (left: number) => string): Markup {
  const rest = items.slice(most);
  return html`${items.slice(0, most)}${rest.length > 0 && html`<details class="more"><summary>${summary(rest.length)}</summary>${rest}</details>`}`;
}
