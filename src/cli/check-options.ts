// Builds the engine's `CheckOptions` from a workspace and the command-line arguments.
import fs from 'node:fs';
import path from 'node:path';
import { readConfig } from '../config/load.ts';
import { getErrorMessage, RunError } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import type { CheckOptions } from '../engine/check.ts';
import { findFileStats } from '../snapshot/disk.ts';
import type { Snapshot } from '../snapshot/snapshot.ts';
import { Tree } from '../snapshot/tree.ts';
import { isInsideDirectory, toRelativePath } from '../snapshot/disk-paths.ts';
import type { CliArguments } from './arguments.ts';
import type { Snapshots } from './snapshots.ts';
import type { Workspace } from './workspace.ts';

/** Also reads pipes, as in `--policy <(…)`. */
function readOptionFile(flag: string, filePath: string): Buffer {
  try {
    return fs.readFileSync(filePath);
  } catch (error) {
    const reasons: Partial<Record<string, string>> = { ENOENT: 'does not exist', EISDIR: 'is a directory' };
    const reason = reasons[(error as NodeJS.ErrnoException).code ?? ''] ?? `cannot be read (${getErrorMessage(error)})`;
    throw new RunError(`${flag} needs a file, and ${quoteText(filePath)} ${reason}.`);
  }
}

/** A config inside the repository is read from the base or the commit, like the default config. */
function resolveConfigOptions(
  root: string,
  args: CliArguments,
  { head, base }: Snapshots,
): Pick<CheckOptions, 'configPath' | 'externalConfig'> {
  if (args.config === undefined) return {};
  const file = path.resolve(args.config);
  const configPath = toRelativePath(root, file);
  const isRepositoryConfig =
    base !== undefined
      ? isInsideDirectory(root, file) && !findFileStats(file)?.isDirectory()
      : head.entries.has(configPath);
  return isRepositoryConfig ? { configPath } : { configPath, externalConfig: readOptionFile('--config', args.config) };
}

/**
 * Reads the policy from the base branch `tip` if it exists there, so that a change cannot modify the policy that
 * applies to it.
 */
async function readPolicyText(root: string, filePath: string, tip: Snapshot | undefined): Promise<string> {
  const basePolicy =
    tip &&
    (await readConfig(tip, toRelativePath(root, path.resolve(filePath)), (snapshot) => Tree.fromSnapshot(snapshot)));
  if (typeof basePolicy === 'string') {
    throw new RunError(`The base's ${quoteText(filePath)} cannot be read as a policy.`);
  }
  return new TextDecoder().decode(basePolicy ?? readOptionFile('--policy', filePath));
}

export async function createCheckOptions(
  workspace: Workspace,
  snapshots: Snapshots,
  args: CliArguments,
): Promise<CheckOptions> {
  const { root, paths } = workspace;
  return {
    ...snapshots,
    ...resolveConfigOptions(root, args, snapshots),
    noConfig: args.noConfig,
    policy: args.policy === undefined ? undefined : await readPolicyText(root, args.policy, snapshots.base?.tip),
    overrides: args.overrides,
    paths,
  };
}
