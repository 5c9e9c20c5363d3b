import { isDeepStrictEqual } from 'node:util';
import type { Config } from '../../config/config.ts';
import { buildListings, type Listing } from '../../hosts/claude-code/listing.ts';
import { isSkillFile, type ReviewedFile } from '../../hosts/revision.ts';
import { parseHeader } from '../../parsers/header.ts';
import type { Artifact } from '../../artifacts/artifact.ts';
import { lintListings, locateListingDiagnostic } from '../lint/listings.ts';
import type { LocatedDiagnostic } from '../lint/located-diagnostic.ts';
import { createIsNewPredicate } from './baseline.ts';
import type { Pair } from './pairing.ts';
import { haveSameSettings, type RevisionPair } from './revisions.ts';

type Listings = ReadonlyMap<string, Listing>;

export interface ListingComparison {
  /** The listings of the merge base. Unless `mayDiffer` is true, their members are only the changed skills. */
  baseListings: Listings;
  listings: Listings;
  /** False if the listings contain only the changed skills. */
  isComplete: boolean;
  mayDiffer: boolean;
}

function haveSameListingInputs(base: ReviewedFile, head: ReviewedFile | undefined): boolean {
  if (
    base.path !== head?.path ||
    base.readError !== head.readError ||
    !isDeepStrictEqual(base.loadPaths, head.loadPaths)
  ) {
    return false;
  }
  if (base.bytes === head.bytes) return true;
  const [baseHeader, headHeader] = [parseHeader(base.bytes), parseHeader(head.bytes)];
  return baseHeader.description === headHeader.description && isDeepStrictEqual(baseHeader.data, headHeader.data);
}

/**
 * Builds the listings of both revisions. A complete listing requires the header of every skill, so with
 * `onlyChangedListings` it is built only if the change may alter it.
 */
export function buildListingComparison(
  changedPairs: readonly Pair<Artifact>[],
  revisions: RevisionPair,
  onlyChangedListings = false,
): ListingComparison {
  const { mergeBase, head } = revisions;
  const [baseSkills, headSkills] = [mergeBase.files.filter(isSkillFile), head.files.filter(isSkillFile)];
  const mayDiffer =
    !haveSameSettings(revisions) ||
    baseSkills.length !== headSkills.length ||
    !baseSkills.every((file, index) => haveSameListingInputs(file, headSkills[index]));
  if (mayDiffer) {
    return { baseListings: buildListings(mergeBase), listings: buildListings(head), isComplete: true, mayDiffer };
  }
  const changedFiles = changedPairs.flatMap((pair) => pair.head?.file ?? []);
  const listings = buildListings(onlyChangedListings ? { ...head, files: changedFiles } : head);
  const selectBaseMembers = ({ members }: Listing): Listing['members'] =>
    new Map(
      changedPairs.flatMap(({ base, head: headArtifact }) => {
        const member = headArtifact && members.get(headArtifact.file);
        return base && member ? [[base.file, member]] : [];
      }),
    );
  const baseListings = new Map(
    Array.from(listings, ([project, listing]) => [project, { ...listing, members: selectBaseMembers(listing) }]),
  );
  return { baseListings, listings, isComplete: !onlyChangedListings, mayDiffer };
}

/**
 * Returns the listing diagnostics of the head. Pre-existing ones are included only if they concern one of
 * `reportedFiles`.
 */
export function compareListings(
  { baseListings, listings, isComplete, mayDiffer }: ListingComparison,
  reportedFiles: ReadonlySet<ReviewedFile>,
  config: Config,
): LocatedDiagnostic[] {
  if (!isComplete) return [];
  const isNewAgainstBase = mayDiffer ? createIsNewPredicate(lintListings(baseListings, config), config) : () => false;
  return lintListings(listings, config).flatMap((listingDiagnostic) => {
    const isNew = isNewAgainstBase(listingDiagnostic);
    const fallbackFile = isNew ? listingDiagnostic.diagnostic.files[0] : undefined;
    return locateListingDiagnostic(listingDiagnostic, reportedFiles, fallbackFile).map((located) => ({
      ...located,
      isNew,
    }));
  });
}
