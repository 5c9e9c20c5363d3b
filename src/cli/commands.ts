// The commands that need the engine. All but `runReviewCommand` are loaded on demand.
import type { TextStyler } from '../reporters/terminal/style.ts';
import type { CliArguments } from './arguments.ts';
import type { CommandResult } from './output.ts';

export { runReviewCommand } from './review.ts';

export const runExplainCommand = async ({ operands }: CliArguments, styleText: TextStyler): Promise<CommandResult> => ({
  output: (await import('./explain.ts')).explainRules(operands, styleText),
  exitCode: 0,
});

export const runHookCommand = async (args: CliArguments): Promise<CommandResult> =>
  (await import('./hook.ts')).handleHookEvent(args);

/** Resolves once the server is listening. */
export async function runLspCommand(args: CliArguments): Promise<CommandResult> {
  (await import('./lsp.ts')).startLanguageServer(args);
  return { output: '', exitCode: 0 };
}

export const runMultiRepositoryCommand = async (
  args: CliArguments,
  operandGroups: readonly string[][],
  styleText: TextStyler,
): Promise<CommandResult> =>
  (await import('./repositories.ts')).listRepositoryPermissions(args, operandGroups, styleText);
