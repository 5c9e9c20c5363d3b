// Maps each cause of a host's load error to a span, help text, and the other rules that report the same cause.
import { getBasename, getDirname } from '../../core/text/paths.ts';
import { quoteText } from '../../core/text/strings.ts';
import { COPILOT_FLAGS } from '../../hosts/copilot/skills.ts';
import type { LoadError } from '../../hosts/skill-loader.ts';
import { findField, getValueSpan, isTrueValue } from '../../parsers/frontmatter/fields.ts';
import { toDoubleQuoted } from '../../parsers/frontmatter/repair.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import type { Diagnostic, DiagnosticReference } from '../diagnostic.ts';
import { listMisspellingCauses } from '../loading/misspelled-field.ts';
import type { SkillInput } from '../rule.ts';

type LoadErrorSuggestion = Pick<Diagnostic, 'help' | 'span' | 'fix' | 'sameCauseAs'>;

const toRuleReferences = (...ids: string[]): DiagnosticReference[] => ids.map((rule) => ({ rule }));
const BROKEN_FRONTMATTER = toRuleReferences('frontmatter-ignored', 'frontmatter-cut');
const NO_DESCRIPTION = [{ rule: 'missing-description' }, { rule: 'spec-description', subject: 'missing' }];
/** Only a path that matches is interpolated into a suggested shell command. */
const SHELL_SAFE = /^[\w./-]+$/;

function formatLocationHelp({ skill, revision }: SkillInput): string {
  const directory = getDirname(skill.path);
  const help = 'All four hosts read `.agents/skills/<name>/SKILL.md`.';
  if (!SHELL_SAFE.test(directory) || getBasename(directory).startsWith('.')) return `${help} Move the skill there.`;
  const canLinkAll =
    getDirname(directory) === '.claude/skills' && revision.tree.resolvePath('.agents/skills').kind === 'missing';
  const command = canLinkAll
    ? 'mkdir -p .agents && ln -s ../.claude/skills .agents/skills'
    : `mkdir -p .agents/skills && ln -s ../../${directory} .agents/skills/`;
  // If `.agents/skills` is a symlink, the new symlink would be created in its target directory.
  const isSymlink = revision.tree.findSymlinkTarget('.agents/skills') !== undefined;
  return isSymlink
    ? `${help} Move the skill there.`
    : `${help} Link ${canLinkAll ? 'your skills' : 'the skill'} there: ${quoteText(command, 400)}.`;
}

/** Formats the value of `key` as the type that the host expects, if the conversion is unambiguous. */
function formatAsExpectedType(document: SkillDocument, key: string): string | undefined {
  const value = document.data[key];
  if (COPILOT_FLAGS.includes(key)) {
    return /^(?:true|false|yes|no|on|off|[01])$/i.test(stringifyValue(value)) ? String(isTrueValue(value)) : undefined;
  }
  const { start, end } = getValueSpan(document, key);
  const rawValue = document.text.slice(start, end);
  const isStringField = ['argument-hint', 'name', 'description'].includes(key) && value !== null;
  return isStringField && /^[[{\w][^\n]*$/.test(rawValue) && !/^\w.*:\s/.test(rawValue)
    ? toDoubleQuoted(rawValue)
    : undefined;
}

function getTypeSuggestion(document: SkillDocument, key: string): LoadErrorSuggestion {
  const text = findField(document, key) && formatAsExpectedType(document, key);
  const sameCauseAs = [
    { rule: 'invalid-value', subject: key },
    { rule: 'flag-misread', subject: key },
    { rule: 'spec-value', subject: key.split('.')[0] ?? key },
    ...(key === 'description' ? NO_DESCRIPTION : []),
    ...(key === 'name' ? [{ rule: 'spec-name', subject: 'missing' }] : []),
  ];
  if (text === undefined) {
    return { help: `Give ${quoteText(key)} a value of that type, or remove the field.`, sameCauseAs };
  }
  const description = COPILOT_FLAGS.includes(key) ? `Write ${quoteText(text)}` : 'Quote the value';
  const fix = { ...getValueSpan(document, key), text, description };
  return { help: `Write ${quoteText(`${key}: ${text}`, 200)}.`, fix, sameCauseAs };
}

function getSuggestionForCause({ cause, field = '' }: LoadError, input: SkillInput): LoadErrorSuggestion {
  const nameRules = toRuleReferences('invalid-name');
  switch (cause) {
    case 'place':
      return { help: formatLocationHelp(input) };
    case 'linked-file':
      return { help: "Symlink the skill's directory, not the file." };
    case 'file-name':
      return { help: 'Rename it with `git mv`.', sameCauseAs: toRuleReferences('misnamed-file', 'misplaced-skill') };
    case 'encoding':
      return { help: 'Save the file as UTF-8.', sameCauseAs: [{ rule: 'frontmatter-ignored', subject: 'utf-16' }] };
    case 'byte-order-mark':
      return {
        help: 'Save the file as UTF-8 without one.',
        sameCauseAs: [{ rule: 'upload-rejected', subject: 'byte-order mark' }],
      };
    case 'size':
      return { help: 'Move most of it into supporting files.', sameCauseAs: toRuleReferences('file-too-large') };
    case 'delimiters':
      return {
        help: 'Put the fields between two lines that have only `---`, starting on the first line.',
        sameCauseAs: [...BROKEN_FRONTMATTER, ...(input.document.frontmatter.state === 'absent' ? NO_DESCRIPTION : [])],
      };
    case 'yaml':
      return {
        help: 'Put values with punctuation in double quotes, and remove tabs and control characters.',
        sameCauseAs: [...BROKEN_FRONTMATTER, ...toRuleReferences('invalid-yaml', 'fragile-yaml')],
      };
    case 'repeated-key':
      return {
        help: 'Merge the two into one.',
        sameCauseAs: [{ rule: 'value-misread', subject: `repeated ${field}` }],
      };
    case 'missing':
      return {
        help:
          field === 'name'
            ? "Add `name`, with the directory's name."
            : 'Add a `description` that says what the skill does and when to use it.',
        sameCauseAs: [
          ...BROKEN_FRONTMATTER,
          ...listMisspellingCauses(input.document, field),
          ...(field === 'name' ? [{ rule: 'spec-name', subject: 'missing' }] : NO_DESCRIPTION),
        ],
      };
    case 'type':
      return getTypeSuggestion(input.document, field);
    case 'length':
      return field === 'name'
        ? { help: 'Shorten the name of the skill and of its directory.', sameCauseAs: nameRules }
        : { help: 'Move some of it into the body.', sameCauseAs: [{ rule: 'spec-description', subject: 'length' }] };
    case 'characters':
      return { help: 'Name the skill and its directory with `a` to `z`, digits and hyphens.', sameCauseAs: nameRules };
  }
}

export function getLoadErrorSuggestion(loadError: LoadError, input: SkillInput): LoadErrorSuggestion {
  const [key = ''] = loadError.field?.split('.') ?? [];
  return { span: findField(input.document, key)?.valueSpan, ...getSuggestionForCause(loadError, input) };
}
