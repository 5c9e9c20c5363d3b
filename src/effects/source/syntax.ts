// Groups tokens by their brackets, and indexes the functions, assignments and calls of a script.
import { lexCode, type SourceLanguage, type Token } from './lexer.ts';

/** A token. An opening bracket has the nodes up to its closing bracket as `children`. */
export interface SyntaxNode extends Token {
  children: SyntaxNode[];
  scope: Scope;
}

export type Expression = readonly SyntaxNode[];

/** A function, or the top level of the script. */
export interface Scope {
  parent?: Scope;
  functionName?: string;
  parameters: string[];
  /** The assigned expressions, by variable name. */
  assignments: Map<string, Expression[]>;
}

/** A dotted name such as `os.path.join`. */
export interface NameReference {
  /** Starts with a dot if the receiver is not a name, as in `Path(a).write_text`. */
  name: string;
  /** The sibling nodes. The name occupies those from `start` up to `end`. */
  nodes: Expression;
  start: number;
  end: number;
  offset: number;
  /** Defined if the name is called. */
  args: Expression[] | undefined;
}

export interface ScriptSyntax {
  language: SourceLanguage;
  references: NameReference[];
  /** Each string and template literal, with the name of the innermost call that it is an argument of. */
  literals: { node: SyntaxNode; callee: string; isStatement: boolean }[];
}

const CONTROL_KEYWORD = /^(?:if|for|while|switch|catch|with)$/;

export const isDot = (node: SyntaxNode | undefined): boolean => node?.text === '.' || node?.text === '?.';

