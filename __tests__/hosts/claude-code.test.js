// Compares the engine with recordings of Claude Code. See docs/hosts.md.
import { describe, expect, test } from '@jest/globals';
import { isCommandAllowed, isCommandDenied } from '../../src/grants/command-matching.ts';
import { coversGrant, isNoOpGrant } from '../../src/grants/coverage.ts';
import { parseGrant, splitGrants } from '../../src/grants/grant.ts';
import { findVariables, isPositionalArgument } from '../../src/parsers/arguments.ts';
import { parseSkill } from '../../src/parsers/skill-document.ts';
import { computeCheckReport, listNewRuleIds, readJson } from '../support/engine.js';
import { SKILL, toFileBytes } from '../support/project.js';
import { isUnassertedRecording, UNASSERTED } from './unasserted.js';

const CASES = readJson('probe/recordings/cases.json');
const MATCHES = readJson('probe/recordings/matches.json');

const assertedIds = new Set();

/**
 * Returns `test.each` rows for the recordings in `area` that match `predicate`, and adds their ids to `assertedIds`.
 */
function selectRecordings(area, predicate = () => true) {
  const cases = CASES.filter(
    (recording) => recording.area === area && !isUnassertedRecording(recording.id) && predicate(recording),
  );
  for (const { id } of cases) assertedIds.add(id);
  return cases.map((recording) => [recording.id, recording]);
}

const loadSkillReport = async (files) => (await computeCheckReport(files)).skills.find(({ name }) => name === 's');
const parseRecordedSkill = (files) => parseSkill(toFileBytes(files[SKILL]));
const substituteRootPath = (files) => ({ ...files, [SKILL]: files[SKILL].replaceAll('{{ROOT}}', '/tmp/x') });
const listCapabilitySubjects = ({ capabilities }, requestedKind) =>
  capabilities.filter(({ kind }) => kind === requestedKind).map(({ subject }) => subject);
const restorePathVariables = (text) =>
  text
    .replaceAll('{{ROOT}}/project/.claude/skills/s', '${CLAUDE_SKILL_DIR}')
    .replaceAll('{{ROOT}}/project', '${CLAUDE_PROJECT_DIR}')
    .replaceAll('{{ROOT}}', '/tmp/x');

test.each(selectRecordings('frontmatter'))('%s', async (_, { files, observed }) => {
  const [{ listing, userInvocable, grants }] = (await computeCheckReport(files)).skills;
  expect(listing?.replace(/^- s(?: \(.*?\))?: /, '') ?? null).toBe(observed.description);
  expect(userInvocable).toBe(observed.userInvocable);
  expect(observed.rules && grants.map(({ rule }) => rule)).toEqual(observed.rules);
  expect(observed.body && parseRecordedSkill(files).body).toBe(observed.body);
});

