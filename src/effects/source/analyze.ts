// Records the effects of Python or JavaScript code.
import { memoize } from '../../core/collections.ts';
import { splitValueWords } from '../../shell/evaluator/scope.ts';
import type { PossibleValues } from '../../shell/evaluator/values.ts';
import { recordAddress, recordUrls } from '../addresses.ts';
import { ALL_VARIABLES } from '../effect.ts';
import { type EffectRecorder, isComputed } from '../recorder.ts';
import { recordCommand, recordWrittenPath } from '../shell/command.ts';
import type { CallEffect, LanguageApi } from './api.ts';
import { JAVASCRIPT_API } from './javascript.ts';
import type { SourceLanguage } from './lexer.ts';
import { PYTHON_API } from './python.ts';
import {
  type Expression,
  isDot,
  listElements,
  type NameReference,
  parseScriptSyntax,
  type ScriptSyntax,
} from './syntax.ts';
import { ExpressionEvaluator, findArgument, isListValue } from './values.ts';

const APIS = { python: PYTHON_API, javascript: JAVASCRIPT_API };
const WRITE_FLAG = /^O_(?:WRONLY|RDWR|CREAT|APPEND|TRUNC)$/;
const WRITE_MODE = /^[rbt]*[wax+]/;
/** A literal that is one URL, as opposed to a message that mentions one. */
const URL_LITERAL = /^\s*[\w+]+:\/\/\S+\s*$/;
/** URLs that identify an XML or JSON schema. */
const NAMESPACE_URL =
  /^https?:\/\/(?:www\.w3\.org|schemas\.(?:openxmlformats\.org|microsoft\.com)|purl\.org|json-schema\.org)\//;
const HOST_PROPERTY = /^(?:host|hostname|url)$/;

/** Excludes the method of an unknown receiver, and a local variable that is named like a function with effects. */
const LIBRARY_FUNCTION =
  /^(?:(?:os|subprocess|shutil|requests|httpx|urllib|child_process|fs|https?|net|globalThis)\.[\w.]+|fetch|eval|exec)$/;

/** True for `name` in `alias = name` and `map(module.name, items)`. The calls of such a function are not traced. */
function isPassedAsValue({ nodes, start, end }: NameReference): boolean {
  const [previous, next] = [nodes[start - 1], nodes[end]];
  const endsExpression = !next || next.text === ',' || next.text === ';' || next.indentation !== undefined;
  // A plain name in a list may be part of an import statement.
  return endsExpression && (previous?.text === '=' || end - start > 1);
}

/** Returns the expression that the method of `reference` is called on. */
function getReceiver({ nodes, start, end, name }: NameReference): Expression {
  let receiverStart = start;
  if (name.startsWith('.')) {
    receiverStart -= 2;
    const isSameOperand = (index: number): boolean =>
      isDot(nodes[index]) ||
      isDot(nodes[index - 1]) ||
      (nodes[index]?.type === 'open' &&
        nodes[index].indentation === undefined &&
        nodes[index - 1]?.type === 'name' &&
        nodes[index - 1]?.text !== 'with');
    while (receiverStart > 0 && isSameOperand(receiverStart)) receiverStart--;
  }
  return nodes.slice(Math.max(0, receiverStart), end - 2);
}

class SourceAnalyzer {
  private readonly syntax: ScriptSyntax;
  private readonly api: LanguageApi;
  private readonly recorder: EffectRecorder;
  private readonly evaluator: ExpressionEvaluator;

  constructor(syntax: ScriptSyntax, recorder: EffectRecorder) {
    this.syntax = syntax;
    this.api = APIS[syntax.language];
    this.recorder = recorder;
    this.evaluator = new ExpressionEvaluator(syntax, recorder);
  }

  recordEffects(): void {
    const { api, recorder, syntax } = this;
    const { imports, aliases } = api.collectImports(syntax);
    for (const { module, offset } of imports) {
      if (!api.isModeledModule(module)) recorder.addUnresolved('imported-code', module, offset);
    }
    const findEffect = memoize((name: string) => api.calls.find(([pattern]) => pattern.test(name))?.[1]);
    for (const reference of syntax.references) {
      const name = reference.name.replace(/^[^.]+/, (root) => aliases.get(root) ?? root);
      const environmentMatch = api.environment.exec(name);
      const isCalled = reference.args !== undefined || reference.nodes[reference.end]?.text === '`';
      const isValue = !isCalled && isPassedAsValue(reference);
      const effect = isCalled || isValue ? findEffect(name) : undefined;
      if (environmentMatch) this.recordEnvironmentAccess(reference, environmentMatch[1]);
      else if (effect && isCalled) this.recordCall(effect, reference);
      else if (effect && LIBRARY_FUNCTION.test(name)) recorder.addUnresolved('evaluated-code', name, reference.offset);
      // A computed member, as in `process[name]` or `getattr(os, name)`, may be any function.
      const isSubscripted = reference.nodes[reference.end]?.text === '[';
      const receiver = name === 'getattr' ? (reference.args?.[0]?.[0]?.text ?? '') : isSubscripted ? name : '';
      if (api.privilegedObject.test(aliases.get(receiver) ?? receiver)) {
        recorder.addUnresolved('evaluated-code', `${receiver}[…]`, reference.offset);
      }
    }
    for (const { node, callee, isStatement } of syntax.literals) {
      const text = node.content ?? node.children[0]?.content ?? '';
      if (isStatement || !text.includes('://') || api.messageFunction.test(callee)) continue;
      for (const value of this.evaluator.evaluateExpression([node])) {
        if (URL_LITERAL.test(value) && !NAMESPACE_URL.test(value)) recordUrls(value, node.offset, recorder);
      }
    }
  }

