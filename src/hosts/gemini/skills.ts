// Gemini CLI 0.72.0, measured in January 2027. Ids in brackets are recordings in probe/recordings/other-hosts.json.
import { SKILL_DIRECTORIES } from '../../core/facts/hosts.ts';
import { detectEncoding } from '../../parsers/file-types.ts';
import { createFailedLoadResult, createMissingFieldError, MISSING_DELIMITERS_ERROR } from '../load-errors.ts';
import type { SkillLoader, HostInput } from '../skill-loader.ts';
import { extractFrontmatterBlock, parseStrictYaml } from '../strict-yaml.ts';

const DELIMITERS = { opener: /^\uFEFF?---[ \t]*\r?\n/, closer: /\n---[ \t]*(?:\r?\n|$)/g };

/**
 * If the YAML does not yield both fields as strings, Gemini accepts any line that starts with the key
 * (description-key-upper).
 */
const FIELD_LINES = Object.entries({ name: /^[ \t]*name[ \t]*:/im, description: /^[ \t]*description[ \t]*:/im });

/** Gemini decodes UTF-16 if the file starts with a byte-order mark (block-utf16). */
function decodeSkillText({ bytes, text }: HostInput): string {
  const encoding = detectEncoding(bytes);
  return encoding === 'utf-8' ? text : new TextDecoder(encoding).decode(bytes);
}

export const gemini: SkillLoader = {
  search: {
    directories: SKILL_DIRECTORIES.gemini,
    maxDepth: 1,
    searchesHiddenDirectories: false,
    loadsNestedSkills: true,
    followsFileSymlinks: true,
  },
  supportedFields: [],
  loadSkill(skill) {
    const source = extractFrontmatterBlock(decodeSkillText(skill), DELIMITERS);
    if (!source) return createFailedLoadResult(MISSING_DELIMITERS_ERROR);
    const missingFields = FIELD_LINES.filter(([, line]) => !line.test(source));
    if (missingFields.length === 0) return { loadErrors: [] };
    const { name, description } = parseStrictYaml(source, skill)?.data ?? {};
    const hasRequiredFields = typeof name === 'string' && typeof description === 'string';
    return { loadErrors: hasRequiredFields ? [] : missingFields.map(([field]) => createMissingFieldError(field)) };
  },
};
