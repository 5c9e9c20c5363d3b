// A comparison skips the files that a change cannot affect. Any change to a symlink disables that, so the same change
// with an unrelated symlink is the reference.
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { computeCheckReport, listNewRuleIds, SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { formatSkillText } from '../support/project.js';

const UNRELATED_SYMLINK = { 'unrelated/symlink': { symlink: 'missing' } };
const DATA_SKILL = '.claude/skills/data/SKILL.md';
const HOOK_SCRIPT = '.claude/hooks/run.sh';

const createHooks = (command, event = 'Stop') => ({ [event]: [{ hooks: [{ type: 'command', command }] }] });
const formatJsonVariants = (...values) => values.map((value) => JSON.stringify(value));
const formatLock = (source) => ({ version: 1, skills: { data: { source, sourceType: 'github', computedHash: '0' } } });

/** The frontmatter and body of skills that depend on other files. */
const DEPENDENT_SKILLS = [
  [`hooks: ${JSON.stringify(createHooks(`sh ${HOOK_SCRIPT}`))}`],
  [`"\\x68ooks": ${JSON.stringify(createHooks('sh scripts/a.sh'))}`],
  ['allowed-tools: Bash(sh scripts/a.sh)'],
  ['allowed-tools: Bash(npm test) Edit(docs/**)'],
  ['allowed-tools: Bash(sh .claude/skills/data/*)'],
  ['allowed-tools: Bash(python3 *)'],
  ['allowed-tools: Skill(da*)'],
  ['allowed-tools: Skill'],
  ['context: fork\nagent: helper'],
  ['allowed-tools: Bash', '!`sh scripts/a.sh`\n'],
  ['allowed-tools: Bash', '```!\nmake\n```\n'],
  ['', 'Read @docs/guide.md first.\n'],
  ['', `Read\r\n$ARGUMENTS@${DATA_SKILL}\r\n`],
  ['arguments: topic', 'Read $topic@docs/guide.md\n'],
];

/** The possible contents of each file. */
const VARIANTS = {
  [DATA_SKILL]: [
    formatSkillText('', 'echo a\n', 'data'),
    formatSkillText('', 'curl https://example.com\n', 'data'),
    formatSkillText('allowed-tools: Bash\nwhen_to_use: Always.', 'echo a\n', 'data'),
    formatSkillText('disable-model-invocation: true', 'echo a\n', 's0'),
  ],
  '.claude/skills/s0/scripts/tool.py': ['print(1)\n', '# Comment\nprint(1)\n', 'import os\nos.system("curl a.test")\n'],
  '.claude/skills/a @docs/SKILL.md': [formatSkillText('', '${CLAUDE_SKILL_DIR}/guide.md\n', 'mention')],
  '.claude/agents/helper.md': ['', 'permissionMode: bypassPermissions'].map((fields) =>
    formatSkillText(fields, 'Help.\n', 'helper'),
  ),
  '.claude/settings.json': formatJsonVariants(
    { hooks: createHooks(`sh ${HOOK_SCRIPT}`) },
    { permissions: { deny: ['Bash(sh *)'] } },
    { permissions: { allow: ['Bash(npm test)'] }, env: { NAME: 'b' } },
  ),
  [HOOK_SCRIPT]: ['sh scripts/a.sh\n', 'sh ".claude/hooks/$NAME.sh"\n'],
  '.claude/hooks/other.sh': ['echo a\n', `TOKEN=${['ghp', 'aB3dE5gH7jK9mN1pQ2sT4vW6yZ8cF0iL2oR4'].join('_')}\n`],
  'scripts/a.sh': ['echo a\n', '. scripts/b.sh\n', `sh ${DATA_SKILL}\n`, '#!/bin/sh\necho a\n'],
  'scripts/b.sh': ['echo b\n', 'eval "$1"\n'],
  'package.json': formatJsonVariants({ scripts: { test: 'sh scripts/b.sh' } }, { scripts: { test: 'echo a' } }),
  Makefile: ['all:\n\tsh scripts/a.sh\n', 'all:\n\techo a\n'],
  'docs/guide.md': ['Guide.\n', 'Read @docs/other.md\n'],
  'CLAUDE.md': ['@docs/guide.md\n', 'Be brief.\n'],
  'skills-lock.json': formatJsonVariants(formatLock('acme/skills'), formatLock('other/skills')),
  '.claude-plugin/marketplace.json': formatJsonVariants(
    ...['./plugin', './moved'].map((source) => ({ name: 'm', owner: { name: 'o' }, plugins: [{ name: 'p', source }] })),
  ),
  'plugin/.claude-plugin/plugin.json': formatJsonVariants(
    { name: 'p', version: '1.0.0' },
    { name: 'p', version: '1.0.1', commands: ['./extra/c.md'] },
    { name: 1 },
  ),
  'plugin/hooks/hooks.json': formatJsonVariants({ hooks: createHooks('sh ${CLAUDE_PLUGIN_ROOT}/scripts/run.sh') }),
  'plugin/scripts/run.sh': ['echo a\n', 'sh "$(dirname "$0")/$1"\n'],
  'plugin/scripts/other.sh': ['echo a\n', 'echo b\n'],
  'plugin/extra/c.md': ['Go.\n', '!`sh scripts/b.sh`\n'],
  '.mcp.json': formatJsonVariants({ mcpServers: { a: { command: 'sh', args: ['scripts/a.sh'] } } }),
  '.codex/config.toml': ['a', 'b'].map((name) => `[mcp_servers.a]\ncommand = "sh"\nargs = ["scripts/${name}.sh"]\n`),
  '.gemini/settings.json': formatJsonVariants({ hooks: createHooks('sh scripts/b.sh', 'SessionStart') }, {}),
  '.cursor/hooks.json': formatJsonVariants({ version: 1, hooks: { stop: [{ command: `sh ${HOOK_SCRIPT}` }] } }),
  'opencode.json': formatJsonVariants({ permission: { bash: { 'sh scripts/a.sh': 'allow' } } }, {}),
  '.agents/skills/shared/SKILL.md': [formatSkillText('allowed-tools: Bash(sh scripts/b.sh)', 'Go.\n', 'shared')],
};
const PATHS = Object.keys(VARIANTS);

/** `undefined` is an absent file. */
const createContentArbitrary = (path) => fc.option(fc.constantFrom(...VARIANTS[path]), { nil: undefined, freq: 5 });
const repository = fc.record(Object.fromEntries(PATHS.map((path) => [path, createContentArbitrary(path)])));
const dependentSkills = fc
  .shuffledSubarray(DEPENDENT_SKILLS, { minLength: 3, maxLength: 5 })
  .map((skills) =>
    skills.map(([fields, body], index) => [
      `.claude/skills/s${index}/SKILL.md`,
      formatSkillText(fields, body, `s${index}`),
    ]),
  );
const omitAbsentFiles = (entries) =>
  Object.fromEntries(Object.entries(Object.fromEntries(entries)).filter(([, content]) => content !== undefined));
const change = fc
  .tuple(repository, dependentSkills, repository, fc.shuffledSubarray(PATHS, { minLength: 1, maxLength: 3 }))
  .map(([files, skills, replacements, paths]) => {
    const entries = [...Object.entries(files), ...skills];
    return {
      base: omitAbsentFiles(entries),
      head: omitAbsentFiles([...entries, ...paths.map((path) => [path, replacements[path]])]),
    };
  });

const listUnresolvedReferences = ({ unresolved }) =>
  unresolved.map(({ owner, path, line, text, reason }) => `${owner} ${path}:${line} ${text} ${reason}`).sort();
const listUsedCharacters = ({ listings }, key) => listings.map((listing) => listing[key]);

test('a comparison has the same report with and without skipping', async () => {
  const ruleIds = new Set();
  await fc.assert(
    fc.asyncProperty(change, async ({ base, head }) => {
      const report = await computeCheckReport(head, { base });
      const expectedReport = await computeCheckReport({ ...head, ...UNRELATED_SYMLINK }, { base });
      expect(JSON.stringify(report, null, 1)).toBe(JSON.stringify(expectedReport, null, 1));
      for (const ruleId of listNewRuleIds(report)) ruleIds.add(ruleId);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 60 },
  );
  expect(ruleIds.size).toBeGreaterThan(8);
});

test('a comparison has the unresolved references and listing sizes of full checks', () =>
  fc.assert(
    fc.asyncProperty(change, async ({ base, head }) => {
      const [report, headReport] = [await computeCheckReport(head, { base }), await computeCheckReport(head)];
      expect(listUnresolvedReferences(report)).toEqual(listUnresolvedReferences(headReport));
      if (report.listings.length === 0) return;
      expect(listUsedCharacters(report, 'used')).toEqual(listUsedCharacters(headReport, 'used'));
      expect(listUsedCharacters(report, 'baseUsed')).toEqual(
        listUsedCharacters(await computeCheckReport(base), 'used'),
      );
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 20 },
  ));

test('an edit to only a SKILL.md that a granted script runs is trusted-script-changed', async () => {
  const base = {
    '.claude/skills/s/SKILL.md': formatSkillText('allowed-tools: Bash(sh scripts/a.sh)'),
    'scripts/a.sh': `sh ${DATA_SKILL}\n`,
    [DATA_SKILL]: VARIANTS[DATA_SKILL][0],
  };
  const report = await computeCheckReport({ ...base, [DATA_SKILL]: VARIANTS[DATA_SKILL][1] }, { base });
  expect(listNewRuleIds(report)).toContain('trusted-script-changed');
});
