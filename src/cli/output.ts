// Command output. Initializing `process.stdout` takes milliseconds, so it is accessed only when necessary.
import fs from 'node:fs';
import { formatInternalError, getErrorMessage, getStackTrace, isExpectedError } from '../core/errors.ts';

/** Formats `error` as lines for stderr. */
export function describeFailure(error: unknown): string[] {
  const stack = process.env.SKILLVET_DEBUG ? getStackTrace(error).split('\n') : undefined;
  if (isExpectedError(error)) return [`skillvet: ${getErrorMessage(error)}`, ...(stack ?? [])];
  return [
    `skillvet: ${formatInternalError(error)}`,
    ...(stack ?? ['To get the stack trace for a bug report, set SKILLVET_DEBUG=1.']),
  ];
}

const STDOUT_FD = 1;

const isTerminal = (): boolean => fs.fstatSync(STDOUT_FD).isCharacterDevice() && process.stdout.isTTY;

export function shouldUseColor(): boolean {
  const { NO_COLOR, FORCE_COLOR, TERM } = process.env;
  return !NO_COLOR && (FORCE_COLOR ? FORCE_COLOR !== '0' : TERM !== 'dumb' && isTerminal());
}

/** A text, or its consecutive chunks. */
export type Output = string | Generator<string>;

/** Returns the number of bytes written, which is less than `bytes.length` only if a non-blocking pipe is full. */
function writeAvailableBytes(bytes: Buffer): number {
  let offset = 0;
  try {
    while (offset < bytes.length) offset += fs.writeSync(STDOUT_FD, bytes, offset);
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code !== 'EAGAIN') throw error;
  }
  return offset;
}

export function writeStdout(output: Output): void {
  const openStream = (): NodeJS.WriteStream => process.stdout.on('error', () => undefined);
  // A Windows console needs the stream's conversion from UTF-8.
  let stream = isTerminal() ? openStream() : undefined;
  try {
    for (const chunk of typeof output === 'string' ? [output] : output) {
      const bytes = Buffer.from(chunk);
      const offset = stream ? 0 : writeAvailableBytes(bytes);
      if (offset < bytes.length) (stream ??= openStream()).write(bytes.subarray(offset));
    }
  } catch (error) {
    // A reader such as `head` closed the pipe.
    if ((error as NodeJS.ErrnoException).code !== 'EPIPE') throw error;
  }
}

export interface CommandResult {
  output: Output;
  /** Written separately, so that stdout contains exactly one document. */
  stderrLines?: string[];
  exitCode: 0 | 1 | 2;
}
