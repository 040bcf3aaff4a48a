// What a request holds beside the instruction files, and parts for the drivers that find it.
import type { ModelRequest } from './exchange.js';
import { fieldsOf } from './json.js';

export interface Addition {
  /** A command is listed as a skill. */
  kind: 'skill' | 'agent' | 'hook' | 'server' | 'memory';
  name: string;
  /** Exactly as it stands in the request. Of an entry, that is its name and description without any path. */
  text: string;
  /** Of an entry: the part that its definition supplied, or nothing. */
  description?: string;
  /** The file that the request names for it. */
  path?: string;
  /** Set when the request says that it is cut: all of the text, where the client reports that, or else true. */
  cutFrom?: string | true;
}

export interface AdditionContext {
  /** All that the client printed, where it tells of its hooks and servers. */
  stdout: string;
  /** How much of the start of a text a definition of that name accounts for, in whole lines. */
  describedLength(name: string, text: string): number;
  /** Whether a definition gives itself exactly this name. */
  isDefined(name: string): boolean;
}

export interface LineSyntax {
  /** What the list follows. */
  heading: string;
  /** A global expression for what stands before a description. Its first group is the name. */
  head: RegExp;
  /** What the client writes where a definition has no description. */
  stock?: RegExp;
}

/** A description may run over many lines and look like more entries, so only its definition shows where it ends. */
export function listLineEntries(
  kind: 'skill' | 'agent',
  texts: readonly string[],
  { heading, head, stock }: LineSyntax,
  { describedLength, isDefined }: AdditionContext,
): Addition[] {
  const lists = texts.flatMap((text) => (heading === '' ? text : text.split(heading).slice(1)));
  return lists.flatMap((list) => {
    const entries: Addition[] = [];
    let end = 0;
    for (const match of list.matchAll(head)) {
      const { index } = match;
      if (index < end) continue;
      const [start, name] = widenName(match, isDefined);
      if (end > 0 && list.slice(end, index).trimEnd().includes('\n\n')) break;
      const rest = list.slice(index + start.length);
      const [line = ''] = rest.split('\n', 1);
      const isBare = start === start.trimEnd() || stock?.test(line);
      const description = isBare ? '' : rest.slice(0, describedLength(name, rest));
      const shown = description || line;
      end = index + start.length + shown.length;
      if (description || line.trim() === '' || stock?.test(line))
        entries.push({ kind, name, text: start + shown, description });
    }
    return entries;
  });
}

/** The start of an entry, and its name. A name may hold the mark that stands between a name and a description. */
function widenName(
  { 0: start, 1: name = '', index, input }: RegExpExecArray,
  isDefined: AdditionContext['isDefined'],
): [start: string, name: string] {
  const before = start.slice(0, start.lastIndexOf(name));
  const mark = start.slice(before.length + name.length);
  const [line = ''] = input.slice(index + before.length).split('\n', 1);
  const parts = mark === '' ? [] : line.split(mark).slice(0, -1);
  const longest = parts.map((_, at) => parts.slice(0, at + 1).join(mark)).findLast(isDefined) ?? name;
  return [before + longest + mark, longest];
}

const XML_ENTRY =
  /<skill>\s*(<name>\s*([\s\S]*?)\s*<\/name>\s*<description>([\s\S]*?)<\/description>)\s*(?:<location>\s*(.*?)\s*<\/location>\s*)?<\/skill>/g;

/** The entries of `<available_skills>`, the form that most clients share. */
export function listXmlEntries(texts: readonly string[], stock?: RegExp): Addition[] {
  return texts.flatMap((text) =>
    [...text.matchAll(XML_ENTRY)].map(
      ([, entry = '', name = '', description = '', place = '']): Addition => ({
        kind: 'skill',
        name: unescapeXml(name),
        text: entry,
        description: stock?.test(description.trim()) ? '' : description,
        ...(place.startsWith('/') && { path: unescapeXml(place) }),
      }),
    ),
  );
}

export function unescapeXml(text: string): string {
  const marks: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'", '#39': "'" };
  return text.replace(/&(amp|lt|gt|quot|apos|#39);/g, (_, name: string) => marks[name] ?? '');
}

/** One addition for each match of a global expression with the groups `name` and `text`. */
export function listOutputs(
  kind: 'hook' | 'server',
  texts: readonly string[],
  frame: RegExp,
  usualName = '',
): Addition[] {
  return texts.flatMap((one) =>
    [...one.matchAll(frame)].map(({ groups: { name = usualName, text = '' } = {} }) => ({ kind, name, text })),
  );
}

/** The descriptions in a request's declarations of tools, each with the name of its tool or its parameter. */
export function listDeclarations({ body }: ModelRequest): { name: string; text: string }[] {
  const visit = (value: unknown, key: string): { name: string; text: string }[] => {
    if (typeof value !== 'object' || value === null) return [];
    const { name = key, description: text } = fieldsOf(value);
    const inner = Object.entries(value).flatMap(([innerKey, one]) => visit(one, innerKey));
    return typeof text === 'string' ? [{ name: String(name), text }, ...inner] : inner;
  };
  const { tools, input } = fieldsOf(body);
  return visit([tools, ...[input].flat().map((item) => fieldsOf(item).tools)], '');
}

export function declarationsOf(request: ModelRequest, name: string): string[] {
  return listDeclarations(request).flatMap((one) => (one.name === name ? one.text : []));
}
