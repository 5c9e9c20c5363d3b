// `skillvet tokens`: token costs of skills and agents, in descending order.
import { COMPACTION } from '../../core/facts/claude-code.ts';
import { formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import type { FileReport, Report, SkillReport } from '../../engine/report/report.ts';
import { describeSection } from '../../parsers/body-size.ts';
import {
  describeListing,
  describePricing,
  formatCompactionShareCell,
  formatListingCell,
  formatPerUseCell,
  formatPriceCell,
  formatResourcesCell,
  formatTotalCost,
  getTokensPerUse,
  listAgents,
} from '../summary/costs.ts';
import { createDisplayNameLookup, createNameColumn, getTokenSources } from '../summary/skill-table.ts';
import { describeOmissions } from '../summary/verdict.ts';
import { createTable, type Table } from '../table.ts';
import { type Inventory, pickProperties } from './inventory.ts';

const BAR_WIDTH = 20;
const PARTIAL_BLOCKS = ' ▏▎▍▌▋▊▉';

const sortSkillsByCost = ({ skills }: Report): SkillReport[] =>
  skills.toSorted(
    (a, b) => getTokensPerUse(b.tokens) - getTokensPerUse(a.tokens) || b.tokens.listing - a.tokens.listing,
  );

const sortAgentsByCost = (report: Report): FileReport[] =>
  listAgents(report).sort((a, b) => b.tokens.listing - a.tokens.listing);

function renderBar(fraction: number): string {
  const eighths = Math.max(fraction > 0 ? 1 : 0, Math.round(fraction * BAR_WIDTH * 8));
  return ('█'.repeat(eighths >> 3) + (PARTIAL_BLOCKS[eighths % 8] ?? '')).trimEnd();
}

function createSkillCostTable(report: Report): Table {
  const skills = sortSkillsByCost(report);
  const maxTokensPerUse = Math.max(1, skills[0] ? getTokensPerUse(skills[0].tokens) : 0);
  const hasAttachments = skills.some(({ tokens }) => tokens.attached > 0);
  return createTable(skills, [
    createNameColumn(report, skills),
    { title: 'Tokens per conversation', numeric: true, getCell: formatListingCell },
    { title: 'Per use', numeric: true, getCell: formatPerUseCell },
    {
      title: 'Of which attached',
      numeric: true,
      getCell: ({ tokens }) => (hasAttachments ? formatInteger(tokens.attached) : undefined),
    },
    { title: 'Supporting files', numeric: true, getCell: formatResourcesCell },
    { title: '1,000 uses', numeric: true, getCell: formatPriceCell },
    { title: 'Compaction', numeric: true, getCell: formatCompactionShareCell },
    { title: '', terminalOnly: true, getCell: ({ tokens }) => renderBar(getTokensPerUse(tokens) / maxTokensPerUse) },
  ]);
}

function createAgentCostTable(report: Report): Table {
  const agents = sortAgentsByCost(report);
  return createTable(agents, [
    createNameColumn(report, agents),
    { title: 'Tokens per conversation', numeric: true, getCell: formatListingCell },
  ]);
}

function createLengthFootnote({ compaction: { cutLine }, heaviestSections }: SkillReport, name: string): string[] {
  if (cutLine === null && heaviestSections.length === 0) return [];
  const description = cutLine === null ? 'is too long' : `is cut after line ${formatInteger(cutLine)} by compaction`;
  const sections = formatList(heaviestSections.map(describeSection));
  return [`${quoteText(name)} ${description}.${sections && ` Its largest sections: ${sections}.`}`];
}

function listFootnotes(report: Report): string[] {
  if (getTokenSources(report).length === 0) {
    return [
      report.compared ? 'No skill or agent changed.' : 'No skills or agents found.',
      ...describeOmissions(report),
    ];
  }
  const getDisplayName = createDisplayNameLookup(report);
  const budget = formatInteger(COMPACTION.totalTokens);
  return [
    ...sortSkillsByCost(report).flatMap((skill) => createLengthFootnote(skill, getDisplayName(skill.path))),
    `Total: ${formatTotalCost(report)}.`,
    ...report.listings.map(describeListing),
    ...describeOmissions(report),
    `Compaction: the skill's share of the ${budget} tokens of skills that are kept when a conversation is compacted.`,
    `Token counts are estimates. ${describePricing(report)}`,
  ];
}

export const tokenInventory: Inventory = {
  createView: (report) => ({
    title: 'Token costs',
    tables: [createSkillCostTable(report), createAgentCostTable(report)],
    footnotes: listFootnotes(report),
  }),
  toJson: (report) => ({
    skills: sortSkillsByCost(report).map((skill) =>
      pickProperties(skill, [
        'path',
        'name',
        'loaded',
        'bodyLines',
        'tokens',
        'base',
        'dollarsPer1000Uses',
        'compaction',
        'heaviestSections',
      ]),
    ),
    files: sortAgentsByCost(report).map((agent) =>
      pickProperties(agent, ['path', 'kind', 'listing', 'tokens', 'base']),
    ),
    listings: report.listings,
    pricing: report.pricing,
  }),
};