describe('allowed-tools', () => {
  test.each(selectRecordings('tools', ({ observed }) => observed.rules))(
    '%s splits as recorded',
    async (_, { files, observed }) => {
      const { grants } = await loadSkillReport(substituteRootPath(files));
      expect(grants.map(({ rule }) => rule)).toEqual(observed.rules.map(restorePathVariables));
    },
  );

  const FILE_RULES = [
    ['{{ROOT}}/project/', '/'],
    ['{{ROOT}}/home/', '~/'],
    ['{{ROOT}}/', '//tmp/x/'],
  ];
  function isCallAllowed({ name, input }, grants, denials) {
    if (name === 'Bash') {
      return isCommandAllowed(restorePathVariables(input.command), grants) && !isCommandDenied(input.command, denials);
    }
    const [from, to] = FILE_RULES.find(([prefix]) => input.file_path.startsWith(prefix));
    const access = parseGrant(`${name === 'Read' ? 'Read' : 'Edit'}(${input.file_path.replace(from, to)})`);
    return access.scope.kind !== 'nothing' && (isNoOpGrant(access) || coversGrant(grants, access));
  }
  // Calls to other tools are not predicted, because skillvet grades their grants by tool name only.
  const usesPredictableTools = ({ run }) =>
    !run.followUp && run.calls.every(({ name }) => /^(?:Bash|Read|Edit|Write)$/.test(name));

  test.each(selectRecordings('tools', usesPredictableTools))(
    '%s predicts the recorded tool permissions',
    async (_, { files, run, observed }) => {
      const grants = (await loadSkillReport(substituteRootPath(files))).grants.map(({ rule }) => parseGrant(rule));
      const { deny = [], ask = [] } = JSON.parse(files['.claude/settings.json'] ?? '{}').permissions ?? {};
      const denials = [...parseRecordedSkill(files).disallowed, ...[...deny, ...ask].map(parseGrant)];
      // Edit and Write apply to the same files, so a grant of either tool is treated as both.
      const hasAllowedWrite = (path) =>
        run.calls.some(
          ({ name, input }, index) =>
            name !== 'Read' && input.file_path?.startsWith(path) && observed.calls[index] === 'allowed',
        );
      const isOtherWriter = ({ name }) =>
        /^(?:Edit|Write)$/.test(name) &&
        grants.some(({ rule }) => /^(?:Edit|Write)(?:\(\*?\))?$/.test(rule) && !rule.startsWith(name));
      const calls = run.calls
        .map((call, index) => [call, observed.calls[index] === 'allowed'])
        .filter(([call]) => !(isOtherWriter(call) && hasAllowedWrite('{{ROOT}}')));
      expect(calls.map(([call]) => isCallAllowed(call, grants, denials))).toEqual(calls.map(([, allowed]) => allowed));
    },
  );
});

describe('Bash patterns', () => {
  test.each(MATCHES.map((match) => [match.rule, match.command, match.allowed]))(
    '%j with %j: %s',
    (rule, command, allowed) => {
      const verdict = isCommandAllowed(restorePathVariables(command), splitGrants(rule).map(parseGrant));
      expect([allowed, null]).toContain(verdict);
    },
  );

  test('fewer than 2% of matches are undecided', () => {
    const undecided = MATCHES.filter(
      ({ rule, command }) =>
        isCommandAllowed(restorePathVariables(command), splitGrants(rule).map(parseGrant)) === null,
    );
    expect(undecided.length).toBeLessThan(MATCHES.length * 0.02);
  });
});

