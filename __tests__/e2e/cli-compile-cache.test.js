// V8 rejects cached code that was compiled under other flags, and Node then writes it again.
import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import {
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  runSkillvet,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

test('runs inside and outside git share the compile cache', () => {
  const files = { [SKILL]: formatSkillText() };
  const cacheDirectory = createScratchDirectory();
  const runAndListCache = (cwd) => {
    expect(runSkillvet(cwd, [], { NODE_COMPILE_CACHE: cacheDirectory }).status).toBe(0);
    return fs
      .globSync('*/*', { cwd: cacheDirectory })
      .map((name) => `${name} ${fs.statSync(path.join(cacheDirectory, name)).mtimeMs}`);
  };
  const entriesOutsideGit = runAndListCache(createScratchDirectory(files));
  expect(entriesOutsideGit.length).toBeGreaterThan(0);
  expect(runAndListCache(createRepository(files))).toEqual(expect.arrayContaining(entriesOutsideGit));
});
