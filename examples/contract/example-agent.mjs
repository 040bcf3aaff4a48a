#!/usr/bin/env node
// A whole agent in one file, behind the `adapter run` interface. Copy it, and replace loadInstructions and askModel
// with calls to your own agent.
//
//   briefed contract run --trials 1 --adapter example-agent.mjs --out evidence
import { createHash, randomUUID } from 'node:crypto';
import { existsSync, readFileSync, writeFileSync } from 'node:fs';
import { join, posix } from 'node:path';
import { parseArgs } from 'node:util';

const names = ['repo', 'launch', 'target', 'prompt', 'trace-dir'];
const { values } = parseArgs({
  allowPositionals: true,
  options: Object.fromEntries(names.map((name) => [name, { type: 'string' }])),
});
const { BRIEFED_MODEL_URL: url, BRIEFED_MODEL: model, BRIEFED_MODEL_KEY: key } = process.env;

/** The AGENTS.md of each directory from the root down to the launch. */
function loadInstructions() {
  const parts = values.launch === '.' ? [] : values.launch.split('/');
  return [[], ...parts.map((_, index) => parts.slice(0, index + 1))]
    .map((dir) => posix.join(...dir, 'AGENTS.md'))
    .filter((path) => existsSync(join(values.repo, path)))
    .map((path) => ({ path, bytes: readFileSync(join(values.repo, path)) }));
}

/** One turn. This agent only notes the commands that the model asks for, and runs none, so it never does the task. */
async function askModel(instructions) {
  const parameters = { type: 'object', properties: { command: { type: 'string' } }, required: ['command'] };
  const response = await fetch(`${url}/chat/completions`, {
    method: 'POST',
    headers: { authorization: `Bearer ${key}`, 'content-type': 'application/json' },
    body: JSON.stringify({
      model,
      messages: [
        { role: 'system', content: instructions.map(({ bytes }) => bytes.toString()).join('\n\n') },
        { role: 'user', content: readFileSync(values.prompt, 'utf8') },
      ],
      tools: [{ type: 'function', function: { name: 'shell', description: 'Runs a shell command.', parameters } }],
    }),
  });
  if (!response.ok) throw new Error(`the language model answered ${response.status}`);
  return response.json();
}

const instructions = loadInstructions();
const answer = url ? await askModel(instructions) : null;
const message = answer?.choices[0].message;

// Write each event where the agent really loads the file. A list made afterwards from the disk proves nothing.
const events = instructions.map(({ path, bytes }) => ({
  path,
  sha256: createHash('sha256').update(bytes).digest('hex'),
}));
const outputs = {
  'invocation.json': { tool_version: '1.0.0', model: answer ? model : null, session_id: randomUUID() },
  'loader.raw': events.map((event) => `${JSON.stringify(event)}\n`).join(''),
  'model.raw': answer ?? '',
  'behavior.json': {
    tool_calls: (message?.tool_calls ?? []).map((call) => ({
      name: call.function.name,
      input: call.function.arguments,
    })),
    final_text: message?.content ?? null,
  },
  'task-outcome.json': {},
  'enforcement.json': { status: 'not_exercised' },
  'usage.json': { input_tokens: answer?.usage?.prompt_tokens, output_tokens: answer?.usage?.completion_tokens },
};
for (const [name, value] of Object.entries(outputs)) {
  writeFileSync(join(values['trace-dir'], name), typeof value === 'string' ? value : JSON.stringify(value));
}
