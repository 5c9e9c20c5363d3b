import { formatInternalError, getStackTrace, RunError } from './core/errors.ts';
import { logAnnotation, logDebug, redactTokens } from './github/runner/log.ts';
import { writeJobSummary, writeOutputs } from './github/runner/results.ts';
import { formatMarkdownMessage } from './reporters/markdown/escape.ts';

/** Imports the Action dynamically, because the toolkit parses the event payload at import time and can throw. */
const importActionModule = () =>
  import('./github/run.ts').catch((error: unknown) => {
    throw error instanceof SyntaxError ? new RunError(`The event is not valid JSON: ${error.message}`) : error;
  });

try {
  const { runAction } = await importActionModule();
  process.exitCode = (await runAction()) ? 0 : 1;
} catch (error) {
  const reason = error instanceof RunError ? error.message : formatInternalError(error);
  if (!(error instanceof RunError)) logDebug(getStackTrace(error));
  logAnnotation(
    'error',
    error instanceof RunError ? reason : `${reason} Re-run with debug logging for the stack trace.`,
  );
  writeOutputs({ verdict: 'fail' });
  writeJobSummary(`### ❌ skillvet could not run\n\n${formatMarkdownMessage(redactTokens(reason))}\n`);
  process.exitCode = 1;
}
