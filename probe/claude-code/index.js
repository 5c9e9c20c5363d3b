import path from 'node:path';
import { getCaseLabel } from '../recordings.js';
import { observeMatch } from './matches.js';
import { observeProjectFiles } from './project-files.js';
import { runSession } from './session.js';
import { SKILL_AREAS } from './skill-areas.js';

const BINARY = '@anthropic-ai/claude-code-linux-x64/claude';
const MAX_CONCURRENT_SESSIONS = 2;

const OBSERVERS = {
  'cases.json': async (startSession, testCase) => ({
    observed: await SKILL_AREAS[testCase.area](startSession, testCase),
  }),
  'project-files.json': async (startSession, testCase) => ({
    observed: await observeProjectFiles(startSession, testCase),
  }),
  'matches.json': observeMatch,
};

export async function runClaudeCodeProbe(modulesDirectory, recordings) {
  const startSession = (files, options) => runSession(path.join(modulesDirectory, BINARY), files, options);
  for (const [file, observeCase] of Object.entries(OBSERVERS)) {
    const queue = recordings.select(file).values();
    const runWorker = async () => {
      for (const testCase of queue) {
        await observeCase(startSession, testCase).then(
          (actual) => recordings.compare(getCaseLabel(testCase), testCase, actual),
          (error) => recordings.fail(getCaseLabel(testCase), error),
        );
      }
    };
    await Promise.all(Array.from({ length: MAX_CONCURRENT_SESSIONS }, runWorker));
  }
}
