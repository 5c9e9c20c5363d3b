// The CLI entry point. Loads the engine while git lists the files, because both take about the same time.
import { setImmediate as nextTurn } from 'node:timers/promises';
import { VERSION } from '../core/version.ts';
import { escapeLogLine } from '../reporters/escape.ts';
import { applyAnsiStyle, applyNoStyle, type TextStyler } from '../reporters/terminal/style.ts';
import { parseArguments } from './arguments.ts';
import { HELP_TEXT } from './help.ts';
import { type CommandResult, describeFailure, shouldUseColor, writeStdout } from './output.ts';
import { loadSnapshots } from './snapshots.ts';
import { importEngine } from './v8-flags.ts';
import { groupOperandsByProject, resolveWorkspace } from './workspace.ts';

const loadCommands = () => importEngine(() => import('./commands.ts'));

export async function runCli(argv: string[], styleText: TextStyler): Promise<CommandResult> {
  const args = parseArguments(argv);
  if (args.command === 'help') return { output: HELP_TEXT, exitCode: 0 };
  if (args.command === 'version') return { output: `${VERSION}\n`, exitCode: 0 };
  if (args.command === 'init') {
    const { initializeRepository } = await import('./init.ts');
    return { output: initializeRepository(args), exitCode: 0 };
  }
  if (args.command === 'explain') return (await loadCommands()).runExplainCommand(args, styleText);
  if (args.command === 'lsp') return (await loadCommands()).runLspCommand(args);
  if (args.command === 'hook') return (await loadCommands()).runHookCommand(args);

  const operandGroups = args.command === 'permissions' ? groupOperandsByProject(args) : [];
  if (operandGroups.length > 1) return (await loadCommands()).runMultiRepositoryCommand(args, operandGroups, styleText);

  const workspace = resolveWorkspace(args);
  const [snapshots, { runReviewCommand }] = await Promise.all([
    loadSnapshots(workspace, args),
    nextTurn().then(loadCommands),
  ]);
  return runReviewCommand(args, workspace, snapshots, styleText);
}

/** Writes `lines` to stderr. Ignores write errors such as EPIPE, so that they do not change the exit code. */
function writeStderr(lines: readonly string[]): void {
  if (lines.length === 0) return;
  process.stderr.on('error', () => undefined).write(lines.map((line) => `${escapeLogLine(line)}\n`).join(''));
}

export async function main(argv: string[]): Promise<void> {
  try {
    const { output, stderrLines = [], exitCode } = await runCli(argv, shouldUseColor() ? applyAnsiStyle : applyNoStyle);
    process.exitCode = exitCode;
    writeStderr(stderrLines);
    writeStdout(output);
  } catch (error) {
    writeStderr(describeFailure(error));
    process.exitCode = 2;
  }
}
