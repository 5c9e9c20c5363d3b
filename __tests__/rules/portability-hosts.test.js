// Tests host compatibility: the `hosts` config key, load errors per host, and the portability label in the summary.
import { describe, expect, test } from '@jest/globals';
import {
  createConfigFixture,
  createDescriptionFixture,
  createNamedSkillFixture,
  createSkillFixture,
  formatHookYaml,
} from '../support/builders.js';
import { computeCheckReport } from '../support/engine.js';
import { formatSkillText, SKILL } from '../support/project.js';
import { testEachScenario, testScenarios } from '../support/scenario.js';

const AGENTS_SYMLINK = { '.agents/skills': { symlink: '../.claude/skills' } };
const ALL_HOSTS = createConfigFixture('hosts: [codex, gemini, copilot, opencode]');
const LIST_HINT_SKILL = createSkillFixture('argument-hint: [tag]');
const LONG_DESCRIPTION_SKILL = createDescriptionFixture('a'.repeat(1025));
const MANUAL_SKILL = createSkillFixture('disable-model-invocation: true');
const CODEX_MANUAL = { '.claude/skills/s/agents/openai.yaml': 'policy:\n  allow_implicit_invocation: false\n' };
const createFilesFromSkillText = (text) => ({ [SKILL]: text });

describe('configured hosts', () => {
  testScenarios({
    'a directory that an unconfigured host does not read produces no finding': {
      head: createSkillFixture(),
      expect: {
        verdict: 'pass',
        expectedRules: [],
        portable: true,
        hosts: { codex: { finds: false, loads: true }, copilot: { finds: true } },
      },
    },
    'a host that cannot discover the skill blocks, and the help suggests a symlink': {
      head: { ...createSkillFixture(), ...createConfigFixture('hosts: [codex, gemini]') },
      expect: {
        verdict: 'fail',
        expectedRules: ['host-rejects'],
        portable: true,
        messagePattern: 'ln -s ../.claude/skills .agents/skills`',
      },
    },
    'if the directory exists, the help suggests a symlink for this skill only': {
      head: {
        ...createSkillFixture(),
        '.agents/skills/README.md': 'Skills.\n',
        ...createConfigFixture('hosts: [codex]'),
      },
      expect: {
        verdict: 'fail',
        expectedRules: ['host-rejects'],
        messagePattern: 'ln -s ../../.claude/skills/s .agents/skills/`',
      },
    },
    'a directory name never becomes shell syntax in the help': {
      head: { ...createNamedSkillFixture('a;b'), ...createConfigFixture('hosts: [codex]') },
      expect: { verdict: 'fail', expectedRules: ['host-rejects', 'invalid-name'], absentPattern: 'ln -s' },
    },
    'the symlink satisfies all four hosts': {
      head: { ...createSkillFixture(), ...AGENTS_SYMLINK, ...ALL_HOSTS },
      expect: { verdict: 'pass', expectedRules: [] },
    },
    'Codex does not discover a symlinked SKILL.md': {
      head: { ...createSkillFixture(), '.agents/skills/s/SKILL.md': { symlink: `../../../${SKILL}` }, ...ALL_HOSTS },
      expect: {
        verdict: 'fail',
        expectedRules: ['host-rejects'],
        messagePattern: '^Codex does not find the skill, because `SKILL.md` is a symbolic link',
      },
    },
    'a host that rejects the file blocks': {
      head: { ...LIST_HINT_SKILL, ...createConfigFixture('hosts: [copilot]') },
      expect: { verdict: 'fail', expectedRules: ['host-rejects', 'non-standard-field'] },
    },
    'a rejection blocks with portability off': {
      head: {
        ...createDescriptionFixture('Use when: asked'),
        ...createConfigFixture('hosts: [copilot]\nportability: off'),
      },
      expect: { verdict: 'fail', expectedRules: ['host-rejects'], line: 3 },
    },
    'a rejection blocks if another rule reports the cause as a warning': {
      head: { ...LONG_DESCRIPTION_SKILL, ...createConfigFixture('hosts: [copilot]') },
      expect: { verdict: 'fail', expectedRules: ['host-rejects'] },
    },
    'a rejection blocks if the rule that reports the cause is ignored': {
      head: {
        ...createDescriptionFixture('Use when: asked'),
        ...createConfigFixture('hosts: [copilot]\nignore:\n  - { rule: invalid-yaml, path: "**", reason: old }'),
      },
      expect: { verdict: 'fail', expectedRules: ['host-rejects'] },
    },
    'a rejection by an unconfigured host does not block': {
      head: { ...LIST_HINT_SKILL, ...createConfigFixture('hosts: [opencode]') },
      expect: { verdict: 'pass', expectedRules: ['host-rejects', 'non-standard-field'] },
    },
    'a rejection by an unconfigured host does not block with portability set to error': {
      head: { ...createNamedSkillFixture('café'), ...createConfigFixture('hosts: [opencode]\nportability: error') },
      expect: { verdict: 'pass', expectedRules: ['host-rejects'] },
    },
    'a repository cannot override the hosts of the organisation policy through another rule': {
      head: { ...createDescriptionFixture('Use when: asked'), ...createConfigFixture('exclude: ["**"]') },
      options: { policy: 'hosts: [copilot]' },
      expect: { verdict: 'fail', expectedRules: ['host-rejects'] },
    },
    'a repository cannot override the portability of the organisation policy by configuring a host': {
      head: { ...createNamedSkillFixture('café'), ...createConfigFixture('hosts: [opencode]') },
      options: { policy: 'portability: error' },
      expect: { verdict: 'fail', expectedRules: ['host-rejects'] },
    },
    'a host verdict that exceeds the analysis limits blocks': {
      head: {
        ...createSkillFixture(`argument-hint: [a] [b]\nlicense: ${'a'.repeat(20_000)}`),
        ...createConfigFixture('hosts: [copilot]'),
      },
      expect: {
        verdict: 'fail',
        expectedRules: ['fragile-yaml', 'host-rejects', 'non-standard-field'],
        messagePattern: 'too long or complex to tell what Copilot makes of it',
      },
    },
    'an existing rejection does not block': {
      base: { ...LIST_HINT_SKILL, ...createConfigFixture('hosts: [copilot]') },
      head: {
        ...createSkillFixture('argument-hint: [tag]', 'Other text.\n'),
        ...createConfigFixture('hosts: [copilot]'),
      },
      expect: { verdict: 'pass', expectedRules: [] },
    },
    'a new rejection blocks, even for a name that was already invalid': {
      base: {
        ...createFilesFromSkillText(formatSkillText('', undefined, 'S')),
        ...createConfigFixture('hosts: [copilot]'),
      },
      head: {
        ...createFilesFromSkillText(formatSkillText('', undefined, 'S/x')),
        ...createConfigFixture('hosts: [copilot]'),
      },
      expect: { verdict: 'fail', expectedRules: ['invalid-name'] },
    },
  });
});

