// Lists the commands and syntax of a script as written, which is what a host matches against grants. No word is
// expanded; see `evaluator/` for that.
import { type Command, forEachChild, parse, type Redirection, type SyntaxNode } from 'unbash';
import { memoizeInSession } from '../core/cache.ts';

export interface Word {
  /** The raw source text. */
  text: string;
  /** The text without quotes and escapes. Expansions are not evaluated. */
  value: string;
  /** The value is known only at run time. */
  dynamic: boolean;
  /** The shell may expand the word to arbitrary words, options included, as with `*` or `{a,b}`. */
  unpredictable?: boolean;
}

export interface SimpleCommand {
  /** Leading `NAME=value` words. */
  assignments: Word[];
  words: Word[];
  /** The target of a `<` redirect. */
  input: Word | undefined;
  /** The source of standard input: the previous command in a pipeline, or text in the script. */
  pipedFrom: SimpleCommand | 'text' | undefined;
  /** The text of a here-document or here-string. */
  inputText: string | undefined;
}

export interface ShellScript {
  /** At any depth, substitutions included. */
  commands: SimpleCommand[];
  /** The files that redirections read and write. */
  inputFiles: Word[];
  outputFiles: Word[];
  /** The commands whose output `$(…)` inserts into a word. */
  substitutedCommands: SimpleCommand[];
  /** The source text of each variable expansion. */
  variables: string[];
  /** The variable of each loop, with each of its values, as `NAME=value`. */
  loopAssignments: Word[];
  /** Each arithmetic expression. In these, Bash executes a command that a variable's value contains. */
  arithmetic: string[];
  /** The script has syntax that can redefine a command or a variable, or that zsh executes, such as `*(e:x:)`. */
  hasUnsafeSyntax: boolean;
  /** `opaque`: the host matches no pattern against the script. `doubtful`: no recording shows whether it does. */
  shape: 'plain' | 'doubtful' | 'opaque';
  /** If true, `commands` may be incomplete. */
  hasSyntaxError: boolean;
  /** The nesting exceeds the parser's depth limit. */
  exceedsMaxDepth: boolean;
}

/** Variables that the host substitutes before the shell runs, or sets for a hook. */
const HOST_VARIABLE = /^\$\{?CLAUDE_(?:SKILL_DIR|PROJECT_DIR|PLUGIN_ROOT)\}?$/;
const TOLERATED_VARIABLE = /^\$(?:HOME|\{CLAUDE_(?:SKILL_DIR|PROJECT_DIR|PLUGIN_ROOT)\})$/;
const VARIABLE_NODE_TYPES = new Set(['SimpleExpansion', 'ParameterExpansion']);
const SUBSTITUTION_NODE_TYPES = new Set(['CommandExpansion', 'ProcessSubstitution']);
const OPAQUE_NODE_TYPES = new Set([
  ...SUBSTITUTION_NODE_TYPES,
  'Subshell',
  'BraceGroup',
  'BraceExpansion',
  'For',
  'Case',
  'Function',
]);
const UNVERIFIED_NODE_TYPES = new Set([
  'ArithmeticFor',
  'ArithmeticCommand',
  'Select',
  'Coproc',
  'AnsiCQuoted',
  'ExtendedGlob',
]);

