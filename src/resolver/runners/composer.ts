// Resolves the scripts of composer.json.
import { parseArguments } from '../../shell/options.ts';
import type { ResolverFiles } from '../files.ts';
import { applyDirectoryChanges } from '../paths.ts';
import {
  createDirectoryContext,
  createShellReference,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { matchesValuePattern } from '../../shell/evaluator/values.ts';
import { collectNestedStrings, getManifestLine, openManifest } from './manifest.ts';
import { getManifestScripts } from './package-scripts.ts';

const INSTALL_COMMAND = /^(?:install|i|update|u|upgrade|require|remove|dump-autoload|dumpautoload)$/;
/** `@php` is the PHP binary; any other `@name` is a script. */
const SCRIPT_REFERENCE = /^@(?!php\b)(?:composer )?/;

export async function resolveComposer(
  { args, context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const options = parseArguments(args, 'd working-dir');
  const [subcommand = '', operand = ''] = options.operands;
  const [directory = context.cwd] = applyDirectoryChanges(
    options.getOptionValues('d working-dir'),
    context,
    files.tree,
  );
  const manifest = await openManifest(directory, files, 'composer.json');
  if (manifest.file.readError) return [{ input: manifest.file, references: [] }];
  const names = INSTALL_COMMAND.test(subcommand)
    ? ['pre-*', 'post-*']
    : [subcommand === 'run' || subcommand === 'run-script' ? operand : subcommand];
  const matchingScripts = Object.entries(getManifestScripts(manifest)).filter(([key]) =>
    names.some((name) => matchesValuePattern(name, key)),
  );
  return matchingScripts.map(([name, script]) => {
    const commands = collectNestedStrings(script);
    const part = {
      name,
      text: commands.join('\n'),
      lines: commands.map(() => getManifestLine(manifest, ['scripts', name])),
    };
    const lines = commands.map((command) => command.replace(SCRIPT_REFERENCE, 'composer ').replace(/^@/, ''));
    return {
      input: { path: manifest.file.path, part },
      references: lines.map((line) => createShellReference(line, createDirectoryContext(directory, context))),
    };
  });
}
