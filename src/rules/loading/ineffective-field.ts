import { quoteText } from '../../core/text/strings.ts';
import { listSkillHookErrors } from '../../hosts/claude-code/frontmatter-hooks.ts';
import {
  allowsModelInvocation,
  allowsUserInvocation,
  findField,
  getPathPatterns,
  getStringField,
} from '../../parsers/frontmatter/fields.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

export const ineffectiveField: SkillRule = {
  id: 'ineffective-field',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  summary: 'A field has no effect, or makes the skill impossible to invoke.',
  rationale:
    '`agent` and `background` apply only with `context: fork`. Hooks with the wrong structure never run. A command file ignores `paths`. In settings, plugins and agents, the rule also reports unknown events, matchers that match nothing, and keys that Claude Code does not read there.',
  remediation: 'Add the field that it depends on, or fix its structure.',
  examples: () => ({
    bad: createSkillExample('agent: Explore'),
    good: createSkillExample('context: fork\nagent: Explore'),
  }),
  *check({ skill, document }) {
    const createDiagnostic = (key: string, message: string, help: string): Diagnostic => ({
      subject: key,
      span: findField(document, key)?.keySpan,
      message,
      help,
    });
    for (const key of ['agent', 'background']) {
      if (getStringField(document, key) === undefined || document.data.context === 'fork') continue;
      yield createDiagnostic(
        key,
        `Claude Code ignores ${quoteText(key)} without \`context: fork\`.`,
        'Add `context: fork` to run the skill in a subagent.',
      );
    }
    if (!allowsModelInvocation(document) && !allowsUserInvocation(document)) {
      yield createDiagnostic(
        'user-invocable',
        'Neither the model nor the user can invoke this skill.',
        'Set `user-invocable: true`, so that the user can invoke it with its `/` command.',
      );
    }
    if (skill.loadPath.kind === 'command' && getPathPatterns(document).length > 0) {
      yield createDiagnostic(
        'paths',
        'Claude Code ignores `paths` in a command file.',
        'Move it to `.claude/skills` as a skill, or remove the field.',
      );
    }
    yield* listSkillHookErrors(document, 'ineffective-field');
  },
};
