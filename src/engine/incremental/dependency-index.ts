import { isDeepStrictEqual } from 'node:util';
import type { Artifact } from '../../artifacts/artifact.ts';
import { buildWithReadPaths } from '../../artifacts/build.ts';
import type { ReviewedFile, Revision } from '../../hosts/revision.ts';

/** The files of a batch share their script resolution, so an edit to one script invalidates the whole batch. */
const BATCH_SIZE = 16;

interface IndexEntry {
  /** The load paths of each reviewed file at the entry's path. */
  loadPaths: ReviewedFile['loadPaths'][];
  /** The files in which the reviewed file can have findings. */
  inputPaths: ReadonlySet<string>;
  /** The files that script resolution read for the batch. An edit to one can change `inputPaths`. */
  readPaths: ReadonlySet<string>;
  /** True if the file runs commands, whose scripts can depend on the settings' `env`. */
  dependsOnEnvironment: boolean;
  /** True if the file has injected commands, which the settings can allow, deny or disable. */
  dependsOnSettings: boolean;
}

const listInputPaths = ({ inputs, file }: Artifact): string[] => [
  ...inputs.values().map(({ path }) => path),
  ...file.loadPaths.flatMap(({ entry }) => entry?.manifest.path ?? []),
];

const listEnvironmentVariables = (settingsByProject: Revision['settings']): unknown[] =>
  [...settingsByProject].flatMap(([project, { env }]) => Object.entries(env).map((variable) => [project, variable]));

/** Maps the path of each reviewed file to the files that it depends on. */
export class DependencyIndex {
  private readonly entries = new Map<string, IndexEntry>();
  private settings: Revision['settings'] = new Map();

  /** Removes the entries that an edit to `path` can change. */
  invalidatePath(path: string): void {
    this.removeEntries(({ readPaths }) => readPaths.has(path));
    this.entries.delete(path);
  }

  /** Removes the entries of the files that `revision` loads differently, as after an edit to a manifest. */
  invalidateLoadPaths({ files }: Revision): void {
    const filesByPath = Map.groupBy(files, ({ path }) => path);
    for (const [path, entry] of this.entries) {
      const loadPaths = filesByPath.get(path)?.map((file) => file.loadPaths);
      if (!isDeepStrictEqual(entry.loadPaths, loadPaths)) this.entries.delete(path);
    }
  }

  /** Adds an entry for each file of `revision` that has none. */
  async indexRevision(revision: Revision): Promise<void> {
    if (!isDeepStrictEqual(this.settings, revision.settings)) this.removeEntries((entry) => entry.dependsOnSettings);
    if (!isDeepStrictEqual(listEnvironmentVariables(this.settings), listEnvironmentVariables(revision.settings))) {
      this.removeEntries((entry) => entry.dependsOnEnvironment);
    }
    this.settings = revision.settings;
    const missingFiles = revision.files.filter(({ path }) => !this.entries.has(path));
    const fileGroups = [...Map.groupBy(missingFiles, ({ path }) => path).values()];
    for (let start = 0; start < fileGroups.length; start += BATCH_SIZE) {
      await this.indexFiles(fileGroups.slice(start, start + BATCH_SIZE).flat(), revision);
    }
  }

  /** Returns the paths of the reviewed files that can have a finding in `path`. */
  collectOwnerPaths(path: string): Set<string> {
    const ownerPaths = new Set<string>();
    for (const [ownerPath, { inputPaths }] of this.entries) if (inputPaths.has(path)) ownerPaths.add(ownerPath);
    return ownerPaths;
  }

  private removeEntries(isStale: (entry: IndexEntry) => boolean): void {
    for (const [path, entry] of this.entries) if (isStale(entry)) this.entries.delete(path);
  }

  private async indexFiles(files: readonly ReviewedFile[], revision: Revision): Promise<void> {
    const { artifacts, readPaths } = await buildWithReadPaths(files, revision);
    for (const [path, group] of Map.groupBy(artifacts, (artifact) => artifact.path)) {
      const capabilities = group.flatMap((artifact) => artifact.capabilities);
      const runsCommands = capabilities.some(({ analysis }) => analysis);
      this.entries.set(path, {
        loadPaths: group.map(({ file }) => file.loadPaths),
        inputPaths: new Set(group.flatMap(listInputPaths)),
        readPaths: runsCommands ? readPaths : new Set(),
        dependsOnEnvironment: runsCommands,
        dependsOnSettings: capabilities.some(({ kind }) => kind === 'command'),
      });
    }
  }
}
