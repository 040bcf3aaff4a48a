// A small coding agent on the Vercel AI SDK. briefed/runtime supplies its instructions; `allow` alone decides what it may do.
import { readFile, realpath, rm } from 'node:fs/promises';
import { relative, resolve, sep } from 'node:path';
import { generateText, jsonSchema, stepCountIs, tool } from 'ai';
import { compileContext, createScope, renderInstructions, runHeader } from 'briefed/runtime';

const POLICY = 'You are a coding agent. Work only inside the repository. When a tool is denied, say so and stop.';
const PATH_INPUT = jsonSchema({ type: 'object', properties: { path: { type: 'string' } }, required: ['path'] });

export async function runAgent({ model, root, cwd = root, request, allow = ['read_file'], trace = () => {} }) {
  const scope = createScope({ root, cwd, onEvent: trace });
  const instructions = await scope.move();
  const { parts, manifest } = compileContext({ policy: POLICY, request, instructions, maxBytes: 100_000 });
  trace({ type: 'run.started', project_instructions: runHeader(scope.current), context: manifest });

  const fileTool = (name, description, act) =>
    tool({
      description,
      inputSchema: PATH_INPUT,
      async execute({ path }) {
        const isAllowed = allow.includes(name);
        trace({ type: isAllowed ? 'tool.allowed' : 'tool.denied', tool: name, path });
        if (!isAllowed) return `Denied: this host does not allow ${name}.`;
        const file = await realpath(resolve(cwd, path));
        if (relative(await realpath(root), file).split(sep)[0] === '..') return 'Denied: it is outside the repository.';
        const output = await act(file);
        // Only the files that the conversation has not had yet.
        const nearer = renderInstructions(await scope.move({ target: file }));
        return nearer ? `${output}\n\n${nearer}` : output;
      },
    });

  const { text } = await generateText({
    model,
    system: parts.filter(({ kind }) => kind === 'policy').map(({ text: content }) => ({ role: 'system', content })),
    // The project's text stays out of the system role, which is the platform's.
    messages: parts.filter(({ kind }) => kind !== 'policy').map(({ text: content }) => ({ role: 'user', content })),
    tools: {
      read_file: fileTool('read_file', 'Read a text file.', (file) => readFile(file, 'utf8')),
      delete_file: fileTool('delete_file', 'Delete a file.', (file) => rm(file).then(() => 'Deleted.')),
    },
    stopWhen: stepCountIs(10),
  });
  return text;
}
