/**
 * A program, as CommonJS source, that types prompts into one session of a client over the Agent Client Protocol. It
 * takes the prompts as JSON, then the client's command line, and prints each prompt with its answer as a line of JSON.
 */
export const DIALOGUE_SOURCE = `
const { spawn } = require('node:child_process');
const { createInterface } = require('node:readline');
const [prompts, program, ...args] = process.argv.slice(2);
const client = spawn(program, args, { stdio: ['pipe', 'pipe', 'inherit'] }).on('exit', () => process.exit(1));
const send = (message) => client.stdin.write(JSON.stringify({ jsonrpc: '2.0', ...message }) + '\\n');
let [serial, answer, settle] = [0, '', null];

createInterface({ input: client.stdout }).on('line', (line) => {
  if (!line.startsWith('{')) return;
  const { id, method, params, result, error } = JSON.parse(line);
  if (params?.update?.sessionUpdate === 'agent_message_chunk') answer += params.update.content.text ?? '';
  if (id === undefined) return;
  if (method) return send({ id, error: { code: -32601, message: 'not offered' } });
  if (!error) return settle(result);
  console.error(error.message);
  client.kill('SIGKILL');
});

function ask(method, params) {
  send({ id: ++serial, method, params });
  return new Promise((resolve) => (settle = resolve));
}

(async () => {
  await ask('initialize', { protocolVersion: 1, clientCapabilities: {} });
  const { sessionId } = await ask('session/new', { cwd: process.cwd(), mcpServers: [] });
  for (const text of JSON.parse(prompts)) {
    answer = '';
    await ask('session/prompt', { sessionId, prompt: [{ type: 'text', text }] });
    console.log(JSON.stringify({ prompt: text, answer }));
  }
  client.kill('SIGKILL');
  process.stdout.write('', () => process.exit(0));
})();
`;
