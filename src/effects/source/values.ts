// Computes the possible values of a Python or JavaScript expression that builds a string, a path or a list.
import { WORD_SEPARATOR } from '../../shell/evaluator/scope.ts';
import { concatValues, type PossibleValues, unionValues, UNKNOWN } from '../../shell/evaluator/values.ts';
import { createPlaceholder, type EffectRecorder } from '../recorder.ts';
import { evaluateArgumentAccess, listDestructuredArguments } from './arguments.ts';
import {
  type Expression,
  isDot,
  isTemplate,
  listElements,
  type NameReference,
  readNameReference,
  type Scope,
  type ScriptSyntax,
  splitExpression,
  type SyntaxNode,
} from './syntax.ts';

/** The number of variables that are followed from one expression. */
const MAX_INDIRECTION = 6;
const MAX_VALUE_CHARS = 2000;
const PREFIX_KEYWORD = /^(?:await|new|\.\.\.|\*)$/;
const JOINING_FUNCTION = /^(?:(?:\w+\.)*(?:join|resolve|Path|PurePath))$/;
/** Functions whose result denotes the same path, address or command as their first argument. */
const IDENTITY_FUNCTION =
  /(?:^|\.)(?:str|String|URL|Request|expanduser|expandvars|abspath|realpath|normpath|normalize|fspath|quote)$|^(?:shlex\.split|list)$/;
const IDENTITY_METHOD = /^(?:resolve|absolute|expanduser|as_posix|[lr]?strip|trim|toString|encode|href)$/;
const ENVIRONMENT_OBJECT = /^(?:(?:os\.)?environ|(?:process|Bun|Deno)\.env)(?:\.get)?$|^(?:os\.)?getenv$/;
const KNOWN_VALUES: readonly (readonly [RegExp, string])[] = [
  [/^sys\.executable$/, 'python'],
  [/^process\.execPath$/, 'node'],
  [/(?:^|\.)homedir$|Path\.home$/, '~'],
  [/(?:^|\.)(?:tmpdir|gettempdir)$/, '$TMPDIR'],
  [/^(?:process\.cwd|os\.getcwd|Path\.cwd)$/, '.'],
];
const ESCAPE_SEQUENCE = /\\(?:x([\da-f]{2})|u([\da-f]{4})|([^]))/gi;

