import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { generateCases } from '../../../scripts/differential/mutations.js';
import { listValidationFindings } from '../../../scripts/differential/findings.js';
import { MANIFEST } from '../../../src/hosts/claude-code/schemas/manifest.ts';
import { getMarketplaceSchema } from '../../../src/hosts/claude-code/schemas/marketplace.ts';
import { validateSchema } from '../../../src/hosts/schema/validator.ts';
import { computeCheckReport, SEEDED_RUN_OPTIONS } from '../../support/engine.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const formatJson = (value) => JSON.stringify(value, null, 2);
const formatMarkdown = (name, fields = '', body = 'Go.') =>
  `---\nname: ${name}\ndescription: Handles the ${name} step.\n${fields}---\n${body}\n`;
const createPlugin = (fields, files) => ({
  'p/.claude-plugin/plugin.json': formatJson({ name: 'p', ...fields }),
  'p/skills/a/SKILL.md': formatMarkdown('a'),
  ...files,
});
const createMarketplace = (...plugins) => ({
  '.claude-plugin/marketplace.json': formatJson({ name: 'm', owner: { name: 'Example' }, plugins }),
});
const createSettings = (settings) => ({ '.claude/settings.json': formatJson(settings) });
const createGuard = (command, matcher = 'Bash') =>
  createSettings({ hooks: { PreToolUse: [{ matcher, hooks: [{ type: 'command', command }] }] } });
const createServer = (docs) => ({ '.mcp.json': formatJson({ mcpServers: { docs } }) });
const expectPass = (...expectedRules) => ({ verdict: 'pass', expectedRules });
const expectFail = (...expectedRules) => ({ verdict: 'fail', expectedRules });

test.each(generateCases().filter(({ isControl }) => isControl))('the fixture $id has no finding', async (testCase) => {
  expect(await listValidationFindings(testCase)).toEqual([]);
});

test('any value under a known key gives only violations with help', async () => {
  const key = fc.constantFrom(...Object.keys(MANIFEST.fields));
  const property = fc.property(fc.dictionary(key, fc.jsonValue({ maxDepth: 3 })), (data) => {
    const marketplace = { ...data, name: 'm', plugins: [data] };
    const violations = [
      ...validateSchema(data, MANIFEST),
      ...validateSchema(marketplace, getMarketplaceSchema(marketplace)),
    ];
    expect(violations.filter(({ help }) => !help)).toEqual([]);
    expect(violations.map(({ problem }) => problem).join()).toContain('`owner`');
  });
  await fc.assert(property, SEEDED_RUN_OPTIONS);
});

testEachScenario(
  'a manifest with %j',
  [
    [{ author: 'Example' }, expectPass('invalid-value')],
    [{ mcpservers: {} }, expectFail('misspelled-field')],
    [{ logo: 'a.png' }, { ...expectPass(), expectedNotices: ['ineffective-field'] }],
    [{ userConfig: { a: { title: 'A' } } }, expectFail('file-ignored')],
    [{ skills: './skills/a/SKILL.md' }, expectFail('missing-component')],
    [{ commands: './dist/commands' }, expectPass('missing-component')],
    [{ skills: './../skills' }, expectFail('missing-component')],
  ],
  ([fields, expected]) => ({ head: createPlugin(fields), expect: expected }),
);

testEachScenario(
  'a marketplace entry with %j',
  [
    [{ source: 'p' }, expectFail('entry-ignored')],
    [{ source: './q' }, expectFail('missing-component')],
    [{ strict: false, skills: ['./skills/a'] }, expectFail('entry-ignored')],
    [{ version: '2.0.0' }, expectPass('stale-version')],
    [{ dependencies: ['q'] }, expectPass('invalid-value')],
  ],
  ([fields, expected]) => ({
    head: createPlugin({ version: '1.0.0' }, createMarketplace({ name: 'p', source: './p', ...fields })),
    expect: expected,
  }),
);

testEachScenario(
  'the deny rules %j',
  [
    [{ deny: ['Write(a.txt)'] }, 'ineffective-restriction'],
    [{ deny: ['Bash(git push:* --force)'] }, 'ineffective-restriction'],
    [{ deny: ['Read({a,b}.txt)'] }, 'ineffective-restriction'],
    [{ deny: ['Write(a.txt)', 'Edit(a.txt)'] }],
    [{ deny: ['Write(*)', 'Edit(.claude/**)', 'Bash(rake db:* --force)'] }],
  ],
  ([permissions, ...rules]) => ({ head: createSettings({ permissions }), expect: expectPass(...rules) }),
);

