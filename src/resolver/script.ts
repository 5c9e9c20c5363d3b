// Resolves the code that a script file runs.
import { isUtf8 } from 'node:buffer';
import { posix } from 'node:path';
import { LIMITS } from '../core/limits.ts';
import { getDirname, isWithinDirectory } from '../core/text/paths.ts';
import { SCRIPT_NAME } from '../shell/assessment.ts';
import { decodeInput, type ResolverFiles } from './files.ts';
import { resolveCode } from './languages/index.ts';
import { listMentionedScripts } from './languages/mentions.ts';
import { findFileLanguage, findShebangLanguage, type SourceCode } from './languages/source.ts';
import { DATA_FILE, includeDescendants } from './paths.ts';
import {
  attachSourceText,
  createShellReference,
  createUnresolvedReference,
  type Reference,
  type ResolverResult,
  type ScriptReference,
} from './reference.ts';
import { createScriptReference, resolveFilePaths } from './script-references.ts';

const RUNS_OTHER_CODE = /child_process|subprocess|runpy|importlib|\bos\.(?:exec|system)|\b(?:require|import)\([^'"]/;
const BARE_NAME = /^\w[\w-]*$/;

/**
 * Lists the scripts that a launcher's arguments name, as in `node hooks/run.js session-start`. Only scripts in the
 * launcher's directory or plugin count; any other argument is probably a data file.
 */
export function listLaunchedScripts({ code, args = [], context }: SourceCode, files: ResolverFiles): Reference[] {
  const launcherRoot =
    context.plugin !== undefined && isWithinDirectory(context.sourceDirectory, context.plugin)
      ? context.plugin
      : context.sourceDirectory;
  if (args.length === 0 || context.sourceDirectory === context.project || !RUNS_OTHER_CODE.test(code)) return [];
  const [firstArgument = ''] = args;
  const nearbyPaths = BARE_NAME.test(firstArgument) ? includeDescendants(files.tree, [context.sourceDirectory]) : [];
  const paths = [
    ...args
      .flatMap((word) => resolveFilePaths(word, context, files))
      .flatMap((path) => files.tree.resolveFile(path) ?? []),
    ...nearbyPaths.filter((path) => posix.parse(path).name === firstArgument),
  ];
  return paths
    .filter((path) => SCRIPT_NAME.test(path) && isWithinDirectory(path, launcherRoot))
    .map((path) => createScriptReference(path, { language: 'other', context }, files));
}

const SHEBANG = /^#!(.*)/;
const ENV_SPLIT_PREFIX = /^\s*\S*env -S/;
/** Such a file can be a batch file and a shell script at once. */
const BATCH_FILE = /\.(?:cmd|bat)$/i;

const isBinaryContent = (bytes: Buffer): boolean =>
  bytes.subarray(0, bytes.indexOf('\n') >>> 0).includes(0) && !isUtf8(bytes);

export async function resolveScript(reference: ScriptReference, files: ResolverFiles): Promise<ResolverResult[]> {
  const realPath = files.tree.resolveFile(reference.path);
  if (realPath !== undefined && files.revision.isProjectCode?.(realPath)) {
    return [{ references: [createUnresolvedReference('project-code', realPath, reference.context)] }];
  }
  const input = { ...(await files.openFile(reference.path)), isProgram: reference.language === undefined };
  if (!input.bytes) return [{ input, references: [] }];
  const unknownLanguage = createUnresolvedReference('unknown-language', input.path, reference.context);
  if (isBinaryContent(input.bytes)) return [{ input, isScript: true, references: [unknownLanguage] }];
  const code = decodeInput(input);
  const shebang = SHEBANG.exec(code)?.[1] ?? '';
  const language = findShebangLanguage(shebang) ?? findFileLanguage(input.path) ?? reference.language ?? 'shell';
  if (language === 'shell' && code.length > LIMITS.shellScriptChars) {
    return [{ input: { ...input, readError: 'too-large' }, references: [] }];
  }
  if (language === 'shell') files.extendBudget(input.path, code);
  const context = { ...reference.context, sourceDirectory: getDirname(input.path) };
  const script = { ...reference, language, code, context, paths: [input.path, reference.path] };
  const hasUnknownInterpreter =
    shebang === ''
      ? language === 'shell' && DATA_FILE.test(input.path)
      : reference.language === undefined && !findShebangLanguage(shebang);
  const isUnanalysed = (language === 'other' && !input.path.endsWith('.json')) || BATCH_FILE.test(input.path);
  const matches = [
    ...(shebang.includes('./') ? [createShellReference(shebang.replace(ENV_SPLIT_PREFIX, ''), context)] : []),
    ...resolveCode(script, files),
    ...(language === 'shell' ? [] : listLaunchedScripts(script, files)),
    ...(BATCH_FILE.test(input.path) ? listMentionedScripts(code, context, files) : []),
  ];
  const references =
    isUnanalysed || hasUnknownInterpreter ? [unknownLanguage, ...attachSourceText(matches, null)] : matches;
  return [{ input: { ...input, isShell: language === 'shell' }, isScript: true, references }];
}
