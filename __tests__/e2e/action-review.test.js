import { afterAll, expect, test } from '@jest/globals';
import { METADATA, runAction } from '../support/github/runner.js';
import {
  createGrantFixture,
  generateNumberedLines,
  NARROW_GRANT_FILES,
  WIDE_GRANT_FILES,
} from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { formatSkillText, SKILL } from '../support/project.js';

afterAll(stopGitHubs);

const CONFIG = '.github/skillvet.yml';

test('a widened grant is blocked, with a review, a summary, annotations, outputs and reports', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  const run = await runAction(github, { inputs: { 'report-file': 'out/report.json', 'sarif-file': 'out/a.sarif' } });

  expect(run.status).toBe(1);
  expect(run.writes).toEqual(['POST pulls/7/reviews', 'POST issues/7/comments']);
  expect(github.reviews).toMatchObject([{ state: 'COMMENTED' }]);
  expect(github.threads).toMatchObject([{ path: SKILL, line: 4, body: expect.stringContaining('`Bash(git *)`') }]);
  for (const summary of [github.summaries[0].body, run.jobSummary]) {
    expect(summary).toContain('### ❌ skillvet: 1 blocking problem in 1 changed skill');
    expect(summary).toMatch(/`Bash\(git \*\)`.*`Bash\(git status \*\)`/);
    expect(summary).toContain(`(https://github.test/acme/widgets/blob/${github.head}/${SKILL}?plain=1#L4)`);
  }
  expect(run.commands).toContainEqual(expect.objectContaining({ name: 'error', file: SKILL, line: '4', col: '16' }));
  expect(run.outputs).toEqual({
    verdict: 'fail',
    errors: '1',
    warnings: '0',
    skills: '1',
    files: '0',
    'permissions-widened': 'true',
    'listing-tokens-delta': '0',
    'body-tokens-delta': '0',
  });
  expect(Object.keys(run.outputs)).toEqual(Object.keys(METADATA.outputs));
  expect(JSON.parse(run.file('out/report.json'))).toMatchObject({ verdict: 'fail', skills: [{ path: SKILL }] });
  expect(JSON.parse(run.file('out/a.sarif')).runs[0].results).toMatchObject([{ ruleId: 'unrestricted-grant' }]);
});

test('a pull request that affects no skill passes and posts nothing', async () => {
  const run = await runAction(await startGitHub(WIDE_GRANT_FILES, { ...WIDE_GRANT_FILES, 'src/main.js': '1' }));
  expect([run.status, run.writes, run.commands]).toEqual([0, [], []]);
  expect(run.outputs).toMatchObject({ verdict: 'pass', skills: '0', 'permissions-widened': 'false' });
});

test('an existing error neither blocks nor gets a comment, and the token cost of new text is reported', async () => {
  const github = await startGitHub(
    WIDE_GRANT_FILES,
    createGrantFixture('Bash(git *)', `Write the notes.\n${generateNumberedLines(20)}`),
  );
  const run = await runAction(github);
  expect([run.status, run.writes]).toEqual([0, ['POST issues/7/comments']]);
  expect(github.summaries[0].body).toContain('Already on the base branch: 1 error');
  expect(github.summaries[0].body).toContain('| 21 (+20) |');
  expect(Number(run.outputs['body-tokens-delta'])).toBeGreaterThan(40);
});

test('line numbers refer to the head, even if the base branch has shifted the lines', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.advanceBase({ [SKILL]: formatSkillText('license: MIT\nallowed-tools: Bash(git status *)') });
  await runAction(github);
  expect(github.threads).toMatchObject([{ line: 4 }]);
});

test("policy comes from the base's tip, and an input overrides it", async () => {
  const head = { [SKILL]: formatSkillText('context: fork'), [CONFIG]: 'portability: off\n' };
  const github = await startGitHub({}, head);
  const runForVerdict = async (inputs) => (await runAction(github, { inputs })).outputs.verdict;
  expect(await runForVerdict()).toBe('pass');
  github.advanceBase({ [CONFIG]: 'portability: error\n', 'lenient.yml': 'fail-on: never\nportability: error\n' });
  expect(await runForVerdict()).toBe('fail');
  expect(await runForVerdict({ portability: 'warn' })).toBe('pass');
  expect(await runForVerdict({ config: './lenient.yml' })).toBe('pass');
});

