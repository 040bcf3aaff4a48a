// Builds elements. Strings become text, never markup.
import { spellHidden } from '../../../text/hidden.js';

export type Child = Node | string | false | null | undefined | readonly Child[];
type Attributes = Record<string, string | number | boolean | undefined | ((event: never) => void)>;
type TagOf<Name> = Name extends `${infer Tag}.${string}` ? Tag : Name;
type ElementOf<Name> = HTMLElementTagNameMap[TagOf<Name> & keyof HTMLElementTagNameMap];

/** `name` is a tag with classes, as in `span.badge.good`. */
export function h<Name extends string>(
  name: Name,
  attributes?: Attributes | null,
  ...children: Child[]
): ElementOf<Name> {
  const [tag = '', ...classes] = name.split('.');
  const element = document.createElement(tag);
  if (classes.length > 0) element.className = classes.join(' ');
  for (const [key, value] of Object.entries(attributes ?? {})) {
    if (typeof value === 'function') element.addEventListener(key.slice(2), value as EventListener);
    else if (value !== false && value !== undefined) element.setAttribute(key, String(value));
  }
  const append = (child: Child): void => {
    if (child instanceof Node) element.append(child);
    else if (typeof child === 'string') element.append(spellHidden(child));
    else if (child) child.forEach(append);
  };
  append(children);
  return element as ElementOf<Name>;
}

export function byId(id: string): HTMLElement {
  return document.getElementById(id) as HTMLElement;
}
