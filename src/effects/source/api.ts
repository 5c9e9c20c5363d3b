// The description of a language's standard library and common packages, as far as they have effects.
import type { Expression, NameReference, ScriptSyntax } from './syntax.ts';

/**
 * What a call does with its arguments. `command`: the first is a command line or a list of words. `program`: the first
 * is a program, and the second its arguments. `open`: the first is a path, which is written if the mode says so.
 */
export type CallEffect =
  | 'command'
  | 'program'
  | 'address'
  | 'second-address'
  | 'path'
  | 'second-path'
  | 'receiver-path'
  | 'open'
  | 'variable'
  | 'evaluation'
  | 'import';

export interface ModuleImport {
  module: string;
  offset: number;
}

export interface LanguageApi {
  /** Each pattern matches a qualified name. The first match applies. */
  calls: readonly (readonly [RegExp, CallEffect])[];
  /** Matches the environment object. The first group is the property that follows it. */
  environment: RegExp;
  /** Methods of the environment object whose first argument is a variable name. */
  environmentGetter: RegExp;
  /** Matches a module or global object with effects. Access to a computed member of one is unresolved. */
  privilegedObject: RegExp;
  /** Functions whose string arguments are messages. */
  messageFunction: RegExp;
  /** Returns the imported modules, and the qualified name of each local name that an import binds. */
  collectImports(syntax: ScriptSyntax): { imports: ModuleImport[]; aliases: Map<string, string> };
  /** True if `calls` covers the effects of `module`, or it has none. */
  isModeledModule(module: string): boolean;
}

/** Returns the nodes after `reference` on the same logical line. */
export function readStatementTail({ nodes, start }: NameReference): Expression {
  let end = start + 1;
  while (end < nodes.length && nodes[end]?.indentation === undefined && nodes[end]?.text !== ';') end++;
  return nodes.slice(start + 1, end);
}
