// The language server. It follows the editor's texts and the disk, and asks the other files here what to answer.
import {
  type ClientCapabilities,
  CodeActionKind,
  createConnection,
  DidChangeWatchedFilesNotification,
  TextDocumentSyncKind,
  TextDocuments,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { errorMessage } from '../errors.js';
import { isInside, toNativePath } from '../tree/paths.js';
import { VERSION } from '../version.js';
import { listActions } from './actions.js';
import { Follower } from './follower.js';
import { describeLine } from './hover.js';
import { listLinks } from './links.js';
import { pathOf } from './places.js';
import { type CheckedRepository, OpenRepository } from './repository.js';

export function serveEditor(input: NodeJS.ReadableStream, output: NodeJS.WritableStream): void {
  const connection = createConnection(input, output);
  const documents = new TextDocuments(TextDocument);
  let abilities: ClientCapabilities = {};
  let folders: string[] = [];
  let followers: Follower[] = [];
  const reportsChanges = () => abilities.workspace?.didChangeWatchedFiles?.dynamicRegistration === true;

  /** Two folders of one repository share a follower. */
  function followFolders(): void {
    const kept = new Map<string, Follower>();
    for (const path of folders.flatMap((uri) => pathOf(uri) ?? [])) {
      try {
        const repository = new OpenRepository(toNativePath(path));
        const known = [...followers, ...kept.values()].find(({ root }) => root === repository.root);
        kept.set(
          repository.root,
          known ?? new Follower(repository, { connection, documents, watches: !reportsChanges() }),
        );
      } catch (error) {
        connection.window.showErrorMessage(`briefed: ${errorMessage(error)}`);
      }
    }
    for (const follower of followers) if (!kept.has(follower.root)) follower.stop();
    followers = [...kept.values()].sort((a, b) => b.root.length - a.root.length);
  }

  const followersOf = (uri: string) => {
    const path = pathOf(uri);
    return path === null
      ? []
      : followers.flatMap((follower) => (isInside(follower.root, path) ? { follower, path } : []));
  };
  async function answer<Result>(
    uri: string,
    ask: (snapshot: CheckedRepository, path: string, follower: Follower) => Result,
  ) {
    const [found] = followersOf(uri);
    const snapshot = await found?.follower.current();
    return found && snapshot ? ask(snapshot, found.path, found.follower) : null;
  }

  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    abilities = capabilities;
    folders = workspaceFolders?.map(({ uri }) => uri) ?? (rootUri ? [rootUri] : []);
    return {
      serverInfo: { name: 'briefed', version: VERSION },
      capabilities: {
        textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
        hoverProvider: true,
        codeActionProvider: { codeActionKinds: [CodeActionKind.QuickFix] },
        documentLinkProvider: {},
        workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
      },
    };
  });
  connection.onInitialized(() => {
    if (reportsChanges())
      connection.client.register(DidChangeWatchedFilesNotification.type, { watchers: [{ globPattern: '**/*' }] });
    if (abilities.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        folders = [...folders.filter((uri) => !removed.some((one) => one.uri === uri)), ...added.map(({ uri }) => uri)];
        followFolders();
      });
    }
    followFolders();
  });

  const onDisk = (uri: string) => {
    for (const { follower, path } of followersOf(uri)) follower.noteChangeOnDisk(path);
  };
  documents.onDidChangeContent(({ document }) => {
    for (const { follower } of followersOf(document.uri)) follower.noteEdit();
  });
  documents.onDidSave(({ document }) => onDisk(document.uri));
  documents.onDidClose(({ document }) => {
    for (const { follower, path } of followersOf(document.uri)) follower.noteClose(path);
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri } of changes) onDisk(uri);
  });

  connection.onHover(({ textDocument, position }) =>
    answer(textDocument.uri, (snapshot, path) => describeLine(snapshot, path, position.line)),
  );
  connection.onDocumentLinks(({ textDocument }) => answer(textDocument.uri, listLinks));
  connection.onCodeAction(({ textDocument, range }) =>
    answer(textDocument.uri, (snapshot, path, follower) =>
      listActions(snapshot, path, range, follower.identify).filter(
        ({ disabled }) => !disabled || abilities.textDocument?.codeAction?.disabledSupport,
      ),
    ),
  );
  documents.listen(connection);
  connection.listen();
}