test("the `policy` input cannot be weakened by the repository's config", async () => {
  const permissiveConfig = { [CONFIG]: 'fail-on: never\nrules: { unrestricted-grant: off }\n' };
  const github = await startGitHub(
    { ...permissiveConfig, ...NARROW_GRANT_FILES },
    { ...permissiveConfig, ...WIDE_GRANT_FILES },
  );
  const runWithPolicy = (policy) => runAction(github, { inputs: { policy } });
  expect((await runWithPolicy(' ')).status).toBe(0);
  expect((await runWithPolicy('  portability: warn\n  rules: { unrestricted-grant: error }\n')).outputs).toMatchObject({
    verdict: 'fail',
    errors: '1',
  });
  expect(await runWithPolicy('rules: [')).toMatchObject({
    status: 1,
    writes: [],
    log: expect.stringContaining('policy'),
  });
});

test('`comment: false` writes nothing to the pull request', async () => {
  const run = await runAction(await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES), {
    inputs: { comment: 'false' },
  });
  expect([run.status, run.writes]).toEqual([1, []]);
  expect(run.jobSummary).toContain('1 blocking problem');
});

test('a fix that changes who can invoke the skill is a suggestion with a warning', async () => {
  const crlfText = formatSkillText('disable_model_invocation: true').replaceAll('\n', '\r\n');
  const github = await startGitHub({}, { [SKILL]: crlfText });
  await runAction(github);
  const comment = github.threads.find(({ body }) => body.includes('misspelled-field'));
  expect(comment.line).toBe(4);
  expect(comment.body).toContain('Read it first');
  expect(comment.body).toMatch(/\n```suggestion\ndisable-model-invocation: true\n```$/);
});

test('a non-UTF-8 file gets no suggestion, because applying it would corrupt the file', async () => {
  const github = await startGitHub(
    {},
    { [SKILL]: Buffer.from(formatSkillText('user_invocable: false # café'), 'latin1') },
  );
  await runAction(github);
  expect(github.threads.find(({ body }) => body.includes('misspelled-field')).body).not.toContain('```suggestion');
});

test('a settings file gets an inline comment with a link to the rule', async () => {
  const path = '.claude/settings.json';
  const github = await startGitHub({}, { [path]: '{\n"permissions": {\n"allow": ["Bash(git *)"]\n}\n}\n' });
  const env = { GITHUB_ACTION_REPOSITORY: 'acme/skillvet', GITHUB_ACTION_REF: 'v1' };
  const { outputs } = await runAction(github, { env });
  expect(outputs).toMatchObject({ verdict: 'fail', skills: '0', files: '1', 'permissions-widened': 'true' });
  const link = 'https://github.test/acme/skillvet/blob/v1/docs/rules.md#unrestricted-grant';
  expect(github.threads).toMatchObject([{ path, line: 3, body: expect.stringContaining(link) }]);
});

test('an agent entry is included in the listing token count', async () => {
  const agent = { '.claude/agents/a.md': '---\nname: a\ndescription: Reviews code.\n---\nReview.\n' };
  const { outputs } = await runAction(await startGitHub({}, agent));
  expect(Number(outputs['listing-tokens-delta'])).toBeGreaterThan(0);
});

test('a finding outside the diff is listed in the summary', async () => {
  const github = await startGitHub(
    { [SKILL]: formatSkillText('', generateNumberedLines(500)) },
    { [SKILL]: formatSkillText('', `A.\n${generateNumberedLines(500)}`) },
  );
  const run = await runAction(github);
  expect([run.status, run.writes]).toEqual([0, ['POST issues/7/comments']]);
  expect(github.summaries[0].body.split('<details>')[0]).toContain('body-too-long');
});

test('fixes on several lines share one suggestion, which is removed when its lines no longer match', async () => {
  const github = await startGitHub({}, { [SKILL]: formatSkillText('allowed_tools: Grep\nuser_invocable: false') });
  await runAction(github);
  const comment = github.threads.find(({ body }) => body.includes('misspelled-field'));
  expect(comment).toMatchObject({ start_line: 4, line: 5 });
  expect(comment.body).toMatch(/```suggestion\nallowed-tools: Grep\nuser-invocable: false\n```$/);

  github.push({ [SKILL]: formatSkillText('allowed_tools: Grep\nuser-invocable: false') });
  await runAction(github);
  expect(github.threads.filter(({ body }) => body.includes('misspelled-field'))).toEqual([comment]);
  expect(comment.body).toMatch(/misspelled-field(?![^]*```suggestion)/);
});
