// Compares two command lines that may differ only in how their variables are quoted and braced.

const VARIABLE = String.raw`\$(?:[A-Za-z_]\w*|\{[A-Za-z_]\w*(?::?-[\w./]*)?\})`;
/** An escape, a single-quoted string, a double-quoted string, a variable, or any other character. */
const TOKEN = new RegExp(String.raw`\\.|\$\$|'[^']*'|"(?:[^"\\]|\\.)*"|${VARIABLE}|.`, 'gs');
const QUOTED_TOKEN = new RegExp(String.raw`\\.|\$\$|${VARIABLE}|.`, 'gs');
const VARIABLE_TOKEN = new RegExp(`^${VARIABLE}$`);
/** Quotes do not change the meaning of these characters. */
const PLAIN_CHARACTER = /^[\w./:@%+-]$/;
/** `TOKEN` does not model the quotes in a here-document, an ANSI-C string or a comment. */
const UNSUPPORTED_SYNTAX = /<<|\$'|(?:^|\s)#/;

interface Token {
  text: string;
  isQuotedVariable: boolean;
}

const createToken = (text: string, isQuoted: boolean): Token =>
  VARIABLE_TOKEN.test(text)
    ? { text: text.replace(/^\$(\w+)$/, '$${$1}'), isQuotedVariable: isQuoted }
    : { text, isQuotedVariable: false };

/** Braces each variable, and removes the double quotes around variables and plain characters. */
function tokenizeCommand(command: string): Token[] {
  return (command.trim().match(TOKEN) ?? []).flatMap((text) => {
    if (text.length < 2 || !text.startsWith('"')) return createToken(text, false);
    const tokens = (text.slice(1, -1).match(QUOTED_TOKEN) ?? []).map((part) => createToken(part, true));
    const isPlainWord =
      tokens.some(({ isQuotedVariable }) => isQuotedVariable) &&
      tokens.every((token) => token.isQuotedVariable || PLAIN_CHARACTER.test(token.text));
    const quote = createToken('"', false);
    return isPlainWord ? tokens : [quote, ...tokens, quote];
  });
}

/**
 * Whether `headCommand` is `baseCommand`, except that variables gain double quotes or change their braces. A variable
 * that loses its quotes is a difference, because its value can then become several words.
 */
export function differsOnlyInVariableQuoting(baseCommand: string, headCommand: string): boolean {
  if (baseCommand === headCommand) return true;
  if (UNSUPPORTED_SYNTAX.test(baseCommand)) return false;
  const [baseTokens, headTokens] = [tokenizeCommand(baseCommand), tokenizeCommand(headCommand)];
  return (
    baseTokens.length === headTokens.length &&
    baseTokens.every(({ text, isQuotedVariable }, index) => {
      const headToken = headTokens[index];
      return headToken?.text === text && (headToken.isQuotedVariable || !isQuotedVariable);
    })
  );
}
