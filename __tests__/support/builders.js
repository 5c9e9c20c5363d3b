// Fixture builders. A fixture maps paths to file contents, and fixtures are combined with spread syntax.
import { formatSkillText, SKILL } from './project.js';

export const createSkillFixture = (fields, body) => ({ [SKILL]: formatSkillText(fields, body) });

export const createGrantFixture = (grants, body) => createSkillFixture(`allowed-tools: ${grants}`, body);

export const createNamedSkillFixture = (name, fields, body) => ({
  [`.claude/skills/${name}/SKILL.md`]: formatSkillText(fields, body, name),
});

/** `description` is raw YAML, and may be followed by more fields. */
export const createDescriptionFixture = (description) => ({
  [SKILL]: `---\nname: s\ndescription: ${description}\n---\nBody\n`,
});

export const createSettingsFixture = (value) => ({ '.claude/settings.json': JSON.stringify(value) });

export const createConfigFixture = (yaml) => ({ '.github/skillvet.yml': `${yaml}\n` });

/** Returns the frontmatter lines of one command hook. */
export const formatHookYaml = (command, event = 'PreToolUse', matcher = 'Bash') =>
  [
    'hooks:',
    `  ${event}:`,
    matcher ? `    - matcher: ${matcher}\n      hooks:` : '    - hooks:',
    '        - type: command',
    `          command: ${command}`,
  ].join('\n');

/** Returns a body that runs `command` when the skill loads. */
export const formatInjectedCommand = (command) => `Now: !\`${command}\`\n`;

export const formatInjectedBlock = (command) => `\`\`\`!\n${command}\n\`\`\`\n`;

export const toCrlf = (text) => text.replaceAll('\n', '\r\n');

/** Returns a scenario's `base` and `head`, which differ only in the file at `path`. */
export const createEditScenario = (path, files) => ({
  base: { ...files, [path]: 'echo a\n' },
  head: { ...files, [path]: 'echo b\n' },
});

/** A second skill that causes no findings when combined with the first. */
export const OTHER_SKILL = { '.claude/skills/t/SKILL.md': '---\nname: t\ndescription: Tags a release.\n---\nBody\n' };