describe('host-differs', () => {
  const configureTargetHosts = (hosts, files) => ({
    ...files,
    ...AGENTS_SYMLINK,
    ...createConfigFixture(`hosts: [${hosts}]\nportability: off`),
  });
  testScenarios({
    'a manual skill on Codex': {
      head: configureTargetHosts('codex', MANUAL_SKILL),
      expect: { verdict: 'pass', expectedRules: ['host-differs'], messagePattern: 'agents/openai.yaml' },
    },
    "with Codex's own setting": {
      head: configureTargetHosts('codex, copilot', { ...MANUAL_SKILL, ...CODEX_MANUAL }),
      expect: { verdict: 'pass', expectedRules: [] },
    },
    "with only Codex's setting": {
      head: configureTargetHosts('codex, copilot', { ...createSkillFixture(), ...CODEX_MANUAL }),
      expect: {
        verdict: 'pass',
        expectedRules: ['host-differs'],
        messagePattern: '^Copilot ignores `agents/openai.yaml`',
      },
    },
    'prose that OpenCode runs': {
      head: configureTargetHosts('opencode', createSkillFixture('', 'Prefer `vec!` over `Vec::new`.\n')),
      expect: { verdict: 'pass', expectedRules: ['host-differs'], messagePattern: 'runs the text `over`' },
    },
    'a command that is meant to run': {
      head: configureTargetHosts('opencode', createSkillFixture('', '!`date`\n')),
      expect: { verdict: 'pass', expectedRules: [] },
    },
    'a flag that Copilot supports': {
      head: configureTargetHosts('copilot', createSkillFixture('user-invocable: false')),
      expect: { verdict: 'pass', expectedRules: [] },
    },
    'a hook reports host-differs for Gemini': {
      head: configureTargetHosts('gemini', createSkillFixture(formatHookYaml('echo a'))),
      expect: { verdict: 'fail', expectedRules: ['hook-command', 'host-differs'] },
    },
    'no configured host': { head: MANUAL_SKILL, expect: { verdict: 'pass', expectedRules: ['non-standard-field'] } },
  });
  testEachScenario(
    'Gemini ignores %j',
    ['disallowed-tools: Write', 'user-invocable: false', 'paths: src/*.ts', 'context: fork'],
    (fields) => ({
      head: configureTargetHosts('gemini', createSkillFixture(fields)),
      expect: { verdict: 'pass', expectedRules: ['host-differs'] },
    }),
  );
});

