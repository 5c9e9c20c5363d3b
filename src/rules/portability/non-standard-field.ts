import { STANDARD_FIELDS } from '../../core/facts/agent-skills.ts';
import { CLAUDE_FIELDS } from '../../core/facts/claude-code.ts';
import { quoteText } from '../../core/text/strings.ts';
import { type HostCompatibility, SKILL_LOADERS } from '../../hosts/compatibility.ts';
import { OTHER_HOST_IDS } from '../../hosts/skill-loader.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillExample } from '../examples.ts';
import { createFieldDeletionFix, createMetadataMoveFix, listMovableFields } from '../field-edits.ts';
import { findIntendedField } from '../loading/misspelled-field.ts';
import type { SkillRule } from '../rule.ts';
import { formatHostsWithVerb, STRICT_VALIDATORS } from './host-messages.ts';
import { isRestrictingField } from './restricting-fields.ts';

const DISABLE_PORTABILITY_HELP = 'If your skills are only for Claude Code, set `portability: off`.';

/** Matches the notations of each flag's default value. */
const DEFAULT_VALUE_PATTERNS = new Map([
  ['user-invocable', /^(?:true|yes|on|1)$/i],
  ['disable-model-invocation', /^(?:false|no|off|0)$/i],
]);

export const listNonStandardFields = ({ data }: SkillDocument): string[] =>
  Object.keys(data).filter((key) => !STANDARD_FIELDS.has(key));

/** Describes, as a clause, how the other hosts handle the field `key`. */
function describeOtherHostSupport(key: string, verdicts: readonly HostCompatibility[]): string {
  const supportingHosts = OTHER_HOST_IDS.filter((host) => SKILL_LOADERS[host].supportedFields.includes(key));
  if (supportingHosts.length > 0) {
    return `${formatHostsWithVerb(supportingHosts, 'reads', 'read')} it, and the other hosts ignore it`;
  }
  const allHostsLoad = verdicts.every(({ loadErrors }) => loadErrors.length === 0);
  return allHostsLoad ? 'the other hosts load the skill and ignore it' : 'the other hosts ignore it';
}

function getFieldSuggestion(
  document: SkillDocument,
  key: string,
): Pick<Diagnostic, 'help' | 'resolution' | 'fix' | 'sameCauseAs'> {
  if (DEFAULT_VALUE_PATTERNS.get(key)?.test(stringifyValue(document.data[key]))) {
    return { help: 'Delete it: this value is the default.', fix: createFieldDeletionFix(document, key) };
  }
  // A fork may or may not have fewer tools.
  if (key !== 'context' && isRestrictingField(document, key)) {
    return { help: `Keep it: it restricts the skill in Claude Code. ${DISABLE_PORTABILITY_HELP}`, resolution: 'keep' };
  }
  if (CLAUDE_FIELDS.has(key)) {
    return { help: `Remove it if the skill does not need it. ${DISABLE_PORTABILITY_HELP}`, resolution: 'keep' };
  }
  const intendedKey = findIntendedField(key);
  if (intendedKey === undefined || intendedKey in document.data) return { help: 'Move it under `metadata`, as text.' };
  return { help: `Did you mean ${quoteText(intendedKey)}?`, sameCauseAs: [{ rule: 'misspelled-field', subject: key }] };
}

export const nonStandardField: SkillRule = {
  id: 'non-standard-field',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: "A key is not one of the Agent Skills standard's six.",
  rationale:
    'The Agent Skills standard allows `name`, `description`, `license`, `compatibility`, `metadata` and `allowed-tools`. Its validator and claude.ai reject a skill with any other key. Codex, Gemini, Copilot and OpenCode load the skill, and ignore nearly all such keys.',
  remediation:
    "Move your own keys under `metadata`, and delete a flag that has its default value. Keep Claude Code's fields where you rely on them, and set `portability: off` if the skills are only for Claude Code.",
  examples: () => ({
    bad: createSkillExample('version: "1.0"'),
    good: createSkillExample('metadata:\n  version: "1.0"'),
  }),
  *check({ document, hosts }) {
    const keys = listNonStandardFields(document);
    if (keys.length === 0) return;
    const spans = new Map(document.frontmatter.fields.map(({ key, keySpan }) => [key, keySpan]));
    const movableFields = listMovableFields(document);
    const moveFix = createMetadataMoveFix(document, movableFields);
    for (const key of keys) {
      yield {
        subject: key,
        span: spans.get(key),
        message: `${STRICT_VALIDATORS} reject ${quoteText(key)}; ${describeOtherHostSupport(key, hosts)}.`,
        fix: movableFields.some((field) => field.key === key) ? moveFix : undefined,
        ...getFieldSuggestion(document, key),
      };
    }
  },
};
