import { countCodePoints, STANDARD_LIMITS } from '../../core/facts/agent-skills.ts';
import { quoteText } from '../../core/text/strings.ts';
import { isSubjectToStandard } from '../../artifacts/artifact.ts';
import { findField, getStringField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { markFixUnsafe } from '../diagnostic.ts';
import { createSkillExample, createSkillWithName, EXAMPLE_DIRECTORY } from '../examples.ts';
import { formatYamlValue } from '../field-edits.ts';
import { formatRejectingHosts, getPortabilityOverride, STRICT_VALIDATORS } from '../portability/host-messages.ts';
import type { SkillRule } from '../rule.ts';

/** Returns how `rawName` violates the standard, as a verb phrase, or undefined if it is valid. */
export function findSkillNameError(rawName: string): string | undefined {
  const name = rawName.normalize('NFKC');
  if (countCodePoints(name) > STANDARD_LIMITS.name) return `is longer than ${STANDARD_LIMITS.name} characters`;
  if (name !== name.toLowerCase()) return 'has upper-case letters';
  const invalidCharacter = /[^a-z\d-]/.test(name) ? /[^\p{L}\p{M}\p{N}-]/u.exec(name)?.[0] : undefined;
  if (invalidCharacter !== undefined) {
    return `contains ${invalidCharacter === ' ' ? 'a space' : quoteText(invalidCharacter)}`;
  }
  return /^-|--|-$/.test(name) ? 'starts or ends with a hyphen, or has two in a row' : undefined;
}

export const invalidName: SkillRule = {
  id: 'invalid-name',
  group: 'loading',
  scope: 'skill',
  severity: 'error',
  fixable: true,
  violatesStandard: true,
  summary: 'The `name` is not lower-case letters, digits and single hyphens, or is over 64 characters.',
  rationale:
    "Claude Code loads the skill under the name of its directory, but the Agent Skills standard and claude.ai reject it, and Copilot rejects some such names. With `portability: off`, only skills in other hosts' directories are reported.",
  remediation: 'Name the skill and its directory alike, in lower case with hyphens.',
  examples: () => ({
    bad: createSkillWithName('Release Notes', `${EXAMPLE_DIRECTORY}/SKILL.md`),
    good: createSkillExample(),
  }),
  *check(input, config) {
    const { skill, document } = input;
    const name = isSubjectToStandard(skill) ? getStringField(document, 'name') : undefined;
    const nameError = name && findSkillNameError(name);
    if (!name || !nameError) return;
    const directoryName = skill.loadPath.name;
    const isDirectoryNameValid = directoryName !== '' && !findSkillNameError(directoryName);
    const slug = (directoryName || name)
      .replace(/([a-z])([A-Z])/g, '$1-$2')
      .toLowerCase()
      .split(/[^\p{L}\p{M}\p{N}]+/u)
      .filter(Boolean)
      .join('-');
    const span = getValueSpan(document, 'name');
    const edit =
      isDirectoryNameValid && findField(document, 'name')
        ? { ...span, text: formatYamlValue(directoryName), description: "Use the directory's name" }
        : undefined;
    yield {
      subject: 'name',
      span,
      message: `The name ${quoteText(name)} ${nameError}, so ${STRICT_VALIDATORS} reject the skill. ${formatRejectingHosts(input, ({ field }) => field === 'name')}`,
      ...getPortabilityOverride(skill, config),
      help: isDirectoryNameValid
        ? `Write ${quoteText(`name: ${directoryName}`)}.`
        : `Give the skill and its directory a name such as ${quoteText(slug.slice(0, STANDARD_LIMITS.name).replace(/-$/, '') || 'my-skill')}.`,
      // Unsafe, because users may invoke the skill by its old name.
      fix: markFixUnsafe(edit),
    };
  },
};
