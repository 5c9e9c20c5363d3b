// Tests the number of API requests per run, and that request optimizations never skip a changed file.
import { afterAll, describe, expect, test } from '@jest/globals';
import { createDivergedRepository } from '../support/github/history.js';
import { runAction } from '../support/github/runner.js';
import {
  generateNumberedLines,
  generatePackages,
  generateSkills,
  HOOK_CHAIN,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { serveRepository, stopGitHubs } from '../support/github/server.js';
import { formatSkillText, runSkillvet, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

const startPullRequestServer = (base, edit) => serveRepository(createDivergedRepository(base, edit));

const PROJECT = {
  ...generateSkills(100, '', generateNumberedLines(400)),
  ...NARROW_GRANT_FILES,
  '.claude/skills/s/notes.md': 'a',
  '.claude/skills/linked': { symlink: '../../shared/linked' },
  'shared/linked/SKILL.md': formatSkillText('', 'Linked.\n', 'linked'),
  '.claude/settings.json': '{"permissions":{"allow":["Bash(git status)"]}}',
  '.claude/agents/helper.md': '---\nname: helper\ndescription: Helps.\n---\nHelp.\n',
  '.github/skillvet.yml': 'max-body-lines: 450\n',
  'CLAUDE.md': 'Be brief.\n',
  'package.json': '{}',
  'src/deep/er/main.js': '1',
};

test('a pull request that changes no reviewed file takes 4 requests', async () => {
  const run = await runAction(
    await startPullRequestServer(PROJECT, { 'src/deep/er/main.js': '2', 'src/new/a.js': '3' }),
  );
  expect([run.status, run.requests.length]).toEqual([0, 4]);
});

test('a typical pull request takes at most 10 requests, including hook dependencies', async () => {
  const edit = {
    ...WIDE_GRANT_FILES,
    '.claude/skills/s/notes.md': 'b',
    '.claude/skills/s/logo.png': Buffer.from([0, 1, 2]),
  };
  const run = await runAction(await startPullRequestServer({ ...PROJECT, ...HOOK_CHAIN }, edit));
  expect([run.outputs.skills, run.writes.length]).toEqual(['1', 2]);
  expect(run.requests.length).toBeLessThanOrEqual(10);
});

describe('a skill with 200 unchanged images', () => {
  const createImageBytes = (index) => Buffer.concat([Buffer.from('89504e4700', 'hex'), Buffer.from(String(index))]);
  const createProgramBytes = (text) => Buffer.concat([Buffer.from('7f454c4600ff', 'hex'), Buffer.from(text)]);
  const createSkillFiles = (skillPath) => ({
    ...Object.fromEntries(
      Array.from({ length: 200 }, (_, index) => [
        skillPath.replace('SKILL.md', `${index}.png`),
        createImageBytes(index),
      ]),
    ),
    [skillPath.replace('SKILL.md', 'program.png')]: createProgramBytes('a'),
    [skillPath]: formatSkillText(),
  });
  const EDITED_SKILL = { [SKILL]: formatSkillText('', 'Edited.\n') };

  test('takes at most 15 requests to edit, and the job summary counts the unread files', async () => {
    const run = await runAction(await startPullRequestServer(createSkillFiles(SKILL), EDITED_SKILL));
    expect([run.status, run.jobSummary]).toEqual([0, expect.stringContaining('201 unchanged media files')]);
    expect(run.requests.length).toBeLessThanOrEqual(15);
  });

  const LOOSE_SKILL = 'drafts/s/SKILL.md';
  test.each([
    ['is added', SKILL, { '.claude/skills/s/new.png': createProgramBytes('b') }],
    ['replaces an image', SKILL, { '.claude/skills/s/0.png': createProgramBytes('b') }],
    ['is now run', SKILL, { [SKILL]: formatSkillText('', '!`${CLAUDE_SKILL_DIR}/program.png`\n') }],
    ['is in a skill that now loads', LOOSE_SKILL, { '.claude/skills/s': { symlink: '../../drafts/s' } }],
  ])("has the CLI's new findings if a program with an image's name %s", async (_, skillPath, edit) => {
    const github = await startPullRequestServer(createSkillFiles(skillPath), edit);
    const listNewFindings = (json) => JSON.parse(json).findings.filter((finding) => finding.new);
    const { stdout } = runSkillvet(github.dir, ['--base', 'main', '--head', 'change', '--format', 'json']);
    const run = await runAction(github, { inputs: { 'report-file': 'report.json' } });
    expect(listNewFindings(stdout)).not.toEqual([]);
    expect(listNewFindings(run.file('report.json'))).toEqual(listNewFindings(stdout));
  });
});

const TREE_RESPONSE_SETUPS = {
  'is complete': () => {},
  'is truncated': (github) => (github.limits.tree = 12),
  'fails with 502': (github) => github.fail(/git\/trees/, 502, 'Bad Gateway', Infinity),
};

test('among 1,200 packages, an edit to the README takes at most 12 requests', async () => {
  const github = await startPullRequestServer(
    { ...generatePackages(1200), ...NARROW_GRANT_FILES, 'README.md': 'a' },
    { 'README.md': 'b' },
  );
  for (const configureServer of Object.values(TREE_RESPONSE_SETUPS)) {
    configureServer(github);
    const run = await runAction(github);
    expect(run.status).toBe(0);
    expect(run.requests.length).toBeLessThanOrEqual(12);
  }
});

const NESTED_DIRECTORY = 'packages/p9/a/b';
const createStopHookConfig = (command) => ({ Stop: [{ hooks: [{ type: 'command', command }] }] });
const TOOL = { 'tools/x.sh': '#!/bin/sh\necho a\n' };
const EDITED_TOOL = { 'tools/x.sh': '#!/bin/sh\necho b\n' };

describe.each([
  [
    "the script of a nested skill's hook",
    {
      [`${NESTED_DIRECTORY}/${SKILL}`]: formatSkillText(
        `hooks: ${JSON.stringify(createStopHookConfig('../../../../tools/x.sh'))}`,
      ),
      ...TOOL,
    },
    EDITED_TOOL,
  ],
  [
    'the script of a hook in nested settings',
    {
      [`${NESTED_DIRECTORY}/.claude/settings.json`]: JSON.stringify({
        hooks: createStopHookConfig('../../../../tools/x.sh'),
      }),
      ...TOOL,
    },
    EDITED_TOOL,
  ],
  [
    'a file that a nested symlink loads as a command',
    { [`${NESTED_DIRECTORY}/.claude/commands`]: { symlink: '../../../../../pages' }, 'pages/a.md': 'Text.\n' },
    { 'pages/a.md': '---\ndescription: A.\nallowed-tools: Bash\n---\nText.\n' },
  ],
  [
    'a skill that .gitattributes hides',
    { '.gitattributes': '* -diff export-ignore\n', ...NARROW_GRANT_FILES },
    WIDE_GRANT_FILES,
  ],
])('a change to %s', (_, base, edit) => {
  test('produces the same blocking report as the CLI for every tree response', async () => {
    const github = await startPullRequestServer({ ...generatePackages(10), ...base }, edit);
    const expected = JSON.parse(
      runSkillvet(github.dir, ['--base', 'main', '--head', 'change', '--format', 'json']).stdout,
    );
    expect(expected.verdict).toBe('fail');
    for (const configureServer of Object.values(TREE_RESPONSE_SETUPS)) {
      configureServer(github);
      const run = await runAction(github, { inputs: { 'report-file': 'report.json' } });
      expect(JSON.parse(run.file('report.json'))).toEqual(expected);
    }
  });
});

test('the verdict does not depend on the changed-file list from GitHub', async () => {
  const github = await startPullRequestServer(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.intercept(/compare/, (getDefaultResponse) => ({
    status: 200,
    data: { ...getDefaultResponse().data, files: [] },
  }));
  expect((await runAction(github)).outputs).toMatchObject({ verdict: 'fail', errors: '1' });
});

test('a directory with an incomplete GraphQL listing is requested again', async () => {
  const github = await startPullRequestServer({ ...generateSkills(3), ...NARROW_GRANT_FILES }, WIDE_GRANT_FILES);
  github.limits.tree = 1;
  const dropSkill = (key, value) => (key === 'entries' ? value.filter(({ name }) => name !== 's') : value);
  github.intercept(
    /graphql/,
    (getDefaultResponse) => ({ status: 200, raw: JSON.stringify(getDefaultResponse().data, dropSkill) }),
    Infinity,
  );
  expect((await runAction(github)).outputs).toMatchObject({ verdict: 'fail', errors: '1' });
});

test('the order of GraphQL directory entries causes no additional request', async () => {
  const github = await startPullRequestServer(
    { ...NARROW_GRANT_FILES, 'a/b': '1', 'a.txt': '2', 'é.txt': '3', 'Z.txt': '4' },
    { 'a/b': '5' },
  );
  const reverseEntries = (key, value) => (key === 'entries' ? value.toReversed() : value);
  github.intercept(/graphql/, (getDefaultResponse) => ({
    status: 200,
    raw: JSON.stringify(getDefaultResponse().data, reverseEntries),
  }));
  expect((await runAction(github)).requests).toHaveLength(4);
});

test('when GraphQL returns no directory entries, the run fails before it exhausts the rate limit', async () => {
  const github = await startPullRequestServer(generatePackages(1200), { 'README.md': 'a' });
  github.limits.tree = 1;
  const clearEntries = (key, value) => (key === 'entries' ? null : value);
  github.intercept(
    /graphql/,
    (getDefaultResponse) => ({ status: 200, raw: JSON.stringify(getDefaultResponse().data, clearEntries) }),
    Infinity,
  );
  const run = await runAction(github);
  expect([run.status, run.log]).toEqual([1, expect.stringContaining("did not list the repository's directories")]);
  expect(run.requests.length).toBeLessThan(120);
});
