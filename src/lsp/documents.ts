// Assigns each open document to a project, and runs requests on the project's session.
import fs from 'node:fs';
import path from 'node:path';
import { fileURLToPath } from 'node:url';
import type { TextDocument } from 'vscode-languageserver-textdocument';
import { LIMITS } from '../core/limits.ts';
import type { Session } from '../engine/session.ts';
import { readDiskEntry } from '../snapshot/disk.ts';
import { isInsideDirectory, toRelativePath } from '../snapshot/disk-paths.ts';
import { Project, type ProjectListener, type ProjectSource } from './project.ts';
import { BOM, SourceText } from './source-text.ts';

/** Returns the project of `file`, which need not exist. Both parameters are real paths. */
export type ProjectResolver = (file: string, workspaceDirectory: string | undefined) => ProjectSource | undefined;

export interface ReviewRequest {
  session: Session;
  /** The document's real path, relative to the project root. */
  path: string;
  source: SourceText;
}

interface DocumentLocation {
  project: Project;
  path: string;
  hasBomOnDisk: boolean;
}

interface OpenDocument {
  document: TextDocument;
  /** True once the client has sent a text that starts with a byte order mark. Most clients omit it. */
  includesBom: boolean;
  /** Undefined until it is resolved; null for a document outside any project. */
  location: DocumentLocation | null | undefined;
  source: SourceText | undefined;
}

/** Resolves the symlinks in the longest prefix of `file` that exists. */
function resolveRealPath(file: string): string {
  if (fs.existsSync(file)) return fs.realpathSync.native(file);
  const parent = path.dirname(file);
  return parent === file ? file : path.join(resolveRealPath(parent), path.basename(file));
}

/** Returns undefined if `uri` does not name a local file, as `untitled:` and `git:` do not. */
function findFilePath(uri: string): string | undefined {
  try {
    return fileURLToPath(uri);
  } catch {
    return undefined;
  }
}

function getSourceText(open: OpenDocument, { hasBomOnDisk }: DocumentLocation): SourceText {
  return (open.source ??= new SourceText(open.document, hasBomOnDisk && !open.includesBom));
}

export class DocumentStore {
  private readonly resolveProject: ProjectResolver;
  private readonly listener: ProjectListener;
  /** By URI, with the most recently edited last. */
  private readonly documents = new Map<string, OpenDocument>();
  private readonly projects = new Map<string, Project>();
  private workspaceUris: readonly string[] = [];

  constructor(resolveProject: ProjectResolver, listener: ProjectListener) {
    this.resolveProject = resolveProject;
    this.listener = listener;
  }

  /** Lists the open documents, the most recently edited first. */
  listDocuments(): TextDocument[] {
    return Array.from(this.documents.values(), ({ document }) => document).reverse();
  }

  updateDocument(document: TextDocument): void {
    const previous = this.documents.get(document.uri);
    const includesBom = previous?.includesBom === true || document.getText().startsWith(BOM);
    this.documents.delete(document.uri);
    this.documents.set(document.uri, { document, includesBom, location: previous?.location, source: undefined });
  }

  closeDocument(uri: string): void {
    this.documents.delete(uri);
  }

  updateWorkspaceUris(addedUris: readonly string[], removedUris: readonly string[] = []): void {
    this.workspaceUris = [...this.workspaceUris.filter((uri) => !removedUris.includes(uri)), ...addedUris];
    this.resetLocations();
  }

  /** Handles the client's notification that the file at `uri` changed on disk. */
  recordDiskChange(uri: string, isContentChange: boolean): void {
    const file = findFilePath(uri);
    if (file === undefined) return;
    // The file itself may be a symlink that changed, or a symlink to the file that changed.
    const files = [resolveRealPath(file), path.join(resolveRealPath(path.dirname(file)), path.basename(file))];
    for (const project of this.projects.values()) {
      const { root } = project.source;
      for (const changedFile of files.filter((candidate) => isInsideDirectory(root, candidate))) {
        project.recordDiskChange(toRelativePath(root, changedFile), isContentChange);
      }
    }
  }

  /** Calls `runTask` for the current text of `uri`. Returns undefined if it is closed or outside any project. */
  async runRequest<T>(uri: string, runTask: (request: ReviewRequest) => Promise<T>): Promise<T | undefined> {
    const open = this.documents.get(uri);
    const location = open && this.getLocation(open);
    if (!location) return undefined;
    const overlays = new Map<string, string>();
    // If several URIs resolve to one file, the last entry applies.
    for (const other of [...this.documents.values(), open]) {
      const otherLocation = this.getLocation(other);
      if (otherLocation?.project !== location.project) continue;
      overlays.set(otherLocation.path, getSourceText(other, otherLocation).text);
    }
    const source = getSourceText(open, location);
    return location.project.useSession(overlays, (session) => runTask({ session, path: location.path, source }));
  }

  /** A change on disk can retarget a symlink, create a repository or remove a byte order mark. */
  private resetLocations(): void {
    for (const open of this.documents.values()) open.location = open.source = undefined;
  }

  private getLocation(open: OpenDocument): DocumentLocation | null {
    if (open.location === undefined) open.location = this.resolveLocation(open.document.uri);
    return open.location;
  }

  private resolveLocation(uri: string): DocumentLocation | null {
    const rawPath = findFilePath(uri);
    if (rawPath === undefined) return null;
    const file = resolveRealPath(rawPath);
    const [outermostDirectory] = this.workspaceUris
      .flatMap((workspaceUri) => findFilePath(workspaceUri) ?? [])
      .map(resolveRealPath)
      .filter((directory) => isInsideDirectory(directory, file))
      .sort();
    const source = this.resolveProject(file, outermostDirectory);
    if (!source) return null;
    const content = readDiskEntry(file, 'file', LIMITS.fileBytes);
    return {
      project: this.projects.get(source.id) ?? this.openProject(source),
      path: toRelativePath(source.root, file),
      hasBomOnDisk: typeof content !== 'string' && content.toString('utf8', 0, Buffer.byteLength(BOM)) === BOM,
    };
  }

  /** A project stays loaded after its last document is closed, until another project is opened. */
  private openProject(source: ProjectSource): Project {
    const openDocuments = [...this.documents.values()];
    const usedProjects = new Set(openDocuments.map(({ location }) => location?.project));
    // Other documents with unresolved locations may still belong to a loaded project.
    const canClose = openDocuments.filter(({ location }) => location === undefined).length === 1;
    for (const [id, project] of this.projects) {
      if (!canClose || usedProjects.has(project)) continue;
      project.close();
      this.projects.delete(id);
    }
    const project = new Project(source, {
      ...this.listener,
      onDiskChange: () => {
        this.resetLocations();
        this.listener.onDiskChange();
      },
    });
    this.projects.set(source.id, project);
    return project;
  }
}
