import fs from 'node:fs';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { getErrorMessage, RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';

const TERMINATION_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/**
 * Writes a temporary file and renames it atomically, so a full disk or a crash leaves either the old or the new
 * content.
 */
function replaceFile(file: string, bytes: Buffer): void {
  const temporaryPath = `${file}.${process.pid}.tmp`;
  try {
    fs.accessSync(file, fs.constants.W_OK);
    const { mode, uid, gid } = fs.statSync(file);
    fs.writeFileSync(temporaryPath, bytes, { flag: 'wx' });
    const temporaryStats = fs.statSync(temporaryPath);
    if (temporaryStats.uid === uid && temporaryStats.gid === gid) {
      fs.chmodSync(temporaryPath, mode);
      fs.renameSync(temporaryPath, file);
    } else {
      // Only root could change the temporary file's owner, so write in place. Writing the temporary file proved that
      // there is enough disk space.
      fs.rmSync(temporaryPath);
      fs.writeFileSync(file, bytes);
    }
  } catch (error) {
    fs.rmSync(temporaryPath, { force: true });
    throw new RunError(`Cannot write ${quoteText(file, 300)}: ${getErrorMessage(error)}.`);
  }
}

/** Preserves each file's owner and mode. Signals are handled between files, so no temporary file is left behind. */
export async function replaceFiles(files: readonly { file: string; bytes: Buffer }[]): Promise<void> {
  const forwardSignal = (signal: NodeJS.Signals): void => void process.kill(process.pid, signal);
  for (const signal of TERMINATION_SIGNALS) process.once(signal, forwardSignal);
  try {
    for (const { file, bytes } of files) {
      replaceFile(file, bytes);
      await nextTurn();
    }
  } finally {
    for (const signal of TERMINATION_SIGNALS) process.off(signal, forwardSignal);
  }
}
