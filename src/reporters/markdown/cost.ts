import { formatCount, formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import type { Report, SkillReport } from '../../engine/report/report.ts';
import {
  describePricing,
  formatCompactionShareCell,
  formatPriceCell,
  formatResourcesCell,
  formatResourcesCost,
  formatTotalCost,
  getTokensPerUse,
  isSkill,
} from '../summary/costs.ts';
import { createNameColumn, createSkillTable, listTableSources } from '../summary/skill-table.ts';
import type { Summary } from '../summary/summary.ts';
import { createTable } from '../table.ts';
import { formatMarkdownMessage } from './escape.ts';
import type { Section } from './sections.ts';
import { formatTableHeader, formatTableRows } from './table.ts';

/** A table with more rows is collapsed. */
const MAX_VISIBLE_ROWS = 5;
const MAX_SECTIONS = 3;

export function createSkillTableSection(report: Report): Section {
  const table = createSkillTable(report);
  const skillCount = listTableSources(report).filter(isSkill).length;
  const counts = [formatCount(skillCount, 'skill'), formatCount(table.rows.length - skillCount, 'agent')];
  return {
    title: `Table of ${formatList(counts.filter((count) => !count.startsWith('0')))}, with token costs`,
    tableHeader: formatTableHeader(table),
    items: formatTableRows(table),
    maxVisibleItems: table.rows.length <= MAX_VISIBLE_ROWS ? table.rows.length : 0,
  };
}

export function formatCostParagraph({ report, tokenSourceCount, listingUsage }: Summary): string {
  if (tokenSourceCount === 0) return '';
  // A single-row table already contains the other totals, and without a row they are unchanged.
  const cost = listTableSources(report).length <= 1 ? formatResourcesCost(report) : formatTotalCost(report);
  return `${cost && `**Cost:** ${cost}.`} ${formatMarkdownMessage(listingUsage.join(' '))}`.trim();
}

function formatLargestSectionsCell({ heaviestSections }: SkillReport): string | undefined {
  const sections = heaviestSections.slice(0, MAX_SECTIONS);
  return (
    sections.map(({ title, tokens }) => `${quoteText(title, 40)} (${formatCount(tokens, 'token')})`).join(', ') ||
    undefined
  );
}

/** With a base, lists only the skills that are too long. `skillvet tokens` prints the details of all. */
export function createCostDetailSection(report: Report): Section {
  const isTooLong = ({ compaction, heaviestSections }: SkillReport): boolean =>
    compaction.cutLine !== null || heaviestSections.length > 0;
  const skills = listTableSources(report)
    .filter(isSkill)
    .filter((skill) => skill.change !== 'removed' && (!report.compared || isTooLong(skill)))
    .sort((a, b) => getTokensPerUse(b.tokens) - getTokensPerUse(a.tokens));
  const table = createTable(skills, [
    createNameColumn(report, skills),
    { title: 'Largest sections', getCell: formatLargestSectionsCell },
    {
      title: 'Kept after compaction',
      getCell: ({ compaction: { cutLine } }) => (cutLine === null ? 'all' : `up to line ${formatInteger(cutLine)}`),
    },
    { title: 'Share of the compaction budget', numeric: true, getCell: formatCompactionShareCell },
    {
      title: 'Tokens in supporting files',
      numeric: true,
      getCell: (skill) => (skill.tokens.resources > 0 ? formatResourcesCell(skill) : undefined),
    },
    { title: 'Price of 1,000 uses', numeric: true, getCell: formatPriceCell },
  ]);
  return {
    title: 'Cost in detail',
    tableHeader: `${formatMarkdownMessage(describePricing(report))}\n\n${formatTableHeader(table)}`,
    items: formatTableRows(table),
    maxVisibleItems: 0,
  };
}
