// Parses the subset of Starlark that needs no evaluation: top-level calls whose arguments are literals.
import { LIMITS } from '../core/limits.ts';
import type { Span } from '../core/text/lines.ts';
import { createDocumentParser, createUnreviewableError } from './structured-document.ts';

export interface StarlarkCall {
  name: string;
  /** A positional argument is keyed by its index. */
  args: Record<string, unknown>;
}

/** A comment, a string, an unterminated string with the rest of the text, a name, or any other character. */
const TOKEN =
  /#[^\r\n]*|r?(?:"""(?:[^\\]|\\[^])*?"""|'''(?:[^\\]|\\[^])*?'''|"(?:[^"\\\n]|\\[^])*"|'(?:[^'\\\n]|\\[^])*')|(["'])[^]*|\w+|\S/g;
const STRING = /^(r?)("""|'''|"|')([^]*)\2$/;
const ESCAPES: Partial<Record<string, string>> = {
  n: '\n',
  r: '\r',
  t: '\t',
  '\n': '',
  '\\': '\\',
  '"': '"',
  "'": "'",
};
const CONSTANTS = new Map<string, unknown>([
  ['True', true],
  ['False', false],
  ['None', null],
]);

class UnsupportedSyntaxError extends Error {}

function decodeEscape(sequence: string, character: string): string {
  // A numeric escape could spell any command.
  if (/[\dxuU]/.test(character)) throw new UnsupportedSyntaxError();
  return ESCAPES[character] ?? sequence;
}

class CallParser {
  readonly calls: StarlarkCall[] = [];
  readonly spans: Span[] = [];
  private readonly tokens: RegExpExecArray[];
  private index = 0;

  constructor(text: string) {
    this.tokens = [...text.matchAll(TOKEN)].filter(([token]) => !token.startsWith('#'));
  }

  /** Returns the span of the statement at which parsing stopped, if it is not a literal call. */
  parseCalls(): Span | undefined {
    while (this.index < this.tokens.length) {
      if (this.acceptToken(';')) continue;
      const start = this.tokens[this.index]?.index ?? 0;
      const firstToken = this.readToken();
      try {
        // A string statement is a docstring.
        if (STRING.test(firstToken)) continue;
        this.calls.push(this.parseCall(firstToken));
        this.spans.push({ start, end: (this.tokens[this.index - 1]?.index ?? start) + 1 });
      } catch (error) {
        if (error instanceof UnsupportedSyntaxError) return { start, end: start + firstToken.length };
        throw error;
      }
    }
    return undefined;
  }

  private readToken(): string {
    const [token = '', unterminatedQuote] = this.tokens[this.index++] ?? [];
    return unterminatedQuote ?? token;
  }

  private acceptToken(expected: string): boolean {
    const isMatch = this.tokens[this.index]?.[0] === expected;
    if (isMatch) this.index++;
    return isMatch;
  }

  private parseItems<T>(closingBracket: string, parseItem: (index: number) => T): T[] {
    const items: T[] = [];
    while (!this.acceptToken(closingBracket)) {
      items.push(parseItem(items.length));
      if (!this.acceptToken(',') && this.tokens[this.index]?.[0] !== closingBracket) throw new UnsupportedSyntaxError();
    }
    return items;
  }

  private parseCall(name: string): StarlarkCall {
    if (!/^\w+$/.test(name) || !this.acceptToken('(')) throw new UnsupportedSyntaxError();
    const entries = this.parseItems(')', (index): [string, unknown] => {
      const key = this.tokens[this.index + 1]?.[0] === '=' ? this.readToken() : String(index);
      this.acceptToken('=');
      return [key, this.parseLiteral(0)];
    });
    return { name, args: Object.fromEntries(entries) };
  }

  private parseLiteral(depth: number): unknown {
    const token = this.readToken();
    if (token === '[' && depth < LIMITS.yamlDepth) return this.parseItems(']', () => this.parseLiteral(depth + 1));
    if (CONSTANTS.has(token)) return CONSTANTS.get(token);
    const [, rawPrefix, , content] = STRING.exec(token) ?? [];
    if (content === undefined) throw new UnsupportedSyntaxError();
    return rawPrefix ? content : content.replace(/\\([^])/g, decodeEscape);
  }
}

/** The document's value is a list of `StarlarkCall`. */
export const parseStarlarkCalls = createDocumentParser((text) => {
  const parser = new CallParser(text);
  const errorSpan = parser.parseCalls();
  const help = 'Write each rule as one call with literal strings and lists, without variables or loops.';
  return {
    value: parser.calls,
    error: errorSpan && createUnreviewableError('this statement is not a call with literal arguments', errorSpan, help),
    findSpan: ([index]) => parser.spans[Number(index)],
  };
});
