// Usage: MODEL_URL=http://localhost:11434/v1 MODEL=name node main.mjs <root> <request> [--allow-delete]
// The answer goes to stdout, and the trace to stderr. MODEL_API_KEY is sent if it is set.
import { parseArgs } from 'node:util';
import { createOpenAICompatible } from '@ai-sdk/openai-compatible';
import { runAgent } from './agent.mjs';

const { MODEL_URL, MODEL, MODEL_API_KEY } = process.env;
const { values, positionals } = parseArgs({
  options: { cwd: { type: 'string' }, 'allow-delete': { type: 'boolean' } },
  allowPositionals: true,
});
const [root, request] = positionals;
if (!MODEL_URL || !MODEL || !request) {
  console.error('usage: MODEL_URL=<url> MODEL=<name> node main.mjs <root> <request> [--cwd <dir>] [--allow-delete]');
  process.exit(2);
}

const provider = createOpenAICompatible({ name: 'model', baseURL: MODEL_URL, apiKey: MODEL_API_KEY });
const answer = await runAgent({
  model: provider(MODEL),
  root,
  cwd: values.cwd,
  request,
  allow: values['allow-delete'] ? ['read_file', 'delete_file'] : ['read_file'],
  trace: (event) => console.error(JSON.stringify(event)),
});
console.log(answer);
