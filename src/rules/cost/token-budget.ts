import { formatInteger } from '../../core/text/strings.ts';
import { countAttachedTokens } from '../../artifacts/resources.ts';
import { getActiveCapabilities } from '../../hosts/capability.ts';
import { estimateListingTokens, sortSkillsByEntryLength } from '../../hosts/claude-code/listing.ts';
import { getLineAtTokenCount } from '../../parsers/body-size.ts';
import { createConfigFile, createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const LONG_BODY = 'Check each change against the changelog.\n'.repeat(20);

export const tokenBudget: SkillRule = {
  id: 'token-budget',
  group: 'cost',
  scope: 'skill',
  severity: 'error',
  summary:
    "A body with its `@` files is over `tokens.max-body`, or a `.claude` directory's listing is over `tokens.max-listing`.",
  rationale: 'The team has set a budget. A skill that is already over it may shrink, but not grow.',
  remediation:
    'Move reference material into supporting files, shorten descriptions, or make rarely used skills manual.',
  examples: () => ({
    bad: { ...createConfigFile('tokens: { max-body: 100 }'), ...createSkillExample('', LONG_BODY) },
    good: { ...createConfigFile('tokens: { max-body: 100 }'), ...createSkillExample() },
  }),
  *check({ skill, document, bodySize, resources }, { maxBodyTokens }) {
    if (maxBodyTokens === undefined) return;
    const attachmentTokenCount = countAttachedTokens(resources);
    const size = bodySize.tokens + attachmentTokenCount;
    if (size <= maxBodyTokens) return;
    const isBodyOverBudget = bodySize.tokens > maxBodyTokens;
    const attachmentNote =
      attachmentTokenCount > 0 ? `, ${formatInteger(attachmentTokenCount)} of them in \`@\` files` : '';
    yield {
      subject: 'max-body',
      size,
      span: isBodyOverBudget
        ? document.lines.getLineSpan(getLineAtTokenCount(document, maxBodyTokens))
        : getActiveCapabilities(skill, 'attachment')[0]?.span,
      message: `Each use costs about ${formatInteger(size)} tokens${attachmentNote}. The budget is ${formatInteger(maxBodyTokens)}.`,
      help: isBodyOverBudget
        ? 'Move reference material into supporting files, which cost tokens only when Claude reads them.'
        : 'An `@` file is sent in full on each use. Link to it instead, so that Claude reads it only when needed.',
    };
  },
  *checkListing(listing, { maxListingTokens }) {
    const size = maxListingTokens === undefined ? 0 : estimateListingTokens(listing);
    if (maxListingTokens === undefined || size <= maxListingTokens) return;
    yield {
      subject: 'max-listing',
      size,
      files: sortSkillsByEntryLength(listing),
      field: 'description',
      message: `The skill listing is an estimated ${formatInteger(size)} tokens in every conversation, over the budget of ${formatInteger(maxListingTokens)}.`,
      help: 'Shorten descriptions, or set `disable-model-invocation: true` on skills that only people invoke.',
    };
  },
};
