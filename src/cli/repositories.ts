// Runs `skillvet permissions` on several repositories, one at a time to limit memory use.
import { getErrorMessage } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import {
  createRepositoriesView,
  type RepositoryResult,
  toRepositoryJson,
} from '../reporters/inventory/repositories.ts';
import { formatJson } from '../reporters/json.ts';
import type { TextStyler } from '../reporters/terminal/style.ts';
import { toRelativePath } from '../snapshot/disk-paths.ts';
import type { CliArguments } from './arguments.ts';
import type { CommandResult } from './output.ts';
import { renderInventoryView } from './render.ts';
import { checkWorkspace } from './review.ts';
import { loadSnapshots } from './snapshots.ts';
import { resolveWorkspace } from './workspace.ts';

async function checkOperandGroup(args: CliArguments, stderrLines: string[]): Promise<RepositoryResult> {
  let directory = args.operands[0] ?? '.';
  try {
    const workspace = resolveWorkspace(args);
    directory = toRelativePath(process.cwd(), workspace.root) || '.';
    const { result, warnings } = await checkWorkspace(args, workspace, await loadSnapshots(workspace, args));
    stderrLines.push(...warnings);
    return { directory, report: result.report };
  } catch (error) {
    stderrLines.push(
      `skillvet: Cannot list the permissions of ${quoteText(directory, 300)}: ${getErrorMessage(error)}`,
    );
    return { directory, error: getErrorMessage(error) };
  }
}

/** Each entry of `operandGroups` has the paths in one repository. Exits with 2 if any repository cannot be read. */
export async function listRepositoryPermissions(
  args: CliArguments,
  operandGroups: readonly string[][],
  styleText: TextStyler,
): Promise<CommandResult> {
  const stderrLines: string[] = [];
  const results: RepositoryResult[] = [];
  for (const operands of operandGroups) results.push(await checkOperandGroup({ ...args, operands }, stderrLines));
  const output =
    args.format === 'json'
      ? formatJson({ version: 1, repositories: results.map(toRepositoryJson) })
      : await renderInventoryView(args, createRepositoriesView(results), { styleText, toDisplayPath: (path) => path });
  return { output, stderrLines, exitCode: results.some((result) => 'error' in result) ? 2 : 0 };
}
