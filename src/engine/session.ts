import { buildArtifacts } from '../artifacts/build.ts';
import { listKnownSecretValues } from '../artifacts/secrets.ts';
import type { Finding } from '../core/finding.ts';
import { SessionState } from '../core/session-state.ts';
import { maskCredentials } from '../core/text/credentials.ts';
import { OverlaySnapshot } from '../snapshot/overlay.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { type CheckResult, computeCheckResult } from './check-result.ts';
import { collectChangedPairs } from './diff/changed-files.ts';
import { IncrementalRepository } from './incremental/repository.ts';
import { type FixedFile, fixFile } from './lint/fix-file.ts';
import { type CheckOptions, discoverRepository, type LoadedRepository, loadRepository } from './load-repository.ts';
import { buildFileOutline, type FileOutline } from './outline.ts';
import type { Report } from './report/report.ts';

export type SessionOptions = Omit<CheckOptions, 'base'>;

/** Whether a line of `after` that is not in `before` contains a credential. */
function rewritesCredential({ before, after }: FixedFile, knownValues: readonly string[]): boolean {
  const originalLines = new Set(before.toString().split('\n'));
  const maskedLines = maskCredentials(after.toString(), knownValues).split('\n');
  return after
    .toString()
    .split('\n')
    .some((line, index) => !originalLines.has(line) && line !== maskedLines[index]);
}

/**
 * Reviews one repository, and owns the caches and budgets. Requests run one at a time, each with fresh budgets. Paths
 * are relative to the repository root, with symlinks resolved.
 */
export class Session {
  private options: SessionOptions;
  private readonly weakStores = new Map<object, unknown>();
  private readonly overlayContents = new Map<string, Buffer>();
  /** The paths passed to `updateFile` that `repository` does not reflect yet. */
  private readonly pendingPaths = new Set<string>();
  private repository: IncrementalRepository | undefined;
  private lastRequest: Promise<unknown> = Promise.resolve();

  constructor(options: SessionOptions) {
    this.options = options;
  }

  /** Reviews the head with its overlay, as a change against `base` if given. */
  review(base?: CheckOptions['base']): Promise<CheckResult> {
    return this.runRequest(async () => computeCheckResult(await this.loadRepository(base), this.options.requirements));
  }

  /** Returns the files that safe fixes change, with their new content. With `base`, fixes only changed files. */
  computeFixes(base?: CheckOptions['base']): Promise<FixedFile[]> {
    return this.runRequest(async () => {
      const { policy, head, revisions, pairs } = await this.loadRepository(base);
      const files = revisions
        ? (await collectChangedPairs(pairs, revisions)).changedPairs.flatMap((pair) => pair.head?.file ?? [])
        : pairs.flatMap((pair) => pair.head ?? []);
      const fixedFiles: FixedFile[] = [];
      for (const file of files) {
        const fixedFile = fixFile(file, head, policy.config);
        if (fixedFile) fixedFiles.push(fixedFile);
      }
      return fixedFiles;
    });
  }

  /**
   * Overlays `text` on the file at `path`, which need not exist. If `text` is undefined, removes the overlay and reads
   * the file from the head again, as after it is closed in an editor or changed on disk.
   */
  updateFile(path: string, text: string | undefined): void {
    if (text === undefined) this.overlayContents.delete(path);
    else this.overlayContents.set(path, Buffer.from(text));
    this.pendingPaths.add(path);
  }

  /** Replaces the head, as after files are created or deleted on disk. Keeps the overlay. */
  updateHead(head: Snapshot): void {
    this.options = { ...this.options, head };
    this.repository = undefined;
  }

  /** Like `updateHead` for a `head` with the same files, of which only `paths` have changed. Keeps the other results. */
  reloadFiles(head: Snapshot, paths: readonly string[]): void {
    this.options = { ...this.options, head };
    for (const path of paths) this.pendingPaths.add(path);
  }

  /** Returns the findings that `review()` locates in `path`. Lints only the files that can have such findings. */
  async lintFile(path: string): Promise<Finding[]> {
    return (await this.reviewFile(path)).findings;
  }

  /** Like `lintFile`, but also returns the report entries of `path`, with their grades and token counts. */
  reviewFile(path: string): Promise<Pick<Report, 'findings' | 'skills' | 'files'>> {
    return this.runRequest(async () => {
      const { report } = await this.reviewOwners(path);
      const isAtPath = (entry: { path: string }): boolean => entry.path === path;
      return {
        findings: report.findings.filter(isAtPath),
        skills: report.skills.filter(isAtPath),
        files: report.files.filter(isAtPath),
      };
    });
  }

  /** Returns the capabilities that the file at `path` declares, with their spans. */
  outlineFile(path: string): Promise<FileOutline> {
    return this.runRequest(async () => {
      const { head, report, knownValues } = await this.reviewOwners(path);
      const files = head.files.filter((file) => file.path === path);
      const skill = report.skills.find((entry) => entry.path === path);
      return buildFileOutline(await buildArtifacts(files, head), skill, knownValues);
    });
  }

  /**
   * Like `computeFixes`, for only the file at `path`. Returns undefined if it has no safe fix, or if a fixed line
   * contains a credential.
   */
  computeFileFixes(path: string): Promise<FixedFile | undefined> {
    return this.runRequest(async () => {
      const { head, policy, knownValues } = await this.reviewOwners(path);
      const fixedFiles = head.files.flatMap((file) => (file.path === path && fixFile(file, head, policy.config)) || []);
      return fixedFiles.find((fixedFile) => !rewritesCredential(fixedFile, knownValues));
    });
  }

  /** Reviews the files that can have a finding in `path`. `knownValues` are the credentials that the review detected. */
  private async reviewOwners(path: string): Promise<LoadedRepository & { report: Report; knownValues: string[] }> {
    const { loaded, ownerPaths } = await this.applyPendingUpdates().loadOwners(path);
    const { report } = await computeCheckResult(loaded, this.options.requirements, ownerPaths);
    return { ...loaded, report, knownValues: listKnownSecretValues() };
  }

  private runRequest<T>(runTask: () => Promise<T>): Promise<T> {
    const result = this.lastRequest.then(() => new SessionState(this.weakStores).run(runTask));
    // The caller handles a rejection, which must not fail later requests.
    this.lastRequest = result.catch(() => undefined);
    return result;
  }

  private async loadRepository(base: CheckOptions['base']): Promise<LoadedRepository> {
    const { options, overlayContents } = this;
    const head = overlayContents.size > 0 ? new OverlaySnapshot(options.head, overlayContents) : options.head;
    return loadRepository(await discoverRepository({ ...options, head, base }));
  }

  private applyPendingUpdates(): IncrementalRepository {
    const { options, overlayContents } = this;
    this.repository ??= new IncrementalRepository(options, new OverlaySnapshot(options.head, overlayContents));
    this.repository.setSource(options.head);
    for (const path of this.pendingPaths) this.repository.updateFile(path, overlayContents.get(path));
    this.pendingPaths.clear();
    return this.repository;
  }
}
