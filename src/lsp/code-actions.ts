import { diffLines } from 'diff';
import {
  type CodeAction,
  CodeActionKind,
  type CodeActionParams,
  type TextEdit,
  type WorkspaceEdit,
} from 'vscode-languageserver';
import type { Finding } from '../core/finding.ts';
import type { Edit } from '../core/text/lines.ts';
import { escapeControlCharacters } from '../reporters/escape.ts';
import { toDiagnostic } from './diagnostics.ts';
import type { ReviewRequest } from './documents.ts';

const FIX_ALL_KIND = `${CodeActionKind.SourceFixAll}.skillvet`;
export const CODE_ACTION_KINDS = [CodeActionKind.QuickFix, FIX_ALL_KIND];

interface CodeActionRequest extends ReviewRequest {
  /** True if the client accepts edits with a document version, and so rejects an outdated one. */
  supportsVersionedEdits: boolean;
}

/** Returns undefined if one of `edits` cannot be expressed in the document. */
function createWorkspaceEdit(
  edits: readonly Edit[],
  { source, supportsVersionedEdits }: CodeActionRequest,
): WorkspaceEdit | undefined {
  const textEdits = edits.flatMap((edit): TextEdit | [] => source.toTextEdit(edit) ?? []);
  if (textEdits.length < edits.length) return undefined;
  const { uri, version } = source;
  return supportsVersionedEdits
    ? { documentChanges: [{ textDocument: { uri, version }, edits: textEdits }] }
    : { changes: { [uri]: textEdits } };
}

function createQuickFix(finding: Finding, request: CodeActionRequest): CodeAction | undefined {
  const { fix } = finding;
  const edit = fix && createWorkspaceEdit([fix], request);
  if (!edit) return undefined;
  return {
    title: escapeControlCharacters(fix.description) + (fix.safe ? '' : ' (may change what the file can do)'),
    kind: CodeActionKind.QuickFix,
    diagnostics: [toDiagnostic(finding, request.source)],
    isPreferred: fix.safe,
    edit,
  };
}

/** Returns one edit for each run of lines that differ between `before` and `after`. */
function computeLineEdits(before: string, after: string): Edit[] {
  const edits: Edit[] = [];
  let offset = 0;
  for (const { value, added, removed } of diffLines(before, after)) {
    const start = offset;
    if (!added) offset += value.length;
    if (!added && !removed) continue;
    const previous = edits.at(-1)?.end === start ? edits.pop() : undefined;
    edits.push({ start: previous?.start ?? start, end: offset, text: (previous?.text ?? '') + (added ? value : '') });
  }
  return edits;
}

/** Creates the action that applies the same fixes as `--fix`. */
async function createFixAllAction(request: CodeActionRequest): Promise<CodeAction | undefined> {
  const fixedFile = await request.session.computeFileFixes(request.path);
  if (!fixedFile) return undefined;
  const { source } = request;
  const edits = computeLineEdits(source.text, source.restoreHiddenBom(fixedFile.after.toString()));
  if (edits.length === 0) return undefined;
  const edit = createWorkspaceEdit(edits, request);
  return edit && { title: 'Apply all skillvet fixes that change no permission', kind: FIX_ALL_KIND, edit };
}

/** Returns the requested kinds of action for the findings on the lines of `range`. */
export async function listCodeActions(
  { range, context: { only } }: CodeActionParams,
  request: CodeActionRequest,
): Promise<CodeAction[]> {
  const isRequested = (kind: string): boolean => only?.some((prefix) => `${kind}.`.startsWith(`${prefix}.`)) ?? true;
  const actions: (CodeAction | undefined)[] = [];
  if (isRequested(CodeActionKind.QuickFix)) {
    for (const finding of await request.session.lintFile(request.path)) {
      const { start, end } = request.source.getFindingRange(finding);
      if (start.line <= range.end.line && end.line >= range.start.line) actions.push(createQuickFix(finding, request));
    }
  }
  // Editors send an unfiltered request at every cursor move, so it includes fix-all only beside a safe fix.
  const includesFixAll = only ? isRequested(FIX_ALL_KIND) : actions.some((action) => action?.isPreferred);
  if (includesFixAll) actions.push(await createFixAllAction(request));
  return actions.filter((action) => action !== undefined);
}
