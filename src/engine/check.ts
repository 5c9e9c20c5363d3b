// The one-shot entry to the engine; see CONTRIBUTING.md.
import type { CheckResult } from './check-result.ts';
import type { FixedFile } from './lint/fix-file.ts';
import type { CheckOptions } from './load-repository.ts';
import { Session } from './session.ts';

export type { CheckOptions, CheckResult };

export const checkRepository = (options: CheckOptions): Promise<CheckResult> =>
  new Session(options).review(options.base);

/** Returns the files that safe fixes change, with their new content. Does not write to disk. */
export const computeFixedFiles = (options: CheckOptions): Promise<FixedFile[]> =>
  new Session(options).computeFixes(options.base);
