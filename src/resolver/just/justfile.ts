// Selects the items of a justfile that determine what a recipe runs, and expands their commands.
import type { FileItem } from '../runners/parts.ts';
import {
  concatValues,
  hasWildcard,
  matchesValuePattern,
  type PossibleValues,
  toAbsolutePath,
  unionValues,
  UNKNOWN,
} from '../../shell/evaluator/values.ts';
import { type JustItem, type JustTokens, parseStringToken, tokenizeExpression } from './parse.ts';

export type JustfileEntry = FileItem<JustItem>;

const MAX_DEPTH = 10;
const INTERPOLATION = /\{\{(?!\{)((?:(?!\{\{).){0,2000}?)\}\}/g;
const DIRECTORY_FUNCTION = /^(?:justfile|source|invocation)_dir(?:ectory)?(?:_native)?$/;
const RECIPE_PREFIXES = /^[@-]{1,2}/;

const listInterpolations = ({ body }: JustItem): JustTokens[] =>
  body.flatMap(({ text }) =>
    Array.from(text.matchAll(INTERPOLATION), ([, expression = '']) => tokenizeExpression(expression)),
  );

/** just evaluates every variable, regardless of which recipe runs. */
const hasCommandCall = ({ tokens }: JustItem): boolean =>
  tokens.some((token) => token.startsWith('`') || token === 'shell');

export const hasAttribute = ({ attributes }: JustItem, name: string): boolean =>
  attributes.some((attribute) => attribute.includes(name));

/** Splits a recipe header at its colon into parameters and dependencies. */
export function parseRecipeHeader({ tokens }: JustItem): { parameters: JustTokens; dependencies: JustTokens } {
  const colonIndex = tokens.indexOf(':');
  return { parameters: tokens.slice(0, colonIndex), dependencies: tokens.slice(colonIndex + 1) };
}

export class Justfile {
  readonly entries: readonly JustfileEntry[];
  readonly directory: string;
  private readonly entriesByName: ReadonlyMap<string, JustfileEntry[]>;
  private readonly variableValues = new Map<string, PossibleValues | undefined>();

  constructor(entries: readonly JustfileEntry[], directory: string) {
    this.entries = entries;
    this.directory = directory;
    this.entriesByName = Map.groupBy(entries, ({ item }) => `${item.kind} ${item.name}`);
  }

  listEntries(kind: JustItem['kind'], name: string): JustfileEntry[] {
    if (!hasWildcard(name)) return this.entriesByName.get(`${kind} ${name}`) ?? [];
    return this.entries.filter(({ item }) => item.kind === kind && matchesValuePattern(name, item.name));
  }

  /** Returns undefined unless the setting `name` is enabled or has a value. */
  findSetting(name: string): JustTokens | undefined {
    const tokens = this.listEntries('set', name).at(-1)?.item.tokens;
    return tokens?.includes('false') ? undefined : tokens;
  }

  findDefaultRecipe(): string | undefined {
    const recipes = this.entries.map(({ item }) => item).filter(({ kind }) => kind === 'recipe');
    return (recipes.find((item) => hasAttribute(item, 'default')) ?? recipes[0])?.name;
  }

  /**
   * Selects the recipe `name` and its dependencies, the items that apply to every recipe, and the variables of both.
   */
  selectEntries(name: string): JustfileEntry[] {
    const listRecipes = (recipeName: string): JustfileEntry[] => [
      ...this.listEntries('recipe', recipeName),
      ...this.listEntries('alias', recipeName),
    ];
    const exportsAll = this.findSetting('export') !== undefined;
    const isGlobalItem = (item: JustItem): boolean =>
      item.kind === 'variable'
        ? exportsAll || item.isExported || hasCommandCall(item)
        : ['set', 'other'].includes(item.kind);
    const selectedEntries = new Set([...listRecipes(name), ...this.entries.filter(({ item }) => isGlobalItem(item))]);
    for (const { item } of selectedEntries) {
      const callees =
        item.kind === 'recipe' ? parseRecipeHeader(item).dependencies : item.kind === 'alias' ? item.tokens : [];
      const usedTokens = [item.tokens, ...item.attributes, ...listInterpolations(item)]
        .flat()
        .filter((token) => !hasWildcard(token));
      for (const entry of callees.filter((token) => !hasWildcard(token)).flatMap(listRecipes)) {
        selectedEntries.add(entry);
      }
      for (const entry of usedTokens.flatMap((token) => this.listEntries('variable', token))) {
        selectedEntries.add(entry);
      }
    }
    return [...selectedEntries];
  }

  /**
   * Concatenates strings joined by `+` and `/`. In any other expression, such as `if` or `env(…)`, each string is a
   * possible value.
   */
  evaluateExpression(
    tokens: JustTokens,
    parameters: ReadonlyMap<string, PossibleValues> = new Map(),
    depth = 0,
  ): PossibleValues {
    const evaluateToken = (token: string): PossibleValues | undefined => {
      const text = parseStringToken(token);
      if (text !== undefined || token === '/') return [text ?? '/'];
      if (token.startsWith('`')) return [`$(${token.replaceAll('`', '')} )`];
      if (DIRECTORY_FUNCTION.test(token)) return [toAbsolutePath(this.directory)];
      if (token === 'just_executable') return ['just'];
      return parameters.get(token) ?? this.evaluateVariable(token, depth);
    };
    const parts = tokens.filter((token) => !'+()'.includes(token)).map(evaluateToken);
    if (parts.every((part) => part !== undefined)) return concatValues(parts);
    return unionValues([UNKNOWN, ...parts.flatMap((part) => part ?? [])]);
  }

  private evaluateVariable(name: string, depth: number): PossibleValues | undefined {
    if (!this.variableValues.has(name) && depth < MAX_DEPTH && !hasWildcard(name)) {
      this.variableValues.set(name, undefined);
      const expressions = this.listEntries('variable', name).map(({ item }) => item.tokens.slice(1));
      const values = expressions.flatMap((tokens) => this.evaluateExpression(tokens, new Map(), depth + 1));
      if (values.length > 0) this.variableValues.set(name, unionValues(values));
    }
    return this.variableValues.get(name);
  }

  /** Binds each parameter of `recipe` to its argument in `args`, or else to its default. */
  private bindParameters(recipe: JustItem, args: readonly string[]): Map<string, PossibleValues> {
    const { parameters } = parseRecipeHeader(recipe);
    const names = parameters.flatMap((token, tokenIndex) =>
      /^\w/.test(token) && parameters[tokenIndex - 1] !== '=' ? { token, tokenIndex } : [],
    );
    return new Map(
      names.map(({ token, tokenIndex }, index) => {
        const defaultValues =
          parameters[tokenIndex + 1] === '='
            ? this.evaluateExpression(parameters.slice(tokenIndex + 2, tokenIndex + 3))
            : [UNKNOWN];
        return [token, args[index] === undefined ? defaultValues : args.slice(index, index + 1)];
      }),
    );
  }

  /** A recipe with a shebang is one script. Otherwise each line runs in a separate shell. */
  expandRecipeScripts(recipe: JustItem, args: readonly string[]): PossibleValues {
    const parameters = this.bindParameters(recipe, args);
    const text = recipe.body.map((line) => line.text.slice(1)).join('\n');
    const isScript = text.startsWith('#!') || hasAttribute(recipe, 'script');
    const scripts = isScript ? [text] : text.split(/(?<!\\)\n/).map((line) => line.replace(RECIPE_PREFIXES, ''));
    return scripts.flatMap((script) =>
      concatValues(
        script
          .split(INTERPOLATION)
          .map((segment, index) =>
            index % 2 === 0 ? [segment] : this.evaluateExpression(tokenizeExpression(segment), parameters),
          ),
      ),
    );
  }
}
