// Describes script changes in sentences with backtick quoting, like a finding's message.
import { formatCount, formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import { formatEffects, hasEffects, type UnresolvedPart, type UnresolvedReason } from '../../effects/effect.ts';
import type { ScriptChangeReport } from '../../engine/report/report.ts';

const MAX_EFFECTS_PER_KIND = 8;
const MAX_UNRESOLVED_PARTS = 3;
const MAX_COPIES = 20;
const MAX_PATH_LENGTH = 300;
const MAX_PART_LENGTH = 60;

const TRIGGER_LABELS = { automatic: 'runs automatically', granted: 'runs without asking', bundled: 'bundled' };
const REASON_LABELS: Record<UnresolvedReason, string> = {
  'computed-command': 'the computed command',
  'computed-address': 'the computed address',
  'computed-variable': 'the computed variable name',
  'evaluated-code': 'the code run by',
  'imported-code': 'the code in',
  'syntax-error': 'the script has a syntax error',
  'no-analyser': 'this file type has no analyser',
  'too-large': 'the script exceeds the size or complexity limit',
  unreadable: 'the file is binary or cannot be read',
};

const OMITTED_LINE_NOUNS = {
  whole: 'line',
  code: 'comment or blank line',
  'added-code': 'removed, comment or blank line',
  excerpt: 'more changed line',
};

const formatScriptName = ({ path, task }: ScriptChangeReport): string => (task === null ? path : `${path}#${task}`);

/** Returns text such as "edited, runs automatically". */
function describeScriptStatus({ change, trigger, conservative, executable, owner }: ScriptChangeReport): string {
  const triggerLabel = conservative ? 'may run automatically' : TRIGGER_LABELS[trigger];
  if (change === 'reached') return `unchanged, but now ${triggerLabel} through ${quoteText(owner, MAX_PATH_LENGTH)}`;
  const modeLabel = executable === null ? '' : `, ${executable ? 'now' : 'no longer'} executable`;
  return `${change === 'added' ? 'new' : 'edited'}${modeLabel}, ${triggerLabel}`;
}

/** A script, and the scripts with the same content in both revisions. */
export interface ScriptGroup {
  script: ScriptChangeReport;
  copies: ScriptChangeReport[];
}

export function groupScriptCopies(scripts: readonly ScriptChangeReport[]): ScriptGroup[] {
  const copiesByPath = Map.groupBy(scripts, ({ copyOf }) => copyOf);
  return (copiesByPath.get(null) ?? []).map((script) => ({ script, copies: copiesByPath.get(script.path) ?? [] }));
}

/** Describes the script, its added effects and its copies. */
export function describeScriptGroup({ script, copies }: ScriptGroup): string {
  const formatCopy = (copy: ScriptChangeReport): string =>
    quoteText(copy.path, MAX_PATH_LENGTH) +
    (copy.trigger === script.trigger ? '' : ` (${TRIGGER_LABELS[copy.trigger]})`);
  const copySentence =
    copies.length > 0 ? ` The same change is in ${formatList(copies.map(formatCopy), MAX_COPIES)}.` : '';
  return `${quoteText(formatScriptName(script), MAX_PATH_LENGTH)} (${describeScriptStatus(script)}): ${describeScriptEffects(script)}${copySentence}`;
}

/** Returns text such as "+3 −1". */
export const formatLineCounts = ({ diff }: ScriptChangeReport): string =>
  `+${formatInteger(diff.addedLines)} −${formatInteger(diff.removedLines)}`;

function describeUnresolvedParts(parts: readonly UnresolvedPart[]): string {
  const labels = [...Map.groupBy(parts, ({ reason }) => reason)].map(([reason, group]) => {
    const texts = group.flatMap(({ text }) => (text ? quoteText(text, MAX_PART_LENGTH) : []));
    return `${REASON_LABELS[reason]} ${formatList(texts, MAX_UNRESOLVED_PARTS)}`.trim();
  });
  return labels.join('; ');
}

/** States the added effects, and what they do not cover. */
function describeScriptEffects({ commentsOnly, addedEffects, unresolved, change }: ScriptChangeReport): string {
  if (commentsOnly) return 'only comments changed.';
  const effects =
    hasEffects(addedEffects) &&
    `${change === 'modified' ? 'now also ' : ''}${formatEffects(addedEffects, MAX_EFFECTS_PER_KIND)}.`;
  const fileParts = unresolved.filter(({ line }) => line === null);
  if (fileParts.length > 0) {
    return effects
      ? `${effects} Other effects are unknown, because ${describeUnresolvedParts(fileParts)}.`
      : `effects are unknown, because ${describeUnresolvedParts(fileParts)}.`;
  }
  const newParts = unresolved.filter((part) => part.new);
  const existingCount = unresolved.length - newParts.length;
  return [
    effects || `no ${change === 'modified' ? 'new ' : ''}program, domain, variable or written path found.`,
    newParts.length > 0 && `Not analysed: ${describeUnresolvedParts(newParts)}.`,
    newParts.length === 0 &&
      existingCount > 0 &&
      `May be incomplete: ${formatCount(existingCount, 'unchanged part')} cannot be analysed.`,
  ]
    .filter(Boolean)
    .join(' ');
}

/** Returns the lines of the diff excerpt. Each starts with `@@`, `+`, `-` or a space, and is not escaped. */
export function listExcerptLines({ diff, change }: ScriptChangeReport): string[] {
  const isUnchanged = change === 'reached';
  const lines = diff.hunks.flatMap((hunk) => [
    `@@ line ${hunk.line} @@`,
    ...hunk.lines.map((line) => (isUnchanged ? ` ${line.slice(1)}` : line)),
  ]);
  const noun = isUnchanged && diff.extent === 'excerpt' ? 'more line' : OMITTED_LINE_NOUNS[diff.extent];
  return diff.omittedLines > 0 ? [...lines, `@@ ${formatCount(diff.omittedLines, noun)} not shown @@`] : lines;
}
