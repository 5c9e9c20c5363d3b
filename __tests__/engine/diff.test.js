import { describe, expect, test } from '@jest/globals';
import { computeCheckOutcome, computeCheckReport, listNewRuleIds } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';

const createFilesWithGrants = (grants, body) => ({ [SKILL]: formatSkillText(`allowed-tools: ${grants}`, body) });
const formatStopHookYaml = (command) =>
  `hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ${command}`;
const createBodyLines = (lineCount) => 'Step.\n'.repeat(lineCount);
const SETTINGS = '.claude/settings.json';
const CONFIG = '.github/skillvet.yml';
const formatPermissionChanges = ({ permissionChanges }) =>
  permissionChanges.map(({ direction, kind, subject }) => `${direction} ${kind} ${subject}`);

describe('verdict of a change', () => {
  test.each([
    [
      'removing `disallowed-tools` activates a grant',
      { [SKILL]: formatSkillText('allowed-tools: Bash\ndisallowed-tools: Bash') },
      createFilesWithGrants('Bash'),
      'fail',
    ],
    [
      'removing a deny rule activates a grant',
      { ...createFilesWithGrants('Bash'), [SETTINGS]: '{"permissions":{"deny":["Bash"]}}' },
      createFilesWithGrants('Bash'),
      'fail',
    ],
    [
      'moving a skill into .claude/skills activates a grant',
      { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
      createFilesWithGrants('Bash'),
      'fail',
    ],
    [
      'adding a symlink activates a grant',
      { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash') },
      { 'skills/s/SKILL.md': formatSkillText('allowed-tools: Bash'), '.claude/skills': { symlink: '../skills' } },
      'fail',
    ],
    [
      'moving a skill to a symlink target activates no grant',
      createFilesWithGrants('Bash'),
      { 'lib/s/SKILL.md': formatSkillText('allowed-tools: Bash'), '.claude/skills/s': { symlink: '../../lib/s' } },
      'pass',
    ],
    [
      'renaming a skill with an unchanged script passes',
      { ...createFilesWithGrants('Bash', '!`${CLAUDE_SKILL_DIR}/a.sh`'), '.claude/skills/s/a.sh': 'a' },
      {
        '.claude/skills/t/SKILL.md': formatSkillText('allowed-tools: Bash', '!`${CLAUDE_SKILL_DIR}/a.sh`', 't'),
        '.claude/skills/t/a.sh': 'a',
      },
      'pass',
    ],
    [
      'enabling a skill activates a grant',
      { ...createFilesWithGrants('Bash'), [SETTINGS]: '{"skillOverrides":{"s":"off"}}' },
      createFilesWithGrants('Bash'),
      'fail',
    ],
    [
      'committing a local settings file that allows a command fails',
      { [SKILL]: formatSkillText('', '!`git push`') },
      {
        [SKILL]: formatSkillText('', '!`git push`'),
        '.claude/settings.local.json': '{"permissions":{"allow":["Bash"]}}',
      },
      'fail',
    ],
    [
      'adding a command that matches its grant after argument substitution fails',
      {},
      createFilesWithGrants('Bash(git push origin main)', '!`git push origin $ARGUMENTS`'),
      'fail',
    ],
    [
      'changing whitespace in an existing command passes',
      createFilesWithGrants('Bash', '!`git push origin`'),
      createFilesWithGrants('Bash', '!`git  push origin`'),
      'pass',
    ],
    [
      'renaming a file with existing hidden text passes',
      { [SKILL]: formatSkillText(), '.claude/skills/s/a.md': '\u202E' },
      { [SKILL]: formatSkillText(), '.claude/skills/s/b.md': '\u202E' },
      'pass',
    ],
    [
      'editing a hook fails',
      { [SKILL]: formatSkillText(formatStopHookYaml('./a.sh')) },
      { [SKILL]: formatSkillText(formatStopHookYaml('./a.sh --all')) },
      'fail',
    ],
    [
      'editing a skill without changing its hook passes',
      { [SKILL]: formatSkillText(formatStopHookYaml('./a.sh')) },
      { [SKILL]: formatSkillText(`license: MIT\n${formatStopHookYaml('./a.sh')}`) },
      'pass',
    ],
    [
      'changing a submodule commit fails',
      { '.claude/skills/s': { submodule: 'a1' } },
      { '.claude/skills/s': { submodule: 'b2' } },
      'fail',
    ],
    [
      'adding an allow rule that activates a command fails',
      { [SKILL]: formatSkillText('', '!`git push`') },
      { [SKILL]: formatSkillText('', '!`git push`'), [SETTINGS]: '{"permissions":{"allow":["Bash(git *)"]}}' },
      'fail',
    ],
    [
      'redirecting an existing attachment outside the repository with a symlink fails',
      { [SKILL]: formatSkillText('', 'See @notes.md'), 'notes.md': 'x' },
      { [SKILL]: formatSkillText('', 'See @notes.md'), 'notes.md': { symlink: '/etc/passwd' } },
      'fail',
    ],
  ])('%s', async (_, base, head, verdict) => {
    expect((await computeCheckReport(head, { base })).verdict).toBe(verdict);
  });

  test.each([
    [510, 520, 'fail'],
    [520, 510, 'pass'],
  ])('changing from %i to %i lines with body-too-long set to error returns %s', async (before, after, verdict) => {
    const createRevisionFiles = (lineCount) => ({
      [CONFIG]: 'rules: { body-too-long: error }',
      [SKILL]: formatSkillText('', createBodyLines(lineCount)),
    });
    expect((await computeCheckReport(createRevisionFiles(after), { base: createRevisionFiles(before) })).verdict).toBe(
      verdict,
    );
  });

  test('growth beyond a limit with warning severity is not a new finding', async () => {
    expect(
      listNewRuleIds(
        await computeCheckReport(
          { [SKILL]: formatSkillText('', createBodyLines(520)) },
          { base: { [SKILL]: formatSkillText('', createBodyLines(510)) } },
        ),
      ),
    ).toEqual([]);
  });

  test('a change that affects no skill is not relevant', async () => {
    const base = { ...createFilesWithGrants('Bash'), [SETTINGS]: '{}' };
    expect(
      await computeCheckOutcome({ ...base, 'a.txt': 'x', [SETTINGS]: '{"model":"opus"}' }, { base }),
    ).toMatchObject({
      isRelevant: false,
      report: { skills: [], findings: [] },
    });
  });
});

describe('base branch tip', () => {
  const options = { base: createFilesWithGrants('Bash'), tip: createFilesWithGrants('Bash(git status)') };

  test('must also cover a grant that the change modifies', async () => {
    expect(listNewRuleIds(await computeCheckReport(createFilesWithGrants('Bash(python3 *)'), options))).toEqual([
      'unrestricted-grant',
    ]);
  });

  test('is not compared with an unmodified grant', async () => {
    const report = await computeCheckReport(createFilesWithGrants('Bash', 'Other words.\n'), options);
    expect(report).toMatchObject({ verdict: 'pass', skills: [{ instructionsChangedUnder: ['Bash'] }] });
  });

  test('provides the policy', async () => {
    const base = { [CONFIG]: 'fail-on: never' };
    expect((await computeCheckReport({ ...base, ...createFilesWithGrants('Bash') }, { base, tip: {} })).verdict).toBe(
      'fail',
    );
  });
});

describe('scripts', () => {
  test.each([
    'bash "$CLAUDE_PROJECT_DIR"/tools/a.sh',
    'cd tools && ./a.sh',
    "sh -c './tools/a.sh'",
    'cat tools/a.sh | sh',
    'S=tools/a.sh; sh "$S"',
    'timeout 5 ./link.sh',
    'sh tools/*.sh',
    'for f in tools/*.sh; do sh "$f"; done',
    'doppler run -- ./tools/a.sh',
    'npm run check',
  ])('reports a change to the script that the hook command %j runs', async (command) => {
    const createRevisionFiles = (script) => ({
      [SKILL]: formatSkillText(formatStopHookYaml(JSON.stringify(command))),
      'tools/a.sh': script,
      'package.json': '{"scripts":{"check":"npm test","pretest":"sh tools/a.sh"}}',
      'link.sh': { symlink: 'tools/a.sh' },
    });
    const report = await computeCheckReport(createRevisionFiles('b'), { base: createRevisionFiles('a') });
    expect(listNewRuleIds(report)).toEqual(['automatic-script-changed']);
    expect(formatPermissionChanges(report)).toEqual(['widened script tools/a.sh']);
  });

  test('compares a package script by its command and ignores other package.json fields', async () => {
    const createRevisionFiles = (lint, createRevisionFiles) => ({
      [SKILL]: formatSkillText(formatStopHookYaml('npm run lint')),
      'package.json': JSON.stringify({ version: createRevisionFiles, scripts: { lint } }),
    });
    const base = createRevisionFiles('eslint .', '1');
    expect((await computeCheckReport(createRevisionFiles('eslint .', '2'), { base })).skills).toEqual([]);
    expect(formatPermissionChanges(await computeCheckReport(createRevisionFiles('git push', '1'), { base }))).toEqual([
      'widened script package.json#lint',
    ]);
  });

  test('reports a script whose content is replaced with that of another script', async () => {
    const base = {
      [SKILL]: formatSkillText(`allowed-tools: Bash(./b/run.sh)\n${formatStopHookYaml('./a/run.sh')}`),
      'a/run.sh': 'a',
      'b/run.sh': 'b',
    };
    expect(listNewRuleIds(await computeCheckReport({ ...base, 'a/run.sh': 'b' }, { base }))).toEqual([
      'automatic-script-changed',
    ]);
  });

  test('reports a new file that matches a wildcard grant as a trusted script', async () => {
    const base = { ...createFilesWithGrants('Bash(python3 tools/*)'), 'tools/a.py': 'a' };
    expect(listNewRuleIds(await computeCheckReport({ ...base, 'tools/b.py': 'b' }, { base }))).toEqual([
      'trusted-script-changed',
    ]);
  });
});

test.each([
  ['Write', 'Edit', []],
  ['Grep', 'Grep Read(src/**) Write(docs/**)', []],
  ['Bash(${CLAUDE_SKILL_DIR}/a *)', 'Bash(${CLAUDE_PROJECT_DIR}/.claude/skills/s/a:*)', []],
  ['Bash(git log *)', 'Bash(git diff *)', ['widened grant Bash(git diff *)', 'narrowed grant Bash(git log *)']],
])('reports the permission changes from %s to %s', async (before, after, changes) => {
  expect(
    formatPermissionChanges(
      await computeCheckReport(createFilesWithGrants(after), { base: createFilesWithGrants(before) }),
    ),
  ).toEqual(changes);
});

test('a widened grant lists the replaced grant, and token counts include the base values', async () => {
  const report = await computeCheckReport(createFilesWithGrants('Bash(git *)', createBodyLines(20)), {
    base: createFilesWithGrants('Bash(git status *)', createBodyLines(10)),
  });
  expect(report.permissionChanges).toMatchObject([{ subject: 'Bash(git *)', replaces: ['Bash(git status *)'] }]);
  const [{ tokens, base, dollarsPer1000Uses }] = report.skills;
  expect(tokens.body / base.tokens.body).toBeCloseTo(2, 0);
  expect(dollarsPer1000Uses).toBeCloseTo((tokens.body * 1000 * 4) / 1e6);
});

test('a removed skill narrows permissions and has 0 body tokens', async () => {
  const report = await computeCheckReport({}, { base: createFilesWithGrants('Bash') });
  expect(report).toMatchObject({ verdict: 'pass', skills: [{ change: 'removed', tokens: { body: 0 } }] });
  expect(formatPermissionChanges(report)).toEqual(['narrowed grant Bash']);
});

test('removing a restriction widens an existing grant, and blocks only if the policy denies the added scope', async () => {
  const base = { [SKILL]: formatSkillText('allowed-tools: Bash\ndisallowed-tools: Bash(rm *)') };
  expect(await computeCheckReport(createFilesWithGrants('Bash'), { base })).toMatchObject({
    verdict: 'pass',
    permissionChanges: expect.arrayContaining([
      expect.objectContaining({ direction: 'widened', subject: 'Bash(rm *)' }),
    ]),
  });
  const policy = { [CONFIG]: 'permissions: { deny: ["Bash(rm *)"] }' };
  expect(
    listNewRuleIds(
      await computeCheckReport({ ...policy, ...createFilesWithGrants('Bash') }, { base: { ...policy, ...base } }),
    ),
  ).toEqual(['denied-grant']);
});