const UNSAFE_NODE_TYPES = new Set([
  'ExtendedGlob',
  'Function',
  'Coproc',
  'Select',
  'ArithmeticFor',
  'ArithmeticCommand',
  'ArrayValue',
]);
const NUMERIC_COMPARISON = /^-(?:eq|ne|lt|le|gt|ge)$/;
/** A glob that can match a file named like an option. */
const LEADING_GLOB = /^["']*(?:[*?]|\[.|-[^"']*[*?[])/;

const TIME_KEYWORD: Word = { text: 'time', value: 'time', dynamic: false };

function isDynamic(node: SyntaxNode): boolean {
  if (SUBSTITUTION_NODE_TYPES.has(node.type)) return true;
  if (VARIABLE_NODE_TYPES.has(node.type) && 'text' in node) return !HOST_VARIABLE.test(node.text);
  return 'parts' in node && (node.parts?.some(isDynamic) ?? false);
}

function isUnpredictable({ text, parts = [] }: Extract<SyntaxNode, { type: 'Word' }>): boolean {
  return parts.some((part) => {
    if (part.type === 'BraceExpansion') return /,|\.\./.test(part.text);
    return part.type === 'Glob' && LEADING_GLOB.test(text);
  });
}

const createWord = (node: Command['args'][number]): Word => ({
  text: node.text,
  value: node.type === 'Word' ? node.value : node.text,
  dynamic: isDynamic(node.type === 'Word' ? node : node.value),
  unpredictable: node.type === 'Word' && isUnpredictable(node),
});

function findRedirectText(redirect: Redirection): string | undefined {
  if (redirect.type === 'HereDoc') return redirect.body.text;
  return redirect.type === 'HereString' ? (redirect.target?.value ?? '') : undefined;
}

function listArithmeticExpressions(node: SyntaxNode): string[] {
  if (node.type === 'ArithmeticExpansion') return [node.text];
  if (node.type === 'TestUnary') return node.operator === '-v' ? [node.operand.value] : [];
  return node.type === 'TestBinary' && NUMERIC_COMPARISON.test(node.operator)
    ? [node.left.value, node.right.value]
    : [];
}

const isUnsafeSyntax = (node: SyntaxNode): boolean =>
  UNSAFE_NODE_TYPES.has(node.type) || ('descriptor' in node && node.descriptor?.type === 'FileDescriptorVariable');

/** Returns undefined if `redirect` has another direction, or its target is a stream such as `/dev/null`. */
export function findRedirectFile(redirect: Redirection, direction: '<' | '>'): Word | undefined {
  if (redirect.type !== 'Redirect' || !redirect.target || !redirect.operator.includes(direction)) return undefined;
  const { value } = redirect.target;
  const isStream =
    /^\/dev\/(?:null|stdout|stderr)$/.test(value) || (redirect.operator.endsWith('&') && /^[\d-]+$/.test(value));
  return isStream ? undefined : createWord(redirect.target);
}

function classifyShape(node: SyntaxNode): ShellScript['shape'] {
  if (OPAQUE_NODE_TYPES.has(node.type) || (node.type === 'Statement' && node.background)) return 'opaque';
  if (node.type === 'HereDoc' && !node.delimiter?.quoted) return 'opaque';
  if (VARIABLE_NODE_TYPES.has(node.type) && 'text' in node && !TOLERATED_VARIABLE.test(node.text)) {
    return node.text === '$PWD' ? 'doubtful' : 'opaque';
  }
  if (node.type === 'Word' && /^[^"']*\\[ \t]/.test(node.text)) return 'opaque';
  if (node.type === 'Pipeline' && node.prefixes.some((prefix) => prefix.type === 'Time' && prefix.posix)) {
    return 'opaque';
  }
  return UNVERIFIED_NODE_TYPES.has(node.type) ? 'doubtful' : 'plain';
}

/** Adds the data of `node`, excluding its children, to `script`. */
function recordNode(node: SyntaxNode, script: ShellScript, pipedFrom: SimpleCommand | undefined): void {
  const shape = classifyShape(node);
  if (shape !== 'plain' && script.shape !== 'opaque') script.shape = shape;
  script.arithmetic.push(...listArithmeticExpressions(node));
  script.hasUnsafeSyntax ||= isUnsafeSyntax(node);
  switch (node.type) {
    case 'Script':
      script.hasSyntaxError ||= Boolean(node.errors?.length);
      script.exceedsMaxDepth ||= node.errors?.some(({ message }) => /nesting|depth/i.test(message)) ?? false;
      break;
    case 'Redirect': {
      const [inputFile, outputFile] = [findRedirectFile(node, '<'), findRedirectFile(node, '>')];
      if (inputFile) script.inputFiles.push(inputFile);
      if (outputFile) script.outputFiles.push(outputFile);
      break;
    }
    case 'SimpleExpansion':
    case 'ParameterExpansion':
      script.variables.push(node.text);
      break;
    case 'For':
      for (const word of node.wordlist?.map(createWord) ?? []) {
        script.loopAssignments.push({ ...word, value: `${node.name.value}=${word.value}` });
      }
      break;
    case 'Command': {
      const inputText = node.redirects.map(findRedirectText).findLast((text) => text !== undefined);
      script.commands.push({
        assignments: node.prefix.filter((part) => part.type === 'Assignment').map(createWord),
        words: node.name ? [node.name, ...node.args].map(createWord) : [],
        input: node.redirects.map((redirect) => findRedirectFile(redirect, '<')).find(Boolean),
        pipedFrom: inputText === undefined ? pipedFrom : 'text',
        inputText,
      });
      break;
    }
    default:
  }
}

export const parseShellSyntax = memoizeInSession((source: string): SyntaxNode => parse(source));

export const parseShell = memoizeInSession((source: string): ShellScript => {
  const script: ShellScript = {
    commands: [],
    inputFiles: [],
    outputFiles: [],
    substitutedCommands: [],
    variables: [],
    loopAssignments: [],
    arithmetic: [],
    hasUnsafeSyntax: false,
    shape: 'plain',
    hasSyntaxError: false,
    exceedsMaxDepth: false,
  };
  const visitNode = (node: SyntaxNode, pipedFrom?: SimpleCommand, isSubstituted = false): void => {
    const firstCommandIndex = script.commands.length;
    recordNode(node, script, pipedFrom);
    if (isSubstituted) script.substitutedCommands.push(...script.commands.slice(firstCommandIndex));
    if (node.type === 'Pipeline') {
      let stdinSource = pipedFrom;
      for (const stage of node.commands) {
        const stageStartIndex = script.commands.length;
        visitNode(stage, stdinSource, isSubstituted && stage === node.commands.at(-1));
        stdinSource = stage.type === 'Command' ? script.commands[stageStartIndex] : script.commands.at(-1);
      }
      // `time` is a shell keyword, but a grant pattern matches it as an ordinary word.
      if (node.prefixes.some(({ type }) => type === 'Time')) {
        script.commands[firstCommandIndex]?.words.unshift(TIME_KEYWORD);
      }
    } else {
      forEachChild(node, (child) => {
        visitNode(child, pipedFrom, isSubstituted || node.type.endsWith('CommandExpansion'));
      });
    }
  };
  try {
    visitNode(parseShellSyntax(source));
  } catch (error) {
    // A long chain of operators can overflow the stack.
    if (!(error instanceof RangeError)) throw error;
    script.hasSyntaxError = script.exceedsMaxDepth = true;
  }
  return script;
});

/** Replaces a pattern's `*` while the pattern is parsed as a command. The parser treats it as an ordinary letter. */
export const WILDCARD_PLACEHOLDER = '\uE000';

/** The words without their quotes, joined by spaces. */
export const joinWords = (words: readonly Word[]): string => words.map(({ value }) => value).join(' ');
