import { workspace } from 'vscode';
import { LanguageClient, TransportKind } from 'vscode-languageclient/node';

/** Instructions, and the settings that steer their loaders. The server works out which of these files count. */
const FILES = ['**/*.{md,mdc,markdown,txt,json,jsonc,toml,yaml,yml}', '**/.*{rules,hints,ignore}'];

export async function activate(context) {
  const command = workspace.getConfiguration('briefed').get('path');
  // The client adds `--stdio`. A module is run by the editor's own Node.
  const server = { args: ['lsp'], transport: TransportKind.stdio };
  const client = new LanguageClient(
    'briefed',
    'briefed',
    command ? { ...server, command } : { ...server, module: context.asAbsolutePath('server/cli.js') },
    { documentSelector: FILES.map((pattern) => ({ scheme: 'file', pattern })) },
  );
  context.subscriptions.push(client);
  await client.start();
}
