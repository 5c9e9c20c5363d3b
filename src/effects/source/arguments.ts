// Evaluates the Python and JavaScript expressions that read a script's arguments.
import { WORD_SEPARATOR } from '../../shell/evaluator/scope.ts';
import type { PossibleValues } from '../../shell/evaluator/values.ts';
import { ARGUMENT, containsArgument, REMAINING_ARGUMENTS } from '../arguments.ts';
import { type Expression, isDot, readNameReference, type ScriptSyntax } from './syntax.ts';

const ARGUMENT_LIST = WORD_SEPARATOR + REMAINING_ARGUMENTS;
const ARGUMENT_SOURCE = /^(?:(?:sys|process|Bun)\.argv|argv|Deno\.args)\b|(?:^|\.)(?:parse_(?:known_)?args|parseArgs)$/;

/** Returns the names that a statement such as `const [program, ...rest] = process.argv` declares. */
export const listDestructuredArguments = ({ references }: ScriptSyntax): string[] =>
  references
    .filter(({ name, nodes, start }) => ARGUMENT_SOURCE.test(name) && nodes[start - 1]?.text === '=')
    .flatMap(({ nodes, start }) => nodes[start - 2]?.children.map(({ text }) => text) ?? []);

/** Returns the value of the argument list after `accessors`: a slice is a list, and an element or property is not. */
function applyAccessors(accessors: Expression): string {
  const index = accessors.findLast(({ text }) => text === '[');
  const isSlice = index ? index.children.some(({ text }) => text === ':') : accessors.at(-2)?.text === 'slice';
  return isSlice || accessors.at(-1)?.text === 'argv' ? ARGUMENT_LIST : ARGUMENT;
}

/** Returns undefined unless the operand `nodes` derives from the script's arguments. */
export function evaluateArgumentAccess(
  nodes: Expression,
  destructuredNames: readonly string[],
  evaluateExpression: (expression: Expression) => PossibleValues,
): PossibleValues | undefined {
  const [first, ...accessors] = nodes;
  const last = nodes.at(-1);
  if (!first || !last) return undefined;
  // Python's `" ".join(words)`.
  if (first.type === 'string' && nodes.at(-2)?.text === 'join') {
    return evaluateExpression(last.children).map((value) => value.replaceAll(WORD_SEPARATOR, ' '));
  }
  if (first.type !== 'name') return undefined;
  const { name } = readNameReference(nodes, 0);
  // A quoted argument stays one word of a shell command, and `argv[0]` is the script itself.
  if (name.endsWith('quote') || (name === 'sys.argv' && last.children.map(({ text }) => text).join() === '0')) {
    return ['quoted'];
  }
  if (nodes.at(-2)?.text === 'parse_args') return [ARGUMENT];
  if (ARGUMENT_SOURCE.test(name)) return [accessors.length > 0 ? applyAccessors(accessors) : ARGUMENT_LIST];
  if (accessors.length === 0) return destructuredNames.includes(name) ? [ARGUMENT] : undefined;
  if (!isDot(accessors[0]) && accessors[0]?.text !== '[') return undefined;
  const values = evaluateExpression([first]).filter(containsArgument);
  if (values.length === 0) return undefined;
  if (nodes.at(-2)?.text === 'join') return values.map((value) => value.replaceAll(WORD_SEPARATOR, ' '));
  return values.some((value) => value === ARGUMENT || value === ARGUMENT_LIST)
    ? [applyAccessors(accessors)]
    : undefined;
}
