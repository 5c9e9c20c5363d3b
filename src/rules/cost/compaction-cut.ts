import { COMPACTION } from '../../core/facts/claude-code.ts';
import { formatInteger } from '../../core/text/strings.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const compactionCut: SkillRule = {
  id: 'compaction-cut',
  group: 'cost',
  scope: 'skill',
  severity: 'notice',
  summary: 'The body is over 5,000 tokens, so compaction loses its end.',
  rationale:
    'When a conversation is compacted, the host keeps the first 5,000 tokens of each skill, and 25,000 in all.',
  remediation: 'Move required instructions into the first 5,000 tokens.',
  examples: () => ({
    bad: createSkillExample('', 'Check each merged change against the changelog before you go on.\n'.repeat(400)),
    good: createSkillExample(),
  }),
  *check({ document, bodySize }) {
    const line = bodySize.compactionLine;
    if (line === null) return;
    yield {
      subject: 'body',
      size: bodySize.tokens,
      span: document.lines.getLineSpan(line),
      message: `After compaction, Claude Code keeps ${formatInteger(COMPACTION.tokensPerSkill)} of this body's estimated ${formatInteger(bodySize.tokens)} tokens, and loses what follows this line.`,
      help: 'Move required instructions above this line.',
    };
  },
};
