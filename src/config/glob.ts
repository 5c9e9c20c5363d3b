import picomatch from 'picomatch';
import type { Glob } from './config.ts';

const OUTER_SLASHES = /^\.?\/|\/$/g;
/** Matches an escaped character, an alternation such as `@(a|b)`, or a single parenthesis. */
const ESCAPE_CHOICE_OR_PARENTHESIS = /\\.|\([^()|]*\|[^()]*\)|[()]/g;
const ESCAPE_OR_BRACKET = /\\.|[[\]]/g;

const escapeSingleCharacter = (match: string): string => (match.length === 1 ? `\\${match}` : match);

/**
 * Compiles `glob` to a matcher for a repository-relative path or any of its ancestors. Web frameworks name directories
 * `(web)` and `[...slug]`, so parentheses are literal, and brackets match both literally and as a character class.
 */
export function compileGlob(glob: string): Glob {
  const pattern = glob.replace(OUTER_SLASHES, '').replace(ESCAPE_CHOICE_OR_PARENTHESIS, escapeSingleCharacter) || '**';
  const variants = [...new Set([pattern, pattern.replace(ESCAPE_OR_BRACKET, escapeSingleCharacter)])];
  const matchesPattern = picomatch(
    variants.flatMap((variant) => [variant, `${variant}/**`]),
    // Without `nonegate`, a leading `!` would match nearly every path.
    { dot: true, nonegate: true },
  );
  return Object.assign((path: string) => pattern === '**' || matchesPattern(path), { glob });
}
