import { describe, expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { createHash } from 'node:crypto';
import { normalizeSourceAddress } from '../../src/core/text/source-address.ts';
import { checkRepository } from '../../src/engine/check.ts';
import { formatMarkdown } from '../../src/reporters/markdown.ts';
import { createConfigFixture, createSettingsFixture, createSkillFixture, toCrlf } from '../support/builders.js';
import {
  computeCheckOutcome,
  computeCheckReport,
  createMemorySnapshot,
  SEEDED_RUN_OPTIONS,
} from '../support/engine.js';
import { SKILL } from '../support/project.js';

const SOURCE_RULE_IDS = ['source-changed', 'lock-mismatch', 'denied-source', 'unreviewable-content'];
const COMMIT = 'a'.repeat(40);
const SKILL_FILES = createSkillFixture();
const SKILL_TEXT = SKILL_FILES[SKILL];
const EDITED_SKILL = createSkillFixture('', 'Another body.\n');
const ALLOW_ACME = createConfigFixture("sources: { allow: ['acme/*'] }");

const computeSha256 = (text, encoding = 'hex') => createHash('sha256').update(text).digest(encoding);
const hashSkillV2 = (text) => computeSha256(`SKILL.md\0${text.length}\0${text}`);

function createSkillsLock(entry = {}, version = 2) {
  const s = { source: 'acme/skills', sourceType: 'github', computedHash: hashSkillV2(SKILL_TEXT), ...entry };
  return { 'skills-lock.json': JSON.stringify({ version, skills: { s } }, null, 2) };
}

const createApmLock = (source) => ({
  'apm.lock.yaml': `lockfile_version: "1"
dependencies:
  - repo_url: ${source}
    resolved_commit: ${COMMIT}
    deployed_file_hashes:
      ${SKILL}: sha256:${computeSha256(SKILL_TEXT)}
`,
});

const createMarketplace = (source) => ({
  '.claude-plugin/marketplace.json': JSON.stringify({
    name: 'm',
    owner: { name: 'o' },
    plugins: [{ name: 'p', source }],
  }),
});

/** Each function returns a lock file whose hash matches `SKILL_FILES`. */
const HASHED_LOCKS = {
  'skills-lock.json version 1': (source) =>
    createSkillsLock({ source, computedHash: computeSha256(`SKILL.md${SKILL_TEXT}`) }, 1),
  'skills-lock.json version 2': (source) => createSkillsLock({ source }),
  'apm.lock.yaml': createApmLock,
  'agents.lock': (source) => ({
    'agents.lock': `[skills.s]
source = "${source}"
integrity = "sha256-${computeSha256(`SKILL.md\0${computeSha256(SKILL_TEXT)}\n`, 'base64')}"
`,
  }),
};

const DECLARATIONS = {
  ...HASHED_LOCKS,
  'agents.toml': (source) => ({ 'agents.toml': `[[skills]]\nname = "s"\nsource = "${source}@v1"\n` }),
  'gh skill metadata': (source) => createSkillFixture(`metadata:\n  github-repo: https://github.com/${source}`),
  'a Codex marketplace': (source) => ({
    '.codex/config.toml': `[marketplaces.m]\nsource_type = "git"\nsource = "https://github.com/${source}"\n`,
  }),
  'a marketplace entry': (repo) => createMarketplace({ source: 'github', repo }),
  'a marketplace in the settings': (repo) =>
    createSettingsFixture({ extraKnownMarketplaces: { m: { source: { source: 'github', repo } } } }),
};

/** Returns the rule id of each new finding about sources. Both revisions have `SKILL_FILES`. */
async function listSourceRuleIds(head, base, options) {
  const { findings } = await computeCheckReport(
    { ...SKILL_FILES, ...head },
    { base: base && { ...SKILL_FILES, ...base }, ...options },
  );
  return findings.filter((finding) => finding.new && SOURCE_RULE_IDS.includes(finding.rule)).map(({ rule }) => rule);
}

describe.each(Object.entries(DECLARATIONS))('%s', (_, declareSource) => {
  test('another source is one source-changed', async () => {
    expect(await listSourceRuleIds(declareSource('acme-labs/a'), declareSource('acme/a'))).toEqual(['source-changed']);
  });

  test('another spelling of the source is quiet', async () => {
    expect(await listSourceRuleIds(declareSource('Acme/A.git'), declareSource('acme/a'))).toEqual([]);
  });

  test('only a source outside sources.allow is denied', async () => {
    expect(await listSourceRuleIds({ ...ALLOW_ACME, ...declareSource('acme/a') })).toEqual([]);
    expect(await listSourceRuleIds({ ...ALLOW_ACME, ...declareSource('acme2/a') })).toEqual(['denied-source']);
  });

  test('a denied source of the base does not block another change', async () => {
    const base = { ...ALLOW_ACME, ...declareSource('other/a') };
    expect(await listSourceRuleIds({ ...base, 'README.md': 'a' }, base)).toEqual([]);
  });
});

describe.each(Object.entries(HASHED_LOCKS))('the hash in %s', (_, createLock) => {
  const lock = createLock('acme/a');
  const [[lockFile, lockText]] = Object.entries(lock);

  test('matches the skill, also with CRLF and a byte-order mark in the lock file', async () => {
    const crlfFiles = { [SKILL]: toCrlf(SKILL_TEXT), [lockFile]: `\uFEFF${toCrlf(lockText)}` };
    for (const files of [{ ...SKILL_FILES, ...lock }, crlfFiles]) {
      const { skills } = await computeCheckReport(files);
      expect(skills[0].source).toMatchObject({ name: 'acme/a', lockFile, matchesLock: true });
    }
  });

  test.each([
    ['an edit', EDITED_SKILL],
    ['an added file', { '.claude/skills/s/a.txt': 'a' }],
  ])('no longer matches after %s', async (_change, files) => {
    expect(await listSourceRuleIds({ ...lock, ...files }, lock)).toEqual(['lock-mismatch']);
  });

  test('is quiet if the base did not match either', async () => {
    expect(await listSourceRuleIds({ ...lock, ...EDITED_SKILL }, { ...lock, [SKILL]: `${SKILL_TEXT}\n` })).toEqual([]);
  });

  test('is unreviewable after a merge conflict, and does not block while it is unchanged', async () => {
    const invalidLock = { [lockFile]: `<<<<<<< a\n${lockText}=======\n` };
    expect(await listSourceRuleIds(invalidLock, lock)).toEqual(['unreviewable-content']);
    expect(await listSourceRuleIds({ ...invalidLock, ...EDITED_SKILL }, invalidLock)).toEqual([]);
  });
});

test('the published version 2 test vector matches', async () => {
  const computedHash = '93c36952d8843b33e68ae970ebabcc03e1687c9bb0dd1ecaf357060318952f55';
  const { skills } = await computeCheckReport({ [SKILL]: '# hi\n', ...createSkillsLock({ computedHash }) });
  expect(skills[0].source).toEqual({ name: 'acme/skills', ref: null, lockFile: 'skills-lock.json', matchesLock: true });
});

test.each(
  [
    ['a blanked hash', createSkillsLock({ computedHash: '' }), ['lock-mismatch']],
    ['another hash', createSkillsLock({ computedHash: '0'.repeat(64) }), ['lock-mismatch']],
    ['an unknown lock version', createSkillsLock({}, 3), ['lock-mismatch']],
    ['a deleted lock file', {}, ['source-changed']],
    ['a `sourceUrl` elsewhere', createSkillsLock({ sourceUrl: 'https://a.example/acme/skills' }), ['source-changed']],
    ['another `sourceType`', createSkillsLock({ sourceType: 'gitlab' }), ['source-changed']],
    ['an entry without a source', createSkillsLock({ source: 1 }), ['unreviewable-content']],
    ['an empty lock file', { 'skills-lock.json': '' }, ['unreviewable-content']],
    ['a lock file outside the repository', { 'skills-lock.json': { symlink: '../a' } }, ['unreviewable-content']],
    ['a move to another installer', createApmLock('acme/skills'), []],
    ['an update', { ...EDITED_SKILL, ...createSkillsLock({ computedHash: hashSkillV2(EDITED_SKILL[SKILL]) }) }, []],
  ].map(([title, head, rules]) => [title, rules, head]),
)('%s gives %j', async (_, expectedRules, head) => {
  expect(await listSourceRuleIds(head, createSkillsLock())).toEqual(expectedRules);
});

test('removing a skill with its entry is quiet', async () => {
  const { findings } = await computeCheckReport({}, { base: { ...SKILL_FILES, ...createSkillsLock() } });
  expect(findings).toEqual([]);
});

test('renaming the directory of a locked skill is source-changed', async () => {
  const head = { '.claude/skills/t/SKILL.md': SKILL_TEXT, ...createSkillsLock() };
  const { findings } = await computeCheckReport(head, { base: { ...SKILL_FILES, ...createSkillsLock() } });
  expect(findings.map(({ rule }) => rule)).toContain('source-changed');
});

test("an edit to one of a skill's copies in a nested project is lock-mismatch", async () => {
  const copyPath = 'web/.agents/skills/s/SKILL.md';
  const lock = { 'web/skills-lock.json': createSkillsLock()['skills-lock.json'] };
  const base = { [`web/${SKILL}`]: SKILL_TEXT, [copyPath]: SKILL_TEXT, ...lock };
  const { findings } = await computeCheckReport({ ...base, [copyPath]: EDITED_SKILL[SKILL] }, { base });
  expect(findings.filter((finding) => finding.new)).toMatchObject([{ rule: 'lock-mismatch', path: copyPath }]);
});

test.each([
  [{ source: 'github', repo: 'a/b', sha: COMMIT }, { source: 'github', repo: 'a/b', ref: 'main' }, ['source-changed']],
  [
    { source: 'npm', package: 'a', version: '1.0.0' },
    { source: 'npm', package: 'a', version: '^1' },
    ['source-changed'],
  ],
  [{ source: 'npm', package: 'a' }, { source: 'npm', package: 'a', registry: 'https://a.example' }, ['source-changed']],
  ['./plugins/p', { source: 'github', repo: 'a/b' }, ['source-changed']],
  [{ source: 'github', repo: 'a/b', sha: COMMIT }, { source: 'github', repo: 'a/b', sha: 'b'.repeat(40) }, []],
  [{ source: 'github', repo: 'a/b' }, { source: 'url', url: 'git@github.com:a/b.git', sha: COMMIT }, []],
  ['./plugins/p', './plugins/q', []],
])('a plugin source from %j to %j gives %j', async (baseSource, headSource, expectedRules) => {
  expect(await listSourceRuleIds(createMarketplace(headSource), createMarketplace(baseSource))).toEqual(expectedRules);
});

test.each([
  'https://acme/a',
  'https://github.com@a.example/acme/a',
  'https://a.example/github.com/acme/a',
  'https://github.com.a.example/acme/a',
  'https://github.com/acme/../other/a',
  'https://github.com\\acme\\a@a.example/b',
  'git@a.example:acme/a.git',
])('`acme/*` does not allow %j, even beside an allowed `repo`', async (url) => {
  const marketplace = createMarketplace({ source: 'url', url, repo: 'acme/a' });
  expect(await listSourceRuleIds({ ...ALLOW_ACME, ...marketplace })).toEqual(['denied-source']);
});

test('every spelling of a GitHub address has the same name', () =>
  fc.assert(
    fc.property(
      fc.stringMatching(/^[a-z][a-z0-9-]{0,10}\/[a-z][a-z0-9_-]{0,10}$/),
      fc.constantFrom(
        '',
        'github:',
        'github.com/',
        'https://a:b@GitHub.com/',
        'git@github.com:',
        'git+ssh://git@github.com/',
      ),
      fc.constantFrom('', '.git', '/', '/tree/main/skills', '#main'),
      (name, prefix, suffix) => expect(normalizeSourceAddress(prefix + name + suffix)).toBe(name),
    ),
    SEEDED_RUN_OPTIONS,
  ));

test('a plugin from an undeclared marketplace needs its own entry in sources.allow', async () => {
  const settings = createSettingsFixture({ enabledPlugins: { 'p@acme': true } });
  expect(await listSourceRuleIds({ ...ALLOW_ACME, ...settings })).toEqual(['denied-source']);
  const config = createConfigFixture("sources: { allow: ['marketplace:acme'] }");
  expect(await listSourceRuleIds({ ...config, ...settings })).toEqual([]);
});

test('an OpenCode plugin from npm is denied unless its package is allowed, and its pin is tracked', async () => {
  const createPlugins = (...plugin) => ({ 'opencode.json': JSON.stringify({ plugin }) });
  const config = createConfigFixture("sources: { allow: ['npm:@acme/*'] }");
  expect(await listSourceRuleIds({ ...config, ...createPlugins('@acme/a@1.0.0', './a.js') })).toEqual([]);
  expect(await listSourceRuleIds({ ...config, ...createPlugins('@acme/a@npm:b') })).toEqual(['denied-source']);
  expect(await listSourceRuleIds(createPlugins('a@latest'), createPlugins('a@1.0.0'))).toEqual(['source-changed']);
});

test("a remote plugin's inline server is reported beside its source", async () => {
  const plugin = { name: 'p', source: { source: 'github', repo: 'acme/a' }, mcpServers: { a: { command: 'a' } } };
  const marketplace = JSON.stringify({ name: 'm', owner: { name: 'o' }, plugins: [plugin] });
  const { findings, sources } = await computeCheckReport({ '.claude-plugin/marketplace.json': marketplace });
  expect(findings.map(({ rule }) => rule)).toContain('server-command');
  expect(sources).toMatchObject([{ kind: 'plugin', name: 'p', source: { name: 'acme/a' } }]);
});

test('a change cannot allow its own source', async () => {
  const head = { ...createConfigFixture("sources: { allow: ['*'] }"), ...createSkillsLock({ source: 'other/a' }) };
  expect(await listSourceRuleIds(head, ALLOW_ACME)).toEqual(['denied-source']);
});

test.each(['sources: { alow: [acme] }', 'source: { allow: [acme] }', 'sources: [acme]'])(
  'the invalid config %j allows no source',
  async (yaml) => {
    const base = createConfigFixture(yaml);
    expect(await listSourceRuleIds({ ...base, ...createSkillsLock({ source: 'b/a' }) }, base)).toEqual([
      'denied-source',
    ]);
  },
);

describe('under a policy', () => {
  const policy = "sources: { allow: ['acme/*'] }";

  test.each([
    "sources: { allow: ['*'] }",
    'rules: { denied-source: off }',
    'fail-on: never',
    "exclude: ['**']",
    'exclude: [skills-lock.json]',
    'ignore: [{ rule: denied-source, reason: a }]',
  ])('a denied source blocks despite %j', async (yaml) => {
    const base = { ...SKILL_FILES, ...createConfigFixture(yaml) };
    const head = { ...base, ...createSkillsLock({ source: 'other/a' }) };
    const { findings } = await computeCheckReport(head, { base, policy });
    expect(findings).toMatchObject([{ rule: 'denied-source', blocking: true }]);
  });

  test('a repository can narrow the list', async () => {
    const head = { ...createConfigFixture('sources: { allow: [acme/other] }'), ...createSkillsLock() };
    expect(await listSourceRuleIds(head, undefined, { policy })).toEqual(['denied-source']);
  });
});

test('an excluded lock file is not read, and the report names it', async () => {
  const files = { 'fixtures/skills-lock.json': '{', ...createConfigFixture('exclude: [fixtures]') };
  expect(await computeCheckReport(files)).toMatchObject({
    findings: [],
    notes: [],
    coverage: { excluded: ['fixtures/skills-lock.json'] },
  });
});

test('a new entry for a skill that is not committed is relevant, and the summary shows it', async () => {
  const { report, isRelevant } = await computeCheckOutcome(createSkillsLock({ commit: COMMIT }), { base: {} });
  expect(isRelevant).toBe(true);
  expect(formatMarkdown(report)).toMatch(
    /not origin[^]*`s` \(new\) from `acme\/skills` at `a{12}`: .*not reviewed here/,
  );
});

test('a change to application code reads no lock file', async () => {
  const files = { ...SKILL_FILES, ...createSkillsLock() };
  const [mergeBase, snapshot] = [files, { ...files, 'a.js': '' }].map(createMemorySnapshot);
  const readPaths = [];
  const head = { ...snapshot, read: (paths, ...args) => (readPaths.push(...paths), snapshot.read(paths, ...args)) };
  const { isRelevant } = await checkRepository({ head, base: { mergeBase, tip: mergeBase } });
  expect([isRelevant, readPaths]).toEqual([false, [SKILL]]);
});