export const isTemplate = ({ type, text }: SyntaxNode): boolean => type === 'open' && /["'`]$/.test(text);

/** Splits `nodes` at each operator or keyword in `separators`. */
export function splitExpression(nodes: Expression, ...separators: string[]): Expression[] {
  const parts: SyntaxNode[][] = [[]];
  for (const node of nodes) {
    if (node.type !== 'string' && separators.includes(node.text)) parts.push([]);
    else parts.at(-1)?.push(node);
  }
  return parts;
}

export const listElements = ({ children }: SyntaxNode): Expression[] =>
  splitExpression(children, ',').filter((element) => element.length > 0);

function buildTree(tokens: readonly Token[], scope: Scope): SyntaxNode[] {
  const stack: SyntaxNode[][] = [[]];
  for (const token of tokens) {
    if (token.type !== 'close') {
      const { type, text, offset, content, indentation } = token;
      const node = { type, text, offset, content, indentation, children: [], scope };
      stack.at(-1)?.push(node);
      if (token.type === 'open') stack.push(node.children);
    } else if (stack.length > 1) stack.pop();
  }
  return stack[0] ?? [];
}

/** Returns the index after the expression that starts at `start`. */
function findExpressionEnd(nodes: Expression, start: number): number {
  for (let index = start; ; index++) {
    const node = nodes[index];
    if (!node || node.text === ';' || node.text === ',' || node.text === '=') return index;
    const continuesLine = index === start || node.type === 'operator' || nodes[index - 1]?.type === 'operator';
    if (node.indentation !== undefined && !continuesLine) return index;
  }
}

/** If `nodes[index]` is the parameter list of a function, returns the function's name and the index after its body. */
function findFunction(
  nodes: Expression,
  index: number,
  language: SourceLanguage,
): { name: string; end: number } | undefined {
  const name = nodes[index - 1]?.text ?? '';
  if (nodes[index]?.text !== '(') return undefined;
  if (language === 'python') {
    if (nodes[index - 2]?.text !== 'def') return undefined;
    const width = (nodes[index - 2]?.indentation ?? nodes[index - 3]?.indentation ?? '').length;
    let end = index;
    while (end < nodes.length && (nodes[end]?.indentation?.length ?? Infinity) > width) end++;
    return { name, end };
  }
  // A return type may precede the body.
  const candidates = nodes.slice(index + 1, index + (nodes[index + 1]?.text === ':' ? 12 : 2));
  const bodyIndex = index + 1 + candidates.findIndex(({ text }) => text === '{' || text === '=>');
  if (bodyIndex === index || CONTROL_KEYWORD.test(name)) return undefined;
  if (nodes[bodyIndex]?.text === '{') return { name, end: bodyIndex + 1 };
  return { name: nodes[index - (name === 'async' ? 3 : 2)]?.text ?? '', end: findExpressionEnd(nodes, bodyIndex + 1) };
}

/** If `nodes[index]` is an assignment operator, returns the variable's name. Skips a type annotation. */
function findAssignedName(nodes: Expression, index: number): string | undefined {
  if (nodes[index]?.text !== '=') return undefined;
  const precedingNodes = nodes.slice(Math.max(0, index - 8), index);
  const statement = precedingNodes.slice(
    Math.max(
      0,
      precedingNodes.findLastIndex((node) => node.indentation !== undefined || node.text === ';'),
    ),
  );
  const colonIndex = statement.findIndex(({ text }) => text === ':');
  const isAnnotated = colonIndex > 0 && !/^(?:if|elif|else|for|while|try|case)$/.test(statement[0]?.text ?? '');
  const nameIndex = (isAnnotated ? colonIndex : statement.length) - 1;
  const isPlainTarget = !isDot(statement[nameIndex - 1]) && statement[nameIndex]?.type === 'name';
  return isPlainTarget ? statement[nameIndex]?.text : undefined;
}

/** Returns the dotted name that starts at `nodes[start]`. */
export function readNameReference(nodes: Expression, start: number): NameReference {
  let end = start + 1;
  let name = (isDot(nodes[start - 1]) ? '.' : '') + (nodes[start]?.text ?? '');
  for (; isDot(nodes[end]) && nodes[end + 1]?.type === 'name'; end += 2) name += `.${nodes[end + 1]?.text ?? ''}`;
  const next = nodes[end];
  return {
    name,
    nodes,
    start,
    end,
    offset: nodes[start]?.offset ?? 0,
    args: next?.text === '(' ? listElements(next) : undefined,
  };
}

function indexNodes(
  nodes: Expression,
  outerScope: Scope,
  parent: { text: string; callee: string },
  syntax: ScriptSyntax,
): void {
  const openFunctions: { scope: Scope; end: number }[] = [];
  let reference: NameReference | undefined;
  for (const [index, node] of nodes.entries()) {
    while (index >= (openFunctions.at(-1)?.end ?? Infinity)) openFunctions.pop();
    node.scope = openFunctions.at(-1)?.scope ?? outerScope;
    const definition = findFunction(nodes, index, syntax.language);
    if (definition) {
      const parameters = listElements(node).map((element) => element.find(({ type }) => type === 'name')?.text ?? '');
      const scope = {
        parent: node.scope,
        functionName: definition.name,
        parameters: parameters.filter((name) => name !== 'self'),
        assignments: new Map(),
      };
      openFunctions.push({ scope, end: definition.end });
      if (reference?.end === index) reference.args = undefined;
    }
    // In Python, `=` inside brackets is a keyword argument.
    const assignedName = syntax.language === 'python' && parent.text ? undefined : findAssignedName(nodes, index);
    if (assignedName !== undefined) {
      const expressions = node.scope.assignments.get(assignedName) ?? [];
      expressions.push(nodes.slice(index + 1, findExpressionEnd(nodes, index + 1)));
      node.scope.assignments.set(assignedName, expressions);
    }
    if (node.type === 'name' && index >= (reference?.end ?? 0)) {
      reference = readNameReference(nodes, index);
      syntax.references.push(reference);
    }
    if (isTemplate(node) || (node.type === 'string' && !/["'`]$/.test(parent.text))) {
      syntax.literals.push({
        node,
        callee: parent.callee,
        isStatement: !parent.text && node.indentation !== undefined,
      });
    }
    const callee = reference?.end === index && reference.args ? reference.name : node.text === '{' ? '' : parent.callee;
    if (node.type === 'open') indexNodes(node.children, node.scope, { text: node.text, callee }, syntax);
  }
}

/** Throws a `RangeError` if `code` is nested too deeply for the stack. */
export function parseScriptSyntax(code: string, language: SourceLanguage): ScriptSyntax {
  const scope: Scope = { parameters: [], assignments: new Map() };
  const syntax: ScriptSyntax = { language, references: [], literals: [] };
  indexNodes(buildTree(lexCode(code, language).tokens, scope), scope, { text: '', callee: '' }, syntax);
  return syntax;
}
