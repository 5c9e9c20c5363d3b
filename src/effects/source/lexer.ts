// Splits Python, JavaScript or TypeScript code into tokens and comments.
import { memoizeInSession } from '../../core/cache.ts';
import { memoizeRecent } from '../../core/collections.ts';

export type SourceLanguage = 'python' | 'javascript';

export interface Token {
  /** A template literal or f-string is a bracket pair, which contains `string` tokens and bracketed expressions. */
  type: 'name' | 'string' | 'regex' | 'operator' | 'open' | 'close' | 'comment';
  text: string;
  offset: number;
  /** For a `string`, the text between the quotes. */
  content?: string | undefined;
  /** For the first token of a line, the text that precedes it on that line. */
  indentation?: string | undefined;
}

export interface LexedCode {
  tokens: readonly Token[];
  comments: readonly Token[];
  /** True if the code is malformed, or if only a parser could tell where its comments and strings end. */
  isAmbiguous: boolean;
}

const NAME = /[\p{ID_Continue}$]+/uy;
const OPERATOR = /\.\.\.|=>|[=!]==?|[-+*/%<>:|&]=|\?\?|\?\.|\|\||&&|\+\+|--|[^]/y;
const LINE_BREAK = /[\n\r\u2028\u2029]/;
const SYNTAX = {
  python: {
    whitespace: /(?:[ \t\f\r\n]|\\\r?\n)+/y,
    comment: /#[^\r\n]*/y,
    quote: /(?:[rR][bBfFtT]?|[bBfFtT][rR]?|[uU])?(?:"""|'''|"|')/y,
  },
  javascript: { whitespace: /\s+/y, comment: /\/\/.*|\/\*[^]*?(?:\*\/|$)|(?<![^])#!.*/y, quote: /["'`]/y },
};
const STRING_PREFIX = /^[A-Za-z]+/;
const REGEX_LITERAL = /\/(?:[^\\/[\r\n]|\\.|\[(?:[^\\\]\r\n]|\\.){0,2000}\]){1,2000}\/\w*/y;
const KEYWORD_BEFORE_EXPRESSION =
  /^(?:return|typeof|case|in|instanceof|new|delete|void|throw|else|do|default|extends)$/;
/** After these tokens, a slash may start a regular expression or be a division. */
const AMBIGUOUS_BEFORE_SLASH = /^(?:[)}>!]|\+\+|--|of|yield|await)$/;
/** A JSX tag, or an HTML-like comment. */
const MARKUP = /<\/|\/>|<!--|-->/y;
const REGEX_OR_MARKUP_START = '/<-';

class Lexer implements LexedCode {
  readonly tokens: Token[] = [];
  readonly comments: Token[] = [];
  isAmbiguous = false;
  private readonly code: string;
  private readonly language: SourceLanguage;
  private offset = 0;
  private indentation: string | undefined = '';

  constructor(code: string, language: SourceLanguage) {
    this.code = code;
    this.language = language;
  }

  /** Reads to the end of the code or, with `isInterpolation`, through the brace that closes the interpolation. */
  readTokens(isInterpolation = false): void {
    let depth = 0;
    while (this.offset < this.code.length) {
      if (this.skipWhitespaceOrComment(isInterpolation) || this.readString()) continue;
      const name = this.matchText(NAME);
      const regex = name === undefined && this.language === 'javascript' ? this.findRegexLiteral() : undefined;
      const text = name ?? regex ?? this.matchText(OPERATOR) ?? '';
      const bracketType = '([{'.includes(text) ? 'open' : ')]}'.includes(text) ? 'close' : undefined;
      this.addToken(name ? 'name' : regex ? 'regex' : (bracketType ?? 'operator'), text);
      if (bracketType) depth += bracketType === 'open' ? 1 : -1;
      if (isInterpolation && depth < 0) return;
    }
    this.isAmbiguous ||= isInterpolation || depth !== 0;
  }

  /** Returns the match of the sticky `pattern` at the current offset. */
  private matchText(pattern: RegExp): string | undefined {
    pattern.lastIndex = this.offset;
    return pattern.test(this.code) ? this.code.slice(this.offset, pattern.lastIndex) : undefined;
  }

  private addToken(type: Token['type'], text: string, content?: string): void {
    this.tokens.push({ type, text, offset: this.offset, content, indentation: this.indentation });
    this.indentation = undefined;
    this.offset += text.length;
  }

  private skipWhitespaceOrComment(isInterpolation: boolean): boolean {
    const { whitespace, comment } = SYNTAX[this.language];
    // In an f-string, `#` may be part of a format specification, as in `{value:#x}`.
    const allowsComment = !isInterpolation || this.language === 'javascript';
    const commentText = allowsComment ? this.matchText(comment) : undefined;
    this.isAmbiguous ||= !allowsComment && this.code[this.offset] === '#';
    if (commentText) this.comments.push({ type: 'comment', text: commentText, offset: this.offset });
    const text = commentText ?? this.matchText(whitespace) ?? '';
    if (this.offset === 0 || LINE_BREAK.test(text)) this.updateIndentation(text, Boolean(commentText));
    this.offset += text.length;
    return text !== '';
  }

  private updateIndentation(skippedText: string, isComment: boolean): void {
    const lines = skippedText.replace(/\\\r?\n/g, isComment ? '\n' : '').split(LINE_BREAK);
    if (lines.length > 1 || (this.offset === 0 && !isComment)) this.indentation = isComment ? '' : lines.at(-1);
  }

  private findRegexLiteral(): string | undefined {
    if (!REGEX_OR_MARKUP_START.includes(this.code.charAt(this.offset))) return undefined;
    const previous = this.tokens.at(-1);
    const isProperty = this.tokens.at(-2)?.text.endsWith('.') === true;
    const followsOperand =
      previous !== undefined &&
      previous.type !== 'operator' &&
      previous.type !== 'open' &&
      (isProperty || !KEYWORD_BEFORE_EXPRESSION.test(previous.text));
    const literal = this.matchText(REGEX_LITERAL);
    // After a line break, a statement may have ended without a semicolon.
    const isUncertain =
      AMBIGUOUS_BEFORE_SLASH.test(previous?.text ?? '') || (followsOperand && this.indentation !== undefined);
    if (literal !== undefined && isUncertain) this.isAmbiguous = true;
    if (literal !== undefined && !followsOperand) return literal;
    this.isAmbiguous ||= this.matchText(MARKUP) !== undefined || (!followsOperand && this.code[this.offset] === '/');
    return undefined;
  }

  /** Returns the offset of the closing `quote` or of the next interpolation, starting at `start`. */
  private findStringEnd(start: number, quote: string, interpolationStart?: string): number {
    const { code } = this;
    const isMultiline = quote.length === 3 || quote === '`';
    for (let index = start; index < code.length; index++) {
      const isFormatString = interpolationStart === '{';
      if (code[index] === '\\') {
        index += isFormatString && code[index + 1] === '{' ? 0 : code.startsWith('\r\n', index + 1) ? 2 : 1;
      } else if (isFormatString && code.startsWith('{{', index)) index++;
      else if (code.startsWith(quote, index) || (interpolationStart && code.startsWith(interpolationStart, index))) {
        return index;
      } else if (!isMultiline && (code[index] === '\n' || code[index] === '\r')) {
        this.isAmbiguous = true;
        return index;
      }
    }
    this.isAmbiguous = true;
    return code.length;
  }

  private readString(): boolean {
    const opening = this.matchText(SYNTAX[this.language].quote);
    if (opening === undefined) return false;
    const quote = opening.replace(STRING_PREFIX, '');
    const { code } = this;
    const interpolationStart = quote === '`' ? '${' : /[ft]/i.test(opening) ? '{' : undefined;
    if (!interpolationStart) {
      const end = this.findStringEnd(this.offset + opening.length, quote);
      this.addToken(
        'string',
        code.slice(this.offset, end + quote.length),
        code.slice(this.offset + opening.length, end),
      );
      return true;
    }
    this.addToken('open', opening);
    for (;;) {
      const text = code.slice(this.offset, this.findStringEnd(this.offset, quote, interpolationStart));
      this.addToken('string', text, text);
      if (!code.startsWith(interpolationStart, this.offset)) break;
      this.addToken('open', interpolationStart);
      this.readTokens(true);
    }
    this.addToken('close', quote);
    return true;
  }
}

/** The stages of a comparison each read the base and the head of one script. Tokens take too much memory to keep more. */
const MAX_CACHED_SCRIPTS = 2;

const getLexer = memoizeInSession((language: SourceLanguage) =>
  memoizeRecent(MAX_CACHED_SCRIPTS, (code: string): LexedCode => {
    const lexer = new Lexer(code, language);
    lexer.readTokens();
    return lexer;
  }),
);

/** Throws a `RangeError` if template literals are nested too deeply for the stack. */
export const lexCode = (code: string, language: SourceLanguage): LexedCode => getLexer(language)(code);
