// Publishes the diagnostics of every open document after each change, since one file can affect another's findings.
import { setTimeout as sleep } from 'node:timers/promises';
import { isDeepStrictEqual } from 'node:util';
import type { Diagnostic, PublishDiagnosticsParams } from 'vscode-languageserver';
import { createFailureDiagnostic, toDiagnostic } from './diagnostics.ts';
import type { DocumentStore } from './documents.ts';

/** Long enough for the connection to dispatch a message that arrived while a review blocked the event loop. */
const DISPATCH_DELAY_MS = 2;

export class DiagnosticPublisher {
  private readonly store: DocumentStore;
  private readonly sendDiagnostics: (params: PublishDiagnosticsParams) => void;
  private readonly published = new Map<string, PublishDiagnosticsParams>();
  private changeCount = 0;
  private isRunning = false;

  constructor(store: DocumentStore, sendDiagnostics: (params: PublishDiagnosticsParams) => void) {
    this.store = store;
    this.sendDiagnostics = sendDiagnostics;
  }

  /** Discards the result of a review in progress, and reviews every open document again. */
  invalidateDiagnostics(): void {
    this.changeCount++;
    if (!this.isRunning) void this.publishUntilCurrent();
  }

  clearDiagnostics(uri: string): void {
    this.published.delete(uri);
    this.sendDiagnostics({ uri, diagnostics: [] });
  }

  private async publishUntilCurrent(): Promise<void> {
    this.isRunning = true;
    for (let handledCount; handledCount !== this.changeCount;) {
      handledCount = this.changeCount;
      await sleep(DISPATCH_DELAY_MS);
      await this.publishAll(handledCount);
    }
    this.isRunning = false;
  }

  /** Stops as soon as `this.changeCount` differs from `expectedCount`. */
  private async publishAll(expectedCount: number): Promise<void> {
    for (const { uri, version } of this.store.listDocuments()) {
      if (this.changeCount !== expectedCount) return;
      const params = { uri, version, diagnostics: await this.computeDiagnostics(uri) };
      await sleep(DISPATCH_DELAY_MS);
      if (this.changeCount !== expectedCount) return;
      if (isDeepStrictEqual(params, this.published.get(uri))) continue;
      this.published.set(uri, params);
      this.sendDiagnostics(params);
    }
  }

  private async computeDiagnostics(uri: string): Promise<Diagnostic[]> {
    try {
      const diagnostics = await this.store.runRequest(uri, async ({ session, path, source }) =>
        (await session.lintFile(path)).map((finding) => toDiagnostic(finding, source)),
      );
      return diagnostics ?? [];
    } catch (error) {
      return [createFailureDiagnostic(error)];
    }
  }
}
