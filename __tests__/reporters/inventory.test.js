import { describe, expect, test } from '@jest/globals';
import { hostInventory } from '../../src/reporters/inventory/hosts.ts';
import { permissionInventory } from '../../src/reporters/inventory/permissions.ts';
import { tokenInventory } from '../../src/reporters/inventory/tokens.ts';
import { formatMarkdownInventory } from '../../src/reporters/markdown/inventory.ts';
import { formatTerminalInventory } from '../../src/reporters/terminal/inventory.ts';
import { applyNoStyle } from '../../src/reporters/terminal/style.ts';
import { computeCheckReport } from '../support/engine.js';
import {
  createCapabilityFixture,
  createCoverageFixture,
  createFileReportFixture,
  createReportFixture,
  createSkillReportFixture,
} from '../support/reports.js';

const SUPPORTED = { finds: true, loads: true, modelInvocable: true };
const UNDISCOVERED = { ...SUPPORTED, finds: false, reason: 'it does not look in `.claude/skills`' };
const createReadOnlyCapability = (subject) => createCapabilityFixture({ subject, risk: 'low', reason: 'only reads' });
const AUDITED = { change: null, base: null };

const PROJECT = createReportFixture({
  compared: false,
  skills: [
    createSkillReportFixture({
      ...AUDITED,
      risk: 'low',
      capabilities: [createReadOnlyCapability('Bash(ls *)'), createReadOnlyCapability('Bash(pwd)')],
      hosts: { codex: UNDISCOVERED, gemini: UNDISCOVERED, copilot: SUPPORTED, opencode: SUPPORTED },
    }),
    createSkillReportFixture({
      ...AUDITED,
      path: '.claude/skills/deploy/SKILL.md',
      name: 'deploy',
      risk: 'critical',
      modelInvocable: false,
      capabilities: [createCapabilityFixture()],
      tokens: { listing: 0, body: 900, resources: 120, attached: 4000 },
      portability: 'all but Copilot',
      hosts: {
        codex: UNDISCOVERED,
        gemini: UNDISCOVERED,
        copilot: { finds: true, loads: false, modelInvocable: false, reason: '`argument-hint` is a list' },
        opencode: SUPPORTED,
      },
    }),
  ],
  files: [
    createFileReportFixture({ ...AUDITED, path: '.claude/agents/a.md', kind: 'agent', tokens: { listing: 20 } }),
    createFileReportFixture({
      ...AUDITED,
      risk: 'critical',
      capabilities: [
        createCapabilityFixture({
          kind: 'hook',
          subject: 'npm run lint',
          reason: 'runs on `Stop`',
          trigger: 'automatic',
        }),
        createCapabilityFixture({
          kind: 'script',
          subject: 'lint.sh',
          risk: 'low',
          reason: 'runs by itself',
          trigger: 'automatic',
          via: ['npm run lint', 'package.json#lint'],
        }),
      ],
    }),
  ],
  coverage: createCoverageFixture({ excluded: ['vendor/x/SKILL.md'] }),
});

describe.each(Object.entries({ permissions: permissionInventory, tokens: tokenInventory, hosts: hostInventory }))(
  '%s',
  (_, inventory) => {
    const renderTerminalInventory = (input) =>
      formatTerminalInventory(inventory.createView(input), { styleText: applyNoStyle, toDisplayPath: (path) => path });

    test('in a terminal', () => {
      expect(renderTerminalInventory(PROJECT)).toMatchSnapshot();
    });

    test('as Markdown', () => {
      expect(formatMarkdownInventory(inventory.createView(PROJECT)).trimEnd()).toMatchSnapshot();
    });

    test('of an empty project is one line', () => {
      expect(renderTerminalInventory(createReportFixture({ skills: [], compared: false }))).toMatch(/^No.*\.\n$/);
    });
  },
);

test('JSON output lists other files in addition to skills', () => {
  const listRelativePaths = ({ skills, files }) =>
    [...skills, ...files].map(({ path }) => path.slice('.claude/'.length));
  const skills = ['skills/deploy/SKILL.md', 'skills/s/SKILL.md'];
  expect(listRelativePaths(permissionInventory.toJson(PROJECT))).toEqual([...skills, 'settings.json', 'agents/a.md']);
  expect(listRelativePaths(tokenInventory.toJson(PROJECT))).toEqual([...skills, 'agents/a.md']);
});

test('a command with many inputs lists direct dependencies first, and counts the omitted inputs', () => {
  const createScriptCapability = (subject, via) =>
    createCapabilityFixture({ kind: 'script', risk: 'low', subject, via: ['make', ...via] });
  const transitiveScripts = Array.from({ length: 20 }, (_, index) =>
    createScriptCapability(`src/${index}.js`, ['Makefile#all']),
  );
  const capabilities = [
    createCapabilityFixture({ kind: 'hook', subject: 'make' }),
    ...transitiveScripts,
    createScriptCapability('Makefile#all', []),
  ];
  const text = formatMarkdownInventory(
    permissionInventory.createView(createReportFixture({ skills: [createSkillReportFixture({ capabilities })] })),
  );
  expect(text).toMatch(/depends on `Makefile#all`, `src\/0.js`.* and 13 more/);
});

test("a marketplace's own skill loads once it is installed, and another host's skill is not loaded", async () => {
  const formatSkill = (name) => `---\nname: ${name}\ndescription: Does ${name}.\n---\nStep.\n`;
  const report = await computeCheckReport({
    '.claude-plugin/marketplace.json': JSON.stringify({
      name: 'm',
      owner: { name: 'acme' },
      plugins: [{ name: 'p', source: './p' }],
    }),
    'p/skills/a/SKILL.md': formatSkill('a'),
    '.codex/skills/b/SKILL.md': formatSkill('b'),
  });
  const markdown = formatMarkdownInventory(hostInventory.createView(report));
  expect(markdown).toContain('`a` | once installed |');
  expect(markdown).toContain('`b` | not loaded |');
});
