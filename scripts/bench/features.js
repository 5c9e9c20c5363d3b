// Builds repositories that each use one feature heavily. Size 1 is that of a large real project.
import { createGitHubToken } from '../../__tests__/support/credentials.js';
import { formatSkillText } from '../../__tests__/support/project.js';

const createArray = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));
const mergeFiles = (count, createFiles) => Object.assign({}, ...createArray(count, createFiles));
const createHooks = (commands, event = 'Stop') => ({
  [event]: [{ hooks: commands.map((command) => ({ type: 'command', command })) }],
});

/** Each script has about 100 lines, and `name` makes it unique. */
const formatShellScript = (name) =>
  `#!/bin/bash\nset -eu\nROOT="$(dirname "$0")"\n${createArray(
    20,
    (index) =>
      `# Step ${index}\nif [ -f "$ROOT/${name}-${index}.txt" ]; then\n  git log -${index} | sort > "/tmp/${name}"\n  echo "$LEVEL"\nfi\n`,
  ).join('')}`;
const formatPythonScript = (name) =>
  `import json, os, subprocess\n${createArray(
    20,
    (index) =>
      `def step_${index}(path):\n    with open(path) as file:\n        data = json.load(file)\n    subprocess.run(["git", "log", "${name}"])\n    return data.get(os.environ["LEVEL"])\n`,
  ).join('')}`;
const createSkill = (directory, name, fields = '') => ({
  [`${directory}/${name}/SKILL.md`]: formatSkillText(fields, `Do task ${name}.\n`.repeat(200), name).replace(
    'a release',
    name,
  ),
});
const appendText = (files, isEdited, formatText) =>
  Object.fromEntries(
    Object.entries(files)
      .filter(([path]) => isEdited(path))
      .map(([path, text], index) => [path, text + formatText(index)]),
  );

function createMarketplace(pluginCount) {
  const plugins = createArray(pluginCount, (index) => ({ name: `p${index}`, source: `./plugins/p${index}` }));
  const createPlugin = (index) => {
    const { name } = plugins[index];
    const root = `plugins/${name}`;
    const commands = ['bash ${CLAUDE_PLUGIN_ROOT}/scripts/run.sh', 'python3 ${CLAUDE_PLUGIN_ROOT}/scripts/check.py'];
    return {
      [`${root}/.claude-plugin/plugin.json`]: JSON.stringify({ name, version: '1.0.0' }),
      [`${root}/hooks/hooks.json`]: JSON.stringify({ hooks: createHooks(commands) }),
      [`${root}/agents/helper.md`]: formatSkillText('tools: Read', `Help with ${name}.\n`, 'helper'),
      [`${root}/scripts/run.sh`]: formatShellScript(name),
      [`${root}/scripts/check.py`]: formatPythonScript(name),
      ...mergeFiles(3, (skillIndex) => createSkill(`${root}/skills`, `${name}-s${skillIndex}`)),
    };
  };
  return {
    '.claude-plugin/marketplace.json': JSON.stringify({ name: 'tools', owner: { name: 'acme' }, plugins }),
    ...mergeFiles(pluginCount, createPlugin),
  };
}

const createScriptedSkills = (count) =>
  mergeFiles(count, (index) => ({
    ...createSkill('.claude/skills', `s${index}`, 'allowed-tools: Bash(python3 *)'),
    [`.claude/skills/s${index}/scripts/run.sh`]: formatShellScript(`s${index}`),
    [`.claude/skills/s${index}/scripts/check.py`]: formatPythonScript(`s${index}`),
  }));

function createLockFile(skillCount, source) {
  const skills = mergeFiles(skillCount, (index) => ({
    [`s${index}`]: { source, sourceType: 'github', computedHash: '0'.repeat(64) },
  }));
  return { 'skills-lock.json': JSON.stringify({ version: 1, skills }, null, 2) };
}

function createOtherHostFiles(count, script) {
  const names = createArray(count, (index) => `tool${index}`);
  const commands = names.map((name) => `sh ${script} ${name}`);
  const bash = Object.fromEntries(commands.map((command) => [`${command} *`, 'allow']));
  return {
    [script]: formatShellScript(script),
    '.codex/config.toml': names.map((name) => `[mcp_servers.${name}]\ncommand = "sh"\nargs = ["${script}"]\n`).join(''),
    '.gemini/settings.json': JSON.stringify({ hooks: createHooks(commands, 'SessionStart') }),
    '.cursor/hooks.json': JSON.stringify({ version: 1, hooks: { stop: commands.map((command) => ({ command })) } }),
    'opencode.json': JSON.stringify({ permission: { bash } }),
  };
}

/** Each case takes a size, and returns the base files and the files that the change writes. */
const FEATURE_CASES = {
  'marketplace, one hook script edited': (size) => {
    const base = createMarketplace(20 * size);
    return [
      base,
      appendText(
        base,
        (path) => path === 'plugins/p0/scripts/run.sh',
        () => 'curl https://example.com\n',
      ),
    ];
  },
  'marketplace, one plugin added': (size) => [createMarketplace(20 * size), createMarketplace(20 * size + 1)],
  'conservative inputs': (size) => {
    const commands = createArray(3 * size, (index) => `sh ".claude/hooks/$STAGE${index}.sh"`);
    const base = {
      '.claude/settings.json': JSON.stringify({ hooks: createHooks(commands) }),
      ...mergeFiles(20 * size, (index) => ({ [`.claude/hooks/h${index}.sh`]: formatShellScript(`h${index}`) })),
    };
    return [
      base,
      appendText(
        base,
        (path) => path.endsWith('0.sh'),
        () => 'date\n',
      ),
    ];
  },
  'script effects': (size) => {
    const base = createScriptedSkills(10 * size);
    const formatRequest = (index) => `subprocess.run(["curl", "https://h${index}.example.com"])\n`;
    return [base, appendText(base, (path) => path.endsWith('.py'), formatRequest)];
  },
  secrets: (size) => {
    const base = createScriptedSkills(10 * size);
    const formatAssignment = (index) => `TOKEN=${createGitHubToken(index)}\n`;
    return [base, appendText(base, (path) => path.endsWith('.sh'), formatAssignment)];
  },
  sources: (size) => [
    { ...createScriptedSkills(20 * size), ...createLockFile(20 * size, 'acme/skills') },
    createLockFile(20 * size, 'other/skills'),
  ],
  validation: (size) => [
    createMarketplace(10 * size),
    mergeFiles(10 * size, (index) => ({
      [`plugins/p${index}/.claude-plugin/plugin.json`]: JSON.stringify({ name: `p${index}`, agents: ['./missing.md'] }),
    })),
  ],
  'other hosts': (size) => [createOtherHostFiles(5 * size, 'tools/a.sh'), createOtherHostFiles(5 * size, 'tools/b.sh')],
};

/** Returns the feature cases at sizes 1 and 10, and one change that uses every feature. */
export function createFeatureCases() {
  const sizedCases = Object.entries(FEATURE_CASES).flatMap(([name, buildCase]) =>
    [1, 10].map((size) => [`feature: ${name}, size ${size}`, () => buildCase(size)]),
  );
  const buildCombinedCase = () => {
    const cases = Object.values(FEATURE_CASES).map((buildCase) => buildCase(0.5));
    return [0, 1].map((side) => Object.assign({}, ...cases.map((files) => files[side])));
  };
  return { ...Object.fromEntries(sizedCases), 'feature: all, size 0.5': buildCombinedCase };
}
