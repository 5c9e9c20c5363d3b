// GitHub Copilot CLI 1.0.102, measured in January 2027. Ids in brackets are recordings in probe/recordings/other-hosts.json.
import { SKILL_DIRECTORIES } from '../../core/facts/hosts.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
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
import type { SkillLoader, LoadError } from '../skill-loader.ts';
import { extractFrontmatterBlock, parseLibyamlDocument } from '../strict-yaml.ts';

const MAX_BYTES = 1_048_576;
/**
 * Both limits count UTF-16 code units, including a block scalar's trailing newline (description-emoji-513,
 * description-1024-plus-newline).
 */
const MAX_NAME_LENGTH = 64;
const MAX_DESCRIPTION_LENGTH = 1024;

const DELIMITERS = { opener: /^\uFEFF?---[^\S\n]*\n/, closer: /\n---[ \t]*(?:\r?\n|$)/g };
const FORBIDDEN_IN_NAME = /^[^A-Za-z\d]|[^\w.: -]/u;
export const COPILOT_FLAGS = ['disable-model-invocation', 'user-invocable'];

const isString = (value: unknown): value is string => typeof value === 'string';

function checkName(rawName: unknown): LoadError | false {
  if (!isString(rawName)) return createFieldTypeError('name', rawName);
  const name = rawName.trim();
  if (name === '') return createMissingFieldError('name');
  if (name.length > MAX_NAME_LENGTH) return createLengthError('name', MAX_NAME_LENGTH);
  const forbidden = FORBIDDEN_IN_NAME.exec(name);
  if (!forbidden) return false;
  const reason = `the name ${forbidden.index === 0 ? 'starts with' : 'contains'} ${quoteText(forbidden[0])}`;
  return { cause: 'characters', field: 'name', reason };
}

function checkDescription(description: unknown, isLastField: boolean): LoadError | false {
  if (!isString(description)) return createFieldTypeError('description', description);
  // The line break before the closing `---` is not part of the YAML (description-1024-last).
  const length = description.length - (isLastField && description.endsWith('\n') ? 1 : 0);
  return length > MAX_DESCRIPTION_LENGTH && createLengthError('description', MAX_DESCRIPTION_LENGTH);
}

export const copilot: SkillLoader = {
  search: {
    directories: SKILL_DIRECTORIES.copilot,
    commandDirectory: '.claude/commands',
    maxDepth: Infinity,
    searchesHiddenDirectories: false,
    loadsNestedSkills: false,
    followsFileSymlinks: true,
  },
  supportedFields: [...COPILOT_FLAGS, 'argument-hint'],
  loadSkill(skill) {
    if (skill.bytes.length > MAX_BYTES) {
      return createFailedLoadResult({
        cause: 'size',
        reason: `the file is larger than ${formatInteger(MAX_BYTES)} bytes`,
      });
    }
    // A command file needs no frontmatter (command-plain, command-blank-above).
    const lacksFrontmatter = skill.kind === 'command' && !skill.text.trimStart().startsWith('---');
    const source = lacksFrontmatter ? '' : extractFrontmatterBlock(skill.text, DELIMITERS);
    if (source === undefined) return createFailedLoadResult(MISSING_DELIMITERS_ERROR);
    const yaml = parseLibyamlDocument(source, skill);
    if (!yaml) return createFailedLoadResult(INVALID_YAML_ERROR);

    // `name` defaults to the directory name, and `description` is taken from the body (name-and-description-missing).
    const { data } = yaml;
    const { name = skill.directoryName, description = '', 'allowed-tools': tools = '' } = data;
    const hint = data['argument-hint'] ?? '';
    const loadErrors = collectLoadErrors(
      ...yaml.duplicateKeys.map(createDuplicateKeyError),
      checkName(name),
      checkDescription(description, Object.keys(data).at(-1) === 'description'),
      !isString(hint) && createFieldTypeError('argument-hint', hint),
      !isString(tools) &&
        !(Array.isArray(tools) && tools.every(isString)) &&
        createFieldTypeError('allowed-tools', tools, 'text or a list of texts'),
      ...COPILOT_FLAGS.map(
        (flag) =>
          flag in data &&
          typeof data[flag] !== 'boolean' &&
          createFieldTypeError(flag, data[flag], '`true` or `false`'),
      ),
    );
    return { loadErrors, isHidden: data['disable-model-invocation'] === true };
  },
};
