import { detectLineEnding } from '../../core/text/lines.ts';
import { getBasename, getDirname } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { hasUnreadFields } from '../../parsers/frontmatter/delimiters.ts';
import { findField, getStringField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import { markFixUnsafe } from '../diagnostic.ts';
import { createSkillExample, createSkillWithName, EXAMPLE_DIRECTORY } from '../examples.ts';
import { formatYamlValue } from '../field-edits.ts';
import { findSkillNameError } from '../loading/invalid-name.ts';
import { listMisspellingCauses } from '../loading/misspelled-field.ts';
import type { SkillRule } from '../rule.ts';
import { formatRejectingHosts, STRICT_VALIDATORS } from './host-messages.ts';

export const specName: SkillRule = {
  id: 'spec-name',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: "The `name` is missing, or is not the directory's name.",
  rationale: 'Claude Code uses the directory name, but the Agent Skills standard requires a `name` that equals it.',
  remediation: "Set `name` to the directory's name.",
  examples: () => ({
    bad: createSkillWithName('changelog', `${EXAMPLE_DIRECTORY}/SKILL.md`),
    good: createSkillExample(),
  }),
  *check(input) {
    const { skill, document } = input;
    const name = getStringField(document, 'name');
    const directoryNames = [skill.loadPath.name, getBasename(getDirname(skill.path))].map((directoryName) =>
      directoryName.normalize('NFKC'),
    );
    const [directoryName = ''] = directoryNames;
    if (
      (name !== undefined && (directoryName === '' || directoryNames.includes(name.normalize('NFKC')))) ||
      hasUnreadFields(document)
    ) {
      return;
    }

    const isDirectoryNameValid = directoryName !== '' && !findSkillNameError(directoryName);
    const line = `name: ${formatYamlValue(directoryName)}`;
    const help = isDirectoryNameValid
      ? `Write ${quoteText(line)}.`
      : 'Give the skill and its directory one name, in lower case with hyphens.';
    const field = findField(document, 'name');
    if (name === undefined) {
      const { state, block } = document.frontmatter;
      const edit = {
        start: block.start,
        end: block.start,
        text: line + detectLineEnding(document.text),
        description: 'Add the name',
      };
      const fix =
        isDirectoryNameValid && !field && listMisspellingCauses(document, 'name').length === 0 && state !== 'absent'
          ? edit
          : undefined;
      yield {
        subject: 'missing',
        sameCauseAs: state === 'absent' ? [{ rule: 'missing-description' }] : listMisspellingCauses(document, 'name'),
        span: field?.keySpan,
        message: `The skill has no \`name\`, so ${STRICT_VALIDATORS} reject it. ${formatRejectingHosts(input, ({ field, cause }) => field === 'name' || cause === 'delimiters')}`,
        help,
        fix,
      };
      return;
    }
    const edit =
      isDirectoryNameValid && field && !findSkillNameError(name)
        ? { ...field.valueSpan, text: formatYamlValue(directoryName), description: "Use the directory's name" }
        : undefined;
    yield {
      subject: 'folder',
      sameCauseAs: [{ rule: 'invalid-name' }],
      span: getValueSpan(document, 'name'),
      message: `The name ${quoteText(name)} differs from the directory's, ${quoteText(directoryName)}, so the Agent Skills validator rejects the skill. Claude Code calls it by its directory, and the other hosts by this name.`,
      help,
      // Unsafe, because users may invoke the skill by its old name.
      fix: markFixUnsafe(edit),
    };
  },
};
