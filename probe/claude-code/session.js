// Runs Claude Code once in a scratch project and returns its observable behavior.
import { execFileSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { listFiles, listMarkers, runInScratchDirectory, writeFiles } from '../scratch.js';
import { parseJsonLines, readEvidence } from './evidence.js';
import { runInTerminal, runPiped } from './launch.js';
import { startMock } from './mock.js';

const createEnvironment = ({ project, home, tmp }, url) => ({
  PATH: `${project}/bin:/usr/bin:/bin:${path.dirname(process.execPath)}`,
  HOME: home,
  TMPDIR: tmp,
  XDG_RUNTIME_DIR: tmp,
  CLAUDE_CODE_TMPDIR: tmp,
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
  ANTHROPIC_API_KEY: 'dummy',
  ANTHROPIC_BASE_URL: url,
  npm_config_offline: 'true',
  npm_config_update_notifier: 'false',
  npm_config_registry: url,
});
const TERMINAL_ENVIRONMENT = { TERM: 'xterm', CLAUDE_CODE_DISABLE_OFFICIAL_MARKETPLACE_AUTOINSTALL: '1' };

/** Writes the state that the host stores after a user trusts the directory and, in a terminal, completes onboarding. */
function writeUserState({ project, home }, { trusted, keys }) {
  if (!trusted && !keys) return;
  const state = {
    ...(trusted && { projects: { [project]: { hasTrustDialogAccepted: true } } }),
    ...(keys && { hasCompletedOnboarding: true, customApiKeyResponses: { approved: ['dummy'], rejected: [] } }),
  };
  writeFiles(home, { '.claude.json': JSON.stringify(state) });
}

function createInitialCommit(project, env, shouldTrackFiles) {
  const runGit = (...args) => execFileSync('git', args, { cwd: project, env });
  runGit('init', '-qb', 'main');
  if (shouldTrackFiles) runGit('add', '-Af');
  runGit('-c', 'user.name=a', '-c', 'user.email=a@example.invalid', 'commit', '-q', '--allow-empty', '-m', 'a');
}

/** Converts between `{{NAME}}` placeholders and the run-specific `values`, in any JSON-serializable value. */
function createPlaceholderMapper(values) {
  const createReplacer = (pairs) => (value) =>
    JSON.parse(pairs.reduce((text, [from, to]) => text.replaceAll(from, to), JSON.stringify(value)));
  const pairs = Object.entries(values).map(([name, value]) => [`{{${name}}}`, value]);
  return { expand: createReplacer(pairs), collapse: createReplacer(pairs.map((pair) => pair.toReversed())) };
}

async function runConversation(binary, spawnOptions, { prompt = '/s', followUp, args = [], keys, warm }) {
  const commonArgs = ['--output-format', 'stream-json', '--verbose', ...args];
  if (warm) await runPiped([binary, '-p', 'hello', ...commonArgs], spawnOptions);
  if (keys) return { stdout: '', screen: await runInTerminal([binary, ...args], spawnOptions, keys) };
  return followUp
    ? runPiped([binary, '-p', '--input-format', 'stream-json', ...commonArgs], spawnOptions, [prompt, followUp])
    : runPiped([binary, '-p', prompt, ...commonArgs], spawnOptions);
}

function assertNormalSession({ init, result }, args = []) {
  if (!result) throw new Error('the host emitted no result event');
  if (init.permissionMode !== 'default' && !args.includes('--permission-mode')) {
    throw new Error(`permission mode is ${init.permissionMode}`);
  }
}

/** `options` is a case's `run`, which CONTRIBUTING.md describes. */
export const runSession = (binary, files, options) =>
  runInScratchDirectory(async (scratch) => {
    const { root, project, home } = scratch;
    const calls = [];
    const mock = await startMock(calls);
    const otherMock = await startMock(calls); // Represents any server that a project's files may reference.
    try {
      const { expand, collapse } = createPlaceholderMapper({ ROOT: root, MOCK: mock.url, OTHER: otherMock.url });
      const run = expand(options);
      calls.push(...(run.calls ?? []));
      writeFiles(project, files, expand);
      writeUserState(scratch, run);
      const env = { ...createEnvironment(scratch, mock.url), ...run.env, ...(run.keys && TERMINAL_ENVIRONMENT) };
      if (run.git) createInitialCommit(project, env, run.git === 'tracked');

      const spawnOptions = { cwd: path.join(project, run.cwd ?? '.'), env, timeout: 60_000 };
      const { stdout, stderr, screen } = collapse(await runConversation(binary, spawnOptions, run));
      const transcript = listFiles(home)
        .filter((file) => file.startsWith(`${home}/.claude/projects`) && file.endsWith('.jsonl'))
        .flatMap((file) => parseJsonLines(collapse(fs.readFileSync(file, 'utf8'))));
      const allRequests = collapse([...mock.requests, ...otherMock.requests]);
      const evidence = readEvidence({ calls, events: parseJsonLines(stdout), transcript, allRequests });
      if (!run.lenient) assertNormalSession(evidence, run.args);

      const session = { ...evidence, screen, stderr, otherHits: collapse(otherMock.hits), markers: listMarkers(root) };
      if (!run.validate) return session;
      const validator = await runPiped([binary, 'plugin', 'validate', '--json', '.claude/skills'], spawnOptions);
      return { ...session, validation: JSON.parse(collapse(validator.stdout)) };
    } finally {
      mock.close();
      otherMock.close();
    }
  });
