// Measures a body and its sections in lines and tokens.
import { memoizeInSession } from '../core/cache.ts';
import { COMPACTION } from '../core/facts/claude-code.ts';
import { countLines } from '../core/text/lines.ts';
import { formatInteger, quoteText, truncateText } from '../core/text/strings.ts';
import { estimateTokens, getOffsetAtTokenCount } from '../core/tokens/estimate.ts';
import { findBlocks } from './markdown/blocks.ts';
import type { SkillDocument } from './skill-document.ts';

export interface BodySize {
  lines: number;
  tokens: number;
  /** The line at which compaction truncates the body, or null if the body fits. */
  compactionLine: number | null;
}

export const EMPTY_BODY_SIZE: BodySize = { lines: 0, tokens: 0, compactionLine: null };

export interface BodySection {
  title: string;
  line: number;
  tokens: number;
}

/** Returns the line at which the body exceeds `tokenCount` tokens. */
export function getLineAtTokenCount({ bodyBytes, bodyStart, lines }: SkillDocument, tokenCount: number): number {
  const retainedText = bodyBytes.toString('latin1', 0, getOffsetAtTokenCount(bodyBytes, tokenCount));
  return lines.getPosition(bodyStart).line + Math.max(0, countLines(retainedText) - 1);
}

export function measureBody(document: SkillDocument): BodySize {
  const tokens = estimateTokens(document.bodyBytes);
  const compactionLine =
    tokens > COMPACTION.tokensPerSkill ? getLineAtTokenCount(document, COMPACTION.tokensPerSkill) : null;
  return { lines: countLines(document.body), tokens, compactionLine };
}

/** Returns the three sections with the most tokens, at the first heading level that yields more than two sections. */
export const findLargestSections = memoizeInSession(({ text, lines, bodyStart }: SkillDocument): BodySection[] => {
  const { headings } = findBlocks(text, bodyStart);
  const level =
    [1, 2, 3, 4].find((maxLevel) => headings.filter((heading) => heading.level <= maxLevel).length > 2) ?? 6;
  const sectionHeadings = headings.filter((heading) => heading.level <= level);
  return sectionHeadings
    .map(({ title, start }, index) => ({
      title: truncateText(title, 80),
      line: lines.getPosition(start).line,
      tokens: estimateTokens(Buffer.from(text.slice(start, sectionHeadings[index + 1]?.start))),
    }))
    .sort((a, b) => b.tokens - a.tokens)
    .slice(0, 3);
});

export const describeSection = ({ title, line, tokens }: BodySection): string =>
  `${quoteText(title)} (line ${line}, ${formatInteger(tokens)} tokens)`;
