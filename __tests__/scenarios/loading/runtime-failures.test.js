// Tests skills that load, but fail at run time.
import {
  createDescriptionFixture,
  createGrantFixture,
  createNamedSkillFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  formatInjectedCommand,
} from '../../support/builders.js';
import { formatSkillText } from '../../support/project.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const EXECUTABLE_SCRIPT = '#!/bin/sh\n';
const FILES = {
  '.claude/skills/s/scripts/a.sh': EXECUTABLE_SCRIPT,
  '.claude/skills/s/scripts/plain.sh': 'echo\n',
  '.claude/skills/s/references/a.md': 'Rules.\n',
  'tools/b.sh': EXECUTABLE_SCRIPT,
  'tools/plain.sh': 'echo\n',
};
const expectPass = (...expectedRules) => ({ verdict: 'pass', expectedRules });
const expectFail = (...expectedRules) => ({ verdict: 'fail', expectedRules });
const formatCodeBlock = (code) => `\`\`\`sh\n${code}\n\`\`\`\n`;
const createPluginFixture = (files) => ({
  'p/.claude-plugin/plugin.json': '{"name":"p"}',
  'p/a.sh': EXECUTABLE_SCRIPT,
  ...files,
});
const createHooksConfig = (handler) => ({ hooks: { Stop: [{ hooks: [{ type: 'command', ...handler }] }] } });

testEachScenario(
  'the injected command %j',
  [
    ['${CLAUDE_SKILL_DIR}/scripts/plain.sh', 'command-aborts'],
    ['cd tools && ./plain.sh', 'command-aborts'],
    ['sh "${CLAUDE_SKILL_DIR}/scripts/no.sh"', 'command-aborts'],
    ['sh scripts/a.sh', 'command-aborts'],
    ['sh ${CLAUDE_PLUGIN_ROOT}/scripts/a.sh', 'command-aborts'],
    ['tools/plain.sh | head', 'command-may-fail', 'automatic-command'],
    ['sh tools/no.sh', 'command-may-fail', 'automatic-command'],
    ['cat references/a.md', 'command-may-fail'],
    ['head -n 5 no.txt', 'command-may-fail'],
    ['ls .design/*.md 2>/dev/null', 'command-may-fail'],
    ['echo ${CLAUDE_PLUGIN_ROOT}', 'command-may-fail'],
    ['${CLAUDE_SKILL_DIR}/scripts/a.sh', 'automatic-command'],
    ['sh ${CLAUDE_SKILL_DIR}/scripts/plain.sh', 'automatic-command'],
    ['chmod +x tools/plain.sh && tools/plain.sh', 'automatic-command'],
    ['tools/plain.sh || echo none', 'automatic-command'],
    ['node ${CLAUDE_SKILL_DIR}/dist/a.js', 'automatic-command'],
    ['.venv/bin/python -V', 'automatic-command'],
    ['python3 -m a.b', 'automatic-command'],
    ['cat $ARGUMENTS', 'argument-injection'],
    ['cat ~/.gitconfig'],
    ['head -n 5 tools/b.sh'],
    ['grep -A 3 a.b tools/b.sh'],
    ['git log | grep -e a -e b.c'],
    ['ls tools/*.sh'],
  ],
  ([command, ...rules]) => ({
    head: { ...createGrantFixture('Bash', formatInjectedCommand(command)), ...FILES },
    expect: expectFail('unrestricted-grant', ...rules),
  }),
);

testEachScenario(
  'the skill hook %j',
  [
    ['sh ${CLAUDE_SKILL_DIR}/scripts/a.sh', 'broken-hook'],
    ['sh ${CLAUDE_SKILL_DIR}/scripts/no.sh', 'broken-hook'],
    ['./scripts/a.sh', 'broken-hook'],
    ['tools/plain.sh', 'broken-hook'],
    ['tools/B.sh', 'broken-hook'],
    ['python3 "$CLAUDE_PROJECT_DIR"/tools/no.py || true', 'broken-hook'],
    ['${CLAUDE_PLUGIN_ROOT}/scripts/a.sh'],
    ['$CLAUDE_PROJECT_DIR/.claude/skills/s/scripts/a.sh'],
    ['test -x tools/no.sh && tools/no.sh'],
    ['npm run build && node lib/a.js'],
    ['cat state.json'],
    ['$HOME/bin/a.sh'],
  ],
  ([command, ...rules]) => ({
    head: { ...createSkillFixture(formatHookYaml(command)), ...FILES },
    expect: expectFail('hook-command', 'non-standard-field', ...rules),
  }),
);

