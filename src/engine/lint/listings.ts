// Diagnostics that concern several skills of one listing.
import type { Config } from '../../config/config.ts';
import { LineIndex } from '../../core/text/lines.ts';
import type { Listing } from '../../hosts/claude-code/listing.ts';
import type { ReviewedFile } from '../../hosts/revision.ts';
import { findField } from '../../parsers/frontmatter/fields.ts';
import { parseHeader } from '../../parsers/header.ts';
import type { SharedDiagnostic } from '../../rules/diagnostic.ts';
import { RULES } from '../../rules/index.ts';
import type { Rule } from '../../rules/rule.ts';
import { type LocatedDiagnostic, locateDiagnostic } from './located-diagnostic.ts';

export interface ListingDiagnostic {
  rule: Rule;
  diagnostic: SharedDiagnostic;
  project: string;
}

function runListingRule(rule: Rule, listing: Listing, config: Config): Iterable<SharedDiagnostic> {
  if (rule.scope === 'listing') return rule.check(listing, config);
  return (rule.scope === 'skill' ? rule.checkListing?.(listing, config) : undefined) ?? [];
}

export const lintListings = (listings: ReadonlyMap<string, Listing>, config: Config): ListingDiagnostic[] =>
  [...listings.values()].flatMap((listing) =>
    RULES.flatMap((rule) =>
      Array.from(runListingRule(rule, listing, config), (diagnostic) => ({
        rule,
        diagnostic,
        project: listing.project,
      })),
    ),
  );

/**
 * Locates the diagnostic in the first of its files that is in `reportedFiles`, or else in `fallbackFile`. Returns an
 * empty array if there is neither.
 */
export function locateListingDiagnostic(
  { rule, diagnostic }: ListingDiagnostic,
  reportedFiles: ReadonlySet<ReviewedFile>,
  fallbackFile?: ReviewedFile,
): LocatedDiagnostic[] {
  const file = diagnostic.files.find((candidate) => reportedFiles.has(candidate)) ?? fallbackFile;
  if (!file) return [];
  const header = parseHeader(file.bytes);
  const span = findField(header, diagnostic.field)?.keySpan;
  return [
    locateDiagnostic({ rule, diagnostic: { ...diagnostic, span } }, file, new LineIndex(header.frontmatter.head)),
  ];
}
