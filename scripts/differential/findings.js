import { computeCheckReport } from '../../__tests__/support/engine.js';
import { RULES } from '../../src/rules/index.ts';
import { listCaseFiles } from './layout.js';

const LOADING_RULES = new Set(RULES.filter(({ group }) => group === 'loading').map(({ id }) => id));

/** Returns skillvet's warnings and errors about whether the mutated file of `testCase` works. */
export async function listValidationFindings(testCase) {
  const { findings } = await computeCheckReport(listCaseFiles(testCase, testCase.directory ?? 'notes'));
  const mutatedFile = testCase.file === 'entry' ? 'marketplace.json' : testCase.file;
  return findings.filter(
    ({ rule, severity, path }) => LOADING_RULES.has(rule) && severity !== 'notice' && path.endsWith(mutatedFile),
  );
}
