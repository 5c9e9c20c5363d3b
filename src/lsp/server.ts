// The language server's protocol handlers.
import {
  type ClientCapabilities,
  createConnection,
  DidChangeWatchedFilesNotification,
  FileChangeType,
  LSPErrorCodes,
  MarkupKind,
  ResponseError,
  type ServerCapabilities,
  TextDocuments,
  TextDocumentSyncKind,
  type WorkspaceFolder,
} from 'vscode-languageserver/node';
import { TextDocument } from 'vscode-languageserver-textdocument';
import { VERSION } from '../core/version.ts';
import { CODE_ACTION_KINDS, listCodeActions } from './code-actions.ts';
import { formatErrorMessage } from './diagnostics.ts';
import { DocumentStore, type ProjectResolver, type ReviewRequest } from './documents.ts';
import { computeHover } from './hover.ts';
import { DiagnosticPublisher } from './publisher.ts';

const SERVER_CAPABILITIES: ServerCapabilities = {
  textDocumentSync: { openClose: true, change: TextDocumentSyncKind.Incremental, save: true },
  hoverProvider: true,
  codeActionProvider: { codeActionKinds: CODE_ACTION_KINDS },
  workspace: { workspaceFolders: { supported: true, changeNotifications: true } },
};

const listUris = (directories: readonly WorkspaceFolder[]): string[] => directories.map(({ uri }) => uri);

/** Serves the protocol on stdin and stdout. The process exits when the client says so or closes stdin. */
export function startServer(resolveProject: ProjectResolver): void {
  const connection = createConnection(process.stdin, process.stdout);
  const documents = new TextDocuments(TextDocument);
  let client: ClientCapabilities = {};

  const logError = (error: unknown): void => {
    connection.console.error(formatErrorMessage(error));
  };
  const store = new DocumentStore(resolveProject, {
    onDiskChange() {
      publisher.invalidateDiagnostics();
    },
    onWatchError(error) {
      connection.console.warn(`Some changes on disk may be missed. ${formatErrorMessage(error)}`);
    },
  });
  const publisher = new DiagnosticPublisher(store, (params) => void connection.sendDiagnostics(params).catch(logError));

  /** Rejects the request if the document changes before it is answered. An engine error yields an empty result. */
  async function answerRequest<T>(uri: string, runTask: (request: ReviewRequest) => Promise<T>): Promise<T | null> {
    const version = documents.get(uri)?.version;
    const result = await store.runRequest(uri, runTask).catch(logError);
    if (documents.get(uri)?.version === version) return result ?? null;
    throw new ResponseError(LSPErrorCodes.ContentModified, 'The document changed during the request.');
  }

  // oxlint-disable-next-line typescript/no-deprecated -- A client without `workspaceFolders` sends only `rootUri`.
  connection.onInitialize(({ capabilities, workspaceFolders, rootUri }) => {
    client = capabilities;
    store.updateWorkspaceUris(workspaceFolders ? listUris(workspaceFolders) : rootUri ? [rootUri] : []);
    return { capabilities: SERVER_CAPABILITIES, serverInfo: { name: 'skillvet', version: VERSION } };
  });
  connection.onInitialized(() => {
    if (client.workspace?.workspaceFolders) {
      connection.workspace.onDidChangeWorkspaceFolders(({ added, removed }) => {
        store.updateWorkspaceUris(listUris(added), listUris(removed));
        publisher.invalidateDiagnostics();
      });
    }
    // The client's watchers can work where the server's do not, as on a network file system.
    if (client.workspace?.didChangeWatchedFiles?.dynamicRegistration) {
      const options = { watchers: [{ globPattern: '**/*' }] };
      connection.client.register(DidChangeWatchedFilesNotification.type, options).catch(logError);
    }
  });
  connection.onDidChangeWatchedFiles(({ changes }) => {
    for (const { uri, type } of changes) store.recordDiskChange(uri, type === FileChangeType.Changed);
  });
  connection.onHover(({ textDocument, position }) => {
    const supportsMarkdown = client.textDocument?.hover?.contentFormat?.includes(MarkupKind.Markdown);
    const markupKind = supportsMarkdown ? MarkupKind.Markdown : MarkupKind.PlainText;
    return answerRequest(textDocument.uri, (request) => computeHover(position, markupKind, request));
  });
  connection.onCodeAction((params) => {
    const supportsVersionedEdits = client.workspace?.workspaceEdit?.documentChanges === true;
    return answerRequest(params.textDocument.uri, (request) =>
      listCodeActions(params, { ...request, supportsVersionedEdits }),
    );
  });

  documents.onDidChangeContent(({ document }) => {
    store.updateDocument(document);
    publisher.invalidateDiagnostics();
  });
  documents.onDidSave(({ document }) => {
    store.recordDiskChange(document.uri, false);
  });
  documents.onDidClose(({ document }) => {
    store.closeDocument(document.uri);
    publisher.clearDiagnostics(document.uri);
    publisher.invalidateDiagnostics();
  });
  documents.listen(connection);
  connection.listen();
}
