// Builders for the rules' examples.
import { CONFIG_PATH } from '../config/config.ts';
import type { ExampleFiles } from './rule.ts';

export const EXAMPLE_DIRECTORY = '.claude/skills/notes';
const DESCRIPTION = 'description: Writes release notes.';
const BODY = 'Summarise the merged changes.\n';

export const formatSkillText = (frontmatter: string, body = BODY): string => `---\n${frontmatter}\n---\n${body}`;

export const createSkillFile = (text: string): ExampleFiles => ({ [`${EXAMPLE_DIRECTORY}/SKILL.md`]: text });

/** Creates a valid skill with `fields` as additional frontmatter lines. */
export const createSkillExample = (fields = '', body = BODY): ExampleFiles =>
  createSkillFile(formatSkillText(`name: notes\n${DESCRIPTION}${fields && `\n${fields}`}`, body));

export const createSkillWithDescription = (description: string): ExampleFiles =>
  createSkillFile(formatSkillText(`name: notes\ndescription: ${description}`));

export const createSkillWithName = (name: string, path = `.claude/skills/${name}/SKILL.md`): ExampleFiles => ({
  [path]: formatSkillText(`name: ${name}\n${DESCRIPTION}`),
});

export const createSkillWithGrants = (grants: string, body = BODY): ExampleFiles =>
  createSkillExample(`allowed-tools: ${grants}`, body);

export const createSkillWithHook = (command: string): ExampleFiles =>
  createSkillExample(`hooks:\n  Stop:\n    - hooks:\n        - type: command\n          command: ${command}`);

export const createConfigFile = (yaml: string): ExampleFiles => ({ [CONFIG_PATH]: `${yaml}\n` });

const formatJson = (value: unknown): string => `${JSON.stringify(value, null, 2)}\n`;

export const createSettingsFile = (settings: unknown): ExampleFiles => ({
  '.claude/settings.json': formatJson(settings),
});

export const createServerFile = (server: unknown): ExampleFiles => ({
  '.mcp.json': formatJson({ mcpServers: { docs: server } }),
});
