// Quotes text for use in shell code.

const PLACEHOLDER = /(\$\{[A-Za-z_]\w*(?::-[^"`\\$}]*)?\})/;
const PLAIN_WORD = /^(?:[\w@%+=:,./~-]|\$\{\w+(?::-[\w./-]*)?\})+$/;

/** Quotes `text` as one shell word in which nothing expands. */
export const quoteShellLiteral = (text: string): string => `'${text.replaceAll("'", `'\\''`)}'`;

/** Quotes `word` only if a shell requires it. */
export const quoteShellArgument = (word: string): string => (PLAIN_WORD.test(word) ? word : quoteShellLiteral(word));

/** Quotes `word` as one shell word in which only the placeholders expand. */
function quoteExecWord(word: string): string {
  if (PLAIN_WORD.test(word)) return word;
  const segments = word
    .split(PLACEHOLDER)
    .map((text, index) => (index % 2 === 1 ? `"${text}"` : text && quoteShellLiteral(text)));
  return segments.join('') || "''";
}

/**
 * Returns the shell code that is equivalent to starting `program` with `args`. A host starts a server, or a hook with
 * `args`, without a shell, and first expands `${NAME}` in each word.
 */
export const formatExecForm = (program: string, args: readonly string[]): string =>
  [/\s/.test(program) ? quoteExecWord(program) : program, ...args.map(quoteExecWord)].join(' ');
