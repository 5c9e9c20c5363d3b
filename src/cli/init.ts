// `skillvet init`: writes the workflow and, with `--solo`, the config. Never overwrites a file.
import fs from 'node:fs';
import path from 'node:path';
import { CONFIG_PATH } from '../config/config.ts';
import { RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import { escapeLogLine } from '../reporters/escape.ts';
import { findFileStats } from '../snapshot/disk.ts';
import type { CliArguments } from './arguments.ts';
import { findWorkTreeRoot } from './workspace.ts';

const WORKFLOW_DIRECTORY = '.github/workflows';
const WORKFLOW_PATH = `${WORKFLOW_DIRECTORY}/skillvet.yml`;
/** `owner/repo@ref` or `owner/repo/path@ref`. Matches no character that needs quoting in YAML. */
const ACTION_REFERENCE = /^\w[\w-]*(?:\/[\w.-]+)+@[\w.+/-]+$/;
const USES_KEY = /^[ \t-]*uses:\s*["']?([^\s@]+)@/gm;
const SOLO_SETTING = 'approvals: { self: true }';
const SOLO_CONFIG = `# Lets a maintainer approve their own pull request. Remove this once there is a second maintainer.\n${SOLO_SETTING}\n`;

const formatWorkflow = (action: string): string => `name: Skills
on:
  pull_request:
    types: [opened, synchronize, reopened, edited]
  pull_request_review: # can give or withdraw an approval
    types: [submitted, dismissed]
  issue_comment: # approvals
    types: [created]
permissions: { contents: read, pull-requests: write, actions: write }
concurrency:
  group: skillvet-\${{ github.event.pull_request.number || github.run_id }}
jobs:
  skills:
    name: \${{ github.event_name == 'issue_comment' && 'approval' || 'skills' }}
    runs-on: ubuntu-latest
    steps:
      - uses: ${action} # no checkout, no configuration
`;

const formatNextSteps = (solo: boolean): string[] => [
  'Left to do on GitHub:',
  '1. Commit the new files, and merge them into the default branch. Approvals and the config are read from there.',
  '2. In Settings > Rules > Rulesets, require the status check `skills` for the default branch.',
  ...(solo ? [] : ['3. Require a code owner review for `.github/`, because a pull request can edit the workflow.']),
];

function validateActionReference(action: string | undefined): string {
  if (action !== undefined && ACTION_REFERENCE.test(action)) return action;
  const actual = action === undefined ? '' : `, not ${quoteText(action)}`;
  throw new RunError(`\`skillvet init\` needs --action <owner/repo@ref>, such as \`acme/skillvet@v2\`${actual}.`);
}

/** Rejects a symlink, which could redirect a write to outside `root`. */
function assertWritableDirectory(root: string, directory: string): void {
  if (findFileStats(path.join(root, directory))?.isDirectory() === false) {
    throw new RunError(`${quoteText(directory)} is a file or a symlink, not a directory. Nothing was written.`);
  }
}

/** Finds a workflow that uses any ref of `action`. A second one would run the check twice. */
function findWorkflowUsingAction(root: string, action: string): string | undefined {
  const [actionName] = action.toLowerCase().split('@');
  return fs
    .readdirSync(path.join(root, WORKFLOW_DIRECTORY), { withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.ya?ml$/.test(entry.name))
    .map(({ name }) => `${WORKFLOW_DIRECTORY}/${name}`)
    .find((workflowPath) => {
      const text = fs.readFileSync(path.join(root, workflowPath), 'utf8').toLowerCase();
      return text.matchAll(USES_KEY).some(([, name]) => name === actionName);
    });
}

/** Creates `file` unless it exists, and returns a status line. `manualStep` is appended if the file exists. */
function createFile(root: string, file: string, text: string, manualStep: string): string {
  if (findFileStats(path.join(root, file))) return `Kept ${file}, which already exists. ${manualStep}`;
  fs.writeFileSync(path.join(root, file), text, { flag: 'wx' });
  return `Created ${file}.`;
}

export function initializeRepository({ action: rawAction, solo, operands }: CliArguments): string {
  if (operands.length > 0) throw new RunError('`skillvet init` takes no path. Run it inside the repository.');
  const action = validateActionReference(rawAction);
  const root = findWorkTreeRoot(process.cwd()) ?? process.cwd();
  assertWritableDirectory(root, '.github');
  assertWritableDirectory(root, WORKFLOW_DIRECTORY);
  fs.mkdirSync(path.join(root, WORKFLOW_DIRECTORY), { recursive: true });

  const existingWorkflow = findWorkflowUsingAction(root, action);
  const statusLines = [
    existingWorkflow === undefined
      ? createFile(root, WORKFLOW_PATH, formatWorkflow(action), `Check that it uses ${quoteText(action)}.`)
      : `Kept ${existingWorkflow}, which already exists and uses this action.`,
    ...(solo ? [createFile(root, CONFIG_PATH, SOLO_CONFIG, `Check that it sets \`${SOLO_SETTING}\`.`)] : []),
  ];
  return [...statusLines, '', ...formatNextSteps(solo)].map((line) => `${escapeLogLine(line)}\n`).join('');
}
