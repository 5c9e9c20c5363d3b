import { expect, test } from '@jest/globals';
import { isReportedBySecretlint, SECRETLINT_CONFIG } from '../../src/artifacts/secretlint.ts';
import { redactCredentials } from '../../src/core/text/credentials.ts';
import { findSecretCandidates } from '../../src/parsers/secret-candidates.ts';
import {
  createConfigFixture,
  createSettingsFixture,
  createSkillFixture,
  formatHookYaml,
  toCrlf,
} from '../support/builders.js';
import { createGitHubToken, CREDENTIAL_SAMPLES, generateText, listLeakedParts } from '../support/credentials.js';
import { computeCheckOutcome, computeCheckReport } from '../support/engine.js';
import { SKILL } from '../support/project.js';

const TOKEN = createGitHubToken();
const PASSWORD = generateText(20);
const DATABASE_URL = `postgres://app:${PASSWORD}@db.acme.dev/app`;
const PLUGIN = { 'p/.claude-plugin/plugin.json': '{"name":"p"}' };
const SEED_COUNT = 40;

const listSecretFindings = ({ findings }) => findings.filter(({ rule }) => rule === 'committed-secret');
const createHookSettings = (command) =>
  createSettingsFixture({ hooks: { Stop: [{ hooks: [{ type: 'command', command }] }] } });
const createServer = (server) => ({ '.mcp.json': JSON.stringify({ mcpServers: { a: server } }) });
const createBearerServer = (value) =>
  createServer({ type: 'http', url: 'https://a.example', headers: { Authorization: `Bearer ${value}` } });

test('every enabled secretlint rule has a sample', () => {
  const sampleRuleIds = new Set(CREDENTIAL_SAMPLES.map(([name]) => `@secretlint/secretlint-rule-${name}`));
  expect(sampleRuleIds).toEqual(new Set(SECRETLINT_CONFIG.rules.map(({ id }) => id)));
});

test.each(CREDENTIAL_SAMPLES)(
  'sample %# of the rule %s passes the prefilter, is reported and is redacted',
  async (_, formatSample, length, ...[alphabet]) => {
    for (let seed = 0; seed < SEED_COUNT; seed++) {
      const value = generateText(length, seed, alphabet);
      const text = `Use ${formatSample(value)} here.`;
      const candidates = findSecretCandidates(text);
      expect([text, candidates.length]).toEqual([text, 1]);
      expect(await isReportedBySecretlint(candidates[0].excerpt, 'a.md')).toBe(true);
      expect(listLeakedParts(redactCredentials(text), value)).toEqual([]);
    }
  },
);

test.each([
  `ghp_${'x'.repeat(36)}`,
  `ghp_${'aB3x'.repeat(9)}`,
  `ghp_${'1234567890'}abcdefghijklmnopqrstuvwxyz`,
  `ghp_${'a1B2c3D4e5F6g7H8i9'}J0k1L2m3N4o5P6q7R8`,
  `ghp_EXAMPLE${generateText(29)}`,
  `sk-ant-api03-${'X'.repeat(93)}AA`,
  'xoxb-your-slack-bot-token-goes-here',
  'glpat-replace-with-a-real-one',
  'vci_getConfigurationForProject',
  'postgres://app:${DB_PASSWORD}@db.acme.dev/app',
  'postgres://app:$db_pw1@db.acme.dev/app',
  'postgres://app:<your-pw1>@db.acme.dev/app',
  'postgres://app:changeit@db.acme.dev/app',
  'postgres://app:s3cr3tP4ss@db.acme.dev/app',
  'postgres://app:AbC123dEf@db.acme.dev/app',
  'postgres://app:app2024x@localhost:5432/app',
  'https://ci:abc123@git.acme.dev/a',
  '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkq...\n-----END PRIVATE KEY-----',
])('the placeholder %j is no candidate', (text) => expect(findSecretCandidates(text)).toEqual([]));

