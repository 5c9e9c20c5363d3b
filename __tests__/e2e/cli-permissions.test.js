// `skillvet permissions` with several repositories.
import { afterAll, beforeAll, expect, test } from '@jest/globals';
import path from 'node:path';
import { createGrantFixture, OTHER_SKILL } from '../support/builders.js';
import {
  createRepository,
  createScratchDirectory,
  removeScratchDirectories,
  runGit,
  runSkillvet,
  SKILL,
} from '../support/project.js';

let parent;
beforeAll(() => {
  parent = createScratchDirectory();
  runGit(parent, 'clone', createRepository({ ...createGrantFixture('Bash(ls *)'), ...OTHER_SKILL }), 'web');
  runGit(parent, 'clone', createRepository(createGrantFixture('Bash')), 'api');
  runGit(parent, 'clone', '--bare', 'api', 'bare.git');
});
afterAll(removeScratchDirectories);

function runPermissions(cwd, ...args) {
  const { status, stdout, stderr } = runSkillvet(cwd, ['permissions', '--format', 'json', ...args]);
  return { status, stderr, ...JSON.parse(stdout) };
}

const summarizeRepository = ({ path: directory, skills, error }) => [directory, error ?? skills[0].risk];

test.each(['terminal', 'markdown'])('the %s format lists all repositories together, highest risk first', (format) => {
  const { status, stdout } = runSkillvet(parent, ['permissions', 'web', 'api', '--format', format]);
  expect(status).toBe(0);
  expect(stdout.match(/\w+\/\.claude\S+SKILL\.md/g)).toEqual([`api/${SKILL}`, `web/${SKILL}`]);
  expect(stdout).toMatch(/`web`: 2 skills[^]*`api`: 1 skill/);
});

test('a repository that cannot be read is reported and fails the run, and the others are listed', () => {
  const { status, stderr, repositories } = runPermissions(parent, 'missing', 'bare.git', 'api');
  expect(status).toBe(2);
  expect(repositories.map(summarizeRepository)).toEqual([
    ['missing', expect.stringContaining('does not exist')],
    ['bare.git', expect.stringContaining('--head')],
    ['api', 'critical'],
  ]);
  expect(stderr).toMatch(/`missing`.*\n.*`bare\.git`/);
  expect(runSkillvet(parent, ['permissions', 'missing', 'api', '--format', 'markdown']).stdout).toContain(
    '`missing`: Could not be read',
  );
});

test('--head reads each repository, including a bare one', () => {
  expect(
    runPermissions(parent, '--head', 'HEAD', 'bare.git', 'web', 'missing').repositories.map(summarizeRepository),
  ).toEqual([
    ['bare.git', 'critical'],
    ['web', 'low'],
    ['missing', expect.stringContaining('does not exist')],
  ]);
});

test('paths in one repository select files of that repository', () => {
  const listSkillPaths = (...paths) =>
    runPermissions(path.join(parent, 'web'), ...paths).skills.map((skill) => skill.path);
  expect(listSkillPaths(SKILL)).toEqual([SKILL]);
  expect(listSkillPaths(SKILL, '.claude/skills/t')).toEqual([SKILL, '.claude/skills/t/SKILL.md']);
});
