// Keeps the session of one project in step with the disk and with the open documents.
import { isDeepStrictEqual } from 'node:util';
import { Session, type SessionOptions } from '../engine/session.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { DirectoryWatcher, hasPathOrAncestor } from './watcher.ts';

const GIT_DIRECTORY_CONTENT = /(?:^|\/)\.git\//;
/** Merges the events of one save or checkout into one listing. */
const MIN_RELOAD_DELAY_MS = 50;
/** The delay as a multiple of the last listing's duration, which limits the CPU share of listings during a build. */
const RELOAD_DELAY_FACTOR = 3;

export interface ProjectSource {
  /** Equal for the files of one project. */
  id: string;
  /** A real path. */
  root: string;
  /** The directory that contains all of the project's files, relative to `root`. */
  baseDirectory: string;
  /** Lists the files on disk. */
  loadOptions: () => Promise<SessionOptions>;
}

export interface ProjectListener {
  /** Called after a change on disk that can affect findings. */
  onDiskChange: () => void;
  onWatchError: (error: unknown) => void;
}

interface LoadedSession {
  session: Session;
  options: SessionOptions;
  /** The texts that were passed to `session.updateFile`, by path. */
  overlays: ReadonlyMap<string, string>;
}

const hasSameEntries = (a: Snapshot, b: Snapshot): boolean =>
  a.entries.size === b.entries.size &&
  a.entries.entries().every(([path, { kind }]) => b.entries.get(path)?.kind === kind);

export class Project {
  readonly source: ProjectSource;
  private readonly listener: ProjectListener;
  private readonly watcher: DirectoryWatcher;
  /** Undefined before the first listing, and after one that failed. */
  private loaded: LoadedSession | undefined;
  private changedPaths = new Set<string>();
  private reloadTimer: NodeJS.Timeout | undefined;
  private reloadDelayMs = MIN_RELOAD_DELAY_MS;
  private lastTask: Promise<unknown> = Promise.resolve();
  private isClosed = false;

  constructor(source: ProjectSource, listener: ProjectListener) {
    this.source = source;
    this.listener = listener;
    this.watcher = new DirectoryWatcher(source.root, source.baseDirectory, {
      onChange: (path, isContentChange) => {
        this.recordDiskChange(path, isContentChange);
      },
      onError: listener.onWatchError,
    });
  }

  /** Calls `runTask` with a session whose overlay is exactly `overlays`, a map from path to text. */
  useSession<T>(overlays: ReadonlyMap<string, string>, runTask: (session: Session) => Promise<T>): Promise<T> {
    return this.enqueueTask(async () => {
      const loaded = this.loaded ?? (await this.reloadSession());
      for (const path of new Set([...loaded.overlays.keys(), ...overlays.keys()])) {
        if (loaded.overlays.get(path) !== overlays.get(path)) loaded.session.updateFile(path, overlays.get(path));
      }
      loaded.overlays = overlays;
      return runTask(loaded.session);
    });
  }

  /** Schedules a listing, after which the files at or under `path` are read again. */
  recordDiskChange(path: string, isContentChange: boolean): void {
    const isUnlistedFileEdit = isContentChange && this.loaded?.options.head.entries.has(path) === false;
    if (isUnlistedFileEdit || GIT_DIRECTORY_CONTENT.test(path)) return;
    this.changedPaths.add(path);
    this.scheduleReload();
  }

  close(): void {
    this.isClosed = true;
    clearTimeout(this.reloadTimer);
    this.watcher.close();
  }

  private enqueueTask<T>(runTask: () => Promise<T>): Promise<T> {
    const result = this.lastTask.then(runTask);
    this.lastTask = result.catch(() => undefined);
    return result;
  }

  private scheduleReload(): void {
    this.reloadTimer ??= setTimeout(() => {
      // After a failure, the next review repeats the listing and reports the error.
      this.enqueueTask(() => {
        this.reloadTimer = undefined;
        return this.reloadSession();
      }).catch(this.listener.onDiskChange);
    }, this.reloadDelayMs);
  }

  private async reloadSession(): Promise<LoadedSession> {
    const { loaded: previous, changedPaths } = this;
    this.loaded = undefined;
    this.changedPaths = new Set();
    const startTime = performance.now();
    const options = await this.source.loadOptions();
    // A file can be created after the listing, but before its directory is watched.
    if (!this.isClosed && this.watcher.updateWatchers(options.head.entries.keys(), changedPaths)) this.scheduleReload();
    this.reloadDelayMs = Math.max(MIN_RELOAD_DELAY_MS, (performance.now() - startTime) * RELOAD_DELAY_FACTOR);

    const isReusable = previous && isDeepStrictEqual({ ...previous.options, head: 0 }, { ...options, head: 0 });
    if (!isReusable) {
      this.loaded = { session: new Session(options), options, overlays: new Map() };
      if (previous || changedPaths.size > 0) this.listener.onDiskChange();
      return this.loaded;
    }
    this.loaded = { ...previous, options };
    if (applyDiskChanges(previous, options.head, changedPaths)) this.listener.onDiskChange();
    return this.loaded;
  }
}

/** Updates `session` from `options.head` to `head`. Returns false if no listed file changed. */
function applyDiskChanges(
  { session, options }: LoadedSession,
  head: Snapshot,
  changedPaths: ReadonlySet<string>,
): boolean {
  if (!hasSameEntries(options.head, head)) {
    session.updateHead(head);
    return true;
  }
  const editedPaths = head.entries
    .keys()
    .filter((path) => hasPathOrAncestor(changedPaths, path))
    .toArray();
  session.reloadFiles(head, editedPaths);
  return editedPaths.length > 0;
}
