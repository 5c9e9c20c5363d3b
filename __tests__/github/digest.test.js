import { expect, test } from '@jest/globals';
import { checkRepository } from '../../src/engine/check.ts';
import { computeApprovalDigest } from '../../src/github/approval/digest.ts';
import { computeBlobId } from '../../src/snapshot/snapshot.ts';
import { createMemorySnapshot } from '../support/engine.js';
import { createGrantFixture, NARROW_GRANT_FILES, WIDE_GRANT_FILES } from '../support/github/samples.js';
import { formatSkillText, SKILL, toFileBytes } from '../support/project.js';

function createSnapshotWithBlobIds(files) {
  const snapshot = createMemorySnapshot(files);
  for (const [path, entry] of snapshot.entries) entry.id = computeBlobId(toFileBytes(files[path]));
  return snapshot;
}

async function computeDigestForChange(baseFiles, headFiles) {
  const [base, head] = [baseFiles, headFiles].map(createSnapshotWithBlobIds);
  const outcome = await checkRepository({ head, base: { mergeBase: base, tip: base } });
  expect(outcome.report.verdict).toBe('fail');
  return computeApprovalDigest(outcome, head);
}

const SKILL_DIRECTORY = '.claude/skills/s';
const HOOK = 'hooks: { Stop: [{ hooks: [{ type: command, command: ./tools/stop.sh }] }] }';

const NOTES = { ...WIDE_GRANT_FILES, [`${SKILL_DIRECTORY}/notes.md`]: 'a', [`${SKILL_DIRECTORY}/data/b.txt`]: 'b' };
const SCRIPT = { ...createGrantFixture('Bash(git *) Bash(./tools/release.sh)'), 'tools/release.sh': 'echo a\n' };
const HOOK_FILES = { [SKILL]: formatSkillText(HOOK), 'tools/stop.sh': '#!/bin/sh\necho a\n' };
const COMMAND = { '.claude/commands/ship.md': '---\ndescription: Ships.\nallowed-tools: Bash\n---\nShip.\n' };
const TWO_SKILLS = {
  ...WIDE_GRANT_FILES,
  '.claude/skills/t/SKILL.md': formatSkillText('allowed-tools: Bash', 'Other.\n', 't'),
};
const TASK = {
  ...createGrantFixture('Bash(git *) Bash(npm run lint)'),
  'package.json': '{"scripts":{"lint":"eslint ."}}',
};
const SETTINGS = {
  '.claude/settings.json': '{"hooks":{"Stop":[{"hooks":[{"type":"command","command":"sh tools/stop.sh"}]}]}}',
  'tools/stop.sh': '. ./tools/lib.sh\n',
  'tools/lib.sh': 'echo a\n',
};
const SYMLINK_FILES = {
  ...HOOK_FILES,
  'tools/stop.sh': { symlink: 'a.sh' },
  'tools/a.sh': '#!/bin/sh\necho a\n',
  'tools/b.sh': '#!/bin/sh\necho b\n',
  [`${SKILL_DIRECTORY}/one.md`]: { symlink: '../../../a.md' },
  [`${SKILL_DIRECTORY}/two.md`]: { symlink: '../../../b.md' },
  'a.md': 'a',
  'b.md': 'b',
};
const SWAPPED_SYMLINKS = {
  [`${SKILL_DIRECTORY}/one.md`]: SYMLINK_FILES[`${SKILL_DIRECTORY}/two.md`],
  [`${SKILL_DIRECTORY}/two.md`]: SYMLINK_FILES[`${SKILL_DIRECTORY}/one.md`],
};
const SYMLINKED_SKILL = {
  'shared/s/SKILL.md': WIDE_GRANT_FILES[SKILL],
  [SKILL_DIRECTORY]: { symlink: '../../shared/s' },
};

// Version 1.0.0 generated these digests, so existing approval comments may contain them.
test.each([
  ['a widened grant', NARROW_GRANT_FILES, WIDE_GRANT_FILES, '6d75e741f1404147dd4552913a89f476'],
  ['a skill with other files', NARROW_GRANT_FILES, NOTES, '45d95e61ffb79af46b90940c81296f6a'],
  ['a granted script', NARROW_GRANT_FILES, SCRIPT, 'abd6afd5fd481555f9f9f1e47e2c38f3'],
  ['a package script', NARROW_GRANT_FILES, TASK, '46854a56cd50987ddfe37d8bda3ecb29'],
  ['a hook and its script', NARROW_GRANT_FILES, HOOK_FILES, 'd430ed9cb2785edd1467bbc0ab7c3412'],
  ['a command file', {}, COMMAND, '6a880d1595eeaeda75a0ed0a265f2a1c'],
  ['two skills', {}, TWO_SKILLS, '6fff72a044f115fca7c067f3681ac317'],
  ['an invalid config', {}, { '.github/skillvet.yml': 'portability: strict\n' }, '82be7fab2a835c753b697ddaf5757b3b'],
])('the digest of %s is stable', async (_, base, head, expected) => {
  expect(await computeDigestForChange(base, head)).toBe(expected);
});

test.each([
  ['the skill', WIDE_GRANT_FILES, createGrantFixture('Bash(git *)', 'Other.\n')],
  ['a file of the skill', NOTES, { [`${SKILL_DIRECTORY}/notes.md`]: 'c' }],
  ['the list of its files', NOTES, { [`${SKILL_DIRECTORY}/more.md`]: 'c' }],
  ['a granted script', SCRIPT, { 'tools/release.sh': 'echo b\n' }],
  ["a hook's script", HOOK_FILES, { 'tools/stop.sh': '#!/bin/sh\necho b\n' }],
  ['a package script', TASK, { 'package.json': '{"scripts":{"lint":"node x.js"}}' }],
  ['the script of a hook in the settings', SETTINGS, { 'tools/stop.sh': 'echo b\n' }],
  ['a file that this script sources', SETTINGS, { 'tools/lib.sh': 'echo b\n' }],
  ['a script symlink', SYMLINK_FILES, { 'tools/stop.sh': { symlink: 'b.sh' } }],
  ['the target of a script symlink', SYMLINK_FILES, { 'tools/a.sh': '#!/bin/sh\necho c\n' }],
  ['the targets of two symlinks', SYMLINK_FILES, SWAPPED_SYMLINKS],
  ['the symlinks that load the skill', SYMLINKED_SKILL, { 'app/.claude/skills/s': { symlink: '../../../shared/s' } }],
  ['the checkout attributes of a script', HOOK_FILES, { '.gitattributes': '*.sh ident\n' }],
])('a change to %s invalidates an approval', async (_, head, edit) => {
  expect(await computeDigestForChange({}, { ...head, ...edit })).not.toBe(await computeDigestForChange({}, head));
});

test.each([
  ['another file', HOOK_FILES, { 'src/main.js': '1' }],
  ['another package script', TASK, { 'package.json': '{"scripts":{"lint":"eslint .","test":"jest"}}' }],
])('a change to %s does not invalidate an approval', async (_, head, edit) => {
  expect(await computeDigestForChange({}, { ...head, ...edit })).toBe(await computeDigestForChange({}, head));
});
