import { formatInteger } from '../../core/text/strings.ts';
import type { Report } from '../../engine/report/report.ts';
import { escapeControlCharacters } from '../escape.ts';
import { describeScriptGroup, groupScriptCopies, listExcerptLines } from '../summary/scripts.ts';
import { styleMessage, type TextStyler } from './style.ts';

const MAX_SCRIPTS = 30;
/** A terminal cannot fold text, so only the first scripts get an excerpt. */
const MAX_EXCERPTS = 3;
const LINE_STYLES: Partial<Record<string, 'green' | 'red'>> = { '+': 'green', '-': 'red' };

export function formatScriptLines({ scriptChanges }: Report, styleText: TextStyler): string[] {
  if (scriptChanges.length === 0) return [];
  // The gutter keeps a runner from reading a line as a workflow command.
  const formatExcerptLine = (line: string): string =>
    `  │ ${styleText(escapeControlCharacters(line), LINE_STYLES[line.charAt(0)] ?? 'dim')}`;
  const groups = groupScriptCopies(scriptChanges);
  const lines = groups
    .slice(0, MAX_SCRIPTS)
    .flatMap((group, index) => [
      `• ${styleMessage(describeScriptGroup(group), styleText)}`,
      ...(index < MAX_EXCERPTS ? listExcerptLines(group.script).map(formatExcerptLine) : []),
    ]);
  const omittedCount = groups.length - MAX_SCRIPTS;
  const overflowLines = omittedCount > 0 ? [`${formatInteger(omittedCount)} more; --format markdown lists all.`] : [];
  return [styleText('Script changes', 'bold'), ...lines, ...overflowLines];
}
