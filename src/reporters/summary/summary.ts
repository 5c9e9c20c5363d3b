// The format-independent model of a `check` report. The terminal and Markdown renderers only lay it out.
import type { Finding } from '../../core/finding.ts';
import type { Report } from '../../engine/report/report.ts';
import { describeNarrowings } from './changes.ts';
import { describeFullestListings } from './costs.ts';
import { mergeFieldFindings } from './findings.ts';
import { type IgnoreSuggestion, suggestIgnoreEntries } from './ignore-entry.ts';
import { getTokenSources } from './skill-table.ts';
import { describeConfigSource, describeOmissions } from './verdict.ts';

export interface SummaryOptions {
  /** Selects the findings to list. The verdict counts all findings. */
  shouldShowFinding?: ((finding: Finding) => boolean) | undefined;
}

/** All text is unescaped and uses backtick quoting. Findings are merged with `mergeFieldFindings`. */
export interface Summary {
  report: Report;
  newFindings: Finding[];
  /** The `newFindings` that `shouldShowFinding` selects. */
  visibleFindings: Finding[];
  preexistingFindings: Finding[];
  ignoreSuggestion: IgnoreSuggestion | undefined;
  narrowings: string[];
  /** The number of skills and agents. */
  tokenSourceCount: number;
  listingUsage: string[];
  configSource: string;
  omissions: string[];
}

export const listNewFindings = ({ findings }: Report): Finding[] =>
  mergeFieldFindings(findings.filter((finding) => finding.new));

export function createSummary(report: Report, { shouldShowFinding }: SummaryOptions): Summary {
  const newFindings = listNewFindings(report);
  const visibleFindings = shouldShowFinding ? newFindings.filter(shouldShowFinding) : newFindings;
  return {
    report,
    newFindings,
    visibleFindings,
    preexistingFindings: mergeFieldFindings(report.findings.filter((finding) => !finding.new)),
    ignoreSuggestion: suggestIgnoreEntries(report, visibleFindings),
    narrowings: describeNarrowings(report),
    tokenSourceCount: getTokenSources(report).length,
    listingUsage: describeFullestListings(report),
    configSource: describeConfigSource(report),
    omissions: describeOmissions(report),
  };
}
