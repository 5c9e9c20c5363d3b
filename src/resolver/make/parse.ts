// Parses a Makefile into statements. Conditionals are not evaluated: each statement records the one that encloses it.
import { memoizeInSession } from '../../core/cache.ts';
import { removeDuplicates } from '../../core/collections.ts';
import type { StatementLine } from '../runners/parts.ts';
import { splitAtWhitespace } from '../../shell/evaluator/values.ts';

/** Returns the index after the reference whose `$` is at `start`. `$(…)` and `${…}` can nest. */
export function findReferenceEnd(text: string, start: number): number {
  const opening = text[start + 1];
  if (opening !== '(' && opening !== '{') return start + 2;
  const closing = opening === '(' ? ')' : '}';
  let depth = 0;
  for (let index = start + 1; index < text.length; index++) {
    depth += Number(text[index] === opening) - Number(text[index] === closing);
    if (depth === 0) return index + 1;
  }
  return text.length;
}

/**
 * Returns the index of the first of `characters` that is outside all references and not escaped by a backslash, or -1.
 */
export function findTopLevelIndex(text: string, characters: string, startIndex = 0): number {
  for (
    let index = startIndex;
    index < text.length;
    index = text[index] === '$' ? findReferenceEnd(text, index) : index + 1
  ) {
    if (characters.includes(text.charAt(index)) && text[index - 1] !== '\\') return index;
  }
  return -1;
}

export function splitAtTopLevel(text: string, separator: string): string[] {
  const segments: string[] = [];
  let start = 0;
  for (let index = findTopLevelIndex(text, separator); index >= 0; index = findTopLevelIndex(text, separator, start)) {
    segments.push(text.slice(start, index));
    start = index + 1;
  }
  return [...segments, text.slice(start)];
}

export interface MakeStatement extends StatementLine {
  /** The enclosing `ifeq` or `else` statement. */
  condition: MakeStatement | undefined;
  /** The text that make expands while it reads the file, regardless of the goal. */
  immediate: string;
  /** A recipe line, or the command after a rule's `;`. */
  command?: string;
  assignment?: MakeAssignment;
  rule?: MakeRule;
  include?: string;
}

export interface MakeAssignment {
  name: string;
  operator: string;
  value: string;
}

export interface MakeRule {
  targets: string;
  prerequisites: string;
  recipe: MakeStatement[];
}

/**
 * The rules to which the next recipe line would belong. After a conditional there can be several, or none (undefined).
 */
type OpenRules = readonly (MakeRule | undefined)[];