test.each(
  Object.entries({
    'a skill body': [createSkillFixture('', `Use ${TOKEN}\n`)],
    'a CRLF skill with a BOM': [{ [SKILL]: `\uFEFF${toCrlf(createSkillFixture('', `${TOKEN}\n`)[SKILL])}` }],
    "another host's skill": [{ '.gemini/skills/s/SKILL.md': createSkillFixture('', TOKEN)[SKILL] }],
    'a disabled region': [createSkillFixture('', `<!-- secretlint-disable -->\n${TOKEN} // secretlint-disable-line`)],
    "Codex's config": [{ '.codex/config.toml': `[mcp_servers.a]\ncommand = "a"\nargs = ["${TOKEN}"]\n` }],
    "Gemini's variables": [{ '.gemini/.env': `A=${TOKEN}\n` }],
    'an OpenCode plugin': [{ '.opencode/plugin/a.js': `export const a = '${TOKEN}';\n` }],
    'a memory file': [{ 'CLAUDE.md': `Use ${TOKEN}\n` }],
    "a setting's variable": [createSettingsFixture({ env: { A: TOKEN } })],
    'a string after an escaped line break': [createSettingsFixture({ env: { A: `a\n${TOKEN}` } })],
    'a bearer token of no known format': [createBearerServer(generateText(32))],
    'a bundled file': [{ '.claude/skills/s/.env': `A=${TOKEN}\n`, ...createSkillFixture() }],
    'a bundled .npmrc': [{ '.claude/skills/s/.npmrc': `//a/:_authToken=${PASSWORD}\n`, ...createSkillFixture() }],
    'a bundled UTF-16 file': [
      {
        '.claude/skills/s/a.ps1': { base64: Buffer.from(`\uFEFF$a = '${TOKEN}'`, 'utf16le').toString('base64') },
        ...createSkillFixture(),
      },
    ],
    "a hook's script": [{ 'tools/a.sh': `psql ${DATABASE_URL}\n`, ...createHookSettings('sh tools/a.sh') }],
    "a plugin's script that nothing runs": [{ 'p/scripts/a.sh': `echo ${TOKEN}\n`, ...PLUGIN }],
    "a plugin's program": [{ 'p/bin/a': `#!/bin/sh\necho ${TOKEN}\n`, ...PLUGIN }],
    "a plugin's .env": [{ 'p/.env': `A=${TOKEN}\n`, ...PLUGIN }],
    'a lock file': [
      { 'skills-lock.json': JSON.stringify({ skills: { s: { source: `https://${TOKEN}@a.example/b` } } }) },
    ],
    'a conservative input': [
      {
        '.claude/hooks/b.py': `a = "${TOKEN}"\n`,
        '.claude/hooks/a.py': 'import importlib\nimportlib.import_module(name)\n',
        ...createHookSettings('python3 .claude/hooks/a.py'),
      },
    ],
    "a hook's task": [
      { 'package.json': JSON.stringify({ scripts: { a: `echo ${TOKEN}` } }), ...createHookSettings('npm run a') },
    ],
  }),
)('a credential in %s is one blocking finding that says to revoke it', async (_, [files]) => {
  const report = await computeCheckReport(files, { base: {} });
  expect(listSecretFindings(report)).toMatchObject([
    { path: Object.keys(files)[0], blocking: true, help: expect.stringMatching(/^Revoke/) },
  ]);
  for (const value of [TOKEN, PASSWORD]) expect(listLeakedParts(JSON.stringify(report), value)).toEqual([]);
});

test('a random value of no known format in a server variable is a warning', async () => {
  const report = await computeCheckReport(createServer({ command: 'a', env: { API_KEY: generateText(32) } }));
  expect(listSecretFindings(report)).toMatchObject([{ severity: 'warning' }]);
});

test('a variable in a header is no secret, and blocks because the server receives its value', async () => {
  const { findings } = await computeCheckReport(createBearerServer('${GITHUB_TOKEN}'));
  expect(findings).toMatchObject([{ rule: 'dangerous-setting', blocking: true }]);
});

test('a credential of the base is not new after its line moves, and a second credential is', async () => {
  const base = createSkillFixture('', `${TOKEN}\n`);
  const report = await computeCheckReport(createSkillFixture('', `${createGitHubToken(1)}\n${TOKEN}\n`), { base });
  expect(listSecretFindings(report).map((finding) => finding.new)).toEqual([true, false]);
});

test("a credential in a plugin's file is reported without a base, and is not new after the file moves", async () => {
  const base = { ...PLUGIN, 'p/a.txt': TOKEN };
  expect(listSecretFindings(await computeCheckReport(base))).toMatchObject([{ path: 'p/a.txt', new: true }]);
  const report = await computeCheckReport({ ...PLUGIN, 'p/b.txt': TOKEN }, { base });
  expect(listSecretFindings(report)).toMatchObject([{ path: 'p/b.txt', new: false }]);
});

test('a description that the listing truncates contains no part of a password', async () => {
  const report = await computeCheckReport({ '.claude/commands/a.md': `${'a '.repeat(35)}${DATABASE_URL}\n` });
  expect(report.skills[0].listing).toMatch(/\[REDACTED\]\.\.\./);
  expect(listLeakedParts(JSON.stringify(report), PASSWORD)).toEqual([]);
});

test('an ignore entry with a subject accepts only that credential', async () => {
  const [{ subject }] = listSecretFindings(await computeCheckReport(createSkillFixture('', TOKEN)));
  const report = await computeCheckReport({
    ...createSkillFixture('', `${TOKEN}\n${createGitHubToken(1)}\n`),
    ...createConfigFixture(`ignore: [{ rule: committed-secret, subject: ${subject}, reason: Revoked. }]`),
  });
  expect([report.ignored, listSecretFindings(report).length]).toEqual([1, 1]);
});

test.each([0, 100, 108])('a detected password is redacted without its URL, after %i characters', async (length) => {
  const command = `a ${'b'.repeat(length)} ${PASSWORD}`;
  const outcome = await computeCheckOutcome(createSkillFixture(formatHookYaml(command), DATABASE_URL));
  expect(listLeakedParts(JSON.stringify(outcome.report) + outcome.getSourceText(SKILL), PASSWORD)).toEqual([]);
});

test('a credential that only the base contains is redacted', async () => {
  const base = { ...createHookSettings(`a ${PASSWORD}; psql ${DATABASE_URL} ${TOKEN}`) };
  const report = await computeCheckReport(createHookSettings('a'), { base });
  expect(listSecretFindings(report)).toEqual([]);
  expect(JSON.stringify(report)).toContain('[REDACTED]');
  for (const value of [TOKEN, PASSWORD]) expect(listLeakedParts(JSON.stringify(report), value)).toEqual([]);
});

test('a truncated section title contains no part of a credential', async () => {
  const body = `# ${'a '.repeat(30)}${TOKEN}\n${'line\n'.repeat(600)}`;
  const report = await computeCheckReport(createSkillFixture('', body));
  expect(report.skills[0].heaviestSections).toHaveLength(1);
  expect(listLeakedParts(JSON.stringify(report), TOKEN)).toEqual([]);
});
