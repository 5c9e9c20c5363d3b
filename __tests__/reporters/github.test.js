import { expect, test } from '@jest/globals';
import { formatGithub } from '../../src/reporters/github.ts';
import { parseWorkflowCommands } from '../support/github/commands.js';
import { createFindingFixture, createReportFixture } from '../support/reports.js';

test('new findings become annotations, with workflow command syntax escaped', () => {
  const findings = [
    createFindingFixture({
      severity: 'notice',
      path: 'a,b:c/SKILL.md',
      endLine: 6,
      message: '100%0A\n##[x]',
      help: '',
    }),
    createFindingFixture({ new: false }),
    createFindingFixture(),
  ];
  expect(formatGithub(createReportFixture({ findings })).split('\n')).toEqual([
    '::error title=skillvet%3A unrestricted-grant,file=.claude/skills/s/SKILL.md,line=4,col=16,endColumn=26::' +
      '`Bash(git *)` can run any command.%0AName the subcommands.',
    '::notice title=skillvet%3A unrestricted-grant,file=a%2Cb%3Ac/SKILL.md,line=4,endLine=6::100%250A\\n##\\[x]',
    '',
  ]);
});

test('findings beyond the annotation limit are printed as plain log lines', () => {
  const findings = Array.from({ length: 12 }, (_, index) => createFindingFixture({ line: index + 1 }));
  const log = formatGithub(createReportFixture({ findings }));
  expect(parseWorkflowCommands(log)).toHaveLength(9);
  expect(log).toContain('3 findings without an annotation:\nerror: .claude/skills/s/SKILL.md:10: ');
});
