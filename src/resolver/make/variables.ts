// Expands Makefile text to its possible values. Every assignment counts as possible.
import { removeDuplicates, sumValues } from '../../core/collections.ts';
import { getBasename } from '../../core/text/paths.ts';
import type { ResolverFiles } from '../files.ts';
import { evaluateDirname } from '../../shell/evaluator/expansion.ts';
import {
  concatValues,
  hasWildcard,
  matchesValuePattern,
  type PossibleValues,
  splitAtWhitespace,
  unionValues,
  UNKNOWN,
} from '../../shell/evaluator/values.ts';
import { findReferenceEnd, type MakeAssignment, splitAtTopLevel } from './parse.ts';

const MAX_DEPTH = 30;
const FUNCTION = /^([a-z-]+)[ \t]+([^]*)/;
const SUBSTITUTION = /^([^:]*):([^=]*)=(.*)/s;

type Bindings = ReadonlyMap<string, PossibleValues>;

const mapWords = (values: PossibleValues, transformWord: (word: string) => string): PossibleValues =>
  values.map((value) => splitAtWhitespace(value).map(transformWord).join(' '));

function createPatternReplacer(pattern: string, replacement: string): (word: string) => string {
  const [prefix = '', suffix = ''] = pattern.trim().split('%');
  return (word) => {
    if (!matchesValuePattern(pattern.trim().replace('%', '*'), word)) {
      return hasWildcard(word) ? replacement.replace('%', UNKNOWN) : word;
    }
    return replacement.trim().replace('%', () => word.slice(prefix.length, word.length - suffix.length));
  };
}

export class MakeVariables {
  private readonly builtInVariables: Bindings;
  private readonly files: ResolverFiles;
  private readonly assignments: ReadonlyMap<string, MakeAssignment[]>;
  private readonly cachedValues = new Map<string, PossibleValues>();
  private depth = 0;

  constructor(assignments: readonly MakeAssignment[], builtInVariables: Bindings, files: ResolverFiles) {
    this.builtInVariables = builtInVariables;
    this.files = files;
    this.assignments = Map.groupBy(assignments, ({ name }) => name);
  }

  /** Converts `$(shell a)` to the shell's `$(a)`, which is equivalent in a recipe. */
  expandText(text: string, localBindings: Bindings = new Map()): PossibleValues {
    if (this.depth > MAX_DEPTH) return [UNKNOWN];
    this.depth++;
    const parts: PossibleValues[] = [];
    let start = 0;
    for (let dollarIndex = text.indexOf('$'); dollarIndex >= 0; dollarIndex = text.indexOf('$', start)) {
      const end = findReferenceEnd(text, dollarIndex);
      const referenceText = end - dollarIndex > 2 ? text.slice(dollarIndex + 2, end - 1) : text.charAt(dollarIndex + 1);
      parts.push(
        [text.slice(start, dollarIndex)],
        referenceText === '$' ? ['$'] : this.expandReference(referenceText, localBindings),
      );
      start = end;
    }
    this.depth--;
    const values = concatValues([...parts, [text.slice(start)]]);
    this.files.consumeBudget(1 + (text.length + sumValues(values, ({ length }) => length)) / 100);
    return values;
  }

  /** Expands `text` to a list of target or file names. The output of a command is unknown. */
  expandNames(text: string): string[] {
    const maskCommands = (value: string): string => {
      let result = '';
      let start = 0;
      for (let dollarIndex = value.indexOf('$'); dollarIndex >= 0; dollarIndex = value.indexOf('$', start)) {
        result += value.slice(start, dollarIndex) + UNKNOWN;
        start = findReferenceEnd(value, dollarIndex);
      }
      return result + value.slice(start);
    };
    return removeDuplicates(this.expandText(text).map(maskCommands).flatMap(splitAtWhitespace));
  }

