// Compares the engine with recordings of Codex, Gemini CLI, Copilot CLI and OpenCode. See docs/hosts.md.
import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import path from 'node:path';
import { checkAllHosts, toHostSupport } from '../../src/hosts/compatibility.ts';
import { OTHER_HOST_IDS } from '../../src/hosts/skill-loader.ts';
import { findOpenCodeCommands } from '../../src/hosts/opencode/skills.ts';
import { parseFrontmatter } from '../../src/parsers/frontmatter/frontmatter.ts';
import { computeCheckReport, readJson, SEEDED_RUN_OPTIONS } from '../support/engine.js';
import { toFileBytes } from '../support/project.js';

const CASES = readJson('probe/recordings/other-hosts.json');

/** Recordings that skillvet is known to mispredict, as `[host, reason]` by recording id. */
const KNOWN_MISMATCHES = {
  'hint-comma': ['opencode', 'its parser allows an empty item in a list'],
  'complex-key': ['codex', 'it rejects a key that is a list'],
  'control-comment': ['opencode', 'its parser does not check the characters of a comment'],
  'opener-twice': ['gemini', 'it parses a second `---` as the first line of the YAML'],
  'two-boms': ['gemini', 'it drops two byte-order marks'],
};

/**
 * The report includes a nested skill only if it has grants, so this recording is tested against the host verdicts
 * directly.
 */
const NESTED_RECORDING_ID = 'place-nested';

const getRecordedFilePath = ({ place: skillsDirectory = '.agents/skills', folder: directory }, name) =>
  path.posix.join(skillsDirectory, directory, name);
const selectRecordings = (predicate) => CASES.filter(predicate).map((recording) => [recording.id, recording]);
const isDiscoveryRecording = ({ id }) => /^(?:place|command)-/.test(id) && id !== NESTED_RECORDING_ID;

function computeSupportByHost(bytes, { file = '.agents/skills/s/SKILL.md', directory = 's', codexSettings } = {}) {
  const text = bytes.toString();
  const paths = [{ path: file, isSymlink: false, isNested: directory.includes('/') }];
  const input = {
    kind: 'skill',
    bytes,
    text,
    frontmatter: parseFrontmatter(text),
    paths,
    directoryName: directory,
    codexSettings,
  };
  return Object.fromEntries(checkAllHosts(input).map((verdict) => [verdict.host, toHostSupport(verdict)]));
}

/** Maps each of `hosts` to a status string, so that a failed assertion prints the status of every host. */
function mapHostStatuses(hosts, getHostResult) {
  const formatStatus = ({ loaded, modelInvocable }) => (loaded ? (modelInvocable ? 'listed' : 'hidden') : 'absent');
  return Object.fromEntries(hosts.map((host) => [host, formatStatus(getHostResult(host))]));
}

function expectRecordedSupport(support, { id, observed }) {
  const [mismatchedHost] = KNOWN_MISMATCHES[id] ?? [];
  const actual = mapHostStatuses(OTHER_HOST_IDS, (host) => ({
    ...support[host],
    loaded: support[host].finds && support[host].loads,
  }));
  const expected = mapHostStatuses(OTHER_HOST_IDS, (host) => observed[host]);
  expect(actual).toEqual(
    mismatchedHost ? { ...expected, [mismatchedHost]: expect.not.stringMatching(expected[mismatchedHost]) } : expected,
  );
}

test.each(selectRecordings((recording) => !isDiscoveryRecording(recording)))('%s', (_, recording) => {
  const { files, folder: directory } = recording;
  const [[name, content]] = Object.entries(files);
  const options = {
    file: getRecordedFilePath(recording, name),
    directory,
    codexSettings: files['agents/openai.yaml'],
  };
  expectRecordedSupport(computeSupportByHost(toFileBytes(content), options), recording);
});

const DISCOVERY_FILES = Object.fromEntries(
  CASES.filter(isDiscoveryRecording).flatMap((recording) =>
    Object.entries(recording.files).map(([name, file]) => [getRecordedFilePath(recording, name), file]),
  ),
);
let discoveryReport;

test.each(selectRecordings(isDiscoveryRecording))('%s', async (_, recording) => {
  discoveryReport ??= await computeCheckReport(DISCOVERY_FILES);
  const file = getRecordedFilePath(recording, Object.keys(recording.files)[0]);
  expectRecordedSupport(discoveryReport.skills.find((skill) => skill.path === file).hosts, recording);
});

test.each(selectRecordings(({ invoke }) => invoke))(
  '%s reports the commands that OpenCode executed',
  (_, { files, observed }) => {
    const body = files['SKILL.md'].split('---\n')[2];
    const markers = findOpenCodeCommands(body, 0).flatMap(({ command }) => command.match(/marker[\w-]*/g) ?? []);
    expect(markers).toEqual(observed.opencode.markers);
  },
);

const FRAGMENTS = [
  ...'-: \t\n\r#"\'[]{}*&!|>@`,\\',
  '---\n',
  'name: ',
  'description: ',
  'metadata:\n  ',
  'text',
  '\uFEFF',
];

test('every host returns a verdict for any frontmatter, with a reason if and only if it rejects the skill', () => {
  const property = fc.property(fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30 }), (fragments) => {
    const support = computeSupportByHost(Buffer.from(`---\n${fragments.join('')}\n---\nBody\n`));
    expect(Object.keys(support)).toEqual(OTHER_HOST_IDS);
    for (const { loads, reason } of Object.values(support)) expect(reason === undefined).toBe(loads);
  });
  return fc.assert(property, SEEDED_RUN_OPTIONS);
});

test('every host loads any short quoted description', () => {
  const property = fc.property(fc.array(fc.constantFrom(...FRAGMENTS), { maxLength: 30 }), (fragments) => {
    const text = `---\nname: s\ndescription: ${JSON.stringify(`a${fragments.join('')}`)}\n---\n`;
    expect(Object.values(computeSupportByHost(Buffer.from(text))).filter(({ loads }) => !loads)).toEqual([]);
  });
  return fc.assert(property, SEEDED_RUN_OPTIONS);
});
