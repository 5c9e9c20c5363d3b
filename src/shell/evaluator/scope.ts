import type { SyntaxNode } from 'unbash';
import {
  limitCombinations,
  listCombinations,
  type PossibleValues,
  toAbsolutePath,
  unionValues,
  UNKNOWN,
} from './values.ts';

/** Separates the words within one value, such as the elements of an array. */
export const WORD_SEPARATOR = '\uE002';

export function splitValueWords(value: string): string[] {
  if (value.includes(WORD_SEPARATOR)) return value.split(WORD_SEPARATOR).filter(Boolean);
  return value === '' ? [] : [value];
}

/** Returns the word lists of a command whose words have the possible `wordValues`. */
export const listWordCombinations = (wordValues: readonly PossibleValues[]): readonly (readonly string[])[] =>
  listCombinations(
    limitCombinations(wordValues, WORD_SEPARATOR).map((values) => values.map(splitValueWords)),
    [],
    (prefix, suffix) => [...prefix, ...suffix],
  );

/** The possible shell state at one point of a script. Every branch counts as both taken and not taken. */
export interface ShellScope {
  variables: Map<string, PossibleValues>;
  parent: ShellScope | undefined;
  functions: Map<string, SyntaxNode>;
  /** The possible lists of positional parameters. */
  args: readonly (readonly string[])[];
  /** The possible working directories. */
  workingDirectories: PossibleValues;
  /** The possible targets of `cd -` and `popd`. */
  previousDirectories: PossibleValues;
  /** Within a branch, an assignment adds to the previous values instead of replacing them. */
  isBranch: boolean;
  /** The possible output. Defined only while output is captured. */
  output: string[] | undefined;
}

/** `cwd` is relative to the repository root. */
export function createShellScope(
  cwd: string,
  args: readonly string[] = [],
  variables = new Map<string, PossibleValues>(),
): ShellScope {
  return {
    variables,
    parent: undefined,
    functions: new Map(),
    args: [args],
    workingDirectories: [cwd],
    previousDirectories: [cwd],
    isBranch: false,
    output: undefined,
  };
}

export const createSubshellScope = (parent: ShellScope): ShellScope => ({ ...parent, parent, variables: new Map() });

/** Returns undefined if the script has not set the variable `name`. */
export function findVariableValues(name: string, scope: ShellScope): PossibleValues | undefined {
  if (name === '@' || name === '*') return scope.args.map((list) => list.join(WORD_SEPARATOR));
  if (name === 'PWD') return scope.workingDirectories.map(toAbsolutePath);
  if (name.length === 1 && name >= '1' && name <= '9') {
    const values = scope.args.flatMap((list) => list[Number(name) - 1] ?? []);
    return values.length > 0 ? unionValues(values) : undefined;
  }
  for (let current: ShellScope | undefined = scope; current; current = current.parent) {
    const values = current.variables.get(name);
    if (values) return values;
  }
  return undefined;
}

export function assignVariable(name: string, values: PossibleValues, scope: ShellScope): void {
  const previousValues = scope.isBranch ? (findVariableValues(name, scope) ?? []) : [];
  scope.variables.set(name, unionValues([...previousValues, ...(values.length > 0 ? values : [UNKNOWN])]));
}
