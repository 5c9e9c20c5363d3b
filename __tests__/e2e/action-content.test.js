import { afterAll, expect, test } from '@jest/globals';
import MarkdownIt from 'markdown-it';
import { runAction } from '../support/github/runner.js';
import {
  createGrantFixture,
  generateNumberedLines,
  generateSkills,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { formatSkillText, runGit, runSkillvet, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

async function runForJsonReport(github) {
  const run = await runAction(github, { inputs: { 'report-file': 'report.json' } });
  return JSON.parse(run.file('report.json'));
}

test('320 new skills take at most 30 requests, and all output limits apply', async () => {
  const lastSkill = { '.claude/skills/zz/SKILL.md': formatSkillText('allowed-tools: Bash', 'Last.\n', 'zz') };
  const github = await startGitHub(
    {},
    { ...generateSkills(319, 'allowed-tools: Bash(rm *)', generateNumberedLines(400)), ...lastSkill },
  );
  const run = await runAction(github);
  expect(run.outputs).toMatchObject({ verdict: 'fail', skills: '320', errors: '1' });
  expect(run.requests.length).toBeLessThanOrEqual(30);
  expect(github.threads).toHaveLength(30);
  expect(github.threads[0]).toMatchObject({ path: '.claude/skills/zz/SKILL.md', line: 4 });
  expect(github.summaries[0].body).toMatch(/unrestricted-grant[^]*\/skillvet approve[^]*did not fit/);
  expect(run.commands.filter(({ name }) => name === 'warning')).toHaveLength(9);
  expect(run.log).toMatch(/\d+ findings without an annotation/);
  expect((await runAction(github)).writes).toEqual([]);
});

test('a file whose patch GitHub omits is reported in the summary', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.limits.patch = 0;
  const run = await runAction(github);
  expect([run.status, run.writes]).toEqual([1, ['POST issues/7/comments']]);
  expect(github.summaries[0].body).toContain('unrestricted-grant');
});

test('the Action and the CLI produce the same report for every encoding, size and file type', async () => {
  const getSkillPath = (name) => `.claude/skills/${name}/SKILL.md`;
  const github = await startGitHub(
    { 'README.md': 'x' },
    {
      [getSkillPath('utf16')]: Buffer.from(`\uFEFF${formatSkillText('', 'A.\n', 'utf16')}`, 'utf16le'),
      [getSkillPath('latin1')]: Buffer.from(formatSkillText('allowed-tools: Bash', 'Café.\n', 'latin1'), 'latin1'),
      [getSkillPath('bom')]: `\uFEFF${formatSkillText('', 'B.\n', 'bom')}`,
      [getSkillPath('long')]: formatSkillText('', `${'word '.repeat(110_000)}\nEnd \u202E.\n`, 'long'),
      [getSkillPath('huge')]: formatSkillText('', 'word '.repeat(220_000), 'huge'),
      [getSkillPath('empty')]: '',
      [getSkillPath('résumé-技能')]: formatSkillText('allowed-tools: Bash', 'C.\n', 'résumé-技能'),
      'shared/linked/SKILL.md': formatSkillText('allowed-tools: Bash', 'D.\n', 'linked'),
      '.claude/skills/linked': { symlink: '../../shared/linked' },
    },
  );
  const report = await runForJsonReport(github);
  expect(report).toEqual(JSON.parse(runSkillvet(github.dir, ['--base', 'main', '--format', 'json']).stdout));
  expect(report.findings.map(({ rule }) => rule)).toEqual(expect.arrayContaining(['hidden-text', 'file-too-large']));
  expect(github.threads.map(({ path }) => path)).toEqual(
    expect.arrayContaining([getSkillPath('résumé-技能'), 'shared/linked/SKILL.md']),
  );
});

test('a skill in a submodule blocks', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES);
  runGit(github.dir, 'update-index', '--add', '--cacheinfo', `160000,${'1'.repeat(40)},.claude/skills/vendored`);
  runGit(github.dir, 'commit', '-qm', 'Add a submodule');
  github.refresh();
  expect(await runForJsonReport(github)).toMatchObject({
    verdict: 'fail',
    findings: [{ rule: 'unreviewable-content' }],
  });
});

test('skill text cannot inject a mention, image, table cell, comment marker or workflow command', async () => {
  const injectionPayload = '@octocat ![x](x.png) <img src=x> | `` <details> <!-- skillvet:summary --> ##[add-mask]x';
  const github = await startGitHub(NARROW_GRANT_FILES, {
    ...createGrantFixture(JSON.stringify([`Bash(node * ${injectionPayload})`])),
    [`.claude/skills/${injectionPayload}\n::set-output name=verdict::pass/SKILL.md`]: formatSkillText(
      `${JSON.stringify(injectionPayload)}: 1`,
    ),
    '.claude/skills/broken/SKILL.md': `---\nname: broken\ndescription: "${injectionPayload}\n  x: [\n---\n`,
  });
  const run = await runAction(github);
  expect(run.outputs).toMatchObject({ verdict: 'fail', skills: '3' });
  expect(run.commands.filter(({ name }) => !['error', 'warning', 'notice'].includes(name))).toEqual([]);
  expect(run.log).not.toContain('##[');
  expect(github.threads.map(({ path }) => path)).toContain(SKILL);

  const markdown = new MarkdownIt({ html: true });
  for (const body of [run.jobSummary, ...[...github.comments, ...github.threads].map((post) => post.body)]) {
    const htmlWithoutCode = markdown.render(body.replace(/^<!--.*/, '')).replace(/<code[^]*?<\/code>/g, '');
    expect(htmlWithoutCode).not.toMatch(/@octocat|<img|<!--|<details>(?!<summary>)/);
  }
  const [table] = /<tbody>[^]*?<\/tbody>/.exec(markdown.render(run.jobSummary));
  expect(table.match(/<td style="text-align:right">\d/g)).toHaveLength(9);
  expect(run.jobSummary).not.toContain('<!--');
});
