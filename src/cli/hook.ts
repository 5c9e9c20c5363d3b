// `skillvet hook`: a PostToolUse hook for Claude Code, which checks the file that was just edited.
import fs from 'node:fs';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { isRecord } from '../core/collections.ts';
import { RunError } from '../core/errors.ts';
import { checkRepository } from '../engine/check.ts';
import { toRelativePath } from '../snapshot/disk-paths.ts';
import type { CliArguments } from './arguments.ts';
import { createCheckOptions } from './check-options.ts';
import { formatHookFeedback, shouldInterruptModel } from './hook-feedback.ts';
import { type CommandResult, describeFailure } from './output.ts';
import { createFindingFilter } from './render.ts';
import { resolveRuleById } from './rule-lookup.ts';
import { loadSnapshots } from './snapshots.ts';
import { resolveWorkspace } from './workspace.ts';

/** Claude Code passes stderr to the model on exit code 2. For any other failure, it shows stderr only to the user. */
const EXIT_CODES = { quiet: 0, failed: 1, feedback: 2 } as const;

async function readEditedFilePath(): Promise<string | undefined> {
  const event: unknown = process.stdin.isTTY ? undefined : await json(process.stdin).catch(() => undefined);
  if (!isRecord(event)) throw new RunError('`skillvet hook` needs the JSON of a PostToolUse event on standard input.');
  const file = isRecord(event.tool_input) ? event.tool_input.file_path : undefined;
  return typeof file === 'string' && fs.existsSync(file) ? file : undefined;
}

async function createFeedback(file: string, args: CliArguments): Promise<string[]> {
  const workspace = resolveWorkspace({ ...args, operands: [file] });
  // Outside a project only a SKILL.md is reviewed, so skip the directory scan for other files.
  if (workspace.kind === 'ancestor' && path.basename(file) !== 'SKILL.md') return [];
  const { report } = await checkRepository(
    await createCheckOptions(workspace, await loadSnapshots(workspace, args), args),
  );
  const editedPath = toRelativePath(workspace.root, fs.realpathSync(file));
  const shouldShowFinding = createFindingFilter(args) ?? shouldInterruptModel;
  return formatHookFeedback(
    report.findings.filter((finding) => finding.new && finding.path === editedPath && shouldShowFinding(finding)),
  );
}

export async function handleHookEvent(args: CliArguments): Promise<CommandResult> {
  try {
    args.rules.forEach(resolveRuleById);
    const file = await readEditedFilePath();
    const stderrLines = file === undefined ? [] : await createFeedback(file, args);
    return { output: '', stderrLines, exitCode: stderrLines.length > 0 ? EXIT_CODES.feedback : EXIT_CODES.quiet };
  } catch (error) {
    return { output: '', stderrLines: describeFailure(error), exitCode: EXIT_CODES.failed };
  }
}