  private recordVariables(names: PossibleValues, offset: number): void {
    for (const name of names) {
      if (isComputed(name)) this.recorder.addUnresolved('computed-variable', name, offset);
      else this.recorder.addEffect('variables', name, offset);
    }
  }

  private recordEnvironmentAccess(
    { nodes, start, end, offset, args }: NameReference,
    property: string | undefined,
  ): void {
    const [previous, next] = [nodes[start - 1], nodes[end]];
    const recordExpression = (expression: Expression | undefined): void => {
      this.recordVariables(this.evaluator.evaluateExpression(expression), offset);
    };
    const isAssigned = nodes[next?.text === '[' ? end + 1 : end]?.text === '=';
    if (isAssigned || previous?.text === 'import') return;
    if (property !== undefined && args && this.api.environmentGetter.test(property)) {
      recordExpression(findArgument(args, 0, 'key'));
    } else if (property !== undefined && !/^(?:copy|items|values|keys|toObject|update)$/.test(property)) {
      this.recordVariables([property], offset);
    } else if (next?.text === '[') recordExpression(next.children);
    else if (previous?.text === 'in' && nodes[start - 2]?.type === 'string') {
      recordExpression(nodes.slice(start - 2, start - 1));
    } else if (previous?.text === '=' && nodes[start - 2]?.text === '{') {
      const names = nodes
        .slice(start - 2, start - 1)
        .flatMap(listElements)
        .map(([key]) => key?.content ?? key?.text ?? '');
      this.recordVariables(
        names.map((name) => (name === '...' ? ALL_VARIABLES : name)),
        offset,
      );
    } else if (property !== 'update') this.recordVariables([ALL_VARIABLES], offset);
  }

  /** `argumentLists` are the words that follow each of `commands`. Without them, a string is a command line. */
  private recordCommands(commands: PossibleValues, argumentLists: PossibleValues | undefined, offset: number): void {
    for (const command of commands) {
      if (!isListValue(command) && (!argumentLists || command.includes(' '))) {
        this.recorder.analyzeCode('shell', command, offset);
        continue;
      }
      for (const argumentList of argumentLists ?? ['']) {
        recordCommand({ words: [command, argumentList].flatMap(splitValueWords) }, offset, this.recorder);
      }
    }
  }

  /** Evaluates a URL, a `(host, port)` tuple, or an options object with a host. */
  private evaluateAddress(expression: Expression | undefined): PossibleValues {
    const properties = expression?.[0]?.text === '{' ? listElements(expression[0]) : [];
    const property = properties.find(([key]) => HOST_PROPERTY.test(key?.content ?? key?.text ?? ''));
    const values = this.evaluator.evaluateExpression(
      property ? property.slice(property.length > 1 ? 2 : 0) : expression,
    );
    return values.flatMap((value) => splitValueWords(value).slice(0, 1));
  }

  private recordCall(effect: CallEffect, reference: NameReference): void {
    const { recorder, evaluator } = this;
    const { name, nodes, end, offset, args = [nodes.slice(end, end + 1)] } = reference;
    const evaluateArgument = (index: number, keyword?: string): PossibleValues =>
      evaluator.evaluateExpression(findArgument(args, index, keyword));
    const hasWriteMode = (index: number): boolean =>
      findArgument(args, index, 'mode') !== undefined &&
      evaluateArgument(index, 'mode').some((mode) => WRITE_MODE.test(mode));
    const recordPaths = (paths: PossibleValues): void => {
      for (const path of paths) recordWrittenPath(path, offset, recorder);
    };
    switch (effect) {
      case 'command':
        this.recordCommands(evaluateArgument(0, 'args'), undefined, offset);
        break;
      case 'program':
        this.recordCommands(
          evaluateArgument(0),
          evaluateArgument(1).map((value) => (isListValue(value) ? value : '')),
          offset,
        );
        break;
      case 'address':
      case 'second-address': {
        const expression = findArgument(args, effect === 'address' ? 0 : 1, 'url') ?? args[0];
        for (const address of this.evaluateAddress(expression)) recordAddress(address, offset, recorder);
        break;
      }
      case 'path':
      case 'second-path':
        recordPaths(evaluateArgument(effect === 'path' ? 0 : 1));
        break;
      case 'receiver-path':
        if (!name.endsWith('.open') || hasWriteMode(0)) {
          recordPaths(evaluator.evaluateExpression(getReceiver(reference)));
        }
        break;
      case 'open':
        if (hasWriteMode(1) || args[1]?.some(({ text }) => WRITE_FLAG.test(text))) {
          recordPaths(evaluateArgument(0, 'file'));
        }
        break;
      case 'variable':
        this.recordVariables(evaluateArgument(0, 'key'), offset);
        break;
      case 'evaluation':
        recorder.addUnresolved('evaluated-code', `${name}(${evaluateArgument(0).join(', ')})`, offset);
        break;
      case 'import':
        for (const module of evaluateArgument(0)) {
          // `collectImports` tracks the bindings of a literal `require` or `import` only.
          const isTracked =
            this.syntax.language === 'javascript' &&
            args[0]?.length === 1 &&
            args[0][0]?.type === 'string' &&
            !name.includes('.');
          if (!isTracked) recorder.addUnresolved('imported-code', module, offset);
        }
    }
  }
}

export function analyzeSource(code: string, language: SourceLanguage, recorder: EffectRecorder): void {
  new SourceAnalyzer(parseScriptSyntax(code, language), recorder).recordEffects();
}
