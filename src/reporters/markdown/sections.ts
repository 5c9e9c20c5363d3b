// Summary sections, which are collapsed and truncated to fit line and byte limits.
import { sumValues } from '../../core/collections.ts';
import { formatInteger } from '../../core/text/strings.ts';

/** A list or a table. */
export interface Section {
  /** The heading above the visible items, or the `<summary>` label of a fully collapsed section. */
  title: string;
  /** Replaces `title` when the table is expanded. */
  tableHeader?: string;
  items: string[];
  /** Items beyond this count are collapsed. */
  maxVisibleItems: number;
}

/** Every section is allocated this many items before any section is allocated more. */
const FIRST_ROUND_ITEMS = { retained: 5, visible: 3 };
/** Bytes reserved for a section's title, table header, `<details>` markup and truncation note. */
export const SECTION_OVERHEAD_BYTES = 600;

const DETAILS_ELEMENT = /^( {2})?<details>[^]*?^\1<\/details>/gm;

export const joinParagraphs = (...parts: (string | false | undefined)[]): string => parts.filter(Boolean).join('\n\n');

export const formatDetails = (label: string, content: string): string =>
  `<details><summary>${label}</summary>\n\n${content}\n\n</details>`;

const countLines = (markdown: string): number => markdown.split(/\n|<br>/).filter(Boolean).length;

/** Counts the lines that `markdown` displays while every `<details>` element is collapsed. */
const countVisibleLines = (markdown: string): number => countLines(markdown.replace(DETAILS_ELEMENT, 'label'));

/** Distributes `budget` item by item, in section order. Returns the item count of each section. */
function allocateItems(
  sections: readonly Section[],
  budget: number,
  getLimits: (section: Section) => [firstRound: number, maximum: number],
  getItemCost: (section: Section, index: number) => number,
): Map<Section, number> {
  const counts = new Map<Section, number>();
  let remainingBudget = budget;
  for (const round of [0, 1] as const) {
    for (const section of sections) {
      const limit = Math.min(getLimits(section)[round], section.items.length);
      let count = counts.get(section) ?? 0;
      while (count < limit && getItemCost(section, count) <= remainingBudget) {
        remainingBudget -= getItemCost(section, count++);
      }
      counts.set(section, count);
    }
  }
  return counts;
}

/** Returns the number of items of each section that fit in `maxBytes`. */
export const allocateRetainedItems = (sections: readonly Section[], maxBytes: number): Map<Section, number> =>
  allocateItems(
    sections,
    maxBytes,
    () => [FIRST_ROUND_ITEMS.retained, Infinity],
    ({ items }, index) => Buffer.byteLength(items[index] ?? '') + 1,
  );

/**
 * Returns the number of visible items of each section. `lineBudget` excludes the one line of each collapsed section.
 */
export const allocateVisibleItems = (sections: readonly Section[], lineBudget: number): Map<Section, number> =>
  allocateItems(
    sections,
    lineBudget,
    ({ maxVisibleItems }) => [Math.min(FIRST_ROUND_ITEMS.visible, maxVisibleItems), maxVisibleItems],
    // The first item adds a `<details>` line for the remaining items, and the last item removes it.
    ({ items }, index) =>
      countVisibleLines(items[index] ?? '') + Number(index === 0) - Number(index === items.length - 1),
  );

/** Counts the visible lines of `parts` when every section is collapsed. */
export const countCollapsedLines = (parts: readonly (Section | string)[]): number =>
  sumValues(parts, (part) => (typeof part === 'string' ? countVisibleLines(part) : Math.min(1, part.items.length)));

export function renderSection(
  { title, tableHeader, items }: Section,
  retainedCount: number,
  maxVisibleCount: number,
): string {
  if (items.length === 0) return '';
  const formatItemRange = (startIndex: number, endIndex: number): string =>
    startIndex < endIndex
      ? [...(tableHeader ? [tableHeader] : []), ...items.slice(startIndex, endIndex)].join('\n')
      : '';
  const visibleCount = Math.min(maxVisibleCount, retainedCount);
  const truncationNote =
    retainedCount < items.length && `_${formatInteger(items.length - retainedCount)} more did not fit._`;
  const collapsedContent = joinParagraphs(formatItemRange(visibleCount, retainedCount), truncationNote);
  if (visibleCount === 0) return formatDetails(title, collapsedContent);
  return joinParagraphs(
    !tableHeader && `**${title}**`,
    formatItemRange(0, visibleCount),
    collapsedContent && formatDetails(`${formatInteger(items.length - visibleCount)} more`, collapsedContent),
  );
}
