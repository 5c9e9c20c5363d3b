// Compares skillvet with `claude plugin validate` on generated mutations of valid plugin files. See CONTRIBUTING.md.
import path from 'node:path';
import { parseArgs } from 'node:util';
import { runInScratchDirectory } from '../../probe/scratch.js';
import { isolateProcess } from '../isolate.js';
import { listValidationFindings } from './findings.js';
import { writeCases } from './layout.js';
import { generateCases } from './mutations.js';
import { collectValidatorErrors } from './validator.js';

const BINARY = 'node_modules/@anthropic-ai/claude-code-linux-x64/claude';

const { values: options, positionals } = parseArgs({
  allowPositionals: true,
  options: { only: { type: 'string', default: '' } },
});
if (positionals.length !== 1) {
  console.error('usage: npm run differential -- <npm prefix> [--only <regex>]');
  process.exit(2);
}

isolateProcess();
await runInScratchDirectory(async (scratch) => {
  const cases = writeCases(
    generateCases().filter(({ id }) => new RegExp(options.only).test(id)),
    scratch.project,
  );
  const errorsByDirectory = collectValidatorErrors(path.resolve(positionals[0], BINARY), scratch, cases);
  const counts = { cases: cases.length, rejectedByValidator: 0, missed: 0, errorOnlyInSkillvet: 0 };
  for (const testCase of cases) {
    const [error] = errorsByDirectory.get(testCase.directory);
    const findings = await listValidationFindings(testCase);
    const errorFinding = findings.find(({ severity }) => severity === 'error');
    if (error) counts.rejectedByValidator++;
    if (error && findings.length === 0) {
      counts.missed++;
      console.log(`MISSED ${testCase.id}: ${error.message}`);
    } else if (!error && errorFinding) {
      counts.errorOnlyInSkillvet++;
      console.log(`EXTRA ${testCase.id}: ${errorFinding.message}`);
    }
  }
  console.log(JSON.stringify(counts));
  process.exitCode = counts.missed > 0 ? 1 : 0;
});
