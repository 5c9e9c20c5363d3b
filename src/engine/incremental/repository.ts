import { isAttributesFile } from '../../snapshot/checkout.ts';
import type { OverlaySnapshot } from '../../snapshot/overlay.ts';
import type { Snapshot } from '../../snapshot/snapshot.ts';
import {
  type CheckOptions,
  type DiscoveredRepository,
  discoverRepository,
  type LoadedRepository,
  loadRepository,
} from '../load-repository.ts';
import { DependencyIndex } from './dependency-index.ts';

interface DiscoveryState {
  discovered: DiscoveredRepository;
  /** The files that discovery read: the config, plugin manifests, symlinks and git attributes. */
  inputPaths: ReadonlySet<string>;
  /** False until the index is validated against the discovered load paths. */
  isIndexed: boolean;
}

/** A repository without a base, which repeats only the loading steps that an edit invalidates. */
export class IncrementalRepository {
  private readonly options: CheckOptions;
  private readonly snapshot: OverlaySnapshot;
  private index = new DependencyIndex();
  private discovery: DiscoveryState | undefined;
  private loaded: LoadedRepository | undefined;

  constructor(options: CheckOptions, snapshot: OverlaySnapshot) {
    this.options = { ...options, head: snapshot, base: undefined };
    this.snapshot = snapshot;
  }

  /** `source` must list the same files as the previous one. */
  setSource(source: Snapshot): void {
    this.snapshot.source = source;
  }

  /** Calls `OverlaySnapshot.setContent`, and discards the state that depends on `path`. */
  updateFile(path: string, bytes: Buffer | undefined): void {
    const previousKind = this.snapshot.entries.get(path)?.kind;
    this.snapshot.setContent(path, bytes);
    const changesFileSet = this.snapshot.entries.get(path)?.kind !== previousKind;
    if (changesFileSet || this.discovery?.inputPaths.has(path)) this.discovery = undefined;
    // A tree that converts line endings or encodings has its own copy of the entries.
    this.discovery?.discovered.discoveryResults[0]?.tree.snapshot.refreshEntry?.(path);
    if (changesFileSet || previousKind === 'symlink' || isAttributesFile(path)) this.index = new DependencyIndex();
    this.index.invalidatePath(path);
    this.loaded = undefined;
  }

  async load(): Promise<LoadedRepository> {
    this.discovery ??= await this.discoverFiles();
    return (this.loaded ??= await loadRepository(this.discovery.discovered));
  }

  /** Returns the current repository, and the paths of its reviewed files that can have a finding in `path`. */
  async loadOwners(path: string): Promise<{ loaded: LoadedRepository; ownerPaths: Set<string> }> {
    const discovery = (this.discovery ??= await this.discoverFiles());
    const loaded = await this.load();
    const { head } = loaded.policyScopeFiles ?? loaded;
    if (!discovery.isIndexed) this.index.invalidateLoadPaths(head);
    discovery.isIndexed = true;
    await this.index.indexRevision(head);
    return { loaded, ownerPaths: this.index.collectOwnerPaths(path) };
  }

  private async discoverFiles(): Promise<DiscoveryState> {
    this.snapshot.requestedPaths.clear();
    const discovered = await discoverRepository(this.options);
    return { discovered, inputPaths: new Set(this.snapshot.requestedPaths), isIndexed: false };
  }
}
