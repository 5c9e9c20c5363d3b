// Parses a justfile into items. Each item is a list of tokens, so comments and spacing do not affect it.
import { matchAtOffset } from '../../core/text/patterns.ts';
import { memoizeInSession } from '../../core/cache.ts';
import type { StatementLine } from '../runners/parts.ts';

export type JustTokens = readonly string[];

export interface JustItem extends StatementLine {
  kind: 'set' | 'alias' | 'import' | 'mod' | 'variable' | 'recipe' | 'other';
  name: string;
  /** The tokens after the name. For a recipe, its parameters and dependencies. */
  tokens: JustTokens;
  isExported: boolean;
  /** The tokens of each `[…]` attribute above the item. */
  attributes: JustTokens[];
  body: StatementLine[];
}

const TOKEN =
  /'''[^]*?'''|"""(?:[^\\]|\\[^])*?"""|```[^]*?```|'[^']*'?|"(?:[^"\\]|\\[^])*"?|`[^`]*`?|#.*|\\\n|[\w-]+|:=|::|&&|\n|[ \t]+|[^]/y;
const IGNORED_TOKEN = /^(?:[ \t#]|\\\n)/;
const INDENTED_OR_BLANK = /[ \t].*(?:\n|$)|\n/y;
/** A comment has no effect, unless it is the shebang or contains an interpolation. */
const COMMENT = /^@?#(?!!)(?!.*\{\{)/;
/** Attributes that only change how recipes are listed. */
const LISTING_ATTRIBUTE = /^(?:doc|group|private)$/;
const KEYWORDS = new Set(['set', 'alias', 'import', 'mod']);

const countLineBreaks = (text: string): number => text.split('\n').length - 1;

function classifyItem(lineTokens: JustTokens): Pick<JustItem, 'kind' | 'name' | 'tokens' | 'isExported'> {
  const [first = '', second = ''] = lineTokens;
  const assignmentIndex = lineTokens.indexOf(':=');
  const isRecipe = lineTokens.includes(':') && assignmentIndex < 0;
  const createItem = (kind: JustItem['kind'], nameIndex: number) => ({
    kind,
    name: lineTokens[nameIndex] ?? '',
    tokens: lineTokens.slice(nameIndex + 1),
    isExported: nameIndex > 0 && lineTokens.slice(0, nameIndex).includes('export'),
  });
  if (isRecipe) return createItem('recipe', first === '@' ? 1 : 0);
  if (KEYWORDS.has(first) && second !== ':=') return createItem(first as JustItem['kind'], second === '?' ? 2 : 1);
  return assignmentIndex > 0 && lineTokens[assignmentIndex - 1] !== ')'
    ? createItem('variable', assignmentIndex - 1)
    : createItem('other', 0);
}

class JustfileParser {
  private readonly text: string;
  readonly items: JustItem[] = [];
  private offset = 0;
  private line = 1;

  constructor(text: string) {
    this.text = text;
    let attributes: JustTokens[] = [];
    while (this.offset < text.length) {
      const { line } = this;
      const tokens = this.readLogicalLine();
      if (tokens[0] === '[') {
        if (tokens.includes(',') || !LISTING_ATTRIBUTE.test(tokens[1] ?? '')) attributes.push(tokens);
      } else if (tokens.length > 0) {
        const item = classifyItem(tokens);
        const body = item.kind === 'recipe' ? this.readRecipeBody() : [];
        this.items.push({ ...item, line, text: [...attributes, tokens].flat().join(' '), attributes, body });
        attributes = [];
      }
    }
  }

  private consumeText(consumedText: string): void {
    this.offset += consumedText.length;
    this.line += countLineBreaks(consumedText);
  }

  /** A logical line continues inside brackets and after a backslash. */
  private readLogicalLine(): string[] {
    const tokens: string[] = [];
    for (let depth = 0; this.offset < this.text.length;) {
      const token = matchAtOffset(TOKEN, this.text, this.offset)?.[0] ?? '\n';
      this.consumeText(token);
      if (token === '\n' && depth <= 0) break;
      depth += Number('([{'.includes(token)) - Number(')]}'.includes(token));
      if (token !== '\n' && !IGNORED_TOKEN.test(token)) tokens.push(token);
    }
    return tokens;
  }

  /** Removes the indentation of the first line from every line. */
  private readRecipeBody(): StatementLine[] {
    const lines: StatementLine[] = [];
    let indent: number | undefined;
    for (
      let rawLine = matchAtOffset(INDENTED_OR_BLANK, this.text, this.offset)?.[0];
      rawLine;
      rawLine = matchAtOffset(INDENTED_OR_BLANK, this.text, this.offset)?.[0]
    ) {
      const trimmedLine = rawLine.trim();
      if (trimmedLine !== '') indent ??= rawLine.search(/\S/);
      if (trimmedLine !== '' && !COMMENT.test(trimmedLine)) {
        lines.push({
          line: this.line,
          text: ` ${rawLine.slice(Math.min(indent ?? 0, rawLine.search(/\S/))).trimEnd()}`,
        });
      }
      this.consumeText(rawLine);
    }
    return lines;
  }
}

export const parseJustfile = memoizeInSession((text: string): JustItem[] => new JustfileParser(text).items);

export const tokenizeExpression = (text: string): string[] =>
  (text.match(new RegExp(TOKEN, 'g')) ?? []).filter((token) => token.trim() !== '');

/** Returns the content of a string token, or undefined for any other `token`. */
export const parseStringToken = (token = ''): string | undefined => /^('''|"""|'|")([^]*)\1$/.exec(token)?.[2];
