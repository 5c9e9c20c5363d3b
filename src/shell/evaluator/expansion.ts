// Expands a shell word to its possible values.
import { posix } from 'node:path';
import type {
  ArrayValue,
  Command,
  ParameterExpansionPart,
  SimpleExpansionPart,
  SyntaxNode,
  Word,
  WordPart,
} from 'unbash';
import { findRedirectFile } from '../parse.ts';
import type { StandardInput } from './commands.ts';
import type { ShellListener } from './listener.ts';
import { concatValues, type PossibleValues, ROOT, unionValues, UNKNOWN } from './values.ts';
import { assignVariable, findVariableValues, type ShellScope, splitValueWords, WORD_SEPARATOR } from './scope.ts';

export interface ExpansionContext {
  scope: ShellScope;
  listener: ShellListener;
  /** Evaluates the commands of a substitution and returns its possible output. */
  captureOutput(node: SyntaxNode): PossibleValues;
}

const SPACES = /[ \t\n]+/g;
const SUBSTITUTION = /[$<]\(|`/;
const ARRAY_KEY = /(?<=^|\uE002)\[[^\]]{1,100}\]=/g;
const PLAIN_BRACES = /^\{([^{}$]*,[^{}$]*)\}$/;

export const evaluateDirname = (path: string): string =>
  path === UNKNOWN || path === ROOT ? path : posix.dirname(path);

function removeAffix(value: string, operator: string, pattern: string): string {
  if (operator === '%' && pattern === '/*') return evaluateDirname(value);
  if (operator === '##' && pattern === '*/') return posix.basename(value);
  if (operator.startsWith('%')) return value.endsWith(pattern) ? value.slice(0, value.length - pattern.length) : value;
  return value.startsWith(pattern) ? value.slice(pattern.length) : value;
}

export function readParameter(
  part: SimpleExpansionPart | ParameterExpansionPart,
  { scope, listener }: ExpansionContext,
): PossibleValues | undefined {
  const name = part.type === 'SimpleExpansion' ? part.text.slice(1) : part.parameter;
  const values = findVariableValues(name, scope);
  if (!values) listener.onUnsetParameter?.(name);
  return values;
}

function expandParameter(part: ParameterExpansionPart, context: ExpansionContext): PossibleValues {
  const { parameter, operation, prefix } = part;
  const values = prefix ? undefined : readParameter(part, context);
  // The parser splits `${x/$(./a.sh)/b}` at the slash inside the substitution.
  if (operation && operation.type !== 'Default' && SUBSTITUTION.test(part.text)) {
    context.listener.onSkippedCode?.(part.text);
  }
  // The value of an index or a pattern is not computed, but its substitutions run.
  if (part.index) context.captureOutput(part.index);
  // An indexed array element may be any element of the array.
  if (!operation && values && part.index && !/^[@*]$/.test(part.index.value)) {
    return unionValues(values.flatMap(splitValueWords));
  }
  if (!operation) return values ?? [UNKNOWN];
  if (operation.type === 'Default') {
    const fallback = expandWord(operation.operand, context);
    if (operation.operator.endsWith('?')) return values ?? [UNKNOWN];
    // An argument that is absent here may be one whose value is unknown.
    const combinedValues = unionValues([
      ...(values ?? []),
      ...fallback,
      ...(!values && /^\d$/.test(parameter) ? [UNKNOWN] : []),
    ]);
    if (operation.operator.endsWith('=')) assignVariable(parameter, combinedValues, context.scope);
    return combinedValues;
  }
  if (operation.type === 'Remove' && values) {
    context.captureOutput(operation.operand);
    return values.map((value) => removeAffix(value, operation.operator, operation.operand.value));
  }
  if (operation.type === 'Replace' && values) {
    context.captureOutput(operation.pattern);
    const replacements = expandWord(operation.replacement, context);
    return unionValues(
      values.flatMap((value) =>
        replacements.map((replacement) => value.replace(operation.pattern.value, () => replacement)),
      ),
    );
  }
  context.captureOutput(operation);
  return [UNKNOWN];
}

function expandPart(part: WordPart, context: ExpansionContext): PossibleValues {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
    case 'Glob':
      return [part.value];
    case 'DoubleQuoted':
    case 'LocaleString':
      return concatValues(part.parts.map((innerPart) => expandPart(innerPart, context)));
    case 'SimpleExpansion':
      return readParameter(part, context) ?? [UNKNOWN];
    case 'ParameterExpansion':
      return expandParameter(part, context);
    case 'CommandExpansion':
      return part.script ? context.captureOutput(part.script) : [UNKNOWN];
    default:
      context.captureOutput(part);
      return PLAIN_BRACES.exec(part.text)?.[1]?.split(',') ?? [UNKNOWN];
  }
}

const isSubjectToSplitting = ({ type }: WordPart): boolean => type.endsWith('Expansion');

/** With `shouldSplit`, an unquoted expansion can produce several words, as it does in a command. */
export function expandWord(word: Word | ArrayValue, context: ExpansionContext, shouldSplit = false): PossibleValues {
  if (word.type === 'ArrayValue') {
    return expandWords(word.elements, context).map((value) => value.replace(ARRAY_KEY, ''));
  }
  if (!word.parts) return [word.value];
  return concatValues(
    word.parts.map((part) => {
      const values = expandPart(part, context);
      return shouldSplit && isSubjectToSplitting(part)
        ? values.map((value) => value.replace(SPACES, WORD_SEPARATOR))
        : values;
    }),
  );
}

const expandWords = (words: readonly Word[], context: ExpansionContext): PossibleValues =>
  concatValues(
    words.map((word) => expandWord(word, context, true)),
    WORD_SEPARATOR,
  );

/** Expands the targets of `redirects`, and returns the standard input that they select. */
export function expandRedirects(redirects: Command['redirects'], context: ExpansionContext): StandardInput {
  let input = {};
  for (const redirect of redirects) {
    if (redirect.type === 'HereDoc') {
      context.captureOutput(redirect);
      input = { inputText: redirect.body.text };
    } else if (redirect.target) {
      const [part] = redirect.target.parts ?? [];
      const producer = part?.type === 'ProcessSubstitution' ? part.script : undefined;
      const values = producer ? context.captureOutput(producer) : expandWord(redirect.target, context);
      const [value] = values;
      if (redirect.operator === '<<<') input = { inputText: value };
      if (redirect.operator === '<') {
        input = producer && value !== UNKNOWN ? { inputText: value } : { inputFile: value };
      }
      if (!producer && findRedirectFile(redirect, '>')) context.listener.onOutputFile?.(values, context.scope);
    }
  }
  return input;
}