describe('bodies', () => {
  const isBasicRecording = ({ id, run }) => !run?.prompt && !/hook|-at-|paths|fork/.test(id);
  test.each(selectRecordings('body', isBasicRecording))(
    '%s reports the recorded command executions',
    async (_, { files, observed }) => {
      const skill = await loadSkillReport(files);
      const wasDenied = observed.error?.includes('permission') ?? false;
      expect(skill.commands.some(({ allowed }) => (wasDenied ? allowed !== true : allowed === false))).toBe(wasDenied);
      const executedMarkers = listCapabilitySubjects(skill, 'command').flatMap(
        (command) => command.match(/marker[\w-]*/g) ?? [],
      );
      expect(observed.aborted ? observed.markers : [...new Set(executedMarkers)].sort()).toEqual(observed.markers);
    },
  );

  test.each(selectRecordings('body', ({ id }) => id.includes('-at-')))(
    '%s reports the recorded attachments',
    async (_, { files, observed }) => {
      const { findings, skills } = await computeCheckReport(substituteRootPath(files));
      const outside = observed.attached.filter((name) => /outside|home/.test(name));
      expect(findings.filter(({ rule }) => rule === 'outside-attachment')).toHaveLength(outside.length);
      expect(listCapabilitySubjects(skills[0], 'attachment')).toHaveLength(observed.attached.length);
    },
  );

  test.each(selectRecordings('body', ({ id }) => id.startsWith('body-hook')))(
    '%s has a hook if one ran',
    async (_, { files, observed }) => {
      const hooks = listCapabilitySubjects(await loadSkillReport(files), 'hook');
      expect(hooks.some((hook) => hook.includes('marker'))).toBe(observed.markers.length > 0);
    },
  );

  test.each(selectRecordings('body', ({ id }) => id.startsWith('body-model-')))(
    '%s is listed if the model could invoke it',
    async (_, { files, observed }) => {
      const [{ listing }] = (await computeCheckReport(files)).skills;
      const unknownToHost = observed.calls[0] === 'error' && !observed.aborted;
      expect(listing === null).toBe(unknownToHost);
    },
  );

  test.each(selectRecordings('body', ({ id }) => id === 'body-paths-slash-before-read'))(
    '%s is user-invocable if the host rendered it',
    async (_, { files, observed }) => {
      expect((await loadSkillReport(files)).userInvocable).toBe(observed.rendered !== null);
    },
  );

  test.each(selectRecordings('body', ({ id }) => /args-(?:in-command-(?:separator-granted|quoted)|hold)/.test(id)))(
    '%s is an injection if an argument ran',
    async (_, { files, observed }) => {
      expect(listNewRuleIds(await computeCheckReport(files)).includes('argument-injection')).toBe(
        observed.markers.length > 0,
      );
    },
  );

  test.each(selectRecordings('body', ({ id }) => id === 'body-fork-grant'))(
    '%s keeps its grants',
    async (_, { files, run, observed }) => {
      const grants = (await loadSkillReport(files)).grants.map(({ rule }) => parseGrant(rule));
      expect(isCommandAllowed(run.calls[0].input.command, grants)).toBe(observed.calls[0] === 'allowed');
    },
  );

  const hasArgumentSubstitution = ({ id, run }) =>
    /dollar-(?:prose|awk|in-(?:tilde|inline|indented)|after)/.test(id) && run;
  test.each(selectRecordings('body', hasArgumentSubstitution))(
    '%s matches the recorded argument substitution',
    (_, { files, run, observed }) => {
      const values = run.prompt.split(' ').slice(1);
      let { body } = parseRecordedSkill(files);
      for (const { text, span } of findVariables(body, 0)
        .filter((variable) => isPositionalArgument(variable, body))
        .reverse()) {
        body = body.slice(0, span.start) + (values[text.slice(1)] ?? text) + body.slice(span.end);
      }
      expect(body.replace('$ARGUMENTS[0]', values[0])).toBe(observed.rendered.replace(/\n\nARGUMENTS: .*$/, ''));
    },
  );
});

test.each(selectRecordings('discovery'))('%s', async (_, { files, observed }) => {
  const { skills } = await computeCheckReport(files);
  expect(skills.flatMap(({ listing }) => listing ?? []).sort()).toEqual(observed.listing.toSorted());
});

describe('the listing', () => {
  /** Returns settings JSON with the same listing budget as the `env` and `args` of a recording. */
  function createBudgetSettings({ env = {}, args = [] } = {}) {
    const budget =
      env.SLASH_COMMAND_TOOL_CHAR_BUDGET ??
      (args.includes('claude-haiku-4-5') ? 8000 : env.CLAUDE_CODE_DISABLE_1M_CONTEXT ? 6000 : 30_000);
    return JSON.stringify({
      skillListingBudgetFraction: (Number(budget) + 0.5) / 3e6,
      disableBundledSkills: 'CLAUDE_CODE_DISABLE_BUNDLED_SKILLS' in env,
    });
  }

  test.each(selectRecordings('cost'))('%s', async (_, { files, run, observed }) => {
    const { skills, listings } = await computeCheckReport({
      '.claude/settings.json': createBudgetSettings(run),
      ...files,
    });
    const listingEntries = skills.flatMap(({ name, listing }) =>
      listings[0].dropped.includes(name) ? `- ${name}` : (listing ?? []),
    );
    expect(listingEntries.map((entry) => entry.length)).toEqual(observed.entryChars);
  });
});

describe('the recordings', () => {
  const ids = CASES.map(({ id }) => id);

  test('every recording is asserted or has a reason in unasserted.js', () => {
    expect(ids.filter((id) => !assertedIds.has(id) && !isUnassertedRecording(id))).toEqual([]);
  });

  test('every id in unasserted.js belongs to a recording', () => {
    expect(
      Object.values(UNASSERTED)
        .flat()
        .filter((id) => !ids.includes(id)),
    ).toEqual([]);
  });
});
