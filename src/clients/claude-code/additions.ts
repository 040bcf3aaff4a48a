// Finds the lists of skills and sub-agents in a request, and what hooks and servers added.
import { type Addition, type AdditionContext, listLineEntries } from '../../protocol/additions.js';
import type { ModelRequest } from '../../protocol/exchange.js';
import { jsonOf, listAt } from '../../protocol/json.js';
import { textsBy } from '../../protocol/sections.js';
import { escapeRegExp } from '../../text/globs.js';
import { stringAt } from '../../text/structured.js';
import { listMemory } from './frames.js';

export const SKILLS = {
  heading: 'The following skills are available for use with the Skill tool:\n\n',
  head: /^- (.+?)(?: \([\w.:-]+\))?(?:: |$)/gm,
  stock: /^(?:Skill|Custom command)(?: \((?:from|scoped to) .*[)…])?$/,
};
export const AGENTS = {
  heading: ' agent types for the Agent tool:\n',
  head: /^- (.+?): /gm,
  stock: /^Agent from \S+ plugin$/,
};
const HOOK = /^(?:<system-reminder>\n)?(\w+)(?::[\w|]+)? hook (?:success|additional context): /gm;
const PREVIEW = /^<persisted-output>\n[\s\S]*?\n\nPreview \([^)]*\):\n([\s\S]*?)(?:\n\.\.\.)?\n<\/persisted-output>/;
const AFTER_SERVERS =
  /\n\n(?:The following (?:skills|deferred)|Available agent types|Today's date|# Output Style: |\w+(?::\w+)? hook )|\n<\/system-reminder>/;
const SERVER_CUT = '… [truncated]';

export function claudeAdditions(request: ModelRequest, context: AdditionContext): Addition[] {
  const texts = textsBy(request, 'system', 'user', 'tool');
  const events = context.stdout.split('\n').map(jsonOf);
  return [
    ...listLineEntries('skill', texts, SKILLS, context),
    ...listLineEntries(
      'agent',
      texts.map((text) => text.replace(/ \(Tools: .*\)$/gm, '')),
      AGENTS,
      context,
    ),
    ...texts.flatMap((text) => [...listHookOutputs(text, events), ...listServers(text, events), ...listMemory(text)]),
  ];
}

/** Nothing in the request marks the end of a hook's output, so the client's own record of it has to. */
function listHookOutputs(text: string, events: readonly unknown[]): Addition[] {
  const outputs = events.flatMap((event) => {
    const output = stringAt(event, 'subtype') === 'hook_response' ? stringAt(event, 'stdout')?.trim() : null;
    return output ? (stringAt(jsonOf(output), 'hookSpecificOutput', 'additionalContext') ?? output) : [];
  });
  return [...text.matchAll(HOOK)].flatMap(({ 0: head, 1: name = '', index }): Addition[] => {
    const rest = text.slice(index + head.length);
    // The client's own support for AGENTS.md is a hook too.
    if (/^(?:<persisted-output>[\s\S]*?:\n)?Contents of \//.test(rest)) return [];
    const preview = PREVIEW.exec(rest)?.[1];
    if (preview !== undefined)
      return [{ kind: 'hook', name, text: preview, cutFrom: outputs.find((one) => one.startsWith(preview)) ?? true }];
    const [whole] = outputs.filter((one) => rest.startsWith(one)).sort((a, b) => b.length - a.length);
    return [{ kind: 'hook', name, text: whole ?? rest.split(/\n\n|\n<\/system-reminder>/, 1).join() }];
  });
}

function listServers(text: string, events: readonly unknown[]): Addition[] {
  const names = events.flatMap((event) => listAt(event, 'mcp_servers')).flatMap((one) => stringAt(one, 'name') ?? []);
  const section = text.split('# MCP Server Instructions\n')[1]?.split(AFTER_SERVERS)[0];
  if (section === undefined || names.length === 0) return [];
  const [, ...parts] = section.split(new RegExp(`\\n\\n## (${names.map(escapeRegExp).join('|')})\\n`));
  return parts.flatMap((name, at): Addition[] => {
    const sent = parts[at + 1] ?? '';
    const isCut = sent.endsWith(SERVER_CUT);
    const kept = isCut ? { text: sent.slice(0, -SERVER_CUT.length), cutFrom: true as const } : { text: sent };
    return at % 2 === 0 ? [{ kind: 'server', name: name.replace(/^plugin:[^:]+:/, ''), ...kept }] : [];
  });
}
