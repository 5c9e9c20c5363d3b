import { listExampleSections } from '../reporters/examples.ts';
import { alignColumns, type StyledCell } from '../reporters/terminal/columns.ts';
import { SEVERITY_STYLE, styleMessage, type TextStyler } from '../reporters/terminal/style.ts';
import { RULES } from '../rules/index.ts';
import type { Rule } from '../rules/rule.ts';
import { resolveRuleById } from './rule-lookup.ts';

function explainRule(rule: Rule, styleText: TextStyler): string {
  const examples = listExampleSections(rule).map(({ title, files }) =>
    [
      styleText(title, 'bold'),
      ...files.map(({ path, text }) => `  ${styleText(path, 'dim')}\n${text.replace(/^/gm, '    ')}`),
    ].join('\n'),
  );
  const title = `${styleText(rule.id, 'bold')} (${styleText(rule.severity, SEVERITY_STYLE[rule.severity])} by default${rule.fixable ? ', offers fixes' : ''})`;
  const paragraphs = [rule.summary, rule.rationale, rule.remediation].map((text) => styleMessage(text, styleText));
  return `${[title, ...paragraphs, ...examples].join('\n\n')}\n`;
}

/** Explains the rules in `ruleIds`, or lists all rules if it is empty. */
export function explainRules(ruleIds: readonly string[], styleText: TextStyler): string {
  if (ruleIds.length === 0) {
    const rows = RULES.map(({ id, severity, summary }): StyledCell[] => [
      [id, 'bold'],
      [severity, SEVERITY_STYLE[severity]],
      summary,
    ]);
    return `${alignColumns(rows, styleText).join('\n')}\n`;
  }
  return ruleIds.map((id) => explainRule(resolveRuleById(id), styleText)).join('\n');
}
