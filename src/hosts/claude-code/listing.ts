// The skill listing that Claude Code sends with every conversation.
import { sumValues } from '../../core/collections.ts';
import { CORE_COMMANDS, LISTING } from '../../core/facts/claude-code.ts';
import { compareText } from '../../core/text/strings.ts';
import { getDisplayWidth } from '../../core/text/width.ts';
import { estimateTokens } from '../../core/tokens/estimate.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import { parseHeader } from '../../parsers/header.ts';
import type { LoadPath } from '../discovered-file.ts';
import { getArtifactKind, isLoaded, isSkillFile, type ReviewedFile, type Revision } from '../revision.ts';
import { DEFAULT_LISTING_SETTINGS, type ListingSettings } from './settings.ts';
import { getSkillAvailability, type SkillAvailability } from './skill-file.ts';

/** Any run of whitespace or control characters, except a single space. */
const COLLAPSIBLE_WHITESPACE = /(?:\s|[^ -~\xA0-\uFFFF]){2,}|[^\S ]|[^ -~\xA0-\uFFFF]/g;

/** Returns the description and `when_to_use`, escaped but not truncated (cost-entry-*). */
export function formatListingDescription(file: ReviewedFile): string {
  const { description, data } = parseHeader(file.bytes);
  const whenToUse = stringifyValue(data.when_to_use ?? '');
  const text = whenToUse === '' ? description : `${description ?? 'Skill'} - ${whenToUse}`;
  if (text === undefined) return getArtifactKind(file) === 'skill' ? 'Skill' : 'Custom command';
  return text.replace(COLLAPSIBLE_WHITESPACE, ' ').replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/**
 * Returns the listing entry of a loaded skill under `label`, truncated to `maxChars`, or null if the skill is not
 * listed.
 */
export function formatListingEntry(
  file: ReviewedFile,
  { isModelInvocable, isPathConditional }: SkillAvailability,
  label: string,
  maxChars: number = LISTING.maxDescription,
): string | null {
  if (!isModelInvocable || isPathConditional) return null;
  const text = formatListingDescription(file);
  return `- ${label}: ${text.length > maxChars ? `${text.slice(0, maxChars - 1)}…` : text}`;
}

export const estimateEntryTokens = (entry: string | null): number =>
  entry === null ? 0 : estimateTokens(Buffer.from(entry));

export interface ListingMember {
  file: ReviewedFile;
  loadPath: LoadPath;
  /** The `name` field, if it registers a second command. */
  alias: string | undefined;
  /** Null if the skill is not listed. */
  entry: string | null;
}

export interface Listing {
  project: string;
  /** In listing order. */
  members: Map<ReviewedFile, ListingMember>;
  /** The characters available after subtracting the bundled skills. */
  budget: number;
  used: number;
  /** The members listed by name only, because their descriptions exceed the budget. */
  dropped: ListingMember[];
}

type LoadedSkill = Pick<ListingMember, 'file' | 'loadPath'>;

const VALID_COMMAND_NAME = /^[\p{L}\p{M}\p{N}_.:-]+$/u;

function findSkillAlias({ file, loadPath }: LoadedSkill): string | undefined {
  const name = loadPath.kind === 'skill' ? stringifyValue(parseHeader(file.bytes).data.name ?? '') : '';
  // A plugin skill's alias has the plugin prefix (plugin-other-name).
  const { prefix = '' } = loadPath;
  return prefix + name !== loadPath.name && VALID_COMMAND_NAME.test(name) ? prefix + name : undefined;
}

/** Skills sort before commands. If two members have the same name, only the first gets an entry. */
function buildListingMembers(
  loadedSkills: LoadedSkill[],
  settings: ListingSettings,
  revision: Revision,
): Listing['members'] {
  loadedSkills.sort(
    (a, b) => compareText(b.loadPath.kind, a.loadPath.kind) || compareText(a.loadPath.name, b.loadPath.name),
  );
  const directoryNames = new Set(loadedSkills.map(({ loadPath }) => loadPath.name));
  const usedNames = new Set<string>();
  const members: Listing['members'] = new Map();
  for (const { file, loadPath } of loadedSkills) {
    // A file with several load paths is listed once.
    if (members.has(file)) continue;
    const alias = findSkillAlias({ file, loadPath });
    const showsAlias =
      alias !== undefined && !usedNames.has(alias) && !directoryNames.has(alias) && !CORE_COMMANDS.has(alias);
    const label = showsAlias ? `${loadPath.name} (${alias})` : loadPath.name;
    const fullEntry = usedNames.has(loadPath.name)
      ? null
      : formatListingEntry(file, getSkillAvailability(file, revision), label, settings.maxDescription);
    const entry = fullEntry && settings.overrides[loadPath.name] === 'name-only' ? `- ${loadPath.name}` : fullEntry;
    members.set(file, { file, loadPath, alias, entry });
    usedNames.add(loadPath.name);
    if (showsAlias) usedNames.add(alias);
  }
  return members;
}

/** Every name is listed; each full description is then added if it fits. The budget is measured in terminal columns. */
function applyListingBudget(
  members: ListingMember[],
  settings: ListingSettings,
): Pick<Listing, 'budget' | 'used' | 'dropped'> {
  const bundledChars = settings.bundledSkills ? LISTING.bundledChars : LISTING.remainingBundledChars;
  const budget = Math.max(0, Math.floor(LISTING.contextChars * settings.budgetFraction) - bundledChars);
  const costs = members.flatMap((member) =>
    member.entry === null
      ? []
      : {
          member,
          fullWidth: getDisplayWidth(member.entry) + 1,
          nameWidth: getDisplayWidth(`- ${member.loadPath.name}`) + 1,
        },
  );
  const evictableChars = settings.bundledSkills && budget > 0 ? LISTING.evictableBundledChars : 0;
  let remainingBudget = budget + evictableChars - sumValues(costs, ({ nameWidth }) => nameWidth);
  const dropped: ListingMember[] = [];
  for (const { member, fullWidth, nameWidth } of costs) {
    if (fullWidth - nameWidth <= remainingBudget) remainingBudget -= fullWidth - nameWidth;
    else if (fullWidth > nameWidth) dropped.push(member);
  }
  return { budget, used: sumValues(costs, ({ fullWidth }) => fullWidth), dropped };
}

/** Returns the listings keyed by project root. */
export function buildListings(revision: Revision): Map<string, Listing> {
  const loadedSkills = revision.files
    .filter((file) => isSkillFile(file) && isLoaded(file))
    .flatMap((file) =>
      file.loadPaths.filter(({ placement }) => placement === 'loaded').map((loadPath) => ({ file, loadPath })),
    );
  const listings = new Map<string, Listing>();
  for (const [project, projectSkills] of Map.groupBy(loadedSkills, ({ loadPath }) => loadPath.project)) {
    const settings = revision.settings.get(project) ?? DEFAULT_LISTING_SETTINGS;
    const members = buildListingMembers(projectSkills, settings, revision);
    listings.set(project, { project, members, ...applyListingBudget([...members.values()], settings) });
  }
  return listings;
}

/** Returns the entry of `file` in its project's listing, or null if it is not listed. */
export const findListingEntry = (file: ReviewedFile, listings: ReadonlyMap<string, Listing>): string | null =>
  listings.get(file.loadPaths[0].project)?.members.get(file)?.entry ?? null;

export const estimateListingTokens = ({ members }: Listing): number =>
  sumValues([...members.values()], ({ entry }) => estimateEntryTokens(entry));

/** The listed skills, longest entry first. */
export const sortSkillsByEntryLength = ({ members }: Listing): ReviewedFile[] =>
  [...members.values()]
    .flatMap(({ file, entry }) => (entry === null ? [] : { file, size: entry.length }))
    .sort((a, b) => b.size - a.size)
    .map(({ file }) => file);