testEachScenario(
  'the settings hook %j',
  [
    [{ command: '${CLAUDE_PLUGIN_ROOT}/tools/b.sh' }, 'broken-hook'],
    [{ command: '$CLAUDE_PROJECT_DIR/tools/no.sh' }, 'broken-hook'],
    [{ command: 'sh', args: ['$CLAUDE_PROJECT_DIR/tools/b.sh'] }, 'broken-hook'],
    [{ command: 'sh', args: ['${CLAUDE_PROJECT_DIR}/tools/b.sh'] }],
    [{ command: 'sh', args: ['-c', '$CLAUDE_PROJECT_DIR/tools/b.sh'] }],
  ],
  ([handler, ...rules]) => ({
    head: { ...createSettingsFixture(createHooksConfig(handler)), ...FILES },
    expect: expectFail('hook-command', ...rules),
  }),
);

testEachScenario(
  'the plugin hook %j',
  [
    ['./a.sh', 'broken-hook'],
    ['${CLAUDE_PLUGIN_ROOT}/no.sh', 'broken-hook'],
    ['${CLAUDE_PLUGIN_ROOT}/a.sh', 'broken-hook'],
    ['"${CLAUDE_PLUGIN_ROOT}/a.sh"'],
    ['$CLAUDE_PROJECT_DIR/of-the-user.sh'],
  ],
  ([command, ...rules]) => ({
    head: createPluginFixture({ 'p/hooks/hooks.json': JSON.stringify(createHooksConfig({ command })) }),
    expect: expectFail('hook-command', ...rules),
  }),
);

testEachScenario(
  'the grant %j, compared with the body',
  [
    ['Bash(bash scripts/a.sh *)', formatCodeBlock('bash ${CLAUDE_SKILL_DIR}/scripts/a.sh'), 'ineffective-grant'],
    ['Bash(tools/b.sh *)', 'Run `./tools/b.sh`.\n', 'ineffective-grant'],
    ['Bash(tools/b.sh *)', formatCodeBlock('sh tools/b.sh --all'), 'ineffective-grant'],
    ['Bash(gh pr view)', formatCodeBlock('gh pr view 12'), 'ineffective-grant'],
    ['Bash(npm run test:*)', formatCodeBlock('npm run test:unit'), 'ineffective-grant'],
    ['Bash(${CLAUDE_PLUGIN_ROOT}/scripts/a.sh *)', 'Body\n', 'ineffective-grant'],
    ['Bash($CLAUDE_SKILL_DIR/scripts/a.sh *)', 'Body\n', 'ineffective-grant'],
    ['Bash(${CLAUDE_SKILL_DIR}/scripts/plain.sh *)', 'Body\n', 'ineffective-grant'],
    ['Bash(./tools/plain.sh)', 'Body\n', 'ineffective-grant'],
    ['Bash(sh tools/plain.sh) Bash(./tools/*)', 'Body\n'],
    ['Bash(sh tools/b.sh *)', formatCodeBlock('sh tools/b.sh --all')],
    ['Bash(sh tools/b.sh *)', 'Run the script `tools/b.sh`.\n'],
    ['Bash(tools/b.sh *) Bash(./tools/b.sh *)', formatCodeBlock('./tools/b.sh')],
    ['Bash(gh pr view)', formatCodeBlock('gh pr view\ngh pr view 12')],
    ['Bash(git status)', formatCodeBlock('git status --short')],
  ],
  ([grants, body, ...rules]) => ({
    head: { ...createGrantFixture(grants, body), ...FILES },
    expect: expectPass(...rules),
  }),
);

