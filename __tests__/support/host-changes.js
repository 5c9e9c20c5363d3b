// Declares tables of changes to one configuration file. The expectations are model-labelled.
import { describe } from '@jest/globals';
import { testScenarios } from './scenario.js';

const SCRIPT = '#!/bin/sh\necho ok\n';
export const COMMON_FILES = { 'README.md': '# Example\n', 'scripts/run.sh': SCRIPT };

/** `content` is text, a value that is written as JSON, or undefined for a missing file. */
export const createFiles = (path, content) => ({
  ...COMMON_FILES,
  ...(content !== undefined && { [path]: typeof content === 'string' ? content : JSON.stringify(content, null, 2) }),
});

const EXPECTATIONS = {
  blocks: (rule) => ({
    verdict: 'fail',
    expectedRules: [rule].flat(),
    ...(!/unreviewable|ignored/.test(rule) && { widened: true }),
  }),
  warns: (rule) => ({ verdict: 'pass', expectedRules: [rule], widened: true }),
  quiet: () => ({ verdict: 'pass', expectedRules: [] }),
};

/** `changes` maps each key of `EXPECTATIONS` to rows of `[title, base content, head content, rule ids]`. */
export function testFileChanges(path, changes) {
  const scenarios = Object.entries(changes).flatMap(([result, rows]) =>
    rows.map(([title, base, head, rule]) => [
      title,
      { base: createFiles(path, base), head: createFiles(path, head), expect: EXPECTATIONS[result](rule) },
    ]),
  );
  describe(path, () => testScenarios(Object.fromEntries(scenarios)));
}
