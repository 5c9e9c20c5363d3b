// Builds the list of script changes, each with a folded diff.
import type { Report, ScriptChangeReport } from '../../engine/report/report.ts';
import { escapeControlCharacters } from '../escape.ts';
import { describeScriptGroup, formatLineCounts, groupScriptCopies, listExcerptLines } from '../summary/scripts.ts';
import { formatMarkdownMessage } from './escape.ts';
import { formatDetails, type Section } from './sections.ts';

const TRUNCATED_LINE = /^.…|…$|^.{99,}…/;
const MAX_VISIBLE_SCRIPTS = 4;
/** An excerpt that would exceed this total is omitted, so that the size limit leaves room to name every script. */
const MAX_TOTAL_EXCERPT_BYTES = 40_000;

/** Formats untrusted `lines` as a code block that none of them can close. */
function formatDiffBlock(lines: readonly string[]): string {
  // Bots identify their comments by HTML comments in the source.
  const text = lines.map((line) => escapeControlCharacters(line).replaceAll('<!--', '<!\u200B--')).join('\n');
  const longestRun = (text.match(/`+/g) ?? []).reduce((length, run) => Math.max(length, run.length), 2);
  const fence = '`'.repeat(longestRun + 1);
  return `${fence}diff\n${text}\n${fence}`;
}

function describeExtent({ change, diff }: ScriptChangeReport): string {
  if (diff.hunks.some(({ lines }) => lines.some((line) => TRUNCATED_LINE.test(line)))) return 'Excerpt';
  const whole = change === 'modified' ? 'Whole diff' : 'Whole script';
  return { whole, code: `${whole} without comments`, 'added-code': 'All added code', excerpt: 'Excerpt' }[diff.extent];
}

function formatExcerpt(script: ScriptChangeReport): string {
  if (script.diff.hunks.length === 0) return '';
  const extent = describeExtent(script);
  const label = script.change === 'reached' ? extent : `${extent} (${formatLineCounts(script)})`;
  return `\n${formatDetails(label, formatDiffBlock(listExcerptLines(script))).replace(/^(?=.)/gm, '  ')}`;
}

export function createScriptSection({ scriptChanges }: Report): Section {
  let remainingBytes = MAX_TOTAL_EXCERPT_BYTES;
  const items = groupScriptCopies(scriptChanges).map((group) => {
    const item = `- ${formatMarkdownMessage(describeScriptGroup(group))}`;
    const excerpt = formatExcerpt(group.script);
    if (Buffer.byteLength(excerpt) > remainingBytes) {
      return `${item} Its diff (${formatLineCounts(group.script)}) did not fit.`;
    }
    remainingBytes -= Buffer.byteLength(excerpt);
    return item + excerpt;
  });
  return { title: 'Script changes', items, maxVisibleItems: MAX_VISIBLE_SCRIPTS };
}