testEachScenario(
  'the body %j',
  [
    ['Before you start, read `references/checklist.md`.', 'broken-link'],
    ['Run `python3 scripts/no.py --all`.', 'broken-link'],
    ['Read ${CLAUDE_SKILL_DIR}/references/no.md first.', 'broken-link'],
    ['Run `${CLAUDE_PLUGIN_ROOT}/scripts/a.sh`.', 'broken-link'],
    ['Read `references/a.md` first, and write `out/report.md`.'],
    ['Write the result to `references/result.md`.'],
    ['Read one guide, e.g. `references/aws.md`.'],
    ['Read `references/local.md` if it exists.'],
    ['Read `references/<topic>.md`.'],
    ["Edit the project's `templates/page.html`."],
    ['    `references/no.md`'],
  ],
  ([body, ...rules]) => ({ head: { ...createSkillFixture('', `${body}\n`), ...FILES }, expect: expectPass(...rules) }),
);

testEachScenario(
  'links in the supporting file %j',
  [
    ['references/b.md', '[a](no.md)', 'broken-link'],
    ['references/b.md', '[a](c.md)', 'broken-link'],
    ['references/b.md', '```\ncode\n```\r\n[a](no.md)', 'broken-link'],
    ['references/b.md', '[a](a.md) [b](../SKILL.md) [c](references/a.md) [d](tools/b.sh)'],
    ['references/b.md', '- ````md\n  ```\n  [a](no.md)\n  ```\n  ````\n<!-- [a](no.md) -->'],
    ['references/b.md', '[a](/docs/page.md) [b](../guide/page)'],
    ['assets/README.md', '[a](LICENSE.md)'],
  ],
  ([name, text, ...rules]) => ({
    head: { ...createSkillFixture(), ...FILES, [`.claude/skills/s/${name}`]: `${text}\n` },
    expect: expectPass(...rules),
  }),
);

const MANUAL = createNamedSkillFixture('t', 'disable-model-invocation: true');

