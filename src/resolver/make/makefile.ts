// Selects the statements of a Makefile that determine what a goal runs.
import { removeDuplicates, removeDuplicatesBy } from '../../core/collections.ts';
import { getBasename } from '../../core/text/paths.ts';
import { hasWildcardOverlap } from '../../core/text/wildcard.ts';
import { isSafeShellAssignment } from '../../shell/variables.ts';
import type { ResolverFiles } from '../files.ts';
import type { FileItem } from '../runners/parts.ts';
import { hasWildcard, matchesValuePattern, splitAtWildcards } from '../../shell/evaluator/values.ts';
import { type MakeStatement, splitAtTopLevel } from './parse.ts';
import type { MakeVariables } from './variables.ts';

export type MakefileEntry = FileItem<MakeStatement>;

const REFERENCE = /\$(?:[({](?:(?:call|value|origin|flavor)[ \t]+)?([^\s:,(){}$]*)(\$?)|(\w))/g;
const IFDEF_DIRECTIVE = /\bifn?def[ \t]+(\S+)/;
const SIDE_EFFECT_CALL = /\$[({](?:(?:call[ \t]+)?(?:shell|eval|file|guile)[ \t,]|call[ \t]+\$)/;
/** Variables that configure make itself. */
const SPECIAL_VARIABLE = /^(?:\.?SHELL\w*|\.RECIPEPREFIX|\.EXTRA_PREREQS|\w*MAKEFLAGS|MAKEFILES|VPATH|MAKE)$/;
const EXPORT = /^(?:\d+ )?(?:override )?export\b/;
const DIRECTIVE = /^(?:\d+ )?(?:export|unexport|undefine|vpath|-?load)\b/;
/** Special targets that change how every recipe runs. */
const GLOBAL_TARGET = /^\.(?:ONESHELL|EXPORT_ALL_VARIABLES|SECONDEXPANSION|POSIX|DEFAULT)$/;
const SUFFIX_RULE = /^(\.[a-z]\w*)(\.[a-z]\w*)$/;
const FILE_LIKE = /[./]/;

/** Lists the variables that `text` uses. A computed name contains a wildcard. */
function listVariableReferences(text: string): string[] {
  const variableNames = [...text.matchAll(REFERENCE)].map(
    ([, name = '', computed, letter]) => letter ?? (computed ? `${name}*` : name),
  );
  return [...variableNames, ...(IFDEF_DIRECTIVE.exec(text)?.slice(1) ?? [])];
}

/** Converts `name` to a wildcard pattern, without the leading `./` that make removes. */
const toTargetPattern = (name: string): string => name.replace('%', '*').replace(/^(?:\.\/)+/, '');

export class Makefile {
  private readonly entries: readonly MakefileEntry[];
  readonly variables: MakeVariables;
  private readonly files: ResolverFiles;
  private readonly assignments: ReadonlyMap<string, MakefileEntry[]>;
  private readonly rules: { target: string; entry: MakefileEntry }[];
  private readonly rulesByTarget: ReadonlyMap<string, { entry: MakefileEntry }[]>;
  private readonly patternRules: { target: string; entry: MakefileEntry }[];

  constructor(entries: readonly MakefileEntry[], variables: MakeVariables, files: ResolverFiles) {
    this.entries = entries;
    this.variables = variables;
    this.files = files;
    const assignmentEntries = entries.filter(({ item }) => item.assignment && !item.rule);
    this.assignments = Map.groupBy(assignmentEntries, ({ item }) => item.assignment?.name ?? '');
    this.rules = entries.flatMap((entry) =>
      variables
        .expandNames(entry.item.rule?.targets ?? '')
        .map((name) => ({ target: toTargetPattern(name.replace(SUFFIX_RULE, '%$2')), entry })),
    );
    this.rulesByTarget = Map.groupBy(this.rules, ({ target }) => target);
    this.patternRules = this.rules.filter(({ target }) => hasWildcard(target));
  }

  /** Conditionals are not evaluated, so the first target under each one may be the default goal. */
  listDefaultGoals(): string[] {
    const explicitGoals = this.assignments.has('.DEFAULT_GOAL') ? this.variables.expandNames('$(.DEFAULT_GOAL)') : [];
    if (explicitGoals.length > 0 && this.assignments.get('.DEFAULT_GOAL')?.some(({ item }) => !item.condition)) {
      return explicitGoals;
    }
    const candidates = removeDuplicatesBy(
      this.rules.filter(({ target, entry }) => !/^\.[^/]*$|\*/.test(target) && !entry.item.assignment),
      ({ entry }) => entry,
    );
    const firstUnconditionalIndex = candidates.findIndex(({ entry }) => !entry.item.condition);
    return [
      ...explicitGoals,
      ...candidates
        .slice(0, firstUnconditionalIndex < 0 ? undefined : firstUnconditionalIndex + 1)
        .map(({ target }) => target),
    ];
  }

  /**
   * Selects the rules of `goals` and their prerequisites, the statements that apply to every goal, and the variables of
   * both.
   */
  selectEntries(goals: readonly string[]): MakefileEntry[] {
    const globalEntries = this.listGlobalEntries();
    const generatorEntries = globalEntries.filter(({ item }) => !item.assignment && !item.rule && !item.command);
    // Before it builds any goal, make tries to remake the makefiles that it has read.
    const makefileNames = this.entries.map(({ file }) => getBasename(file.path));
    const names = [
      ...goals,
      ...removeDuplicates(makefileNames),
      ...generatorEntries.flatMap(({ item }) => this.variables.expandNames(item.include ?? item.immediate)),
    ];
    const rules = this.collectRules(names, goals);
    const recipes = rules.flatMap(({ file, item }) => item.rule?.recipe.map((line) => ({ file, item: line })) ?? []);
    return this.includeUsedVariables([...globalEntries, ...rules, ...recipes]);
  }

  private collectRules(targetNames: readonly string[], goals: readonly string[]): MakefileEntry[] {
    const names = new Set(targetNames.map(toTargetPattern));
    const selectedEntries = new Set<MakefileEntry>();
    for (const name of names) {
      const candidates = hasWildcard(name) ? this.rules : this.patternRules;
      this.files.consumeBudget(candidates.length / 20);
      // A list produced by a command or a wildcard contains file names.
      const isFileList = splitAtWildcards(name).join('') === '' && !goals.includes(name);
      const matchingRules = candidates.filter(
        ({ target }) =>
          hasWildcardOverlap(splitAtWildcards(target), splitAtWildcards(name)) &&
          (!isFileList || FILE_LIKE.test(target)),
      );
      for (const { entry } of [...(this.rulesByTarget.get(name) ?? []), ...matchingRules]) {
        if (selectedEntries.has(entry) || entry.item.rule?.targets === '.PHONY') continue;
        selectedEntries.add(entry);
        const prerequisites = splitAtTopLevel(entry.item.rule?.prerequisites ?? '', ':').at(-1) ?? '';
        for (const prerequisite of this.variables.expandNames(prerequisites)) names.add(toTargetPattern(prerequisite));
      }
    }
    return [...selectedEntries];
  }

  private listAssignments(name: string): MakefileEntry[] {
    if (!hasWildcard(name)) return this.assignments.get(name) ?? [];
    this.files.consumeBudget(this.assignments.size / 20);
    return [...this.assignments].flatMap(([assignedName, entries]) =>
      matchesValuePattern(name, assignedName) ? entries : [],
    );
  }

  /** Collects the variables that run a command or define rules on every expansion. */
  private collectSideEffectVariables(): Set<string> {
    const lazyAssignments = [...this.assignments.values()]
      .flat()
      .flatMap(({ item: { assignment } }) => (assignment && !/^[:!]/.test(assignment.operator) ? assignment : []));
    const uses = lazyAssignments.flatMap(({ name, value }) =>
      listVariableReferences(value).map((usedName) => ({ name, usedName })),
    );
    const dependentsByName = Map.groupBy(uses, ({ usedName }) => (hasWildcard(usedName) ? '*' : usedName));
    const sideEffectVariables = new Set(
      lazyAssignments.filter(({ value }) => SIDE_EFFECT_CALL.test(value)).map(({ name }) => name),
    );
    if (sideEffectVariables.size > 0) sideEffectVariables.add('*');
    for (const name of sideEffectVariables) {
      for (const dependent of dependentsByName.get(name) ?? []) sideEffectVariables.add(dependent.name);
    }
    return sideEffectVariables;
  }

  private listGlobalEntries(): MakefileEntry[] {
    const sideEffectVariables = this.collectSideEffectVariables();
    const globalTargets = this.rules.filter(({ target }) => GLOBAL_TARGET.test(target)).map(({ entry }) => entry);
    const exportsAll =
      this.rulesByTarget.has('.EXPORT_ALL_VARIABLES') || this.entries.some(({ item }) => item.immediate === 'export');
    const isGlobalStatement = ({ text, immediate, assignment, rule, include }: MakeStatement): boolean => {
      if (
        SIDE_EFFECT_CALL.test(immediate) ||
        listVariableReferences(immediate).some((name) => sideEffectVariables.has(hasWildcard(name) ? '*' : name))
      ) {
        return true;
      }
      if (rule) return false;
      if (!assignment) return include !== undefined || DIRECTIVE.test(text) || text.startsWith('$');
      const { name } = assignment;
      return (
        exportsAll ||
        EXPORT.test(text) ||
        SPECIAL_VARIABLE.test(name) ||
        name.includes('$') ||
        (/^\w+$/.test(name) && !isSafeShellAssignment(`${name}=`))
      );
    };
    const globalRecipes = globalTargets.flatMap(
      ({ file, item }) => item.rule?.recipe.map((line) => ({ file, item: line })) ?? [],
    );
    return [...globalTargets, ...globalRecipes, ...this.entries.filter(({ item }) => isGlobalStatement(item))];
  }

  /**
   * Adds the enclosing conditionals of `initialEntries` and the assignments of the variables that they use,
   * transitively.
   */
  private includeUsedVariables(initialEntries: readonly MakefileEntry[]): MakefileEntry[] {
    const selectedEntries = new Map(initialEntries.map((entry) => [entry.item, entry]));
    const names = new Set<string>();
    for (const { file, item } of selectedEntries.values()) {
      if (item.condition) selectedEntries.set(item.condition, { file, item: item.condition });
      const exportedNames =
        !item.assignment && EXPORT.test(item.text) ? this.variables.expandNames(item.immediate) : [];
      for (const name of [...listVariableReferences(item.text), ...exportedNames].filter(
        (variableName) => !names.has(variableName),
      )) {
        names.add(name);
        for (const entry of this.listAssignments(name)) selectedEntries.set(entry.item, entry);
      }
    }
    return [...selectedEntries.values()];
  }
}
