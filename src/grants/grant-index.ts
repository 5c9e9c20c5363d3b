// Answers coverage and overlap queries against a list of grants, without comparing every pair. An index only selects
// the candidates; coverage.ts decides.
import { PrefixIndex } from '../core/text/prefix-index.ts';
import { SubstringIndex } from '../core/text/substring-index.ts';
import type { Wildcard } from '../core/text/wildcard.ts';
import { parseShell } from '../shell/parse.ts';
import { listCommandVariants } from './command-matching.ts';
import { coversGrant, doGrantsOverlap, expandCommandPatterns } from './coverage.ts';
import type { Grant } from './grant.ts';
import { getPathAffixes } from './path-set.ts';

/** A list of at most this length is scanned, which is faster than indexing it. */
const MAX_SCANNED_GRANTS = 16;

/** Returns the literal text of each alternative of `grant`. A covered grant contains all text of one alternative. */
function listLiterals({ scope }: Grant): readonly (readonly string[])[] {
  switch (scope.kind) {
    case 'commands':
      return scope.form === 'all' ? [[]] : scope.patterns;
    case 'paths':
      return [scope.paths.segments.flatMap((segment) => segment.split('*'))];
    case 'names':
      return [scope.pattern];
    case 'nothing':
      return [];
  }
}

/** Returns the texts that a grant must match in order to take part in covering `grant`. */
function listCoveredTexts(grant: Grant): string[] {
  const { scope } = grant;
  const literals = listLiterals(grant).flat();
  if (scope.kind !== 'commands' || scope.form !== 'exact') return literals;
  return [...literals, ...parseShell(literals[0] ?? '').commands.flatMap(listCommandVariants)];
}

function listOverlapPatterns({ scope }: Grant): readonly Wildcard[] {
  switch (scope.kind) {
    case 'commands':
      return expandCommandPatterns(scope);
    case 'paths':
      return [getPathAffixes(scope.paths)];
    case 'names':
      return [scope.pattern];
    case 'nothing':
      return [];
  }
}

/** Returns the prefix and the reversed suffix of each pattern. Both start with a namespace for the kind of call. */
function listAffixKeys(grant: Grant): { prefix: string; suffix: string }[] {
  const { scope, tool } = grant;
  const namespace = scope.kind === 'paths' ? scope.access : tool === 'Monitor' ? 'Bash' : tool;
  return listOverlapPatterns(grant).map((pattern) => ({
    prefix: `${namespace}\0${pattern[0] ?? ''}`,
    suffix: `${namespace}\0${(pattern.at(-1) ?? '').split('').reverse().join('')}`,
  }));
}

const buildCoverageIndex = (grants: readonly Grant[]) => ({
  byKey: Map.groupBy(grants, ({ key }) => key),
  byLiterals: new SubstringIndex(
    grants.flatMap((grant) => listLiterals(grant).map((literals) => [literals, grant] as const)),
  ),
});

function buildOverlapIndex(grants: readonly Grant[]) {
  const entries = grants.flatMap((grant) => listAffixKeys(grant).map((keys) => ({ keys, grant })));
  return {
    byPrefix: new PrefixIndex(entries.map(({ keys, grant }) => [keys.prefix, grant])),
    bySuffix: new PrefixIndex(entries.map(({ keys, grant }) => [keys.suffix, grant])),
  };
}

/** Each underlying index is built by the first query that needs it. */
export class GrantIndex {
  private readonly grants: readonly Grant[];
  private coverageIndex: ReturnType<typeof buildCoverageIndex> | undefined;
  private overlapIndex: ReturnType<typeof buildOverlapIndex> | undefined;

  constructor(grants: readonly Grant[]) {
    this.grants = grants;
  }

  /** Whether the indexed grants for which `isIncluded` is true together allow every call that `narrowGrant` allows. */
  coversGrant(narrowGrant: Grant, isIncluded: (grant: Grant) => boolean = () => true): boolean {
    return coversGrant(this.listCoverageCandidates(narrowGrant).filter(isIncluded), narrowGrant);
  }

  /** Returns the indexed grants that each cover `narrowGrant` alone, in no particular order. */
  listCoveringGrants(narrowGrant: Grant): Grant[] {
    return this.listCoverageCandidates(narrowGrant).filter((grant) => coversGrant([grant], narrowGrant));
  }

  /** Yields each indexed grant that overlaps `grant` once, in no particular order. */
  *generateOverlappingGrants(grant: Grant): Generator<Grant> {
    const visitedGrants = new Set<Grant>();
    for (const candidate of this.generateOverlapCandidates(grant)) {
      if (visitedGrants.has(candidate)) continue;
      visitedGrants.add(candidate);
      if (doGrantsOverlap(candidate, grant)) yield candidate;
    }
  }

  private listCoverageCandidates(narrowGrant: Grant): readonly Grant[] {
    if (this.grants.length <= MAX_SCANNED_GRANTS || narrowGrant.scope.kind === 'nothing') return this.grants;
    const { byKey, byLiterals } = (this.coverageIndex ??= buildCoverageIndex(this.grants));
    const candidates = byLiterals.findCandidates(listCoveredTexts(narrowGrant));
    for (const grant of byKey.get(narrowGrant.key) ?? []) candidates.add(grant);
    return [...candidates];
  }

  private *generateOverlapCandidates(grant: Grant): Generator<Grant> {
    if (this.grants.length <= MAX_SCANNED_GRANTS) return yield* this.grants;
    const { byPrefix, bySuffix } = (this.overlapIndex ??= buildOverlapIndex(this.grants));
    for (const { prefix, suffix } of listAffixKeys(grant)) {
      const [prefixMatches, suffixMatches] = [byPrefix.findMatches(prefix), bySuffix.findMatches(suffix)];
      yield* (prefixMatches.count <= suffixMatches.count ? prefixMatches : suffixMatches).values;
    }
  }
}