describe('portability: off', () => {
  const options = { overrides: { portability: 'off' } };
  const text = '---\nname: acme:ci\ndescription: Use when: CI is red.\n---\nLook.\n';
  testScenarios({
    'accepts what Claude Code accepts': {
      head: createFilesFromSkillText(text),
      options,
      expect: { verdict: 'pass', expectedRules: [], portable: false },
    },
    'accepts the same text in a published skill': {
      head: { 'skills/ci/SKILL.md': text },
      options,
      expect: { verdict: 'pass', expectedRules: [] },
    },
    'reports the same text in the directory of another host': {
      head: { '.agents/skills/ci/SKILL.md': text },
      options,
      expect: { verdict: 'fail', expectedRules: ['invalid-name', 'invalid-yaml'], absentPattern: 'Claude Code' },
    },
    'reports a rule that `rules` enables': {
      head: {
        ...createFilesFromSkillText(text),
        ...createConfigFixture('portability: off\nrules: { invalid-name: warning }'),
      },
      expect: { verdict: 'pass', expectedRules: ['invalid-name'] },
    },
  });
});

test.each([
  [
    'no frontmatter',
    createFilesFromSkillText('# Notes\n'),
    'missing-description',
    'Codex, Gemini, Copilot and OpenCode do not load',
  ],
  [
    'no description',
    createFilesFromSkillText('---\nname: s\n---\nBody\n'),
    'missing-description',
    'Codex and Gemini do not load',
  ],
  [
    'a list as description',
    createDescriptionFixture('[a, b]'),
    'missing-description',
    'Codex, Copilot and OpenCode do not load',
  ],
  [
    'a misspelled description',
    createFilesFromSkillText('---\nname: s\nDescription: D\n---\n'),
    'misspelled-field',
    'Codex does not load',
  ],
  ['a number as description', createDescriptionFixture('12'), 'invalid-value', 'Copilot and OpenCode do not load'],
  [
    'a long description',
    LONG_DESCRIPTION_SKILL,
    'spec-description',
    'Copilot does not load the skill; Codex, Gemini and OpenCode do',
  ],
  ['a colon', createDescriptionFixture('Use when: asked'), 'invalid-yaml', 'Copilot does not load'],
  ['no name', createFilesFromSkillText('---\ndescription: D\n---\n'), 'spec-name', 'Gemini and OpenCode do not load'],
  [
    'a name in words',
    createFilesFromSkillText(formatSkillText('', undefined, 'My Notes')),
    'invalid-name',
    'The other hosts load it',
  ],
  ['a doubled hyphen', createNamedSkillFixture('a--b'), 'invalid-name', 'The other hosts load it'],
  [
    'an accent',
    createNamedSkillFixture('café'),
    'host-rejects',
    'Copilot does not load the skill, because the name contains `é`',
  ],
  [
    'a byte-order mark',
    createFilesFromSkillText(`\uFEFF${formatSkillText()}`),
    'upload-rejected',
    'Codex does not load',
  ],
  ['a repeated key', createSkillFixture('license: a\nlicense: b'), 'value-misread', 'Copilot and OpenCode do not load'],
  ['text as metadata', createSkillFixture('metadata: text'), 'spec-value', 'Codex does not load'],
  ['an empty allowed-tools', createSkillFixture('allowed-tools:'), 'host-rejects', '`allowed-tools` is empty'],
  ['a field of Claude Code', createSkillFixture('context: fork'), 'non-standard-field', 'load the skill and ignore it'],
])('%s produces one finding that names the rejecting hosts', async (_, head, rule, expectedMessage) => {
  const { findings, skills } = await computeCheckReport(head);
  expect(findings).toMatchObject([{ rule, message: expect.stringContaining(expectedMessage) }]);
  expect(skills[0].portable).toBe(false);
});

test('the message does not mention Claude Code for a skill that it does not load', async () => {
  const { findings } = await computeCheckReport({ '.agents/skills/s/SKILL.md': '# Notes\n' });
  expect(findings).toMatchObject([{ message: expect.not.stringContaining('Claude') }]);
});

test.each([
  ['standard', createSkillFixture()],
  ['standard', createSkillFixture('allowed-tools: Grep, Glob')],
  ['all but Copilot', LIST_HINT_SKILL],
  ['all but Gemini and OpenCode', createFilesFromSkillText('---\ndescription: D\n---\n')],
  ['only Claude Code', createFilesFromSkillText('# Notes\n')],
  ['Claude Code fields: context', createSkillFixture('context: fork')],
  ['non-standard fields: context and version', createSkillFixture('context: fork\nversion: 1')],
  ['Claude Code syntax', createSkillFixture('', 'Summarise $ARGUMENTS.\n')],
  ['all but claude.ai', createDescriptionFixture('Styles a <Button>.')],
  ['fixed paths', createSkillFixture('', 'Read /home/ada/a.md\n')],
])('the portability label is %j', async (portability, head) => {
  expect((await computeCheckReport(head)).skills[0]).toMatchObject({
    portability,
    portable: portability === 'standard',
  });
});
