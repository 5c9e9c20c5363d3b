// Report fixtures, to test a reporter independently of the rules.
import { SKILL } from './project.js';

export const createFindingFixture = (fields = {}) => ({
  rule: 'unrestricted-grant',
  severity: 'error',
  new: true,
  blocking: (fields.severity ?? 'error') === 'error' && fields.new !== false,
  path: SKILL,
  line: 4,
  column: 16,
  endLine: 4,
  endColumn: 27,
  message: '`Bash(git *)` can run any command.',
  help: 'Name the subcommands.',
  subject: 'Bash(git *)',
  skill: SKILL,
  owner: fields.path ?? SKILL,
  fingerprint: JSON.stringify(fields),
  ...fields,
});

export const createSkillReportFixture = (fields = {}) => ({
  path: SKILL,
  name: 's',
  kind: 'skill',
  change: 'modified',
  loaded: true,
  portable: true,
  portability: 'standard',
  hosts: {},
  modelInvocable: true,
  userInvocable: true,
  grants: [],
  capabilities: [],
  addedScripts: [],
  loadedFrom: [fields.path ?? SKILL],
  bodyLines: 212,
  risk: 'none',
  unreviewed: [],
  tokens: { listing: 41, body: 2310, resources: 0, attached: 0 },
  dollarsPer1000Uses: 9.24,
  compaction: { cutLine: null, share: 0.09 },
  heaviestSections: [],
  base: { path: SKILL, bodyLines: 200, tokens: { listing: 41, body: 1830, resources: 0, attached: 0 } },
  instructionsChangedUnder: [],
  ...fields,
});

export const createFileReportFixture = (fields = {}) => ({
  path: '.claude/settings.json',
  kind: 'settings',
  change: 'modified',
  risk: 'none',
  capabilities: [],
  unreviewed: [],
  host: 'claude-code',
  loadedFrom: [fields.path ?? '.claude/settings.json'],
  listing: null,
  tokens: { listing: 0 },
  base: null,
  ...fields,
});

export const createCapabilityFixture = (fields = {}) => ({
  kind: 'grant',
  subject: 'Bash(git *)',
  risk: 'critical',
  reason: 'can run any command',
  trigger: 'model',
  line: 4,
  via: [],
  ...fields,
});

export const createChangeFixture = (fields = {}) => ({
  ...createCapabilityFixture(),
  path: SKILL,
  direction: 'widened',
  replaces: [],
  restriction: false,
  ...fields,
});

export const createWarningFixture = (fields = {}) =>
  createFindingFixture({
    rule: 'broken-link',
    severity: 'warning',
    message: 'A warning.',
    help: 'Its help.',
    subject: 'a.md',
    ...fields,
  });

export const generateItems = (count, createItem) => Array.from({ length: count }, (_, index) => createItem(index));

export const createCoverageFixture = (fields = {}) => ({
  config: null,
  policy: false,
  excluded: [],
  projectCode: [],
  ignored: [],
  rulesOff: [],
  ...fields,
});

export const createScriptChangeFixture = (overrides = {}) => ({
  path: '.claude/skills/triage/scripts/label.sh',
  task: null,
  change: 'added',
  trigger: 'bundled',
  owner: '.claude/skills/triage/SKILL.md',
  conservative: false,
  executable: null,
  copyOf: null,
  commentsOnly: false,
  addedEffects: { programs: ['gh issue edit'], domains: [], variables: [], writtenPaths: [] },
  unresolved: [],
  diff: {
    addedLines: 1,
    removedLines: 0,
    omittedLines: 0,
    extent: 'whole',
    hunks: [{ line: 1, lines: ['+gh issue edit "$1"'] }],
  },
  ...overrides,
});

export const createReportFixture = (fields = {}) => ({
  version: 1,
  verdict: fields.findings?.some(({ blocking }) => blocking) ? 'fail' : 'pass',
  compared: true,
  skills: [createSkillReportFixture()],
  files: [],
  coverage: createCoverageFixture(),
  permissionChanges: [],
  sources: [],
  unresolved: [],
  scriptChanges: [],
  findings: [],
  ignored: 0,
  listings: [],
  pricing: { model: 'claude-opus-5-5', price: 4, asOf: '2026-12' },
  notes: [],
  ...fields,
});

const TRIAGE = '.claude/skills/triage/SKILL.md';
const createFieldWarning = (subject, help) =>
  createWarningFixture({
    rule: 'non-standard-field',
    subject,
    message: `Some refuse \`${subject}\`; others ignore it.`,
    help,
  });

/** The report of a blocked change, with entries in every section. */
export const BLOCKED_REPORT = createReportFixture({
  skills: [
    createSkillReportFixture({ name: 'deploy', portability: 'Claude Code fields: context', risk: 'critical' }),
    createSkillReportFixture({
      path: TRIAGE,
      name: 'triage',
      change: 'added',
      base: null,
      risk: 'high',
      addedScripts: ['scripts/label.sh'],
    }),
    createSkillReportFixture({
      path: '.claude/skills/old/SKILL.md',
      name: 'old',
      change: 'removed',
      bodyLines: 0,
      tokens: { listing: 0, body: 0, resources: 0, attached: 0 },
    }),
  ],
  files: [
    createFileReportFixture(),
    createFileReportFixture({ path: '.claude/agents/a.md', kind: 'agent', change: 'added', tokens: { listing: 20 } }),
  ],
  permissionChanges: [
    createChangeFixture({ subject: 'WebFetch', direction: 'narrowed' }),
    createChangeFixture({ subject: 'WebSearch', direction: 'narrowed' }),
    createChangeFixture({
      subject: 'Edit',
      direction: 'narrowed',
      restriction: true,
      reason: 'is now in `disallowed-tools`',
    }),
    createChangeFixture({ path: '.claude/settings.json', subject: 'Bash(ls *)', risk: 'low', reason: 'only reads' }),
    createChangeFixture({ path: '.claude/settings.json', subject: 'Bash(pwd)', risk: 'low', reason: 'only reads' }),
    createChangeFixture({ path: TRIAGE, subject: 'Write', risk: 'high', reason: 'can write any file' }),
    createChangeFixture({ replaces: ['Bash(git status *)'] }),
  ],
  scriptChanges: [createScriptChangeFixture()],
  findings: [
    createFindingFixture(),
    createWarningFixture({
      path: TRIAGE,
      rule: 'risky-grant',
      subject: 'Write',
      message: '`Write` can write any file.',
      help: 'Name the paths.',
    }),
    createFieldWarning('context', 'Keep it.'),
    createFieldWarning('version', 'Move it.'),
    createFieldWarning('author', 'Move it.'),
    createWarningFixture({ new: false, message: 'An old warning.' }),
    createWarningFixture({ fingerprint: 'inline', message: 'A warning with an inline comment.' }),
  ],
  listings: [{ folder: '.claude', budget: 1000, used: 310, baseUsed: 300, dropped: [] }],
  notes: ['An `ignore` entry has expired.'],
  ignored: 2,
  coverage: createCoverageFixture({
    config: '.github/skillvet.yml',
    excluded: ['vendor/x/SKILL.md'],
    ignored: generateItems(2, () => ({ rule: 'risky-grant', path: SKILL })),
    rulesOff: ['hidden-text'],
  }),
});
