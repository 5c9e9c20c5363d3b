import { RunError } from '../core/errors.ts';
import { formatDidYouMean } from '../core/text/closest-match.ts';
import { quoteText } from '../core/text/strings.ts';
import { RULES } from '../rules/index.ts';
import type { Rule } from '../rules/rule.ts';

export function resolveRuleById(id: string): Rule {
  const rule = RULES.find((candidate) => candidate.id === id);
  if (rule) return rule;
  const ruleIds = RULES.map((candidate) => candidate.id);
  throw new RunError(
    `There is no rule ${quoteText(id)}.${formatDidYouMean(id, ruleIds) || ' `skillvet explain` lists them.'}`,
  );
}
