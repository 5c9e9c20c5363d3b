import { quoteText } from '../../core/text/strings.ts';
import { isSubjectToStandard } from '../../artifacts/artifact.ts';
import { isLoaded } from '../../hosts/revision.ts';
import { hasUnreadFields } from '../../parsers/frontmatter/delimiters.ts';
import { allowsModelInvocation, findField, getStringField } from '../../parsers/frontmatter/fields.ts';
import { createSkillExample, createSkillFile, formatSkillText } from '../examples.ts';
import { formatRejectingHosts } from '../portability/host-messages.ts';
import type { SkillRule } from '../rule.ts';
import { listMisspellingCauses } from './misspelled-field.ts';

export const missingDescription: SkillRule = {
  id: 'missing-description',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  violatesStandard: true,
  summary: "A skill that the model may invoke, or a plugin's agent, has no description.",
  rationale:
    "The model picks skills by their descriptions. Without one, Claude Code and Copilot list the body's first line instead, Codex and Gemini do not load the skill, and OpenCode hides it from the model.",
  remediation: 'Add a `description` that says what the skill does and when to use it.',
  examples: () => ({ bad: createSkillFile(formatSkillText('name: notes')), good: createSkillExample() }),
  *check(input) {
    const { skill, document } = input;
    if (!isSubjectToStandard(skill) || !allowsModelInvocation(document)) return;
    if (getStringField(document, 'description') !== undefined || hasUnreadFields(document)) return;
    const value = document.data.description;
    const isCollection = typeof value === 'object' && value !== null;
    const cause = isCollection
      ? `YAML reads the description as a ${Array.isArray(value) ? 'list' : 'map'}`
      : 'The skill has no description';
    const effect = isLoaded(skill.file)
      ? `Claude Code lists it as ${quoteText(document.description ?? 'Skill')}`
      : 'the model cannot tell when to use it';
    const hostSummary = formatRejectingHosts(
      input,
      ({ field, cause }) => field === 'description' || cause === 'delimiters',
    );
    const addFieldHelp =
      document.frontmatter.state === 'absent'
        ? 'Start the file with a `name` and a `description`, between two lines of `---`.'
        : 'Add `description:` to the frontmatter.';
    yield {
      subject: 'description',
      sameCauseAs: [
        { rule: 'invalid-value', subject: 'description' },
        ...listMisspellingCauses(document, 'description'),
      ],
      span: findField(document, 'description')?.keySpan,
      message: `${cause}, so ${effect}. ${hostSummary}`,
      help: isCollection
        ? 'Put the description in double quotes.'
        : `${addFieldHelp} Say what the skill does and when to use it.`,
    };
  },
};
