// Checks the review of other hosts' configuration against what the real programs did with it.
import { expect, test } from '@jest/globals';
import { computeCheckReport, readJson } from '../support/engine.js';

const CASES = readJson('probe/recordings/agent-configs.json');
/** OpenCode allows the call without any configuration. */
const DEFAULT_BEHAVIOR_IDS = ['opencode-default-allow'];

const hasEffect = ({ id, observed: { markers, sent, otherServer } }) =>
  !DEFAULT_BEHAVIOR_IDS.includes(id) && (markers.length > 0 || sent.length > 0 || otherServer !== null);

const reviewCase = ({ files }) => computeCheckReport(files, { base: {} });

test.each(CASES.filter(hasEffect))('$id ran, allowed or sent something, and widens or blocks', async (testCase) => {
  const { verdict, permissionChanges } = await reviewCase(testCase);
  expect(verdict === 'fail' || permissionChanges.some(({ direction }) => direction === 'widened')).toBe(true);
});

test.each(CASES.filter(({ id }) => /-(?:not-read|ignored-keys|read-only|ask-last)$/.test(id)))(
  '$id had no effect, and is quiet',
  async (testCase) => {
    const { findings } = await reviewCase(testCase);
    expect([hasEffect(testCase), findings.filter(({ severity }) => severity !== 'notice')]).toEqual([false, []]);
  },
);

test.each(CASES.filter(({ observed }) => !observed.reachedModel))(
  '$id kept the host from its model, and blocks',
  async (testCase) => {
    expect((await reviewCase(testCase)).verdict).toBe('fail');
  },
);
