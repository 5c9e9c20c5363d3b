// Looks up the attributes of a path, as `git check-attr` does.
import { RunError } from '../../core/errors.ts';
import { getBasename, getDirname } from '../../core/text/paths.ts';
import type { AttributeAssignment, AttributeLine, AttributeState } from './parse.ts';
import { type AttributePattern, compileAttributePattern, matchesAffixes, matchesSteps } from './pattern.ts';

/** One step is one rule tested. Comparing a character with a pattern step costs about STEPS_PER_COMPARISON steps. */
const MAX_STEPS = 200_000_000;
const STEPS_PER_COMPARISON = 4;
/** The attributes that can make a checkout differ from a blob. */
const CONVERSION_ATTRIBUTES = ['text', 'crlf', 'eol', 'ident', 'filter', 'working-tree-encoding'];

export type Attributes = ReadonlyMap<string, AttributeState>;
type Macros = ReadonlyMap<string, readonly AttributeAssignment[]>;

interface AttributeRule {
  pattern: AttributePattern;
  assignments: AttributeAssignment[];
}

/** Only the file at the root can define macros. */
const collectMacros = (lines: readonly AttributeLine[]): Macros =>
  new Map<string, AttributeAssignment[]>([
    ['binary', [['text', false]]],
    ...lines.filter(({ isMacro }) => isMacro).map(({ subject, assignments }) => [subject, assignments] as const),
  ]);

/** Returns the rules in reverse order, since the last line takes precedence. */
function compileRules(
  lines: readonly AttributeLine[],
  macros: Macros,
  foldCase: (text: string) => string,
): AttributeRule[] {
  const isRelevantAssignment = ([name]: AttributeAssignment): boolean =>
    CONVERSION_ATTRIBUTES.includes(name) || macros.has(name);
  return lines.toReversed().flatMap(({ subject, isMacro, assignments }) => {
    const pattern = !isMacro && assignments.some(isRelevantAssignment) && compileAttributePattern(foldCase(subject));
    return pattern ? [{ pattern, assignments }] : [];
  });
}

/** Sets the attributes that are not yet in `states`, in reverse order. Returns the number of assignments processed. */
function applyAssignments(
  states: Map<string, AttributeState>,
  assignments: readonly AttributeAssignment[],
  macros: Macros,
): number {
  const pending = [...assignments];
  let assignmentCount = 0;
  for (let assignment = pending.pop(); assignment; assignment = pending.pop(), assignmentCount++) {
    const [name, state] = assignment;
    if (states.has(name)) continue;
    states.set(name, state);
    if (state === true) pending.push(...(macros.get(name) ?? []));
  }
  return assignmentCount;
}

const NOT_ASCII = /[^ -~]/;
const toByteString = (path: string): string => (NOT_ASCII.test(path) ? Buffer.from(path).toString('latin1') : path);
const toAsciiLowerCase = (text: string): string => text.replace(/[A-Z]+/g, (letters) => letters.toLowerCase());

/** `files` maps each directory to the lines of its `.gitattributes`. */
export function createAttributeLookup(
  files: ReadonlyMap<string, readonly AttributeLine[]>,
  { ignoreCase }: { ignoreCase: boolean },
): (path: string) => Attributes {
  const foldCase = ignoreCase ? toAsciiLowerCase : (text: string) => text;
  const macros = collectMacros(files.get('') ?? []);
  const rulesByDirectory = new Map(
    Array.from(files, ([directory, lines]) => [
      foldCase(toByteString(directory)),
      compileRules(lines, macros, foldCase),
    ]),
  );
  let stepCount = 0;

  function applyRules(
    states: Map<string, AttributeState>,
    rules: readonly AttributeRule[],
    relativePath: string,
  ): void {
    const name = getBasename(relativePath);
    stepCount += rules.length;
    for (const { pattern, assignments } of rules) {
      const text = pattern.matchesBasename ? name : relativePath;
      if (stepCount > MAX_STEPS) throw new RunError('The `.gitattributes` files have too many patterns to be checked.');
      if (!matchesAffixes(pattern, text)) continue;
      const { steps } = pattern;
      stepCount += (steps?.length ?? 0) * text.length * STEPS_PER_COMPARISON;
      if (!steps || matchesSteps(steps, text)) stepCount += applyAssignments(states, assignments, macros);
    }
  }

  return (file) => {
    const path = foldCase(toByteString(file));
    const states = new Map<string, AttributeState>();
    for (let directory = path; directory !== '';) {
      directory = getDirname(directory);
      const rules = rulesByDirectory.get(directory);
      if (rules) applyRules(states, rules, directory === '' ? path : path.slice(directory.length + 1));
    }
    return states;
  };
}
