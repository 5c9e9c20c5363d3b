import { expect, test } from '@jest/globals';
import { analyzeGrant } from '../../src/grants/grade.ts';
import { parseGrant } from '../../src/grants/grant.ts';
import { analyzeCommand } from '../../src/shell/command-analysis.ts';
import { joinWords } from '../../src/shell/parse.ts';

const formatStepSummary = ({ words, directory, acceptsMoreArguments, script, code }) =>
  [
    directory && `in ${directory}:`,
    joinWords(words),
    acceptsMoreArguments && '*',
    script && `runs ${script}`,
    code && `evaluates ${code}`,
  ]
    .filter(Boolean)
    .join(' ');

test.each([
  ['timeout 5 env X=1 uv run make -C web lint', ['make -C web lint']],
  ['cd web && cd app && npm run lint', ['cd web', 'in web: cd app', 'in web/app: npm run lint']],
  ['uv run --directory api python a.py', ['in api: python a.py runs a.py']],
  ['pnpm --filter web lint', ['pnpm --filter web lint']],
  ['npx tsx a.ts', ['tsx a.ts runs a.ts']],
  ['python manage.py check', ['python manage.py check runs manage.py']],
  ['echo "$(./a.sh)"', ['echo $(./a.sh)', './a.sh runs ./a.sh']],
  ['sh -ce "cd a; ./b"', ['sh -ce cd a; ./b evaluates cd a; ./b', 'cd a', 'in a: ./b runs ./b']],
  ['bash <<< ./a', ['bash evaluates ./a', './a runs ./a']],
  ['cat a.sh | sh', ['cat a.sh', 'sh runs a.sh']],
  ['node -r ./a.js b.js', ['node -r ./a.js b.js runs b.js', 'node -r ./a.js b.js runs ./a.js']],
])('the steps of %s', (command, steps) => {
  expect(analyzeCommand(command).steps.map(formatStepSummary)).toEqual(steps);
});

test.each([
  ['Bash(timeout 5 npm run *)', ['npm run *']],
  ['Bash(python3 scripts/*)', ['python3 * runs scripts/*']],
  ['Bash(./scripts/*)', ['* runs ./scripts/*']],
  ['Bash', []],
])('the steps of %s', (rule, steps) => {
  expect(analyzeGrant(parseGrant(rule)).steps.map(formatStepSummary)).toEqual(steps);
});
