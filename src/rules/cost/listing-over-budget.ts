import { formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import { sortSkillsByEntryLength } from '../../hosts/claude-code/listing.ts';
import { createSkillExample, createSkillWithDescription } from '../examples.ts';
import type { ExampleFiles, ListingRule } from '../rule.ts';

const createLowBudgetSettings = (): ExampleFiles => ({
  '.claude/settings.json': '{ "skillListingBudgetFraction": 0.0022 }\n',
});

export const listingOverBudget: ListingRule = {
  id: 'listing-over-budget',
  group: 'cost',
  scope: 'listing',
  severity: 'warning',
  summary: 'The listing is over its budget, so the host drops descriptions.',
  rationale:
    'A skill whose description does not fit is listed by name alone, and the model can hardly tell when to use it.',
  remediation:
    'Shorten descriptions, make rarely used skills manual, or raise `skillListingBudgetFraction` in `.claude/settings.json`.',
  examples: () => ({
    bad: { ...createLowBudgetSettings(), ...createSkillWithDescription('Writes release notes. '.repeat(20).trim()) },
    good: { ...createLowBudgetSettings(), ...createSkillExample() },
  }),
  *check(listing) {
    const { dropped, used, budget } = listing;
    if (dropped.length === 0) return;
    yield {
      subject: 'listing',
      size: used - budget,
      files: [...dropped.map(({ file }) => file), ...sortSkillsByEntryLength(listing)],
      field: 'description',
      message: `The skill listing needs ${formatInteger(used)} characters and has ${formatInteger(budget)}, so Claude Code drops the description${dropped.length > 1 ? 's' : ''} of ${formatList(dropped.map(({ loadPath }) => quoteText(loadPath.name)))}.`,
      help: 'Shorten descriptions, set `disable-model-invocation: true` on skills that only people invoke, or raise `skillListingBudgetFraction`.',
    };
  },
};
