import { isRecord } from '../../core/collections.ts';
import { countCodePoints, STANDARD_LIMITS } from '../../core/facts/agent-skills.ts';
import { formatInteger, formatList, quoteText } from '../../core/text/strings.ts';
import { createValueLocator, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { formatRejectingHosts } from './host-messages.ts';

export const specValue: SkillRule = {
  id: 'spec-value',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  summary: '`compatibility` is not text of up to 500 characters, or `metadata` is not a map of strings.',
  rationale: 'The Agent Skills standard fixes both shapes, and Codex rejects a skill whose `metadata` is not a map.',
  remediation: 'Shorten `compatibility`, and put each `metadata` value in quotes.',
  examples: () => ({
    bad: createSkillExample('metadata:\n  version: 1.10'),
    good: createSkillExample('metadata:\n  version: "1.10"'),
  }),
  *check(input) {
    const { document } = input;
    const formatHostSummary = (key: string): string =>
      formatRejectingHosts(input, ({ field = '' }) => field.startsWith(key));
    const { compatibility, metadata } = document.data;
    const size = typeof compatibility === 'string' ? countCodePoints(compatibility) : 0;
    if (compatibility !== undefined && (size === 0 || size > STANDARD_LIMITS.compatibility)) {
      yield {
        subject: 'compatibility',
        size,
        span: getValueSpan(document, 'compatibility'),
        message: `The Agent Skills standard requires \`compatibility\` to be text of 1 to ${STANDARD_LIMITS.compatibility} characters${size ? `, not ${formatInteger(size)}` : ''}. ${formatHostSummary('compatibility')}`,
        help: 'Name what the skill needs in a sentence.',
      };
    }
    if (metadata === undefined || metadata === null) return;
    const nonStringKeys = isRecord(metadata)
      ? Object.keys(metadata).filter((key) => typeof metadata[key] !== 'string')
      : undefined;
    if (nonStringKeys?.length === 0) return;
    yield {
      subject: 'metadata',
      span: nonStringKeys?.[0]
        ? createValueLocator(document, 'metadata')(nonStringKeys[0])
        : getValueSpan(document, 'metadata'),
      message: `The Agent Skills standard requires \`metadata\` to be a map of strings${nonStringKeys ? `, but ${formatList(nonStringKeys.map((key) => quoteText(key)))} ${nonStringKeys.length > 1 ? 'are not strings' : 'is not a string'}` : ''}. ${formatHostSummary('metadata')}`,
      help: 'Write each entry as `key: "text"` on a line of its own.',
    };
  },
};
