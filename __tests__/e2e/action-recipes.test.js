import { afterAll, expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { runAction } from '../support/github/runner.js';
import { findApprovalCommand, NARROW_GRANT_FILES, WIDE_GRANT_FILES } from '../support/github/samples.js';
import { startGitHub, stopGitHubs } from '../support/github/server.js';
import { ROOT } from '../support/project.js';

afterAll(stopGitHubs);

const readDocumentedWorkflows = (page) =>
  [...fs.readFileSync(path.join(ROOT, page), 'utf8').matchAll(/```ya?ml\n([^]*?)```/g)]
    .map(([, text]) => parse(text))
    .filter(({ jobs }) => jobs);

const RECIPES = Object.fromEntries(
  readDocumentedWorkflows('docs/recipes.md').map((workflow) => [workflow.name, workflow]),
);

/** Runs the skillvet step of `workflow` with the permissions that `workflow` declares. */
async function runStep(github, workflow, { event = 'pull_request', payload } = {}) {
  expect(workflow.on).toHaveProperty(event);
  const [job] = Object.values(workflow.jobs);
  const step = job.steps.find(({ uses }) => uses === '<owner>/skillvet@v2');
  github.permissions = job.permissions ?? workflow.permissions;
  const run = await runAction(github, { event, payload, inputs: step.with ?? {} });
  return { ...run, posted: [github.threads.length, github.summaries.length, github.checkRuns.length] };
}

test.each([
  ["the README's workflow", readDocumentedWorkflows('README.md')[0]],
  ['the required check', RECIPES.Skills],
])('%s blocks, accepts an approval, and passes', async (_, workflow) => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  expect(await runStep(github, workflow)).toMatchObject({ status: 1, posted: [1, 1, 0] });
  const check = github.addRun();
  await runStep(github, workflow, github.postComment('maintainer', findApprovalCommand(github.summaries[0].body)));
  expect(check.status).toBe('queued');
  expect((await runStep(github, workflow)).status).toBe(0);

  Object.assign(check, { status: 'completed', conclusion: 'success' });
  const reviewRun = await runStep(github, workflow, github.submitReview('maintainer', 'CHANGES_REQUESTED'));
  expect([reviewRun.status, check.status]).toEqual([1, 'queued']);

  // Runs for one pull request are serialized. An `issue_comment` run has a separate concurrency group and job name.
  expect(workflow.concurrency.group).toContain('${{ github.event.pull_request.number || github.run_id }}');
  expect(workflow.jobs.skills.name).toBe("${{ github.event_name == 'issue_comment' && 'approval' || 'skills' }}");
});

test('no two recipes share a concurrency group, since a group spans workflows', () => {
  const groups = Object.values(RECIPES).flatMap(({ concurrency }) => concurrency?.group ?? []);
  expect(new Set(groups.map((group) => group.split('$')[0])).size).toBe(3);
  expect(groups).toHaveLength(3);
});

test('the second workflow comments for a fork', async () => {
  const github = await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES);
  github.pull.from = 'visitor/widgets';
  const run = await runStep(github, RECIPES['Skills comment'], github.createRunCompletedEvent());
  expect(run).toMatchObject({ status: 1, posted: [1, 1, 1] });
});

test('an organisation workflow overrides the repository config, and accepts only its own approvers', async () => {
  const config = { '.github/skillvet.yml': 'fail-on: never\napprovals: { by: [maintainer, security-lead] }\n' };
  const github = await startGitHub({ ...NARROW_GRANT_FILES, ...config }, { ...WIDE_GRANT_FILES, ...config });
  const requiredWorkflow = RECIPES['Skills policy'];
  expect((await runStep(github, requiredWorkflow)).status).toBe(1);

  const check = github.addRun({ path: '.github/workflows/skills-policy.yml' });
  const { on, permissions } = RECIPES['Skills approval'];
  const submitApproval = (login) =>
    runStep(
      github,
      { ...requiredWorkflow, on, permissions },
      github.postComment(login, findApprovalCommand(github.summaries[0].body)),
    );
  await submitApproval('maintainer');
  expect(check.status).toBe('completed');
  github.collaborators['security-lead'] = 'write';
  await submitApproval('security-lead');
  expect(check.status).toBe('queued');
});

test('the audit writes SARIF, with the permissions that its upload needs in a private repository', async () => {
  const workflow = RECIPES['Skills audit'];
  const run = await runStep(await startGitHub(NARROW_GRANT_FILES, WIDE_GRANT_FILES), workflow, {
    event: 'schedule',
    payload: {},
  });
  expect(run).toMatchObject({ status: 0, posted: [0, 0, 0] });
  expect(JSON.parse(run.file('skillvet.sarif')).runs[0].results).toHaveLength(1);
  expect(workflow.permissions).toMatchObject({ actions: 'read', 'security-events': 'write' });
});
