// Codex CLI 0.177.4, measured in January 2027. Ids in brackets are recordings in probe/recordings/other-hosts.json.
import { isUtf8 } from 'node:buffer';
import { isRecord } from '../../core/collections.ts';
import { countCodePoints } from '../../core/facts/agent-skills.ts';
import { SKILL_DIRECTORIES } from '../../core/facts/hosts.ts';
import { toDoubleQuoted } from '../../parsers/frontmatter/repair.ts';
import { stringifyValue } from '../../parsers/frontmatter/yaml.ts';
import {
  collectLoadErrors,
  createDuplicateKeyError,
  createFailedLoadResult,
  createFieldTypeError,
  createLengthError,
  createMissingFieldError,
  INVALID_YAML_ERROR,
  MISSING_DELIMITERS_ERROR,
} from '../load-errors.ts';
import type { SkillLoader, HostInput, LoadError } from '../skill-loader.ts';
import { extractFrontmatterBlock, parseLibyamlDocument, type StrictYaml } from '../strict-yaml.ts';

/** Relative to the skill directory. */
export const CODEX_SETTINGS = 'agents/openai.yaml';

const MAX_NAME_LENGTH = 64;
/** Both delimiters may be indented (block-space-above, dashes-in-block). */
const DELIMITERS = { opener: /^[^\S\n\uFEFF]*---[^\S\n]*\n/, closer: /\n[^\S\n]*---[^\S\n]*(?:\n|$)/g };
/** Codex ignores all other keys, even duplicated ones (yaml-duplicate-other). */
const PARSED_KEYS = ['name', 'description', 'metadata', 'metadata.short-description'];

const KEY_AND_VALUE = /^(( *)[^:]+:\s+)(\S.*)/;
const COMMENT = /(?:^|\s)#.*/;

/**
 * Quotes values, at any depth, that contain a colon or that start with an indicator character and do not parse
 * (yaml-colon-nested).
 */
function repairYaml(source: string, skill: HostInput): string {
  let blockScalarIndent = Infinity;
  const repairLine = (line: string): string => {
    if (line.trim() === '' || line.search(/[^ ]/) > blockScalarIndent) return line;
    const [, keyPrefix = '', indent = '', rawValue = ''] = KEY_AND_VALUE.exec(line) ?? [];
    const value = rawValue.replace(COMMENT, '').trimEnd();
    blockScalarIndent = /^[|>]/.test(value) ? indent.length : Infinity;
    if (/^[|>"']/.test(value)) return line;
    const needsQuotes = /:\s/.test(value) || (/^[[{@`]/.test(value) && !parseLibyamlDocument(value, skill));
    return needsQuotes ? keyPrefix + toDoubleQuoted(value) : line;
  };
  return source.split('\n').map(repairLine).join('\n');
}

const isCollection = (value: unknown): boolean => typeof value === 'object' && value !== null;

/** Numbers and booleans are accepted as strings (name-boolean). */
const checkScalar = (field: string, value: unknown): LoadError | false =>
  isCollection(value) && createFieldTypeError(field, value);

function checkFields(yaml: StrictYaml | undefined, directoryName: string): LoadError[] {
  if (!yaml) return [INVALID_YAML_ERROR];
  const { name, description, metadata = null } = yaml.data;
  return collectLoadErrors(
    ...yaml.duplicateKeys.filter((key) => PARSED_KEYS.includes(key)).map(createDuplicateKeyError),
    checkScalar('name', name) ||
      (countCodePoints(stringifyValue(name ?? '').trim() || directoryName) > MAX_NAME_LENGTH &&
        createLengthError('name', MAX_NAME_LENGTH)),
    checkScalar('description', description) ||
      (stringifyValue(description ?? '').trim() === '' && createMissingFieldError('description')),
    isRecord(metadata)
      ? checkScalar('metadata.short-description', metadata['short-description'])
      : metadata !== null && createFieldTypeError('metadata', metadata, 'a map'),
  );
}

/**
 * Only an unquoted `false` under `policy` applies, and an error elsewhere invalidates the file (sidecar-manual-quoted,
 * sidecar-manual-top-level, sidecar-bad-name).
 */
function isManualOnly(skill: HostInput): boolean {
  const { codexSettings } = skill;
  if (!codexSettings?.includes('allow_implicit_invocation')) return false;
  const yaml = parseLibyamlDocument(codexSettings, skill);
  if (!yaml || yaml.duplicateKeys.length > 0) return false;
  const { policy, interface: labels } = yaml.data;
  const hasValidLabels = isRecord(labels) ? !Object.values(labels).some(isCollection) : (labels ?? null) === null;
  return hasValidLabels && isRecord(policy) && policy.allow_implicit_invocation === false;
}

export const codex: SkillLoader = {
  search: {
    directories: SKILL_DIRECTORIES.codex,
    maxDepth: 6,
    searchesHiddenDirectories: false,
    loadsNestedSkills: true,
    followsFileSymlinks: false,
  },
  supportedFields: [],
  loadSkill(skill) {
    if (!isUtf8(skill.bytes)) {
      return createFailedLoadResult({ cause: 'encoding', reason: 'the file is not valid UTF-8' });
    }
    if (skill.text.startsWith('\uFEFF')) {
      return createFailedLoadResult({ cause: 'byte-order-mark', reason: 'the file starts with a byte-order mark' });
    }
    const source = extractFrontmatterBlock(skill.text, DELIMITERS);
    if (!source) return createFailedLoadResult(MISSING_DELIMITERS_ERROR);
    const errorsBeforeRepair = checkFields(parseLibyamlDocument(source, skill), skill.directoryName);
    const loadErrors =
      errorsBeforeRepair.length > 0
        ? checkFields(parseLibyamlDocument(repairYaml(source, skill), skill), skill.directoryName)
        : errorsBeforeRepair;
    return { loadErrors, isHidden: isManualOnly(skill) };
  },
};
