// Converts between the text that the engine reviews and the text of an editor's document.
import type { Position, Range, TextEdit } from 'vscode-languageserver';
import { TextDocument } from 'vscode-languageserver-textdocument';
import type { Finding } from '../core/finding.ts';
import { type Edit, LineIndex, type Span } from '../core/text/lines.ts';

export const BOM = '\uFEFF';

/** One immutable version of an open document. */
export class SourceText {
  /** The text that saving the document would write. The engine's offsets refer to it. */
  readonly text: string;
  readonly uri: string;
  readonly version: number;
  private readonly document: TextDocument;
  private readonly lines: LineIndex;
  private readonly hiddenLength: number;

  /** `hasHiddenBom` is true if the file starts with a byte order mark that the editor omits from `document`. */
  constructor(document: TextDocument, hasHiddenBom: boolean) {
    this.uri = document.uri;
    this.version = document.version;
    this.document = TextDocument.create(document.uri, document.languageId, document.version, document.getText());
    this.hiddenLength = hasHiddenBom ? BOM.length : 0;
    this.text = (hasHiddenBom ? BOM : '') + document.getText();
    this.lines = new LineIndex(this.text);
  }

  getOffset(position: Position): number {
    return this.document.offsetAt(position) + this.hiddenLength;
  }

  getRange({ start, end }: Span): Range {
    const getPosition = (offset: number): Position => this.document.positionAt(offset - this.hiddenLength);
    return { start: getPosition(start), end: getPosition(end) };
  }

  /**
   * Converts through offsets, because a lone CR ends a line in the protocol but not in the engine. An empty span is
   * extended to the end of its line, so that it is visible.
   */
  getFindingRange({ line, column, endLine, endColumn }: Finding): Range {
    const lineSpan = this.lines.getLineSpan(line);
    const start = Math.min(lineSpan.start + column - 1, lineSpan.end);
    const end = this.lines.getLineSpan(endLine).start + endColumn - 1;
    return this.getRange({ start, end: end > Math.max(start, this.hiddenLength) ? end : lineSpan.end });
  }

  /** Prepends the hidden byte order mark to `fixedText` if a fix removed it. */
  restoreHiddenBom(fixedText: string): string {
    return fixedText.startsWith(BOM) ? fixedText : this.text.slice(0, this.hiddenLength) + fixedText;
  }

  /** Returns undefined if `edit` removes a hidden byte order mark, which a text edit cannot do. */
  toTextEdit(edit: Edit): TextEdit | undefined {
    if (edit.start >= this.hiddenLength) return { range: this.getRange(edit), newText: edit.text };
    if (edit.end > 0 && !edit.text.startsWith(BOM)) return undefined;
    return { range: this.getRange(edit), newText: edit.text.replace(BOM, '') };
  }
}