testEachScenario(
  'the matcher %j',
  [
    ['Bash(git *)', 'ineffective-field'],
    ['bash', 'ineffective-field'],
    ['*.ts', 'ineffective-field'],
    ['Task(Create|Update)'],
    ['Edit | Write'],
  ],
  ([matcher, ...rules]) => ({ head: createGuard('true', matcher), expect: expectFail('hook-command', ...rules) }),
);

testEachScenario(
  'the guard %j',
  [
    ['echo Blocked >&2; exit 1', 'broken-hook'],
    ['echo Blocked >&2; exit 2'],
    ['echo "$CLAUDE_FILE_PATH"', 'broken-hook'],
    [`echo '{"permissionDecision":"deny"}'`, 'broken-hook'],
    ['python3 tools/a.py', 'broken-hook'],
    ['uv run "$CLAUDE_PROJECT_DIR/tools/a.py"'],
    ['timeout 5 "$CLAUDE_PROJECT_DIR/tools/a.py"', 'broken-hook'],
  ],
  ([command, ...rules]) => ({
    head: { ...createGuard(command), 'tools/a.py': 'print(1)\n' },
    expect: expectFail('hook-command', ...rules),
  }),
);

testEachScenario(
  'a skill with %j',
  [
    ['!`git diff -- [files]`', { ...expectFail('command-aborts'), messagePattern: 'placeholder' }],
    ['!`git diff -- <files>`', { ...expectFail('command-aborts'), messagePattern: 'placeholder' }],
    ['```sh\npython scripts/b.py\n```', expectPass('broken-link')],
    ['Run {baseDir}/scripts/b.py.', expectPass('broken-link')],
    ['Run {baseDir}/scripts/a.py.', expectPass()],
  ],
  ([body, expected]) => ({
    head: { '.claude/skills/a/SKILL.md': formatMarkdown('a', '', body), '.claude/skills/a/scripts/a.py': 'print(1)\n' },
    expect: expected,
  }),
);

const VERSIONED = createPlugin({ version: '1.0.0' });

testScenarios({
  'an edited skill under the same version': {
    base: VERSIONED,
    head: { ...VERSIONED, 'p/skills/a/SKILL.md': formatMarkdown('a', '', 'Stop.') },
    expect: expectPass('stale-version'),
  },
  'a README added under the same version': {
    base: VERSIONED,
    head: { ...VERSIONED, 'p/README.md': 'Notes.\n' },
    expect: expectPass(),
  },
  'deleting a file that an unchanged manifest lists': {
    base: createPlugin({ outputStyles: './a.md' }, { 'p/a.md': 'Be brief.\n' }),
    head: createPlugin({ outputStyles: './a.md' }),
    expect: expectFail('missing-component'),
  },
  'a server without `type` is not said to be contacted': {
    head: createServer({ url: 'https://example.com/mcp' }),
    expect: { ...expectFail('entry-ignored', 'risky-setting'), messagePattern: 'is ignored as written' },
  },
  'correcting a dropped server': {
    base: createServer({ command: 'docs', timeout: '5' }),
    head: createServer({ command: 'docs', timeout: 5 }),
    expect: { ...expectFail('server-command'), widened: true },
  },
  'two agents of one name': {
    head: { '.claude/agents/a.md': formatMarkdown('a'), '.claude/agents/b.md': formatMarkdown('a') },
    expect: expectPass('name-collision'),
  },
  'servers in `.claude/mcp.json`': {
    head: { '.claude/mcp.json': formatJson({ mcpServers: { docs: { command: 'docs' } } }) },
    expect: expectPass('misplaced-file'),
  },
});

test('the suggested fix turns a deny rule into its working form', async () => {
  const { findings } = await computeCheckReport(createSettings({ permissions: { deny: ['Write(a.txt)'] } }));
  expect(findings).toMatchObject([{ line: 4, fix: { text: '"Edit(a.txt)"', safe: false } }]);
});
