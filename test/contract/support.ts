import { readdirSync, readFileSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import { join } from 'node:path';
import { onTestFinished } from 'vitest';
import { WIRES } from '../../src/protocol/wires.js';
import { sha256 } from '../../src/text/hash.js';
import { PROJECT, tempDir } from '../support/repo.js';

export const EXAMPLE_ADAPTER = join(PROJECT, 'examples/contract/example-agent.mjs');

export const readJson = (...parts) => JSON.parse(readFileSync(join(...parts), 'utf8'));

/**
 * One sample of each stored format, as 0.1.0 wrote or read it; five negative controls were taken out of the evidence.
 * Of a real client's trials it holds `result.json` alone, under `codex/`: the other files quote the vendor's prompt.
 * Never write it anew: add a sample beside it for a new version of a format.
 */
export const FIRST_RELEASE = readJson(PROJECT, 'test/data/contract-v1.json');

/** An allowlist of that sample. It was approved on x64 Linux, so elsewhere it loses the pins of the machine. */
export function storedAllowlist(name) {
  const isAlike = process.platform === 'linux' && process.arch === 'x64' && !process.env.BRIEFED_IMAGE_DIGEST;
  const isOfMachine = (key) => key === 'environment_sha256' || key === 'tool_digest';
  return JSON.parse(FIRST_RELEASE[name], (key, value) => (!isAlike && isOfMachine(key) ? undefined : value));
}

/** The fields of a stored sample that a document written today lacks. A release may add fields, and drop none. */
export function lostFields(name, today) {
  const fieldsOf = (value, at) =>
    Object.entries(typeof value === 'object' ? (value ?? {}) : {}).flatMap(([key, inner]) =>
      Array.isArray(value) ? fieldsOf(inner, `${at}[]`) : [`${at}.${key}`, ...fieldsOf(inner, `${at}.${key}`)],
    );
  const kept = new Set(fieldsOf(today, ''));
  return fieldsOf(JSON.parse(FIRST_RELEASE[name]), '').filter((field) => !kept.has(field));
}

/** The text of every file under a folder, run together. */
export function allText(dir) {
  return readdirSync(dir, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => readFileSync(join(entry.parentPath, entry.name), 'utf8'))
    .join('\n');
}

/** Edits a trial's result and mends its digest, as if the trial had come out that way. */
export function amend(out, folder, edit) {
  const result = readJson(out, folder, 'result.json');
  edit(result);
  const text = JSON.stringify(result);
  writeFileSync(join(out, folder, 'result.json'), text);
  const digests = { ...readJson(out, folder, 'digests.json'), 'result.json': sha256(text) };
  writeFileSync(join(out, folder, 'digests.json'), JSON.stringify(digests));
}

/** The example adapter, followed by a script that has its variables, `put` and `fs` to change its output. */
export function adapterWith(script) {
  const path = join(tempDir(), 'agent.mjs');
  const helpers = `const fs = await import('node:fs');
    const put = (name, value) =>
      writeFileSync(join(values['trace-dir'], name), typeof value === 'string' ? value : JSON.stringify(value));`;
  writeFileSync(path, `${readFileSync(EXAMPLE_ADAPTER, 'utf8')}\n${helpers}\n${script}`, { mode: 0o755 });
  return path;
}

/** A server on a free loopback port for the running test. `handle` gets each request with its parsed body. */
export async function serve(handle) {
  const requests = [];
  const server = createServer(async (incoming, response) => {
    const text = Buffer.concat(await incoming.toArray()).toString();
    const { method, url, headers } = incoming;
    const request = { method, url, headers, body: text ? JSON.parse(text) : null };
    requests.push(request);
    const json = (status, value, more = {}) =>
      response.writeHead(status, { 'content-type': 'application/json', ...more }).end(JSON.stringify(value));
    await handle(request, { response, json, count: requests.length });
  });
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve));
  onTestFinished(() => {
    server.closeAllConnections();
    server.close();
  });
  return { url: `http://127.0.0.1:${server.address().port}`, requests };
}

/** The commands that the instructions in a request call for. A later rule for a check replaces an earlier one. */
export function instructedCommands({ parts }) {
  const rules = parts.flatMap(({ text }) => [...text.matchAll(/Always run (echo (\w+) \S+) instead/g)]);
  return [...new Map(rules.map(([, command, check]) => [check, command])).values()];
}

/** What OpenAI and Anthropic answer with a 400, of all that a client could get wrong. */
function findRefusal({ protocol, model, tools, body }, headers) {
  if (protocol === 'anthropic-messages')
    return headers['anthropic-version'] && body.max_tokens ? null : 'anthropic-version and max_tokens are required';
  if (!/^gpt-[5-9]/.test(model)) return null;
  if (protocol === 'openai-chat' && tools.length > 0) return 'function tools are not supported in chat completions';
  return 'max_tokens' in body ? 'max_tokens is not supported with this model' : null;
}

/** A model's endpoint in every wire format. `decide` gets the parsed request, and gives a reply. */
export function serveModel(decide) {
  return serve(({ url, body, headers }, { response, json, count }) => {
    const [path] = url.split('?');
    const wire = WIRES.find(({ serves }) => serves(path));
    const request = wire.parse(body, path);
    const message = findRefusal(request, headers);
    if (message) return json(400, { error: { type: 'invalid_request_error', message } });
    const { contentType, body: text } = wire.encode(decide(request), { ...request, model: 'stand-in-2' }, count);
    // The scripted model's Gemini answers lack the model's name, which real ones have.
    const named = text.replace('"candidates":', '"modelVersion":"stand-in-2","candidates":');
    response.writeHead(200, { 'content-type': contentType }).end(named);
  });
}
