// OpenCode 1.19.5, measured in January 2027. Ids in brackets are recordings in probe/recordings/other-hosts.json.
import { SKILL_DIRECTORIES } from '../../core/facts/hosts.ts';
import type { Span } from '../../core/text/lines.ts';
import {
  collectLoadErrors,
  createDuplicateKeyError,
  createFailedLoadResult,
  createFieldTypeError,
  createMissingFieldError,
  INVALID_YAML_ERROR,
  MISSING_DELIMITERS_ERROR,
} from '../load-errors.ts';
import type { SkillLoader, HostInput, LoadError } from '../skill-loader.ts';
import { extractFrontmatterBlock, parseStrictYaml, type StrictYaml } from '../strict-yaml.ts';

/** Any line that starts with `---` closes the block, as does the end of the file (block-four-dash-closer). */
const DELIMITERS = { opener: /^\uFEFF?---[ \t]*(?:ya?ml[ \t]*)?\r?\n/, closer: /\n---|\n?$/g };
/** The YAML is not repaired if the opener has a byte-order mark or a space (colon-and-bom, colon-spaced-opener). */
const REPAIRABLE_FILE = /^---\r?\n/;
/** The key cannot contain a hyphen, so `argument-hint` is never repaired. */
const UNQUOTED_FIELD_WITH_COLON = /^([A-Za-z_]\w*)[ \t]*:[ \t]*([^\s"':].*:.*|:.*)$/gm;
const DATE = /^\d{4}-\d\d-\d\d$|^\d{4}-\d\d?-\d\d?[Tt ]\d\d?:\d\d:\d\d(?:\.\d*)? ?(?:Z|[-+]\d\d?(?::\d\d)?)?$/;
/** Numbers in YAML 1.1 only (description-time, description-underscore-number). */
const YAML_1_1_NUMBER = /^[1-9][\d_]*(?::[0-5]?\d)*$/;
/** Leading tabs are not indentation, and are rejected only before a list item (yaml-tab-indent, tab-list). */
const SKIPPED_TABS = /^( *)\t+(?!\t|- )/gm;
// eslint-disable-next-line no-control-regex
const CONTROL_CHARACTER = /[\0-\x08\v\f\x0E-\x1F]/;
const SHELL_COMMAND = /!`([^`]+)`/g;

function parseOpenCodeYaml(source: string, skill: HostInput): StrictYaml | undefined {
  if (CONTROL_CHARACTER.test(source)) return undefined;
  const yaml = parseStrictYaml(source.includes('\t') ? source.replace(SKIPPED_TABS, '$1') : source, skill);
  return yaml?.hasUnknownTag ? undefined : yaml;
}

/** Rewrites each unquoted value that contains a colon as a block scalar (yaml-colon). */
const repairYaml = (source: string): string => source.replace(UNQUOTED_FIELD_WITH_COLON, '$1: |-\n  $2');

function checkStringField(field: string, value: unknown, source: string): LoadError | false {
  if (typeof value !== 'string') return createFieldTypeError(field, value);
  const isUnquoted = (): boolean => source.includes(`${field}: ${value}`);
  if (DATE.test(value)) return isUnquoted() && createFieldTypeError(field, new Date(value));
  return YAML_1_1_NUMBER.test(value) && isUnquoted() && createFieldTypeError(field, parseInt(value));
}

/**
 * Returns the commands in `body` that OpenCode runs for `/name`. Unlike Claude Code, it also runs one that directly
 * follows a word (invoke-prose).
 */
export const findOpenCodeCommands = (body: string, offset: number): { command: string; span: Span }[] =>
  Array.from(body.matchAll(SHELL_COMMAND), ({ 0: matchText, 1: command = '', index }) => ({
    command,
    span: { start: offset + index, end: offset + index + matchText.length },
  }));

export const opencode: SkillLoader = {
  search: {
    directories: SKILL_DIRECTORIES.opencode,
    maxDepth: Infinity,
    searchesHiddenDirectories: true,
    loadsNestedSkills: true,
    followsFileSymlinks: true,
  },
  supportedFields: [],
  loadSkill(skill) {
    const source = extractFrontmatterBlock(skill.text, DELIMITERS);
    if (source === undefined) return createFailedLoadResult(MISSING_DELIMITERS_ERROR);
    const yaml =
      parseOpenCodeYaml(source, skill) ??
      (REPAIRABLE_FILE.test(skill.text) ? parseOpenCodeYaml(repairYaml(source), skill) : undefined);
    if (!yaml) return createFailedLoadResult(INVALID_YAML_ERROR);

    const { name, description } = yaml.data;
    const loadErrors = collectLoadErrors(
      ...yaml.duplicateKeys.map(createDuplicateKeyError),
      name === undefined ? createMissingFieldError('name') : checkStringField('name', name, source),
      description !== undefined && checkStringField('description', description, source),
    );
    return { loadErrors, isHidden: description === undefined };
  },
};
