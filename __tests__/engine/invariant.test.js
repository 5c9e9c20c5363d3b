// Invariant: every head capability that the base does not cover appears in `permissionChanges`.
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import { coversGrant, isNoOpGrant } from '../../src/grants/coverage.ts';
import { parseGrant } from '../../src/grants/grant.ts';
import { computeCheckReport, SEEDED_RUN_OPTIONS } from '../support/engine.js';

const grants = fc.subarray([
  'Bash',
  'Bash(git *)',
  'Bash(git log *)',
  'Bash(./a.sh)',
  'Bash(npm test)',
  'Edit(docs/**)',
  'WebFetch',
]);
const commands = fc.subarray(['./a.sh', 'sh b.sh', 'npm test', 'git log'], { maxLength: 2 });
const createStopHooks = (commandLines) => ({
  Stop: [{ hooks: commandLines.map((command) => ({ type: 'command', command })) }],
});
const formatSkillMarkdown = (fields, body) =>
  `---\n${JSON.stringify({ name: 'x', description: 'Does x.', ...fields })}\n---\n${body}\n`;

const skill = fc
  .tuple(grants, grants, commands, commands, fc.subarray(['@.env', '@~/a', '@a.sh']))
  .map(([allowed, disallowed, hooks, injected, attached]) =>
    formatSkillMarkdown(
      { 'allowed-tools': allowed, 'disallowed-tools': disallowed.slice(3), hooks: createStopHooks(hooks) },
      [...injected.map((command) => `!\`${command}\``), ...attached].join('\n'),
    ),
  );
const settings = fc.tuple(grants, grants, commands, fc.boolean()).map(([allow, deny, hooks, isShellDisabled]) =>
  JSON.stringify({
    permissions: { allow, deny: deny.slice(3) },
    hooks: createStopHooks(hooks),
    disableSkillShellExecution: isShellDisabled,
  }),
);

const FILES = {
  '.claude/skills/s/SKILL.md': skill,
  '.claude/commands/c.md': skill,
  'web/.claude/skills/t/SKILL.md': skill,
  '.claude/settings.json': settings,
  '.claude/agents/a.md': commands.map((hooks) => formatSkillMarkdown({ hooks: createStopHooks(hooks) }, 'Review.')),
  '.mcp.json': commands.map((commandLines) =>
    JSON.stringify({ mcpServers: Object.fromEntries(commandLines.map((command, index) => [index, { command }])) }),
  ),
  'p/hooks/hooks.json': commands.map((hooks) => JSON.stringify({ hooks: createStopHooks(hooks) })),
  'a.sh': fc.constantFrom('#!/bin/sh\necho a\n', '#!/bin/sh\n. ./b.sh\n'),
  'b.sh': fc.constantFrom('echo b\n', 'echo c\n'),
  'package.json': commands.map((commandLines) => JSON.stringify({ scripts: { test: commandLines.join(' && ') } })),
};
const fileSubset = fc.record(FILES, { requiredKeys: [] });
const change = fc
  .tuple(fileSubset, fileSubset, fc.subarray(Object.keys(FILES), { minLength: 1, maxLength: 3 }))
  .map(([base, replacementFiles, paths]) => {
    const edited = Object.entries({
      ...base,
      ...Object.fromEntries(paths.map((path) => [path, replacementFiles[path]])),
    });
    return { base: { ...base }, head: Object.fromEntries(edited.filter(([, text]) => text !== undefined)) };
  });

const listReportEntries = ({ skills, files }) => [...skills, ...files];

function isCoveredByBase({ kind, subject }, baseCapabilities) {
  if (kind !== 'grant') {
    return baseCapabilities.some(
      (baseCapability) => baseCapability.kind === kind && baseCapability.subject === subject,
    );
  }
  const baseGrants = baseCapabilities
    .filter((baseCapability) => baseCapability.kind === 'grant')
    .map((baseCapability) => parseGrant(baseCapability.subject));
  return isNoOpGrant(parseGrant(subject)) || coversGrant(baseGrants, parseGrant(subject));
}

test('every added capability is reported as a widened permission', async () => {
  let addedCount = 0;
  await fc.assert(
    fc.asyncProperty(change, async ({ base, head }) => {
      const [baseReport, headReport, diffReport] = [
        await computeCheckReport(base),
        await computeCheckReport(head),
        await computeCheckReport(head, { base }),
      ];
      for (const { path, capabilities } of listReportEntries(headReport)) {
        const basePath = listReportEntries(diffReport).find((entry) => entry.path === path)?.base?.path ?? path;
        const baseCapabilities =
          listReportEntries(baseReport).find((entry) => entry.path === basePath)?.capabilities ?? [];
        const widened = diffReport.permissionChanges.filter(
          (permissionChange) => permissionChange.direction === 'widened' && permissionChange.path === path,
        );
        // A script counts as added when its content differs. The command that runs it is a separate capability.
        const addedCapabilities = capabilities.filter((capability) =>
          capability.kind === 'script'
            ? head[capability.subject] !== base[capability.subject]
            : !isCoveredByBase(capability, baseCapabilities),
        );
        addedCount += addedCapabilities.length;
        expect(widened.map(({ subject }) => subject)).toEqual(
          expect.arrayContaining(addedCapabilities.map(({ subject }) => subject)),
        );
      }
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 120 },
  );
  expect(addedCount).toBeGreaterThan(100);
});
