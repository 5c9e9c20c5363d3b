import { quoteText } from '../../core/text/strings.ts';
import type { ListingMember } from '../../hosts/claude-code/listing.ts';
import { parseHeader } from '../../parsers/header.ts';
import { createSkillWithName, formatSkillText } from '../examples.ts';
import type { ListingRule } from '../rule.ts';

/** Articles, spacing and punctuation, except the characters that distinguish `C`, `C++` and `C#`. */
const INSIGNIFICANT_TEXT = /\b(?:an?|the) (?=\w)|\.(?!\d)|[ !"'(),:;?`*_–—‘’“”。、，-]/g;

/**
 * Normalizes the description in the listing `entry`. Returns '' if the skill has no description or it is not listed.
 */
function normalizeDescription({ file, entry }: ListingMember): string {
  const start = entry?.indexOf(': ') ?? -1;
  if (!entry || start < 0 || typeof parseHeader(file.bytes).data.description !== 'string') return '';
  return entry.slice(start).toLowerCase().replace(INSIGNIFICANT_TEXT, '');
}

export const descriptionCollision: ListingRule = {
  id: 'description-collision',
  group: 'loading',
  scope: 'listing',
  severity: 'warning',
  summary: 'Two listed skills have the same description.',
  rationale:
    'The model chooses a skill by its description, so it may use the wrong one. Differences in case, punctuation and articles do not count.',
  remediation: 'Say in each description when to use that skill and not the other.',
  examples: () => ({
    bad: { ...createSkillWithName('notes'), ...createSkillWithName('changes') },
    good: {
      ...createSkillWithName('notes'),
      '.claude/skills/changes/SKILL.md': formatSkillText('name: changes\ndescription: Updates the changelog.'),
    },
  }),
  *check({ members }) {
    for (const [description, [first, ...duplicates]] of Map.groupBy(members.values(), normalizeDescription)) {
      if (description === '') continue;
      for (const { file, loadPath } of duplicates) {
        yield {
          subject: loadPath.name,
          files: [file, first.file],
          field: 'description',
          message: `${quoteText(loadPath.name)} and ${quoteText(first.loadPath.name)} have the same description, so the model may use the wrong one.`,
          help: 'Say in each description when to use that skill and not the other, or remove one of the skills.',
        };
      }
    }
  },
};
