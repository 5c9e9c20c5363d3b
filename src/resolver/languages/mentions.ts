// Fallback for a language or config format that is not parsed: every script that the text names counts as run.
import { removeDuplicates } from '../../core/collections.ts';
import { getBasename, joinPath } from '../../core/text/paths.ts';
import type { ResolverFiles } from '../files.ts';
import { createShellReference, type ExecutionContext, type Reference } from '../reference.ts';
import { listExistingScriptReferences } from '../script-references.ts';
import { UNKNOWN } from '../../shell/evaluator/values.ts';
import { stripCommentLines } from './source.ts';

const PATH_LIKE = /(?:%~dp0|\$\w+)|[\w.@/\\-]+/g;
export const SCRIPT_PATH = /\.(?:(?:ba|z)?sh|py|[cm]?[jt]s|rb|rake|p[lm]|php|inc|psm?1|bat|cmd|lua|awk|gradle|kts)$/i;
const REQUIRE = /\brequire(?:_relative)?[ \t(]*["']([\w./-]+)["']/g;
const PERL_USE = /^[ \t]*(?:use|require)[ \t]+([A-Z][\w:]*)/gm;
const PERL_LIB = /\buse lib\W{1,4}(?:\$[\w:]+\/)?([\w./-]+)/g;
/** The name of a task runner at the start of a string, a value or a command. */
const RUNNER_CALL =
  /(?<=^[ \t]{0,40}|["'`[]|(?:[:=;-]|&&) )(?:make|just|npm|pnpm|yarn|bun|deno task|composer|python3? -m)(?: [\w:./=@-]+){1,8}/gm;
const MODULE_OPTION = /^-([IMmr])(.*)/;
const LEADING_SEPARATOR = /^[/\\]/;

/** Ruby, Lua and Perl name a module without its extension, and usually store it in `lib`. */
export function listModulePaths(code: string, searchDirectories: readonly string[]): string[] {
  const names = [
    ...Array.from(code.matchAll(REQUIRE), ([, name = '']) => `${name}.rb`),
    ...Array.from(code.matchAll(REQUIRE), ([, name = '']) => `${name.replaceAll('.', '/')}.lua`),
    ...Array.from(code.matchAll(PERL_USE), ([, name = '']) => `${name.replaceAll('::', '/')}.pm`),
  ];
  const directories = [
    '',
    'lib',
    ...searchDirectories,
    ...Array.from(code.matchAll(PERL_LIB), ([, directory = '']) => directory),
  ];
  return names.flatMap((name) => directories.map((directory) => joinPath(directory, name)));
}

export function listMentionedScripts(text: string, context: ExecutionContext, files: ResolverFiles): Reference[] {
  const code = stripCommentLines(text);
  const words = removeDuplicates([
    ...(code.match(PATH_LIKE) ?? []),
    ...listModulePaths(code, context.moduleDirectories),
  ]);
  return words.flatMap((word) => {
    if (SCRIPT_PATH.test(word)) {
      return listExistingScriptReferences(`${UNKNOWN}/${word.replace(LEADING_SEPARATOR, '')}`, context, files);
    }
    const references = word.includes('/') ? listExistingScriptReferences(word, context, files) : [];
    return references.filter(({ path }) => files.tree.isExecutable(path));
  });
}

/** Lists the scripts and the tasks that `text` names, as in `system("make lint")`. */
export const listMentionedCode = (text: string, context: ExecutionContext, files: ResolverFiles): Reference[] => [
  ...listMentionedScripts(text, context, files),
  ...removeDuplicates(stripCommentLines(text).match(RUNNER_CALL) ?? []).map((command) => ({
    ...createShellReference(command, context),
    sourceText: null,
  })),
];

/** Returns the directories that `-I` passes to Perl or Ruby, and the code that is equivalent to `-M` or `-r`. */
export function parseModuleOptions([program = '', ...args]: readonly string[]): {
  directories: string[];
  code: string;
} {
  const options = (getBasename(program) === 'perl' || getBasename(program) === 'ruby' ? args : []).flatMap(
    (word, index) => {
      const [, letter, value] = MODULE_OPTION.exec(word) ?? [];
      return letter === undefined ? [] : { letter, value: value === '' ? (args[index + 1] ?? '') : (value ?? '') };
    },
  );
  const loadOptions = options.filter(({ letter }) => letter !== 'I');
  return {
    directories: options.filter(({ letter }) => letter === 'I').map(({ value }) => value),
    code: loadOptions.map(({ letter, value }) => (letter === 'r' ? `require "${value}"` : `use ${value}`)).join('\n'),
  };
}
