import { quoteText } from '../../core/text/strings.ts';
import type { Report, SkillReport } from '../../engine/report/report.ts';
import { compareByRiskDescending } from '../../shell/risk.ts';
import { type Column, createTable, type Table, type TableCell } from '../table.ts';
import {
  formatListingCell,
  formatPerUseCell,
  formatWithDelta,
  getTokensPerUse,
  isSkill,
  listAgents,
  type TokenSource,
} from './costs.ts';

/** Returns a lookup from path to display name: the skill's name if it is unique in the report, otherwise the path. */
export function createDisplayNameLookup({ skills }: Report): (path: string) => string {
  const skillsByName = Map.groupBy(skills, ({ name }) => name);
  const displayNames = new Map(
    skills.map(({ path, name }) => [path, skillsByName.get(name)?.length === 1 ? name : path]),
  );
  return (path) => displayNames.get(path) ?? path;
}

/** The report's labels `standard` and `not standard` refer to the Agent Skills standard. */
export const formatPortabilityCell = ({ portability }: SkillReport): string | undefined =>
  portability?.replace(/^(not )?standard$/, '$1Agent Skills standard');

const CHANGE_LABELS = { added: ' (new)', renamed: ' (renamed)', removed: ' (removed)', modified: '' };

export const getTokenSources = (report: Report): TokenSource[] => [...report.skills, ...listAgents(report)];

/** The first column of a table of skills and agents. */
export function createNameColumn(report: Report, sources: readonly TokenSource[]): Column<TokenSource> {
  const getDisplayName = createDisplayNameLookup(report);
  const kinds = new Set(sources.map((source) => (isSkill(source) ? 'Skill' : 'Agent')));
  return {
    title: kinds.size > 1 ? 'Skill or agent' : ([...kinds][0] ?? 'Skill'),
    getCell: ({ path, change }) => quoteText(getDisplayName(path), 300) + (change ? CHANGE_LABELS[change] : ''),
  };
}

/** Whether a change to `source` alters its size or cost. Always true without a base. */
function hasSizeChange(source: TokenSource): boolean {
  if (source.change !== 'modified' || !source.base || source.tokens.listing !== source.base.tokens.listing) return true;
  return isSkill(source) && getTokensPerUse(source.tokens) !== getTokensPerUse(source.base.tokens);
}

/** Returns the skills and agents that get a row: all but those whose cost and permissions stay the same. */
export function listTableSources(report: Report): TokenSource[] {
  const changedPaths = new Set(report.permissionChanges.map(({ path }) => path));
  return getTokenSources(report).filter((source) => hasSizeChange(source) || changedPaths.has(source.path));
}

/** Creates one row per entry of `listTableSources`: those with widened permissions first, then by descending risk. */
export function createSkillTable(report: Report): Table {
  const widenedPaths = new Set(
    report.permissionChanges.filter(({ direction }) => direction === 'widened').map(({ path }) => path),
  );
  const sources = listTableSources(report).sort(
    (a, b) => Number(widenedPaths.has(b.path)) - Number(widenedPaths.has(a.path)) || compareByRiskDescending(a, b),
  );
  const hasRisk = sources.some(({ risk }) => risk !== 'none');

  function getRiskCell({ risk, change }: TokenSource): TableCell {
    if (!hasRisk || change === 'removed') return undefined;
    return { risk, text: risk };
  }
  return createTable(sources, [
    createNameColumn(report, sources),
    {
      title: 'Portability',
      getCell: (source) => (isSkill(source) && source.change !== 'removed' ? formatPortabilityCell(source) : undefined),
    },
    { title: 'Risk', getCell: getRiskCell },
    {
      title: 'Lines',
      numeric: true,
      getCell: (source) => (isSkill(source) ? formatWithDelta(source.bodyLines, source.base?.bodyLines) : undefined),
    },
    { title: 'Tokens per conversation', numeric: true, getCell: formatListingCell },
    {
      title: 'Tokens per use',
      numeric: true,
      getCell: (source) => (isSkill(source) ? formatPerUseCell(source) : undefined),
    },
  ]);
}
