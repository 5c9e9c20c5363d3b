import { createGrantFixture, createSkillFixture, formatInjectedCommand } from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const IS_QUIET = { verdict: 'pass', expectedRules: [] };
const createServerFixture = (docs) => ({ '.mcp.json': JSON.stringify({ mcpServers: { docs } }) });
const SERVER_URL = 'https://docs.example.com/mcp';

testEachScenario(
  'changing `type` from `http` to `stdio` in %j',
  [
    [{ url: SERVER_URL, command: 'docs-server' }, 'server-command'],
    [{ url: SERVER_URL }, 'entry-ignored'],
  ],
  ([entry, rule]) => ({
    base: createServerFixture({ type: 'http', ...entry }),
    head: createServerFixture({ type: 'stdio', ...entry }),
    expect: { verdict: 'fail', expectedRules: [rule], absentPattern: 'is contacted' },
  }),
);

const SCRIPT_PATH = '.claude/skills/s/run.sh';
const SCRIPT_TEXT = '#!/bin/sh\nmake\n';
const createCommandFixture = (command) => createGrantFixture(`Bash(${command})`, formatInjectedCommand(command));
const SHELL_SKILL = createCommandFixture('sh ${CLAUDE_SKILL_DIR}/run.sh');
const PROGRAM_SKILL = createCommandFixture('${CLAUDE_SKILL_DIR}/run.sh');
const UNSET_VARIABLE_SKILL = {
  'p/skills/s/SKILL.md': `---\nname: s\ndescription: Builds the project.\nallowed-tools: Bash\n---\n${formatInjectedCommand('sh ${CLAUDE_PLUGIN_ROOT}/run.sh')}`,
  '.claude/skills/s': { symlink: '../../p/skills/s' },
  'p/run.sh': SCRIPT_TEXT,
};
const SCRIPT_BLOCKS = { verdict: 'fail', expectedRules: ['automatic-script-changed'] };

testScenarios({
  'changing `type` from `stdio` to `http`': {
    base: createServerFixture({ type: 'stdio', url: SERVER_URL }),
    head: createServerFixture({ type: 'http', url: SERVER_URL }),
    expect: { verdict: 'pass', expectedRules: ['risky-setting'], messagePattern: 'is contacted' },
  },
  'an injected command whose script is missing': {
    head: SHELL_SKILL,
    expect: { verdict: 'fail', expectedRules: ['command-aborts'] },
  },
  'adding the missing script of an injected command': {
    base: SHELL_SKILL,
    head: { ...SHELL_SKILL, [SCRIPT_PATH]: SCRIPT_TEXT },
    expect: SCRIPT_BLOCKS,
  },
  'setting the execute bit of the script of an injected command': {
    base: { ...PROGRAM_SKILL, [SCRIPT_PATH]: { base64: btoa(SCRIPT_TEXT) } },
    head: { ...PROGRAM_SKILL, [SCRIPT_PATH]: SCRIPT_TEXT },
    expect: SCRIPT_BLOCKS,
  },
  'adding the manifest that sets the variable of an injected command': {
    base: UNSET_VARIABLE_SKILL,
    head: { ...UNSET_VARIABLE_SKILL, 'p/.claude-plugin/plugin.json': '{ "name": "p" }' },
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
  'filling in the placeholder of an injected command': {
    base: createGrantFixture('Bash(make lint *)', formatInjectedCommand('make lint <files>')),
    head: createGrantFixture('Bash(make lint *)', formatInjectedCommand('make lint src')),
    expect: { verdict: 'fail', expectedRules: ['automatic-command'] },
  },
});

testEachScenario(
  'granting %j for a script without the execute bit',
  ['uv run tools/x.py', 'uv run ./tools/x.py *', 'uv run --script ${CLAUDE_PROJECT_DIR}/tools/x.py'],
  (command) => {
    const script = { 'tools/x.py': 'print(1)\n' };
    return {
      base: { ...createSkillFixture(), ...script },
      head: { ...createGrantFixture(`Bash(${command})`), ...script },
      expect: { ...IS_QUIET, absentPattern: 'not executable' },
    };
  },
);

const PLUGIN = {
  'p/.claude-plugin/plugin.json': '{ "name": "p" }',
  'p/.mcp.json': JSON.stringify({ mcpServers: { docs: { type: 'http', url: SERVER_URL } } }),
};

testEachScenario(
  "granting %j in a plugin's skill",
  [
    ['mcp__docs__search', { expectedRules: ['ineffective-grant'], messagePattern: 'mcp__plugin_p_docs__search' }],
    ['mcp__plugin_p_docs__search'],
    ['mcp__docs__search mcp__plugin_p_docs__search'],
    ['mcp__other__search'],
  ],
  ([grants, expected]) => ({
    base: PLUGIN,
    head: {
      ...PLUGIN,
      'p/skills/a/SKILL.md': `---\nname: a\ndescription: Searches the docs.\nallowed-tools: ${grants}\n---\nGo.\n`,
    },
    expect: { ...IS_QUIET, ...expected },
  }),
);
