/** An expected error that aborts the run. Its message is user-facing and is printed without a stack trace. */
export class RunError extends Error {}

export const getErrorMessage = (error: unknown): string => (error instanceof Error ? error.message : String(error));

export class GitError extends RunError {
  readonly status: number | null;

  constructor(message: string, status: number | null) {
    super(message);
    this.status = status;
  }
}

/** System call errors, such as a full disk, are not bugs. */
export const isExpectedError = (error: unknown): boolean =>
  error instanceof RunError || (error instanceof Error && 'syscall' in error);

/** Formats a thrown `error` that is not a `RunError`. */
export const formatInternalError = (error: unknown): string =>
  `This is a bug in skillvet, not a problem in your files: ${getErrorMessage(error)}`;

export const getStackTrace = (error: unknown): string => (error instanceof Error && error.stack) || String(error);
