// Repository contents that the Action's tests share.
import { formatSkillText, SKILL } from '../project.js';

export const createGrantFixture = (grants, body) => ({ [SKILL]: formatSkillText(`allowed-tools: ${grants}`, body) });

export const NARROW_GRANT_FILES = createGrantFixture('Bash(git status *)');
export const WIDE_GRANT_FILES = createGrantFixture('Bash(git *)');

export const generateNumberedLines = (count) =>
  Array.from({ length: count }, (_, index) => `Step ${index + 1}.\n`).join('');

/** Generates skills named `skill-0` and up, with the same `fields` and distinct bodies. */
export const generateSkills = (count, fields = '', body = '') =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [
      `.claude/skills/skill-${index}/SKILL.md`,
      formatSkillText(fields, `Do task ${index}.\n${body}`, `skill-${index}`),
    ]),
  );

/** Returns the approval command in the summary of a blocked pull request. */
export const findApprovalCommand = (summary) => /^\/skillvet approve [0-9a-f]{32}$/m.exec(summary)?.[0];

/** Generates `count` directories under packages/, each with distinct content. */
export const generatePackages = (count) =>
  Object.fromEntries(
    Array.from({ length: count }, (_, index) => [`packages/p${index}/src/index.js`, `export default ${index};\n`]),
  );

/** A hook in the settings that runs a package script, which runs a script, which sources another. */
export const HOOK_CHAIN = {
  '.claude/settings.json': '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"npm run check"}]}]}}',
  'package.json': '{"scripts":{"check":"sh tools/check.sh"}}',
  'tools/check.sh': '. tools/lib.sh\n',
  'tools/lib.sh': 'echo a\n',
};
