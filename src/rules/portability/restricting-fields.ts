// Fields of Claude Code that restrict a skill.
import { allowsModelInvocation, allowsUserInvocation, getPathPatterns } from '../../parsers/frontmatter/fields.ts';
import { getDisallowedToolsKey, type SkillDocument } from '../../parsers/skill-document.ts';

const RESTRICTION_PREDICATES = new Map<string, (document: SkillDocument) => boolean>([
  ['disable-model-invocation', (document) => !allowsModelInvocation(document)],
  ['user-invocable', (document) => !allowsUserInvocation(document)],
  [
    'disallowed-tools',
    (document) => getDisallowedToolsKey(document) === 'disallowed-tools' && document.disallowed.length > 0,
  ],
  [
    'disallowedTools',
    (document) => getDisallowedToolsKey(document) === 'disallowedTools' && document.disallowed.length > 0,
  ],
  ['paths', (document) => getPathPatterns(document).length > 0],
  ['hooks', ({ hooks }) => hooks.some(({ event }) => event === 'PreToolUse')],
  ['context', ({ data }) => data.context === 'fork'],
]);

/** Whether the field `key` restricts what the skill can do or how it can be invoked. */
export const isRestrictingField = (document: SkillDocument, key: string): boolean =>
  RESTRICTION_PREDICATES.get(key)?.(document) ?? false;
