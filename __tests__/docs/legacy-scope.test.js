// Tests the `exclude` config that CHANGELOG.md documents for keeping the scope of 1.0.0.
import { expect, test } from '@jest/globals';
import fs from 'node:fs';
import path from 'node:path';
import { computeCheckReport } from '../support/engine.js';
import { formatSkillText, ROOT } from '../support/project.js';

const CHANGELOG = fs.readFileSync(path.join(ROOT, 'CHANGELOG.md'), 'utf8');
const [, CONFIG] = /keep the scope of 1\.0\.0[^]*?```yaml\n([^]*?)```/.exec(CHANGELOG);

const BASH_SKILL = formatSkillText('allowed-tools: Bash');
const HOOKS = JSON.stringify({ hooks: { Stop: [{ hooks: [{ type: 'command', command: 'make' }] }] } });
const SERVERS = JSON.stringify({ mcpServers: { docs: { command: 'docs' } } });
const PLUGIN_ROOTS = ['', 'plugins/p/', 'external_plugins/p/', '.claude/plugins/p/', 'git-plugin/'];

const LEGACY_SKILL_PATHS = [
  ...['.claude', 'web/.claude', '.agents', '.github'].map((directory) => `${directory}/skills/s/SKILL.md`),
  ...['agents', 'commands', 'hooks'].flatMap((name) => [`.claude/skills/${name}/SKILL.md`, `skills/${name}/SKILL.md`]),
  '.claude/commands/agents/a.md',
  'plugins/p/skills/s/SKILL.md',
  'git-plugin/skills/s/SKILL.md',
];

const createPluginFiles = (root) => ({
  [`${root}.claude-plugin/plugin.json`]: '{ "name": "p" }',
  [`${root}commands/c.md`]: BASH_SKILL,
  [`${root}agents/a.md`]: formatSkillText(),
  [`${root}hooks/hooks.json`]: HOOKS,
  [`${root}.mcp.json`]: SERVERS,
  [`${root}bin/ls`]: '#!/bin/sh\n',
});

const NEW_FILES = {
  ...Object.assign({}, ...PLUGIN_ROOTS.map(createPluginFiles)),
  '.claude/settings.json': HOOKS,
  'web/.claude/settings.local.json': HOOKS,
  '.claude/agents/a.md': formatSkillText(),
  '.claude/rules/a.md': 'See @.env\n',
  'CLAUDE.md': 'See @.env\n',
  '.codex/skills/s/SKILL.md': BASH_SKILL,
  '.opencode/skill/s/SKILL.md': BASH_SKILL,
};

test('the documented config reports only the skills and commands that 1.0.0 reviewed', async () => {
  const files = { ...NEW_FILES, ...Object.fromEntries(LEGACY_SKILL_PATHS.map((name) => [name, BASH_SKILL])) };
  const report = await computeCheckReport({ ...files, '.github/skillvet.yml': CONFIG });
  expect(report.skills.map((entry) => entry.path).sort()).toEqual(LEGACY_SKILL_PATHS.toSorted());
  expect(report.files).toEqual([]);
});