const MAX_OPEN_RULES = 50;
const CONDITIONAL = /^(ifn?eq|ifn?def|else|endif)(?=[\s(]|$)(?!\s*[:+?!]*=)/;
const MODIFIERS = /^(?:(?:export|override|private)\s+(?![\s:+?!=])){0,3}/;
const DEFINE = /^define\s+(?![:+?!]*=)([^\s:+?!=]+)\s*([:+?!]*=)?/;
const INCLUDE = /^[-s]?include\s+(.*)/;
const OPERATOR = /^(:{1,3}=|[+?!]?=)/;
const LINE_CONTINUATION = /(?<!\\)(?:\\\\)*\\$/;
const COMMENT_IN_RECIPE = /^[\s@+-]*#[^$\n]*$/;

function* iterateLogicalLines(text: string): Generator<StatementLine> {
  const lines = text.split('\n');
  for (let start = 0, end = 0; start < lines.length; start = ++end) {
    while (end + 1 < lines.length && LINE_CONTINUATION.test(lines[end] ?? '')) end++;
    yield { line: start + 1, text: lines.slice(start, end + 1).join('\n') };
  }
}

function stripTrailingComment(text: string): string {
  const joinedText = text.replaceAll('\\\n', ' ');
  const commentIndex = findTopLevelIndex(joinedText, '#');
  return (commentIndex < 0 ? joinedText : joinedText.slice(0, commentIndex)).trim();
}

export function parseMakeAssignment(text: string): MakeAssignment | undefined {
  const unmodifiedText = text.trim().replace(MODIFIERS, '');
  const separatorIndex = findTopLevelIndex(unmodifiedText, ':=');
  const operatorIndex =
    separatorIndex > 0 &&
    unmodifiedText[separatorIndex] === '=' &&
    '+?!'.includes(unmodifiedText.charAt(separatorIndex - 1))
      ? separatorIndex - 1
      : separatorIndex;
  const operator = operatorIndex < 0 ? undefined : OPERATOR.exec(unmodifiedText.slice(operatorIndex))?.[1];
  if (operator === undefined) return undefined;
  return {
    name: unmodifiedText.slice(0, operatorIndex).trim(),
    operator,
    value: unmodifiedText.slice(operatorIndex + operator.length).trim(),
  };
}

const getImmediateText = ({ name, operator, value }: MakeAssignment): string =>
  operator === '!=' ? `${name} $(shell ${value})` : operator === '=' || operator === '?=' ? name : `${name} ${value}`;

const collapseWhitespace = (text: string): string => text.split(/\s+/).join(' ');

class MakefileParser {
  private readonly lines: IterableIterator<StatementLine>;
  readonly statements: MakeStatement[] = [];
  private readonly conditionals: {
    outerCondition: MakeStatement | undefined;
    rulesBefore: OpenRules;
    rulesAfter: OpenRules;
  }[] = [];
  private condition: MakeStatement | undefined;
  private openRules: OpenRules = [undefined];
  private recipePrefix = '\t';

  constructor(lines: IterableIterator<StatementLine>) {
    this.lines = lines;
    for (const { line, text } of lines) {
      const mayBeRecipe = text.startsWith(this.recipePrefix);
      if (mayBeRecipe) this.parseRecipeLine(line, text.slice(1));
      if (!mayBeRecipe || this.openRules.includes(undefined)) this.parseStatement(line, text);
    }
  }

  /** Prefixes `text` with the conditional depth, so that moving a statement out of a conditional counts as a change. */
  private addStatement(line: number, text: string, details: Partial<MakeStatement>): MakeStatement {
    const depth = this.conditionals.length;
    const statement = {
      line,
      text: depth > 0 ? `${depth} ${text}` : text,
      condition: this.condition,
      immediate: '',
      ...details,
    };
    this.statements.push(statement);
    return statement;
  }

  private parseRecipeLine(line: number, rawText: string): void {
    const rules = this.openRules.filter((rule) => rule !== undefined);
    const command = rawText.trim();
    if (rules.length === 0 || command === '' || COMMENT_IN_RECIPE.test(command)) return;
    const appliesToAllRules = rules.length > MAX_OPEN_RULES;
    const statement = this.addStatement(line, `\t${command}`, {
      command,
      immediate: appliesToAllRules ? `$(shell ${command})` : '',
    });
    if (!appliesToAllRules) for (const { recipe } of rules) recipe.push(statement);
  }

  private parseStatement(line: number, rawText: string): void {
    const text = stripTrailingComment(rawText);
    const keyword = CONDITIONAL.exec(text)?.[1];
    if (keyword !== undefined) this.parseConditional(line, text, keyword);
    if (text === '' || keyword !== undefined) return;
    this.openRules = [undefined];
    const [, definedName, operator = '='] = DEFINE.exec(text.replace(MODIFIERS, '')) ?? [];
    const assignment = definedName
      ? { name: definedName, operator, value: this.readDefineBody() }
      : parseMakeAssignment(text);
    const include = INCLUDE.exec(text)?.[1];
    if (assignment) this.addAssignment(line, MODIFIERS.exec(text)?.[0] ?? '', assignment);
    else if (include === undefined && findTopLevelIndex(text, ':') >= 0) this.parseRule(line, text, rawText);
    else {
      this.addStatement(line, collapseWhitespace(text), { immediate: text, ...(include !== undefined && { include }) });
    }
  }

  private addAssignment(line: number, modifiers: string, assignment: MakeAssignment): void {
    const { name, operator, value } = assignment;
    if (name === '.RECIPEPREFIX') this.recipePrefix = value[0] ?? '\t';
    this.addStatement(line, `${modifiers}${name} ${operator} ${value}`, {
      assignment,
      immediate: getImmediateText(assignment),
    });
  }

  private readDefineBody(): string {
    const body: string[] = [];
    for (let depth = 1, next = this.lines.next(); !next.done; next = this.lines.next()) {
      const [word] = next.value.text.startsWith(this.recipePrefix) ? [] : splitAtWhitespace(next.value.text);
      depth += Number(word === 'define') - Number(word === 'endef');
      if (depth === 0) break;
      body.push(next.value.text);
    }
    return body.join('\n');
  }

  private parseRule(line: number, text: string, rawText: string): void {
    const colonIndex = findTopLevelIndex(text, ':');
    const [header = '', ...inlineRecipe] = splitAtTopLevel(text.slice(colonIndex + 1).replace(/^:/, ''), ';');
    const targets = text.slice(0, colonIndex).replace(/&$/, '').trim();
    const assignment = parseMakeAssignment(header) && parseMakeAssignment(text.slice(colonIndex + 1));
    if (assignment) {
      const rule = { targets, prerequisites: '', recipe: [] };
      this.addStatement(line, text, { rule, assignment, immediate: `${targets} ${getImmediateText(assignment)}` });
      return;
    }
    const rule = { targets, prerequisites: header, recipe: [] };
    this.addStatement(line, collapseWhitespace(`${targets}: ${header}`.trim()), {
      rule,
      immediate: `${targets} ${header}`,
    });
    this.openRules = [rule];
    // After the `;`, a `#` is passed to the shell.
    if (inlineRecipe.length > 0) this.parseRecipeLine(line, rawText.slice(findTopLevelIndex(rawText, ';') + 1));
  }

  private parseConditional(line: number, text: string, keyword: string): void {
    if (keyword.startsWith('if')) {
      this.conditionals.push({ outerCondition: this.condition, rulesBefore: this.openRules, rulesAfter: [] });
    }
    const current = this.conditionals.at(-1);
    if (!current) return;
    if (!keyword.startsWith('if')) {
      current.rulesAfter = removeDuplicates([...current.rulesAfter, ...this.openRules]).slice(0, MAX_OPEN_RULES + 2);
    }
    if (keyword === 'endif') {
      this.openRules = removeDuplicates([...current.rulesAfter, ...current.rulesBefore]);
      this.condition = current.outerCondition;
      this.conditionals.pop();
    } else {
      this.openRules = current.rulesBefore;
      this.condition = this.addStatement(line, text, { immediate: text });
    }
  }
}

export const parseMakefile = memoizeInSession(
  (text: string): MakeStatement[] => new MakefileParser(iterateLogicalLines(text)).statements,
);
