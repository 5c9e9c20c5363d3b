// Formats token costs, with backtick quoting like a finding's message.
import { sumValues } from '../../core/collections.ts';
import { formatCount, formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import type { FileReport, ListingReport, Report, SkillReport, TokenCounts } from '../../engine/report/report.ts';

/** Sums the change in one token `category` over `skills`. A skill without a base contributes its full count. */
export const sumTokenDeltas = (skills: readonly SkillReport[], category: keyof TokenCounts): number =>
  sumValues(skills, ({ tokens, base }) => tokens[category] - (base?.tokens[category] ?? 0));

/** A skill or an agent. The only cost of an agent is its listing entry. */
export type TokenSource = SkillReport | FileReport;

const MAX_LISTINGS = 3;
const MIN_REPORTED_USAGE = 0.5;

export const isSkill = (source: TokenSource): source is SkillReport => 'bodyLines' in source;

export const listAgents = ({ files }: Report): FileReport[] =>
  files.filter(({ kind, host }) => kind === 'agent' && host === 'claude-code');

export const getTokensPerUse = ({ body, attached }: TokenCounts): number => body + attached;

const formatSignedInteger = (count: number): string => (count < 0 ? '-' : '+') + formatInteger(Math.abs(count));

/** Formats `current`, followed by its difference from `previous` in parentheses if they differ. */
export const formatWithDelta = (current: number, previous = current): string =>
  current === previous
    ? formatInteger(current)
    : `${formatInteger(current)} (${formatSignedInteger(current - previous)})`;

export const formatListingCell = ({ tokens, base }: TokenSource): string =>
  formatWithDelta(tokens.listing, base?.tokens.listing);

export const formatPerUseCell = ({ tokens, base }: SkillReport): string =>
  formatWithDelta(getTokensPerUse(tokens), base ? getTokensPerUse(base.tokens) : undefined);

export const formatResourcesCell = ({ tokens, base }: SkillReport): string =>
  formatWithDelta(tokens.resources, base?.tokens.resources);

export function describeListing({ folder, budget, used, baseUsed, dropped }: ListingReport): string {
  const subject = `The skill listing${folder === '.claude' ? '' : ` of ${quoteText(folder)}`}`;
  if (budget === 0) return `${subject} has no budget left after Claude Code's own skills.`;
  const [current, previous] = [used, baseUsed ?? used].map((size) => Math.round((100 * size) / budget));
  const names = formatList(dropped.map((name) => quoteText(name, 64)));
  const droppedClause = names && `, so Claude Code drops the description of ${names}`;
  return `${subject} uses ${current}% of its budget${current === previous ? '' : ` (was ${previous}%)`}${droppedClause}.`;
}

/** Describes the `MAX_LISTINGS` listings with the highest budget usage. With a base, omits those far below the budget. */
export const describeFullestListings = ({ listings, compared }: Report): string[] =>
  listings
    .filter(({ used, budget }) => !compared || used >= MIN_REPORTED_USAGE * budget)
    .toSorted((a, b) => b.used * a.budget - a.used * b.budget)
    .slice(0, MAX_LISTINGS)
    .map(describeListing);

/** Returns an empty string if `tokens` is 0. */
function formatTokenAmount({ compared }: Report, tokens: number, qualifier: string): string {
  const sign = tokens < 0 ? '-' : '+';
  return tokens === 0 ? '' : `${compared ? sign : ''}${formatCount(Math.abs(tokens), 'token')} ${qualifier}`;
}

export const formatResourcesCost = (report: Report): string =>
  formatTokenAmount(report, sumTokenDeltas(report.skills, 'resources'), 'in supporting files');

/** Formats the total cost of the report's skills and agents, or the change in that cost if the report has a base. */
export function formatTotalCost(report: Report): string {
  const { skills, compared } = report;
  const agentListingDelta = sumValues(
    listAgents(report),
    ({ tokens, base }) => tokens.listing - (base?.tokens.listing ?? 0),
  );
  const perUseDelta = sumTokenDeltas(skills, 'body') + sumTokenDeltas(skills, 'attached');
  const amounts = [
    formatTokenAmount(report, sumTokenDeltas(skills, 'listing') + agentListingDelta, 'in every conversation'),
    formatTokenAmount(report, perUseDelta, skills.length === 1 ? 'per use' : 'to use each skill once'),
    formatResourcesCost(report),
  ];
  return formatList(amounts.filter(Boolean)) || (compared ? 'unchanged' : 'none');
}

export const describePricing = ({ pricing: { model, price, asOf } }: Report): string =>
  `Prices are for ${quoteText(model)} at $${price} per million input tokens${asOf ? `, as of ${asOf}` : ''}.`;

export const formatPriceCell = ({ dollarsPer1000Uses }: SkillReport): string => `$${dollarsPer1000Uses.toFixed(2)}`;

export const formatCompactionShareCell = ({ compaction }: SkillReport): string =>
  `${Math.round(100 * compaction.share)}%`;
