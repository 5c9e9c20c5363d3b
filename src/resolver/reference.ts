// The resolver's types. A reference is something that runs; resolving it yields inputs and further references.
import type { Input } from '../hosts/capability.ts';

export type Language = 'shell' | 'javascript' | 'python' | 'other';

/** The directories against which a command's paths are resolved. */
export interface ExecutionContext {
  /** The working directory. */
  cwd: string;
  /** The directory of the file that contains the command. */
  sourceDirectory: string;
  project: string;
  plugin: string | undefined;
  /** The declaring file has an automatic command, so the resolver also reads what only conservative inputs need. */
  isAutomatic: boolean;
  /** The repository directories on `PATH`. */
  programDirectories: readonly string[];
  /** The repository directories on the module search path. */
  moduleDirectories: readonly string[];
}

interface ResolvableReferenceBase {
  /** The inputs that this reference yields count only for an automatic command, and only where a change edits them. */
  isConservative?: true;
  /** The code names the target, or a pattern that matches it, but is not known to run it. It is an input all the same. */
  isInferred?: true;
  context: ExecutionContext;
}

/** Inline code, such as a hook command, a recipe, or the operand of `python -c`. */
export interface CodeReference extends ResolvableReferenceBase {
  kind: 'code';
  language: Language;
  code: string;
  args?: readonly string[];
  /** The directory of the skill that contains the code. */
  skill?: string;
  /** The source text from which `code` was derived, which its unresolved references report. Null if they do not count. */
  sourceText?: string | null;
}

/** A file that is run, sourced or imported. */
export interface ScriptReference extends ResolvableReferenceBase {
  kind: 'script';
  /** May be a symlink or a missing file. */
  path: string;
  /** The language of the loader. Undefined if the file is executed directly. */
  language: Language | undefined;
  /** Python searches the directory of the entry script, but not the directory of an imported module. */
  isImported?: true;
  args: readonly string[];
}

/** An invocation of a program that reads its tasks from project files, such as `make`. */
export interface RunnerReference extends ResolvableReferenceBase {
  kind: 'runner';
  program: string;
  args: readonly string[];
}

/** The reasons are documented in docs/inputs.md. */
export type UnresolvedReason =
  | 'computed'
  | 'search-path'
  | 'generated'
  | 'unknown-program'
  | 'unknown-language'
  | 'unknown-option'
  | 'syntax'
  | 'package'
  | 'project-code';

/** Something that runs, but whose files cannot be determined, such as a computed path. */
export interface UnresolvedReference {
  kind: 'unresolved';
  /** The source text of the command, import or call. */
  rawText: string;
  reason: UnresolvedReason;
  /** The directories from which the reference takes code. */
  directories?: readonly string[];
  /** The name of an unknown program. A shell function of that name in another script resolves the reference. */
  program?: string;
  context: ExecutionContext;
}

/** References are plain data, so that equal references are resolved once. */
export type Reference = CodeReference | ScriptReference | RunnerReference | UnresolvedReference;

export interface ResolverResult {
  input?: Input;
  /** `input` is a script, as opposed to a task or a config file. */
  isScript?: true;
  /** The references that `input` runs, including the unresolved ones. */
  references: readonly Reference[];
}

export const createShellReference = (code: string, context: ExecutionContext): CodeReference => ({
  kind: 'code',
  language: 'shell',
  code,
  context,
});

export const createUnresolvedReference = (
  reason: UnresolvedReason,
  rawText: string,
  context: ExecutionContext,
): UnresolvedReference => ({ kind: 'unresolved', reason, rawText, context });

/** Marks each of `references` that yields inputs as conservative. */
export const markConservative = (references: readonly Reference[]): Reference[] =>
  references.map((reference) => (reference.kind === 'unresolved' ? reference : { ...reference, isConservative: true }));

/** Marks each of `references` that yields inputs as inferred. */
export const markInferred = (references: readonly Reference[]): Reference[] =>
  references.map((reference) => (reference.kind === 'unresolved' ? reference : { ...reference, isInferred: true }));

/** Reports the unresolved references among `references`, and those of their inline code, as `sourceText`. */
export const attachSourceText = (references: readonly Reference[], sourceText: string | null): Reference[] =>
  references.flatMap((reference): Reference[] => {
    if (reference.kind === 'code') return [{ ...reference, sourceText }];
    if (reference.kind !== 'unresolved') return [reference];
    return sourceText === null ? [] : [{ ...reference, rawText: sourceText }];
  });

export const createRunnerReference = (
  program: string,
  args: readonly string[],
  context: ExecutionContext,
): RunnerReference => ({
  kind: 'runner',
  program,
  args,
  context: { ...context, sourceDirectory: context.cwd },
});

/** Returns `context` for a command that is declared in `directory` and runs there. */
export const createDirectoryContext = (directory: string, context: ExecutionContext): ExecutionContext => ({
  ...context,
  cwd: directory,
  sourceDirectory: directory,
});
