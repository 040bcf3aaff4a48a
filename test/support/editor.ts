// The language server, driven as an editor drives it. The benchmark uses this too.
import { spawn } from 'node:child_process';
import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { createMessageConnection, StreamMessageReader, StreamMessageWriter } from 'vscode-jsonrpc/node';

export async function startEditor(root, command, env, capabilities = {}) {
  const server = spawn(command[0], [...command.slice(1), 'lsp', '--stdio'], {
    env,
    stdio: ['pipe', 'pipe', 'inherit'],
  });
  const connection = createMessageConnection(
    new StreamMessageReader(server.stdout),
    new StreamMessageWriter(server.stdin),
  );
  const uriOf = (path) => pathToFileURL(join(root, path)).href;
  const [published, versions, waiting] = [new Map(), new Map(), new Set()];
  connection.onRequest('client/registerCapability', () => null);
  connection.onNotification('textDocument/publishDiagnostics', (message) => {
    published.set(message.uri, message);
    for (const wake of waiting) wake();
  });
  connection.listen();
  await connection.sendRequest('initialize', { processId: process.pid, rootUri: uriOf('.'), capabilities });
  await connection.sendNotification('initialized', {});

  /** Resolves with a file's diagnostics, once a message about that file satisfies `holds`. */
  const until = (path, holds) =>
    new Promise((resolve) => {
      const look = () => {
        const message = published.get(uriOf(path));
        if (!message || !holds(message.diagnostics, message)) return;
        waiting.delete(look);
        resolve(message.diagnostics);
      };
      waiting.add(look);
      look();
    });
  return {
    pid: server.pid,
    uriOf,
    until,
    notify: (method, params) => connection.sendNotification(method, params),
    ask: (method, path, params = {}) =>
      connection.sendRequest(`textDocument/${method}`, { textDocument: { uri: uriOf(path) }, ...params }),
    /** Opens a file with a text, or changes its text. It resolves with the diagnostics of that very text. */
    async type(path, text) {
      const version = (versions.get(path) ?? 0) + 1;
      versions.set(path, version);
      const textDocument = { uri: uriOf(path), version };
      await (version === 1
        ? connection.sendNotification('textDocument/didOpen', {
            textDocument: { ...textDocument, languageId: 'markdown', text },
          })
        : connection.sendNotification('textDocument/didChange', { textDocument, contentChanges: [{ text }] }));
      return until(path, (_, message) => message.version === version);
    },
    /** Resolves with the server's exit code. */
    async stop() {
      const ended = new Promise((resolve) => server.on('exit', resolve));
      await connection.sendRequest('shutdown');
      await connection.sendNotification('exit');
      return ended;
    },
  };
}