testScenarios({
  'a grant for a skill that only the user can invoke': {
    head: { ...createGrantFixture('Skill(t)'), ...MANUAL },
    expect: { verdict: 'pass', expectedRules: ['ineffective-grant', 'non-standard-field'], messagePattern: 'run `/t`' },
  },
  'a grant for one that the model can invoke': {
    head: { ...createGrantFixture('Skill(t)'), ...createNamedSkillFixture('t') },
    expect: expectPass('description-collision'),
  },
  'one variable in a grant, a command and the text': {
    head: createGrantFixture(
      'Bash(${CLAUDE_PLUGIN_ROOT}/a.sh)',
      `${formatInjectedCommand('${CLAUDE_PLUGIN_ROOT}/a.sh')}Read \${CLAUDE_PLUGIN_ROOT}/a.md.\n`,
    ),
    expect: expectFail('command-aborts'),
  },
  'a variable in a settings rule': {
    head: createSettingsFixture({ permissions: { allow: ['Bash(${CLAUDE_PROJECT_DIR}/a.sh *)'] } }),
    expect: expectPass('ineffective-grant'),
  },
  "a plugin's root in a plugin": {
    head: createPluginFixture({
      'p/skills/s/SKILL.md': formatSkillText(
        'allowed-tools: Bash(${CLAUDE_PLUGIN_ROOT}/a.sh)',
        formatInjectedCommand('${CLAUDE_PLUGIN_ROOT}/a.sh'),
      ),
    }),
    expect: expectFail('automatic-command'),
  },
  'CLAUDE_PLUGIN_ROOT is accepted in a published skill': {
    head: { 'skills/s/SKILL.md': formatSkillText('', formatInjectedCommand('echo ${CLAUDE_PLUGIN_ROOT}')) },
    expect: expectPass(),
  },
  "a skill's directory in a command file": {
    head: { '.claude/commands/c.md': formatInjectedCommand('cat ${CLAUDE_SKILL_DIR}/c.md') },
    expect: {
      ...expectFail('command-aborts'),
      messagePattern: 'no value in a command file',
    },
  },
  'a command in a skill that Claude Code never loads': {
    head: { '.agents/skills/s/SKILL.md': formatSkillText('', formatInjectedCommand('gh pr diff')) },
    expect: expectPass(),
  },
  'a file of another skill that the body names': {
    head: {
      ...createSkillFixture('', 'See `deploy` and its `references/b.md`.\n'),
      ...createNamedSkillFixture('deploy'),
      '.claude/skills/deploy/references/b.md': 'a',
    },
    expect: expectPass('description-collision'),
  },
  'a reference that is not installed with a published skill': {
    head: { 'skills/s/SKILL.md': formatSkillText('', 'Read `references/a.md`.\n'), 'references/a.md': 'a' },
    expect: {
      ...expectPass('broken-link'),
      messagePattern: 'once the skill is installed',
    },
  },
  "one in the project of a project's skill": {
    head: { ...createSkillFixture('', 'Read `references/a.md`.\n'), 'references/a.md': 'a' },
    expect: expectPass(),
  },
  'the help gives the path that works': {
    head: {
      ...createGrantFixture(`Bash\n${formatHookYaml('./scripts/a.sh')}`, formatInjectedCommand('sh scripts/a.sh')),
      ...FILES,
    },
    expect: {
      verdict: 'fail',
      expectedRules: ['broken-hook', 'command-aborts', 'hook-command', 'non-standard-field', 'unrestricted-grant'],
      messagePattern: '`\\$\\{CLAUDE_PLUGIN_ROOT\\}/scripts/a.sh`[^]*`\\$\\{CLAUDE_SKILL_DIR\\}/scripts/a.sh`',
    },
  },
  'the paths in a skill about writing skills': {
    head: {
      '.claude/skills/skill-creator/SKILL.md': formatSkillText('', 'Use `references/api.md`.\n', 'skill-creator'),
    },
    expect: expectPass(),
  },
  'a change takes the execute bit away': {
    base: { ...createSkillFixture(formatHookYaml('tools/b.sh')), 'tools/b.sh': EXECUTABLE_SCRIPT },
    head: { ...createSkillFixture(formatHookYaml('tools/b.sh')), 'tools/b.sh': 'echo\n' },
    expect: { verdict: 'fail', expectedRules: ['broken-hook', 'automatic-script-changed'] },
  },
});

const createSkillPair = (first, second, fields = '') => ({
  ...createDescriptionFixture(first),
  '.claude/skills/t/SKILL.md': `---\nname: t\ndescription: ${second}\n${fields}---\nBody\n`,
});

testEachScenario(
  'descriptions that collide: %j',
  [
    ['Writes the notes.', 'Writes the notes.'],
    ['Writes the release notes.', 'writes  release-notes'],
    ['写发布说明。', '写发布说明'],
  ],
  (descriptions) => ({
    head: createSkillPair(...descriptions),
    expect: { verdict: 'pass', expectedRules: ['description-collision'] },
  }),
);

testEachScenario(
  'descriptions that do not collide: %j',
  [
    ['Converts CSV to JSON.', 'Converts JSON to CSV.'],
    ['Reviews C code.', 'Reviews C++ code.'],
    ['Migrates to 1.10.', 'Migrates to 11.0.'],
  ],
  (descriptions) => ({ head: createSkillPair(...descriptions), expect: { verdict: 'pass', expectedRules: [] } }),
);

testScenarios({
  'a granted link out of the repository is not said to lack its execute bit': {
    head: { ...createGrantFixture('Bash(./a.sh)'), 'a.sh': { symlink: '../outside.sh' } },
    expect: { verdict: 'fail', expectedRules: ['unreviewable-content'] },
  },
});

testEachScenario(
  'equal descriptions do not collide if one skill sets %j',
  ['disable-model-invocation: true', 'when_to_use: After a tag.'],
  (field) => ({
    head: createSkillPair('Writes notes.', 'Writes notes.', `${field}\n`),
    expect: expectPass('non-standard-field'),
  }),
);
