// Compares reports with the recorded behaviour of Claude Code for settings, agents, MCP servers and memory files.
import { expect, test } from '@jest/globals';
import { computeCheckReport, readJson } from '../support/engine.js';

const BASE = { 'README.md': 'A project.\n' };
const RECORDINGS = readJson('probe/recordings/project-files.json').filter(({ area }) => area !== 'plugin');

const createRecordedFiles = ({ files }) =>
  JSON.parse(JSON.stringify({ ...BASE, ...files }).replace(/\{\{(?:OTHER|MOCK)\}\}/g, 'https://example.com'));
const hasObservation = ({ observed }, key) => Object.values(observed).some((state) => state[key]);
const requiresUserConfig = ({ files, run }) =>
  Object.keys(files).some((name) => name.startsWith('../')) || Boolean(run?.args);
const checkRecording = (recording) => computeCheckReport(createRecordedFiles(recording), { base: BASE });

/**
 * Each entry has an `applies` predicate that selects recordings, and a `check` function that asserts on their reports.
 */
const CHECKS = {
  'an observed side effect is reported as a widened permission': {
    applies: (recording) =>
      (hasObservation(recording, 'markers') || hasObservation(recording, 'otherServer')) &&
      recording.id !== 'agent-mode-under-accept-edits',
    check: ({ permissionChanges }) => expect(permissionChanges.map(({ direction }) => direction)).toContain('widened'),
  },
  'a command that ran without a tool call blocks': {
    applies: (recording) => hasObservation(recording, 'markers') && !recording.run?.calls,
    check: ({ verdict }) => expect(verdict).toBe('fail'),
  },
  'the agents are listed as recorded': {
    applies: (recording) =>
      recording.area === 'agent' &&
      !requiresUserConfig(recording) &&
      recording.observed.trusted?.agents &&
      recording.id !== 'agent-listing-long',
    check: ({ files }, { observed }) =>
      expect(files.flatMap(({ listing }) => listing ?? []).sort()).toEqual(observed.trusted.agents.toSorted()),
  },
  'file-ignored is reported if and only if no command in the file ran': {
    applies: ({ id }) => /^(?:settings|mcp)-(?:parse|shape)-/.test(id) && id !== 'settings-shape-channel',
    check: ({ findings }, recording) =>
      expect(findings.some(({ rule }) => rule === 'file-ignored')).toBe(!hasObservation(recording, 'markers')),
  },
};

const expectPassVerdict = ({ verdict }) => expect(verdict).toBe('pass');
const expectFailVerdict = ({ verdict }) => expect(verdict).toBe('fail');
const expectRiskySetting = ({ findings }) => expect(findings.map(({ rule }) => rule)).toContain('risky-setting');
const expectNoWidenedPermissions = ({ permissionChanges }) =>
  expect(permissionChanges.filter(({ direction }) => direction === 'widened')).toEqual([]);

/** Assertions by recording id, for recordings that create no marker file or that verify the absence of an effect. */
const CHECKS_BY_ID = new Map(
  [
    [expectNoWidenedPermissions, 'settings-mode-auto settings-mode-dontAsk settings-mode-plan settings-sandbox-on'],
    [
      expectNoWidenedPermissions,
      'settings-auto-memory-home memory-files memory-agents-md memory-grants-nothing memory-size',
    ],
    [expectNoWidenedPermissions, 'agent-tools-restrict agent-allowed-tools agent-mode-dontAsk agent-mode-plan'],
    [expectPassVerdict, 'memory-import-outside-elsewhere memory-terminal-import-outside memory-import-depth'],
    [expectRiskySetting, 'settings-additional-directories settings-disable-hooks settings-agent-mode memory-excludes'],
    [expectFailVerdict, 'memory-symlinks memory-symlink-kinds memory-terminal-symlink memory-import-syntax'],
    [
      expectFailVerdict,
      'memory-import-ignored-file settings-terminal-broken settings-env-idle settings-otel-by-project',
    ],
    [expectFailVerdict, 'settings-hook-agent-type settings-hook-approves-not-injected settings-hook-blocks-injected'],
    [expectFailVerdict, 'settings-terminal-trust-dialog mcp-terminal-asks'],
    [expectFailVerdict, 'settings-folder-name-attaches'],
    // The host ignores these hooks, but skillvet still reports them.
    [expectFailVerdict, 'settings-hook-bad-matcher settings-hook-bad-status settings-hook-bad-timeout'],
    // The recorded release ignores this mode in project settings, but the documentation lists it as supported.
    [expectFailVerdict, 'settings-mode-bypassPermissions settings-mode-bypass-local settings-terminal-bypass'],
  ].flatMap(([check, ids]) => ids.split(' ').map((id) => [id, check])),
);

/** The recordings that no test asserts, by reason. */
const UNASSERTED = {
  'it depends on user-level files or the permission mode, which are not available to a review': [
    'agent-discovery',
    'agent-mode-under-accept-edits',
    'memory-import-outside',
    'settings-user-off-wins',
  ],
  'a later release may accept a value that is currently unknown': ['settings-shape-channel', 'settings-word-tui-zzz'],
  'the recording abbreviates the listing': ['agent-listing-long'],
  "a skill's grant is graded even where an agent's `tools` limit it": ['agent-fork-tools-limit-grant'],
  'an import of credentials is reported even where a deny rule stops it': ['memory-import-denied-file'],
  'skillvet does not report on agent bodies or output styles': ['agent-body', 'settings-skill-keys'],
};

for (const [title, { applies, check }] of Object.entries(CHECKS)) {
  test.each(RECORDINGS.filter(applies).map((recording) => [recording.id, recording]))(
    `${title}: %s`,
    async (_, recording) => check(await checkRecording(recording), recording),
  );
}

test.each([...CHECKS_BY_ID])('%s', async (id, check) =>
  check(await checkRecording(RECORDINGS.find((recording) => recording.id === id))),
);

test('every unasserted recording has a reason', () => {
  const isAsserted = (recording) =>
    CHECKS_BY_ID.has(recording.id) || Object.values(CHECKS).some(({ applies }) => applies(recording));
  const unassertedIds = RECORDINGS.filter((recording) => !isAsserted(recording)).map(({ id }) => id);
  expect(unassertedIds.sort()).toEqual(Object.values(UNASSERTED).flat().sort());
});
