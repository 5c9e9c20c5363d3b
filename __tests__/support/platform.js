import { test } from '@jest/globals';

/** `test`, but skipped on Windows with the reason in its title: `testOnUnix('needs mkfifo')(title, run)`. */
export const testOnUnix = (reason) =>
  process.platform === 'win32' ? (title, run) => test.skip(`${title} (${reason})`, run) : test;
