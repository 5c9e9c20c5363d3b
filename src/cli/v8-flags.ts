// Tunes V8 for a short-lived process. No flag affects a result.
import { getCompileCacheDir } from 'node:module';
import { setFlagsFromString } from 'node:v8';

let pendingImportCount = 0;

/**
 * Calls `importModules`, under the same flags in every run, because V8 rejects cached code that was compiled under
 * others. Disables lazy compilation meanwhile, because Node caches only the code that is compiled at load time.
 */
export async function importEngine<T>(importModules: () => Promise<T>): Promise<T> {
  // By default, V8 compiles a pattern to bytecode for its first search, and again to machine code for its second.
  setFlagsFromString('--regexp-tier-up-ticks=0');
  if (getCompileCacheDir() === undefined) return importModules();
  if (pendingImportCount++ === 0) setFlagsFromString('--no-lazy');
  const modules = await importModules();
  if (--pendingImportCount === 0) setFlagsFromString('--lazy');
  return modules;
}

/** On a large run, V8 grows the young generation to over 100 MB, which only adds page-mapping time. */
export function limitYoungGeneration(): void {
  setFlagsFromString('--semi-space-growth-factor=1');
}