const decodeEscapes = (content: string): string =>
  content.replace(ESCAPE_SEQUENCE, (sequence, byte?: string, unit?: string, character?: string) => {
    if (character === undefined) return String.fromCharCode(Number.parseInt(byte ?? unit ?? '', 16));
    return character === 'n' ? '\n' : /["'`\\/]/.test(character) ? character : sequence;
  });

/** A list is a value that starts with `WORD_SEPARATOR`. */
export const isListValue = (value: string): boolean => value.startsWith(WORD_SEPARATOR);

/** Returns the argument that is passed as `keyword=value`, or else the positional argument at `index`. */
export function findArgument(args: readonly Expression[], index: number, keyword?: string): Expression | undefined {
  const isKeywordArgument = (argument: Expression): boolean => argument[1]?.text === '=';
  const keywordArgument = args.find((argument) => isKeywordArgument(argument) && argument[0]?.text === keyword);
  return keywordArgument?.slice(2) ?? args.filter((argument) => !isKeywordArgument(argument))[index];
}

export class ExpressionEvaluator {
  private readonly language: ScriptSyntax['language'];
  private readonly recorder: EffectRecorder;
  private readonly destructuredArguments: readonly string[];
  private readonly callsByName: Map<string, NameReference[]>;
  /** The variables that are being evaluated, so that `a = a + b` terminates. */
  private readonly activeVariables: { scope: Scope; name: string }[] = [];

  constructor(syntax: ScriptSyntax, recorder: EffectRecorder) {
    const { language, references } = syntax;
    this.destructuredArguments = recorder.tracesArguments ? listDestructuredArguments(syntax) : [];
    this.language = language;
    this.recorder = recorder;
    this.callsByName = Map.groupBy(
      references.filter(({ args }) => args),
      ({ name }) => name.replace(/^(?:self|this)\./, ''),
    );
  }

  evaluateExpression(nodes: Expression | undefined): PossibleValues {
    if (!nodes?.length) return [UNKNOWN];
    this.recorder.consumeBudget(nodes.length / 4);
    const evaluateParts = (parts: Expression[]): PossibleValues[] => parts.map((part) => this.evaluateExpression(part));
    const alternatives = this.splitAlternatives(nodes);
    if (alternatives) return unionValues(evaluateParts(alternatives).flat());
    for (const [operator, separator] of [
      ['+', ''],
      ['/', '/'],
    ] as const) {
      const operands = splitExpression(nodes, operator);
      if (operands.length > 1) return concatValues(evaluateParts(operands), separator);
    }
    const [format, formatArguments] = splitExpression(nodes, '%');
    if (formatArguments) return this.evaluateExpression(format).map((value) => value.replace(/%[sdr]/g, UNKNOWN));
    const values = this.evaluateOperand(PREFIX_KEYWORD.test(nodes[0]?.text ?? '') ? nodes.slice(1) : nodes);
    return values.map((value) => (value.length > MAX_VALUE_CHARS ? value.slice(0, MAX_VALUE_CHARS) + UNKNOWN : value));
  }

  /** Returns the branches of a conditional or fallback expression. */
  private splitAlternatives(nodes: Expression): Expression[] | undefined {
    if (this.language === 'python') {
      const branches = splitExpression(nodes, 'else', 'or');
      return branches.length > 1 ? branches.map((branch) => splitExpression(branch, 'if')[0] ?? []) : undefined;
    }
    const branches = splitExpression(nodes, ':', '||', '??');
    return branches.length > 1 ? branches.map((branch) => splitExpression(branch, '?').at(-1) ?? []) : undefined;
  }

  private evaluateOperand(nodes: Expression): PossibleValues {
    const [first] = nodes;
    if (!first) return [UNKNOWN];
    const argumentValues =
      this.recorder.tracesArguments &&
      evaluateArgumentAccess(nodes, this.destructuredArguments, (expression) => this.evaluateExpression(expression));
    if (argumentValues) return argumentValues;
    const last = nodes.at(-1);
    const methodIndex = nodes.length - (last?.text === '(' ? 2 : 1);
    if (isDot(nodes[methodIndex - 1]) && last) {
      const values = this.evaluateMethod(nodes.slice(0, methodIndex - 1), nodes[methodIndex]?.text ?? '', last);
      if (values) return values;
    }
    if (nodes.every((node) => node.type === 'string' || isTemplate(node))) {
      return concatValues(nodes.map((node) => this.evaluateLiteral(node)));
    }
    if (first.type === 'open' && nodes.length === 1) return this.evaluateBrackets(first);
    return first.type === 'name' ? this.evaluateName(readNameReference(nodes, 0), first.scope) : [UNKNOWN];
  }

  private evaluateMethod(receiver: Expression, method: string, last: SyntaxNode): PossibleValues | undefined {
    const hasArguments = last.children.length > 0;
    if (IDENTITY_METHOD.test(method) && !(method === 'resolve' && hasArguments)) {
      return this.evaluateExpression(receiver);
    }
    if (method === 'format') {
      return this.evaluateExpression(receiver).map((value) => value.replace(/\{\w*\}/g, UNKNOWN));
    }
    if (method === 'split' && receiver[0]?.text !== 'shlex') {
      return this.evaluateExpression(receiver).map((value) => ` ${value}`.replaceAll(' ', WORD_SEPARATOR));
    }
    return undefined;
  }

  private evaluateLiteral(node: SyntaxNode): PossibleValues {
    if (node.content !== undefined) return [decodeEscapes(node.content)];
    return concatValues(
      node.children.map((child) =>
        child.type === 'string' ? this.evaluateLiteral(child) : this.evaluateExpression(child.children),
      ),
    );
  }

  private evaluateBrackets(node: SyntaxNode): PossibleValues {
    if (node.text === '{') return [UNKNOWN];
    if (node.text === '(' && !node.children.some(({ text }) => text === ',')) {
      return this.evaluateExpression(node.children);
    }
    return concatValues(
      [[''], ...listElements(node).map((element) => this.evaluateExpression(element))],
      WORD_SEPARATOR,
    );
  }

  private evaluateName({ name, args, nodes, end }: NameReference, scope: Scope): PossibleValues {
    const knownValue = KNOWN_VALUES.find(([pattern]) => pattern.test(name))?.[1];
    if (knownValue !== undefined) return [knownValue];
    if (name.startsWith('process.env.')) return [`$${name.slice('process.env.'.length)}`];
    const next = nodes[end];
    if (next && ENVIRONMENT_OBJECT.test(name)) {
      const [variable, fallback] = listElements(next);
      return [
        ...this.evaluateExpression(variable).map((value) => `$${value}`),
        ...(fallback ? this.evaluateExpression(fallback) : []),
      ];
    }
    if (!next) return this.evaluateVariable(name, scope);
    if (!args || end + 1 < nodes.length) return [UNKNOWN];
    if (JOINING_FUNCTION.test(name)) {
      return concatValues(
        args.map((argument) => this.evaluateExpression(argument)),
        '/',
      );
    }
    return IDENTITY_FUNCTION.test(name) ? this.evaluateExpression(findArgument(args, 0, 'url')) : [UNKNOWN];
  }

  /** A variable has the value of any assignment in its scope. A parameter has the value of any call's argument. */
  private evaluateVariable(name: string, innerScope: Scope): PossibleValues {
    let scope: Scope | undefined = innerScope;
    while (scope && !scope.assignments.has(name) && !scope.parameters.includes(name)) scope = scope.parent;
    const isActive = this.activeVariables.some((variable) => variable.scope === scope && variable.name === name);
    if (!scope || isActive || this.activeVariables.length >= MAX_INDIRECTION) return [createPlaceholder(name)];
    const parameterIndex = scope.parameters.indexOf(name);
    const calls = parameterIndex < 0 ? [] : (this.callsByName.get(scope.functionName ?? '') ?? []);
    const expressions = [
      ...(scope.assignments.get(name) ?? []).filter(([first]) => !/^(?:None|null|undefined)$/.test(first?.text ?? '')),
      ...calls
        .map(({ args = [] }) => findArgument(args, parameterIndex, name))
        .filter((argument) => argument !== undefined),
    ];
    this.activeVariables.push({ scope, name });
    const values = expressions.flatMap((expression) => this.evaluateExpression(expression));
    this.activeVariables.pop();
    // The variable's name describes an unknown value better than a wildcard does.
    return unionValues(
      (values.length > 0 ? values : [UNKNOWN]).map((value) => (value === UNKNOWN ? createPlaceholder(name) : value)),
    );
  }
}
