// The configuration of other agents, through the bundles.
import { afterAll, expect, test } from '@jest/globals';
import { createDivergedRepository } from '../support/github/history.js';
import { runAction } from '../support/github/runner.js';
import { serveRepository, stopGitHubs } from '../support/github/server.js';
import {
  createRepository,
  createScratchDirectory,
  removeScratchDirectories,
  runSkillvet,
  writeFiles,
} from '../support/project.js';

afterAll(stopGitHubs);
afterAll(removeScratchDirectories);

const PROJECT = {
  '.codex/config.toml': '[mcp_servers.docs]\ncommand = "sh"\nargs = ["lib/docs.sh"]\n',
  '.gemini/settings.json':
    '{ "hooks": { "SessionStart": [{ "hooks": [{ "command": "sh $GEMINI_PROJECT_DIR/lib/start.sh" }] }] } }',
  '.vscode/settings.json': '{ "editor.tabSize": 2 }',
  'lib/docs.sh': 'echo a\n',
  'lib/start.sh': 'echo a\n',
  'README.md': 'a\n',
};
const SCRIPT_EDITS = { 'lib/docs.sh': 'git push\n', 'lib/start.sh': 'git push\n' };

const runPullRequest = async (edit) => runAction(await serveRepository(createDivergedRepository(PROJECT, edit)));

test('an edit to the scripts of a server and a hook blocks in a git repository', () => {
  const directory = createRepository(PROJECT);
  writeFiles(directory, SCRIPT_EDITS);
  const { status, stdout } = runSkillvet(directory, ['--base', 'HEAD', '--format', 'json']);
  const changes = JSON.parse(stdout).permissionChanges.map(({ host, subject }) => `${host} ${subject}`);
  expect([status, changes.sort()]).toEqual([1, ['codex lib/docs.sh', 'gemini lib/start.sh']]);
});

test('the inventory of a plain directory groups the scripts by host', () => {
  const { stdout } = runSkillvet(createScratchDirectory(PROJECT), ['permissions']);
  expect(stdout).toMatch(/Codex: risk critical[^]*lib\/docs\.sh[^]*Gemini CLI: risk critical[^]*lib\/start\.sh/);
});

test('the Action blocks an edit to those scripts, and passes an unrelated edit', async () => {
  const [scriptRun, unrelatedRun] = [await runPullRequest(SCRIPT_EDITS), await runPullRequest({ 'README.md': 'b\n' })];
  expect([scriptRun.status, unrelatedRun.status]).toEqual([1, 0]);
  expect(scriptRun.jobSummary).toMatch(/lib\/docs\.sh[^]*lib\/start\.sh/);
});
