import { createEditScenario, createSettingsFixture } from '../../support/builders.js';
import { testEachScenario } from '../../support/scenario.js';

testEachScenario(
  'an edit to the script of the exec-form hook %j blocks',
  [
    ['node', '${CLAUDE_PROJECT_DIR}/.claude/hooks/stop.js'],
    ['node', '--require=${CLAUDE_PROJECT_DIR}/.claude/hooks/stop.js', '--eval', '0'],
    ['node', '.claude/hooks/stop.js'],
    ['sh', '-c', 'node "${CLAUDE_PROJECT_DIR}/.claude/hooks/stop.js"'],
    ['${CLAUDE_PROJECT_DIR}/.claude/hooks/stop.js'],
  ],
  ([command, ...args]) => ({
    ...createEditScenario(
      '.claude/hooks/stop.js',
      createSettingsFixture({ hooks: { Stop: [{ hooks: [{ type: 'command', command, args }] }] } }),
    ),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  }),
);

testEachScenario(
  'an edit to the script of a server with the argument %j blocks',
  ['${CLAUDE_PROJECT_DIR}/my tools/server.js', '${CLAUDE_PROJECT_DIR:-.}/my tools/server.js'],
  (argument) => ({
    ...createEditScenario('my tools/server.js', {
      '.mcp.json': JSON.stringify({ mcpServers: { local: { command: 'node', args: [argument] } } }),
    }),
    expect: { verdict: 'fail', expectedRules: ['automatic-script-changed'] },
  }),
);
