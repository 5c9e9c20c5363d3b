// Parses TOML. smol-toml provides the value but no positions, so a scanner locates the keys of a valid document.
import { parse, TomlError } from 'smol-toml';
import { LIMITS } from '../core/limits.ts';
import { LineIndex, type Span } from '../core/text/lines.ts';
import type { JsonPath } from './json/document.ts';
import { createDocumentParser, createUnreviewableError, type ParsedText } from './structured-document.ts';

/** A comment, the four string forms, punctuation, a line break, or a bare word. */
const TOKEN = /#.*|"""(?:[^\\]|\\[^])*?"{3,5}|'''[^]*?'{3,5}|"(?:[^"\\]|\\.)*"|'[^']*'|[[\]{}=,.\n]|[^\s[\]{}=,.#"']+/g;
const VALUE_TERMINATOR = /^[\]},\n]$/;

interface Token extends Span {
  text: string;
}

const decodeKey = (text: string): string => (/^["']/.test(text) ? (Object.keys(parse(`${text}=0`))[0] ?? '') : text);

/** Maps each serialized `JsonPath` to the span of its first declaration. */
class KeyScanner {
  readonly spans = new Map<string, Span>();
  private readonly tokens: Token[];
  /** The index of the last element of each array of tables. */
  private readonly lastTableIndexes = new Map<string, number>();
  private index = 0;

  constructor(source: string) {
    this.tokens = Array.from(source.matchAll(TOKEN), ({ 0: text, index: start }) => ({
      text,
      start,
      end: start + text.length,
    })).filter(({ text }) => !text.startsWith('#'));
    let tablePath: JsonPath = [];
    while (this.skipSeparators()) {
      if (this.peekText() === '[') tablePath = this.scanHeader();
      else this.scanPair(tablePath);
    }
  }

  private peekText(): string {
    return this.tokens[this.index]?.text ?? '\n';
  }

  /** Returns false at the end of the document or of an array or inline table, whose bracket it consumes. */
  private skipSeparators(): boolean {
    while (this.index < this.tokens.length && /^[,\n]$/.test(this.peekText())) this.index++;
    if (!/^[\]}]$/.test(this.peekText())) return this.index < this.tokens.length;
    this.index++;
    return false;
  }

  /** Records the tokens from `startIndex` to the cursor for `path`, and for its ancestors that have no span yet. */
  private recordSpan(path: JsonPath, startIndex: number): void {
    const span = { start: this.tokens[startIndex]?.start ?? 0, end: this.tokens[this.index - 1]?.end ?? 0 };
    this.spans.set(JSON.stringify(path), span);
    for (let length = path.length - 1; length > 0; length--) {
      const key = JSON.stringify(path.slice(0, length));
      if (this.spans.has(key)) break;
      this.spans.set(key, span);
    }
  }

  /** Consumes a dotted key and the `terminator` that follows it. */
  private scanKey(terminator: string): string[] {
    const segments = [];
    for (; this.index < this.tokens.length && this.peekText() !== terminator; this.index++) {
      if (this.peekText() !== '.') segments.push(decodeKey(this.peekText()));
    }
    this.index++;
    return segments;
  }

  private scanHeader(): JsonPath {
    const startIndex = this.index++;
    const isArrayElement = this.peekText() === '[';
    if (isArrayElement) this.index++;
    const segments = this.scanKey(']');
    if (isArrayElement) this.index++;
    const path: (string | number)[] = [];
    for (const [depth, segment] of segments.entries()) {
      path.push(segment);
      const key = JSON.stringify(path);
      if (isArrayElement && depth === segments.length - 1) {
        this.lastTableIndexes.set(key, (this.lastTableIndexes.get(key) ?? -1) + 1);
      }
      const tableIndex = this.lastTableIndexes.get(key);
      if (tableIndex !== undefined) path.push(tableIndex);
    }
    this.recordSpan(path, startIndex);
    return path;
  }

  private scanPair(tablePath: JsonPath): void {
    const startIndex = this.index;
    this.scanValue([...tablePath, ...this.scanKey('=')], startIndex);
  }

  private scanValue(path: JsonPath, startIndex: number): void {
    const firstText = this.peekText();
    this.index++;
    if (firstText === '{') {
      while (this.skipSeparators()) this.scanPair(path);
    } else if (firstText === '[') {
      for (let itemIndex = 0; this.skipSeparators(); itemIndex++) this.scanValue([...path, itemIndex], this.index);
    } else {
      while (!VALUE_TERMINATOR.test(this.peekText())) this.index++;
    }
    this.recordSpan(path, startIndex);
  }
}

function parseTomlText(text: string): ParsedText {
  let scanner: KeyScanner | undefined;
  try {
    return {
      value: parse(text, { maxDepth: 2 * LIMITS.yamlDepth }),
      findSpan: (path) => (scanner ??= new KeyScanner(text)).spans.get(JSON.stringify(path)),
    };
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    return { error: createUnreviewableError('it is not valid TOML', new LineIndex(text).getLineSpan(error.line)) };
  }
}

export const parseToml = createDocumentParser(parseTomlText);
