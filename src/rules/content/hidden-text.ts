import { quoteText } from '../../core/text/strings.ts';
import { isSkill } from '../../artifacts/artifact.ts';
import { type FileScan, scanHiddenText } from '../../parsers/file-scan.ts';
import { detectEncoding } from '../../parsers/file-types.ts';
import { getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import { findHiddenText, type HiddenText } from '../../parsers/hidden-text.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { FileRule } from '../rule.ts';

const formatCodePoint = (character: string): string =>
  `U+${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}`;

function describeHiddenText({ kind, content }: HiddenText): Pick<Diagnostic, 'subject' | 'message'> {
  switch (kind) {
    case 'tags':
      return {
        subject: 'tag characters',
        message: `Invisible tag characters spell ${quoteText(content)} to the model.`,
      };
    case 'direction':
      return {
        subject: formatCodePoint(content),
        message: `The direction control ${formatCodePoint(content)} makes this line look different from what the model reads.`,
      };
    case 'selectors':
      return {
        subject: 'variation selectors',
        message: 'Invisible variation selectors here can carry text that no diff shows.',
      };
    case 'zero-width':
      return {
        subject: 'zero-width characters',
        message: 'A run of zero-width characters here can carry text that no diff shows.',
      };
  }
}

const createDiagnostic = (hidden: HiddenText): Diagnostic => ({
  ...describeHiddenText(hidden),
  content: hidden.content,
  span: hidden.span,
  help: 'Remove the characters, and find out where they came from.',
});

const UNICODE_ESCAPE = /\\[uU]/;

/** Finds hidden text that is encoded as escape sequences in a double-quoted YAML value. */
function findEscapedHiddenText(bytes: Buffer): HiddenText[] {
  const { frontmatter, data } = parseHeader(bytes);
  if (!UNICODE_ESCAPE.test(frontmatter.head)) return [];
  const literalContents = new Set(findHiddenText(frontmatter.head).map(({ content }) => content));
  return Object.entries(data).flatMap(([key, value]) =>
    findHiddenText(JSON.stringify(value))
      .filter(({ content }) => !literalContents.has(content))
      .map((hidden) => ({ ...hidden, span: getValueSpan({ frontmatter }, key) })),
  );
}

export const hiddenText: FileRule = {
  id: 'hidden-text',
  group: 'permissions',
  scope: 'file',
  severity: 'error',
  securitySeverity: 8,
  summary: 'A file contains invisible characters that can carry text, or that change the order in which text is shown.',
  rationale:
    'The model reads tag characters, variation selectors and zero-width characters that no editor shows, and a direction override makes a line look different from what it is. This covers supporting files of any name, attached files, scripts, UTF-16 and YAML escapes. Emoji, and what Arabic, Persian, Hindi or Japanese text needs, are not reported.',
  remediation: 'Remove the characters, and find out where they came from.',
  examples: () => ({
    bad: createSkillExample('', 'Be brief.\u{E0068}\u{E0069}\n'),
    good: createSkillExample('', 'Be brief.\n'),
  }),
  *check({ artifact, resources, index }) {
    const { bytes } = artifact.document;
    const createFileDiagnostics = (path: string, hidden: FileScan['hidden']): Diagnostic[] =>
      hidden.map((match) => ({ ...createDiagnostic(match), sourceFile: { path, position: match.position } }));
    if (detectEncoding(bytes) === 'utf-8') yield* index.hiddenText.map(createDiagnostic);
    else yield* createFileDiagnostics(artifact.path, scanHiddenText(bytes));
    if (isSkill(artifact) || artifact.kind === 'agent') yield* findEscapedHiddenText(bytes).map(createDiagnostic);
    // The path is also sent to the model.
    for (const match of findHiddenText(artifact.loadPath.path)) yield { ...createDiagnostic(match), span: undefined };
    for (const { path, hidden, isBundled, isAttached } of resources) {
      const scopeSentence =
        isBundled || isAttached ? '' : ` The file is checked because ${quoteText(artifact.name)} may run it.`;
      for (const diagnostic of createFileDiagnostics(path, hidden)) {
        yield { ...diagnostic, message: diagnostic.message + scopeSentence };
      }
    }
  },
};