  private expandReference(referenceText: string, localBindings: Bindings): PossibleValues {
    const [, name, args] = FUNCTION.exec(referenceText) ?? [];
    if (name !== undefined && args !== undefined) return this.evaluateFunction(name, args, localBindings);
    const [, variable, from = '', to = ''] = SUBSTITUTION.exec(referenceText) ?? [];
    const values = unionValues(
      this.expandText(variable ?? referenceText, localBindings).flatMap((variableName) =>
        this.getVariableValues(variableName, localBindings),
      ),
    );
    if (variable === undefined) return values;
    return mapWords(
      values,
      from.includes('%') ? createPatternReplacer(from, to) : createPatternReplacer(`%${from}`, `%${to}`),
    );
  }

  private getVariableValues(name: string, localBindings: Bindings): PossibleValues {
    const values = localBindings.get(name) ?? this.cachedValues.get(name);
    if (values) return values;
    // A variable may reference itself.
    this.cachedValues.set(name, ['']);
    const evaluated = this.evaluateVariable(name, new Map());
    this.cachedValues.set(name, evaluated);
    return evaluated;
  }

  private evaluateVariable(name: string, outerBindings: Bindings): PossibleValues {
    const assignments = this.assignments.get(name);
    if (!assignments) return this.builtInVariables.get(name) ?? [UNKNOWN];
    let values: PossibleValues = this.builtInVariables.get(name) ?? [];
    for (const { operator, value } of assignments) {
      const localBindings = new Map([...outerBindings, [name, values.length > 0 ? values : ['']]]);
      const assignedValues = this.expandText(operator === '!=' ? `$(shell ${value})` : value, localBindings);
      values =
        operator === '+=' && values.length > 0
          ? concatValues([values, assignedValues], ' ')
          : unionValues([...values, ...assignedValues]);
    }
    return values;
  }

  private evaluateFunction(name: string, rawArguments: string, localBindings: Bindings): PossibleValues {
    if (name === 'shell') return this.expandText(rawArguments, localBindings).map((command) => `$(${command} )`);
    const argumentTexts = splitAtTopLevel(rawArguments, ',');
    const expandArgument = (index: number): PossibleValues =>
      this.expandText(argumentTexts[index] ?? '', localBindings);
    const getFirstValue = (index: number): string => expandArgument(index)[0] ?? '';
    switch (name) {
      case 'addprefix':
        return mapWords(expandArgument(1), createPatternReplacer('%', `${getFirstValue(0)}%`));
      case 'addsuffix':
        return mapWords(expandArgument(1), createPatternReplacer('%', `%${getFirstValue(0)}`));
      case 'patsubst':
        return mapWords(expandArgument(2), createPatternReplacer(getFirstValue(0), getFirstValue(1)));
      case 'subst':
        return [getFirstValue(0), getFirstValue(1)].some(hasWildcard)
          ? [UNKNOWN]
          : expandArgument(2).map((value) => value.split(getFirstValue(0)).join(getFirstValue(1)));
      case 'dir':
        return mapWords(expandArgument(0), (word) => `${evaluateDirname(word)}/`);
      case 'notdir':
        return mapWords(expandArgument(0), getBasename);
      case 'foreach': {
        const words = unionValues(expandArgument(1).flatMap(splitAtWhitespace));
        return [
          this.expandText(
            argumentTexts.slice(2).join(),
            new Map([...localBindings, [getFirstValue(0).trim(), words]]),
          ).join(' '),
        ];
      }
      case 'call': {
        const bindings = argumentTexts.map((_, index): [string, PossibleValues] => [
          String(index),
          expandArgument(index),
        ]);
        return this.evaluateVariable(getFirstValue(0).trim(), new Map([...localBindings, ...bindings]));
      }
      case 'if':
        return unionValues([...expandArgument(1), ...expandArgument(2)]);
      case 'or':
      case 'and':
        return unionValues(argumentTexts.flatMap((_, index) => expandArgument(index)));
      case 'info':
      case 'warning':
      case 'error':
        return [''];
      default:
        // Other functions, such as `filter`, `sort` and `wildcard`, select from their last argument.
        return expandArgument(argumentTexts.length - 1);
    }
  }
}
