// Runs `check` and the inventory commands, and renders the report.
import path from 'node:path';
import { RunError } from '../core/errors.ts';
import { formatList, quoteText } from '../core/text/strings.ts';
import { checkRepository, type CheckResult } from '../engine/check.ts';
import type { CheckOptions, ReportRequirements } from '../engine/load-repository.ts';
import type { Report } from '../engine/report/report.ts';
import { describeOmissions } from '../reporters/summary/verdict.ts';
import { MAX_DETAILED_FINDINGS } from '../reporters/terminal/findings.ts';
import type { TextStyler } from '../reporters/terminal/style.ts';
import type { CliArguments } from './arguments.ts';
import { createCheckOptions } from './check-options.ts';
import type { CommandResult } from './output.ts';
import { renderReport } from './render.ts';
import { resolveRuleById } from './rule-lookup.ts';
import { loadSnapshots, type Snapshots } from './snapshots.ts';
import { limitYoungGeneration } from './v8-flags.ts';
import type { Workspace } from './workspace.ts';

const LARGE_RUN_FILE_COUNT = 500;

const BATCH_SIZE = 32;
const NO_SUGGESTIONS = -1;
const FINDINGS_ONLY_FORMATS = new Set<CliArguments['format']>(['compact', 'sarif', 'github']);

function getReportRequirements({
  command,
  format,
  base,
  head,
  staged,
  quiet,
  rules,
}: CliArguments): ReportRequirements {
  // Reading git objects spawns one process per batch, so do not batch with `--head` or `--staged`.
  const batchSize = head === undefined && !staged ? BATCH_SIZE : undefined;
  const onlyFindings = command === 'check' && FINDINGS_ONLY_FORMATS.has(format);
  if (command === 'permissions' || command === 'hosts' || format === 'compact') {
    return { batchSize, onlyFindings, maxFindingsWithSuggestions: NO_SUGGESTIONS, onlyChangedListings: true };
  }
  if (command !== 'check' || format !== 'terminal') return { batchSize, onlyFindings };
  const showsEveryFinding = base === undefined && !staged && !quiet && rules.length === 0;
  return {
    batchSize,
    maxFindingsWithSuggestions: showsEveryFinding ? MAX_DETAILED_FINDINGS : undefined,
    onlyChangedListings: true,
  };
}

async function createReviewOptions(
  workspace: Workspace,
  snapshots: Snapshots,
  args: CliArguments,
): Promise<CheckOptions> {
  const options = await createCheckOptions(workspace, snapshots, args);
  if (options.head.entries.size > LARGE_RUN_FILE_COUNT) limitYoungGeneration();
  return { ...options, requirements: getReportRequirements(args) };
}

/**
 * Returns a warning for paths that contain no skill. Throws if that applies to all paths, so that a mistyped path
 * cannot pass.
 */
function validateEmptyPaths({ unmatchedPaths, report }: CheckResult, { paths }: Workspace): string[] {
  const quotedPaths = unmatchedPaths.filter((emptyPath) => emptyPath !== '').map((emptyPath) => quoteText(emptyPath));
  if (quotedPaths.length === 0) return [];
  const message = `There is no skill at ${formatList(quotedPaths, 5, 'or')}.`;
  if (quotedPaths.length === new Set(paths).size) throw new RunError([message, ...describeOmissions(report)].join(' '));
  return [message];
}

/** An inventory lists no findings, so a config error would otherwise go unreported. */
function assertValidConfig({ findings }: Report): void {
  const configError = findings.find(({ rule, severity }) => rule === 'invalid-config' && severity === 'error');
  if (configError) {
    throw new RunError(`${configError.path}:${configError.line}: ${configError.message} ${configError.help}`);
  }
}

/** Checks `workspace`. Throws a RunError if the result would be misleading, and returns warnings for stderr. */
export async function checkWorkspace(
  args: CliArguments,
  workspace: Workspace,
  snapshots: Snapshots,
): Promise<{ result: CheckResult; warnings: string[] }> {
  const result = await checkRepository(await createReviewOptions(workspace, snapshots, args));
  const warnings = validateEmptyPaths(result, workspace);
  if (args.command !== 'check') assertValidConfig(result.report);
  return { result, warnings };
}

export async function runReviewCommand(
  args: CliArguments,
  workspace: Workspace,
  snapshots: Snapshots,
  styleText: TextStyler,
): Promise<CommandResult> {
  args.rules.forEach(resolveRuleById);
  const stderrLines: string[] = [];
  if (args.fix) {
    const { applyFixes } = await import('./fix.ts');
    const { summary, diff } = await applyFixes(
      workspace.root,
      await createReviewOptions(workspace, snapshots, args),
      args,
    );
    if (args.dryRun) return { output: diff, stderrLines: [summary], exitCode: 0 };
    stderrLines.push(summary);
  }

  const currentSnapshots = args.fix ? await loadSnapshots(workspace, args) : snapshots;
  const { result, warnings } = await checkWorkspace(args, workspace, currentSnapshots);
  const { report } = result;
  stderrLines.push(...warnings);
  if (args.format === 'compact') stderrLines.push(...report.notes, ...describeOmissions(report));

  const cwd = process.cwd();
  const toDisplayPath = (file: string): string =>
    cwd === workspace.root ? file : path.relative(cwd, path.join(workspace.root, file));
  const output = await renderReport(args, report, {
    styleText,
    toDisplayPath,
    getSource: (file) => result.getSourceText(file),
  });
  return { output, stderrLines, exitCode: args.command === 'check' && report.verdict === 'fail' ? 1 : 0 };
}
