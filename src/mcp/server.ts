// Four commands as tools for an agent. They change nothing in the repository, run no client, and quote no private file.
import { McpServer } from '@modelcontextprotocol/server';
import { StdioServerTransport } from '@modelcontextprotocol/server/stdio';
import { z } from 'zod';
import { checkClaims } from '../api/check.js';
import { diff } from '../api/diff.js';
import { explain } from '../api/explain.js';
import { why } from '../api/why.js';
import { STATES, TRIGGERS } from '../briefing/types.js';
import { inspect } from '../check/inspect.js';
import { errorMessage, misuse } from '../errors.js';
import { renderCheck } from '../report/check/text.js';
import { renderDiff } from '../report/diff/text.js';
import { renderExplanation } from '../report/explain/text.js';
import type { Terminal } from '../report/terminal.js';
import { renderWhy } from '../report/why.js';
import { printableJson } from '../text/printable.js';
import { diskStore } from '../tree/disk.js';
import { isInside, toNativePath, toViewPath } from '../tree/paths.js';
import { FileView } from '../tree/view.js';
import { openWorkingTree } from '../tree/workspace.js';
import { VERSION } from '../version.js';

const PAGE: Terminal = { width: 120, color: false };
const READ_ONLY = { readOnlyHint: true, idempotentHint: true, openWorldHint: false };

const COMMON = {
  dir: z.string().default('.').describe("A directory, from the repository's root."),
  client: z
    .string()
    .optional()
    .describe('Ids with commas between them, such as codex,claude-code. By default, those in use.'),
  format: z.enum(['text', 'json']).default('text').describe('The JSON is complete, and can be very long.'),
};
const SITUATION = {
  ...COMMON,
  target: z.string().optional().describe("A file that the agent goes on to touch, from the repository's root."),
  trigger: z.enum(TRIGGERS).optional().describe('How it touches the target. By default, read.'),
  state: z.enum(STATES).optional().describe('Whose context is asked about. By default, fresh.'),
};

export async function serveTools(nativeDir: string): Promise<void> {
  const { root } = openWorkingTree(nativeDir).workspace;
  const server = new McpServer({ name: 'briefed', version: VERSION });

  function offer<Shape extends typeof COMMON, Result extends object>(
    name: string,
    description: string,
    shape: Shape,
    run: (options: z.output<z.ZodObject<Shape>>) => Promise<Result>,
    render: (result: Result) => string,
  ): void {
    const inputSchema: z.ZodType<Record<string, unknown>> = z.strictObject(shape);
    server.registerTool(name, { description, inputSchema, annotations: READ_ONLY }, async (options) => {
      try {
        const paths = ['dir', 'target'].flatMap((key) =>
          key in options ? [[key, confine(root, String(options[key]))]] : [],
        );
        const result = await run({ ...options, ...Object.fromEntries(paths) });
        if (options.format === 'text') return { content: [{ type: 'text', text: render(result) }] };
        return { content: [{ type: 'text', text: printableJson(result) }], structuredContent: { ...result } };
      } catch (error) {
        return { content: [{ type: 'text', text: errorMessage(error) }], isError: true };
      }
    });
  }

  offer(
    'explain',
    'Predicts which instruction files and skills each coding agent receives when it is launched in a directory.',
    SITUATION,
    explain,
    (result) => renderExplanation(result, PAGE),
  );
  offer(
    'why',
    'Finds where a rule is written, and says which coding agents receive that line.',
    { words: z.string().describe('Some words of the rule, in their order.'), ...SITUATION },
    why,
    (result) => renderWhy(result, PAGE),
  );
  offer(
    'check',
    'Finds instructions that are cut, hidden, stale or in conflict. Run it after you edit AGENTS.md, CLAUDE.md, a rule or a skill.',
    { ...COMMON, base: z.string().optional().describe('Report only what is new since this revision, such as HEAD.') },
    // The command would first finish an interrupted change, and that writes.
    async (options) => (await inspect(options, checkClaims)).result,
    (result) => renderCheck(result, { notes: false }, PAGE),
  );
  offer(
    'diff',
    'Shows what coding agents are told differently after a change. By default it compares the working tree with HEAD.',
    {
      ...COMMON,
      base: z.string().default('HEAD').describe('The revision to compare with.'),
      head: z.string().optional().describe('The other revision. By default, the working tree.'),
    },
    diff,
    (result) => renderDiff(result, PAGE),
  );
  await server.connect(new StdioServerTransport());
}

/** The native path of a place in the repository. A link that leads out of it is refused too. */
function confine(root: string, typed: string): string {
  const path = toViewPath(typed, root);
  if (!isInside(root, new FileView(diskStore()).realPath(path)))
    throw misuse(`${typed} is outside the repository, and these tools answer only for that`);
  return toNativePath(path);
}
