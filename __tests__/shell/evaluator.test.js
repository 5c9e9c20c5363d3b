import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { evaluateShell } from '../../src/shell/evaluator/evaluator.ts';
import { createShellScope } from '../../src/shell/evaluator/scope.ts';
import { UNKNOWN } from '../../src/shell/evaluator/values.ts';
import { parseShell } from '../../src/shell/parse.ts';

/** Returns the events of `code` as text, with `?` for unknown text. */
function collectEvents(code, overrides = {}) {
  const events = [];
  evaluateShell(code, createShellScope(''), {
    resolveDirectories: (rawPath) => [rawPath],
    consumeBudget: () => undefined,
    onCommand: ({ words }, site, { workingDirectories }) =>
      words.length > 0 && events.push(`/${workingDirectories.join('|')}: ${words.join(' ')}`),
    onUnsetParameter: (name) => events.push(`reads ${name}`),
    onOutputFile: (rawPaths) => events.push(`writes ${rawPaths.join('|')}`),
    ...overrides,
  });
  return events.map((event) => event.replaceAll(UNKNOWN, '?'));
}

test.each([
  ['expands an assigned variable', 'host=a.example; curl "https://$host"', ['/: curl https://a.example']],
  ['reports a variable that is not set', 'curl -d "${TOKEN}"', ['reads TOKEN', '/: curl -d ?']],
  ['reports a variable in a here-document', 'cat <<EOF\n$TOKEN\nEOF', ['reads TOKEN', '/: cat']],
  ['expands each value of a loop variable', 'for name in a b; do rm $name; done', ['/: rm a', '/: rm b']],
  ['passes arguments to a function', 'run() { node "$1"; }; run a.js', ['/: node a.js', '/: run a.js']],
  ['restores the directory after a subshell', '(cd web; make); make', ['/web: make', '/: make']],
  ['expands the target of a redirection', 'log=a.log; { date; } >> "$log"', ['writes a.log', '/: date']],
  ['reports no file for a stream', 'date >/dev/null 2>&1', ['/: date']],
])('the evaluator %s', (title, code, expectedEvents) => {
  expect(collectEvents(code)).toEqual(expectedEvents);
});

test('a substitution inside an ignored command is still reported', () => {
  const ignoresCommand = ([program]) => program.value === 'echo';
  expect(collectEvents('echo "$(./a.sh)"', { ignoresCommand })).toEqual(['/: ./a.sh']);
});

/** In each template, `@` stands for nested code. */
const TEMPLATES = [
  'x=1; echo ${x%$( @ )}',
  'x=1; echo ${x/$( @ )/b}',
  'x=(1); echo ${x[$( @ )]}',
  'echo ${y[$( @ )]:-b}',
  'echo ${y:-$( @ )}',
  'x[$( @ )]=1',
  'echo $(( $( @ ) ))',
  '[[ $( @ ) ]]',
  'case $( @ ) in a) ;; esac',
  'for name in $( @ ); do :; done',
  'date > "$( @ )"',
  'diff <( @ ) b',
  'true && { @; } | cat',
];

test('the evaluator reaches a command at every position at which grading finds it', () =>
  fc.assert(
    fc.property(fc.array(fc.constantFrom(...TEMPLATES), { minLength: 1, maxLength: 3 }), (templates) => {
      const code = templates.reduce((innerCode, template) => template.replace('@', () => innerCode), 'marker');
      fc.pre(parseShell(code).commands.some(({ words }) => words[0]?.value === 'marker'));
      expect(collectEvents(code)).toContain('/: marker');
    }),
    { seed: 1, numRuns: 300 },
  ));
