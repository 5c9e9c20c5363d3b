// Runs the bundled Action as a runner does: from action.yml, in an empty workspace, with only the runner's variables.
import { execFile } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { parse } from 'yaml';
import { createScratchDirectory, ROOT } from '../project.js';
import { parseWorkflowCommands } from './commands.js';
import { TOKEN, WORKFLOW } from './server.js';

export const METADATA = parse(fs.readFileSync(path.join(ROOT, 'action.yml'), 'utf8'));
const MAIN = path.join(ROOT, METADATA.runs.main);

/** `.ci/run` sets this to Node 24, the version that GitHub's runner uses. */
const ACTION_NODE = process.env.ACTION_NODE ?? process.execPath;

function createInputVariables(inputs) {
  for (const name of Object.keys(inputs)) {
    if (!METADATA.inputs[name]) throw new Error(`action.yml has no input ${name}`);
  }
  return Object.fromEntries(
    Object.entries(METADATA.inputs).map(([name, input]) => [
      `INPUT_${name.toUpperCase()}`,
      String(inputs[name] ?? input.default ?? '').replace('${{ github.token }}', TOKEN),
    ]),
  );
}

const parseOutputs = (text) =>
  Object.fromEntries([...text.matchAll(/^(.+)<<(.+)\n([^]*?)\n\2$/gm)].map(([, name, , value]) => [name, value]));

export async function runAction(github, { event = 'pull_request', payload, inputs = {}, env = {}, main = MAIN } = {}) {
  const repository = { full_name: 'acme/widgets', default_branch: 'main' };
  const eventText = JSON.stringify({ repository, ...(payload ?? { pull_request: github.getPullPayload() }) });
  const tempDirectory = createScratchDirectory({ 'event.json': eventText, output: '', summary: '' });
  const workspace = createScratchDirectory();
  const variables = {
    GITHUB_ACTIONS: 'true',
    GITHUB_API_URL: github.apiUrl,
    GITHUB_SERVER_URL: 'https://github.test',
    GITHUB_REPOSITORY: 'acme/widgets',
    GITHUB_SHA: github.head,
    GITHUB_WORKFLOW_REF: `acme/widgets/${WORKFLOW}@refs/heads/main`,
    GITHUB_EVENT_NAME: event,
    GITHUB_EVENT_PATH: path.join(tempDirectory, 'event.json'),
    GITHUB_OUTPUT: path.join(tempDirectory, 'output'),
    GITHUB_STEP_SUMMARY: path.join(tempDirectory, 'summary'),
    GITHUB_WORKSPACE: workspace,
    ...createInputVariables(inputs),
    ...env,
  };
  const previousRequestCount = github.requests.length;
  const { status, log } = await new Promise((resolve) => {
    const options = { cwd: workspace, env: variables, maxBuffer: 1 << 28 };
    execFile(ACTION_NODE, [main], options, (error, stdout, stderr) =>
      resolve({ status: error ? (error.code ?? error.signal) : 0, log: stdout + stderr }),
    );
  });
  const requests = github.requests.slice(previousRequestCount);
  return {
    status,
    log,
    commands: parseWorkflowCommands(log),
    outputs: parseOutputs(fs.readFileSync(path.join(tempDirectory, 'output'), 'utf8')),
    jobSummary: fs.readFileSync(path.join(tempDirectory, 'summary'), 'utf8'),
    requests,
    /** The write requests without their ids, such as `PATCH issues/comments`. */
    writes: requests
      .filter((route) => !/^(GET|POST graphql) /.test(route))
      .map((route) => route.replace(/\/\d{10}/, '')),
    file: (name) => fs.readFileSync(path.join(workspace, name), 'utf8'),
  };
}
