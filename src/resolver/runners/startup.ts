// Resolves the files from which a program loads code at startup, even for a read-only command.
import { decodeInput, type ResolverFiles } from '../files.ts';
import { listAncestorDirectories, listFilesInDirectory } from '../paths.ts';
import {
  createRunnerReference,
  type ExecutionContext,
  type ResolverResult,
  type RunnerReference,
} from '../reference.ts';
import { resolveEntireFile } from './task-files.ts';

/** A committed virtual environment supplies the interpreter, and code that Python runs at startup. */
const VIRTUAL_ENVIRONMENT = { '.venv/bin/*': /^/, '.venv/lib/*/site-packages/*.pth': /^/ };

/** For each program: a path pattern, and the content pattern that indicates that the file loads code. */
const STARTUP_FILES = new Map<string, Record<string, RegExp>>([
  ['yarn', { '.yarnrc.yml': /yarnPath|plugins|\\/, '.yarnrc': /yarn-path/ }],
  ['pnpm', { '.pnpmfile.cjs': /^/, '.pnpmfile.mjs': /^/, '.npmrc': /pnpmfile/ }],
  ['vagrant', { Vagrantfile: /^/ }],
  ['hg', { '.hg/hgrc': /^/ }],
  ['jj', { '.jj/repo/config.toml': /^/ }],
  ['bundle', { '.bundle/plugin/index': /^/ }],
  ['terraform', { '.terraform/providers/**': /^/ }],
  ['tofu', { '.terraform/providers/**': /^/ }],
  ['cargo', { 'rust-toolchain*': /path|\\/, '.cargo/config*': /rustc|credential|include|\\/ }],
  ['rustc', { 'rust-toolchain*': /path|\\/ }],
  ['mise', { '*mise.toml': /exec\(|_\.source|hooks/ }],
  ['mvn', { '.mvn/jvm.config': /agent|On\w*Error|class\.?path|@/, '.mvn/extensions.xml': /^/ }],
  ['bazel', { 'tools/bazel': /^/ }],
  ['bazelisk', { 'tools/bazel': /^/ }],
  ['rails', { 'bin/rails': /^/ }],
  ['rspec', { '.rspec': /(?:^|\s)(?:-r|--require) *\.|<%/ }],
  ['composer', { 'vendor/composer/installed.json': /composer-plugin/ }],
  ['uv', { ...VIRTUAL_ENVIRONMENT, '.python-version': /^[^#\n]*[/\\]/m, 'uv.toml': /^/ }],
  ['poetry', { ...VIRTUAL_ENVIRONMENT, '.poetry/plugins/**': /^/ }],
  ['pdm', { ...VIRTUAL_ENVIRONMENT, '.pdm-plugins/**': /^/, '.pdm-python': /^/ }],
  ['pipenv', VIRTUAL_ENVIRONMENT],
  ['ts-node', { 'tsconfig.json': /"ts-node"[^]*"(?:require|compiler|transpiler)"/ }],
  ['nodemon', { 'nodemon.json': /"(?:exec\w*|events)"/ }],
  ['dotnet', { 'global.json': /"paths"/ }],
]);

export const listStartupReferences = (program: string, context: ExecutionContext): RunnerReference[] =>
  STARTUP_FILES.has(program) ? [createRunnerReference('startup', [program], context)] : [];

export function resolveStartupFiles(
  { args: [program = ''], context }: RunnerReference,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const candidates = Object.entries(STARTUP_FILES.get(program) ?? {}).flatMap(([pattern, codePattern]) =>
    listAncestorDirectories(context.cwd).flatMap((directory) =>
      listFilesInDirectory(files.tree, directory, pattern).map((path) => ({ path, codePattern })),
    ),
  );
  return resolveCodeLoadingFiles(candidates, context, files);
}

export async function resolveCodeLoadingFiles(
  candidates: readonly { path: string; codePattern: RegExp }[],
  context: ExecutionContext,
  files: ResolverFiles,
): Promise<ResolverResult[]> {
  const results = candidates.map(async ({ path, codePattern }) => {
    const file = await files.openFile(path);
    return !file.bytes || codePattern.test(decodeInput(file)) ? [await resolveEntireFile(path, context, files)] : [];
  });
  return (await Promise.all(results)).flat();
}
