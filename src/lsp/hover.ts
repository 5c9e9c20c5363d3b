import { type Hover, MarkupKind, type Position } from 'vscode-languageserver';
import { removeDuplicates } from '../core/collections.ts';
import { formatInteger, quoteText } from '../core/text/strings.ts';
import type { CapabilityOutline } from '../engine/outline.ts';
import type { SkillReport } from '../engine/report/report.ts';
import { escapeControlCharacters } from '../reporters/escape.ts';
import { formatMarkdownMessage } from '../reporters/markdown/escape.ts';
import { formatPriceCell, getTokensPerUse } from '../reporters/summary/costs.ts';
import type { ReviewRequest } from './documents.ts';

const MAX_CAPABILITIES = 10;

function describeCapability({ subject, risk, reason, isActive }: CapabilityOutline): string {
  if (!isActive) return `${quoteText(subject)} has no effect here.`;
  return `Grade: ${risk}. ${quoteText(subject)} ${reason}.`;
}

const describeSkill = (skill: SkillReport): string[] => [
  `${quoteText(skill.name)} has the grade ${skill.risk}. Estimated tokens:`,
  `${formatInteger(skill.tokens.listing)} in every conversation`,
  `${formatInteger(getTokensPerUse(skill.tokens))} on each use (${formatPriceCell(skill)} per 1,000 uses)`,
  `${formatInteger(skill.tokens.resources)} in files that are read on demand`,
];

/** `paragraphs` use the quoting of `Finding.message`. */
const formatContents = (paragraphs: readonly string[], kind: MarkupKind): Hover['contents'] => ({
  kind,
  value:
    kind === MarkupKind.Markdown
      ? paragraphs.map((paragraph) => formatMarkdownMessage(paragraph)).join('\n\n')
      : paragraphs.map(escapeControlCharacters).join('\n'),
});

/** Describes the innermost capability at `position`, or else the skill whose frontmatter contains `position`. */
export async function computeHover(
  position: Position,
  markupKind: MarkupKind,
  { session, path, source }: ReviewRequest,
): Promise<Hover | undefined> {
  const offset = source.getOffset(position);
  const { capabilities, skill, frontmatterEnd } = await session.outlineFile(path);
  const matches = capabilities
    .filter(({ span }) => span.start <= offset && offset < span.end)
    .sort((a, b) => a.span.end - a.span.start - (b.span.end - b.span.start));
  const span = matches[0]?.span;
  if (span) {
    const innermost = matches.filter((match) => match.span.start === span.start && match.span.end === span.end);
    const paragraphs = removeDuplicates(innermost.map(describeCapability)).slice(0, MAX_CAPABILITIES);
    return { contents: formatContents(paragraphs, markupKind), range: source.getRange(span) };
  }
  if (position.line > 0 && offset >= frontmatterEnd) return undefined;
  return skill && { contents: formatContents(describeSkill(skill), markupKind) };
}
