import { spawn, spawnSync } from 'node:child_process';
import { dirname } from 'node:path';
import { GitError } from '../../core/errors.ts';
import { quoteText } from '../../core/text/strings.ts';

interface GitOptions {
  input?: string;
  /** Overrides of the repository's git config, as key-value pairs. */
  settings?: [string, string][];
  /** Receives the output in chunks. `stdout` is then empty. */
  onOutput?: (chunk: Buffer) => void;
}

function formatGitFailure(command: string, stderr: string): string {
  const suggestedCommand = /^\s*(git config --global --add safe\.directory .*)$/m.exec(stderr)?.[1];
  if (suggestedCommand === undefined) return `git ${command} failed: ${stderr.trim().split('\n')[0] ?? ''}`;
  return `git rejects this repository, because another user owns it. If you trust it, run ${quoteText(suggestedCommand, 4200)}.`;
}

/**
 * Builds the arguments and environment for a plumbing command that never starts a program from the repository's config
 * and never fetches.
 */
function buildGitInvocation(root: string, args: string[], settings: GitOptions['settings'] = []) {
  const env: NodeJS.ProcessEnv = { ...process.env, LC_ALL: 'C', GIT_ALLOW_PROTOCOL: 'none', GIT_NO_LAZY_FETCH: '1' };
  // `-c` cannot express a key that contains `=`, so the values are passed in the environment.
  const overrides = [['core.fsmonitor', ''], ...settings].map(([key, value], index) => {
    env[`SKILLVET_GIT_${index}`] = value;
    return `--config-env=${key}=SKILLVET_GIT_${index}`;
  });
  // Windows searches the working directory for a program first, so `cwd` must not be the repository.
  return { argv: ['-C', root, ...overrides, ...args], options: { env, cwd: dirname(process.execPath) } };
}

const createSpawnError = ({ message }: Error): GitError =>
  new GitError(`Cannot run git (${message}). Install git 2.31 or later.`, null);

export function runGit(
  root: string,
  args: string[],
  { input, settings, onOutput }: GitOptions = {},
): Promise<{ stdout: string; stderr: string }> {
  const { argv, options } = buildGitInvocation(root, args, settings);
  return new Promise((resolve, reject) => {
    const child = spawn('git', argv, options);
    const output: Buffer[] = [];
    let stderr = '';
    child.stdout.on('data', onOutput ?? ((chunk: Buffer) => output.push(chunk)));
    child.stderr.on('data', (chunk: Buffer) => (stderr += chunk.toString()));
    child.on('error', (error) => {
      reject(createSpawnError(error));
    });
    child.on('close', (status) => {
      if (status === 0) resolve({ stdout: Buffer.concat(output).toString(), stderr });
      else reject(new GitError(formatGitFailure(args[0] ?? '', stderr), status));
    });
    // An early exit is reported by its status, not as a broken pipe.
    child.stdin.on('error', () => undefined).end(input);
  });
}

/**
 * Returns the trimmed stdout of a short query, or undefined for exit status 1 (no result). Synchronous, so that the
 * long listings that depend on the result start before other work occupies the thread.
 */
export function runGitSync(root: string, args: string[], input = ''): string | undefined {
  const { argv, options } = buildGitInvocation(root, args);
  const { status, stdout, stderr, error } = spawnSync('git', argv, { ...options, input, encoding: 'utf8' });
  if (error && status === null) throw createSpawnError(error);
  if (status === 0) return stdout.trimEnd();
  if (status === 1) return undefined;
  throw new GitError(formatGitFailure(args[0] ?? '', stderr), status);
}
