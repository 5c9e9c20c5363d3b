// `skillvet lsp`: starts the language server with the same projects and options as `skillvet check`.
import { startServer } from '../lsp/server.ts';
import type { CliArguments } from './arguments.ts';
import { createCheckOptions } from './check-options.ts';
import { loadSnapshots } from './snapshots.ts';
import { findDocumentWorkspace } from './workspace.ts';

export function startLanguageServer(args: CliArguments): void {
  startServer((file, workspaceDirectory) => {
    const workspace = findDocumentWorkspace(file, workspaceDirectory);
    return (
      workspace && {
        id: JSON.stringify(workspace),
        root: workspace.root,
        baseDirectory: workspace.kind === 'home' ? '.claude' : (workspace.paths?.[0] ?? ''),
        loadOptions: async () => createCheckOptions(workspace, await loadSnapshots(workspace, args), args),
      }
    );
  });
}
