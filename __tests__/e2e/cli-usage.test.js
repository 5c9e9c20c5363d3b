import { afterAll, describe, expect, test } from '@jest/globals';
import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { readJson } from '../support/engine.js';
import { testOnUnix } from '../support/platform.js';
import {
  CLI,
  createRepository,
  createScratchDirectory,
  formatSkillText,
  removeScratchDirectories,
  ROOT,
  runSkillvet,
  SKILL,
} from '../support/project.js';

afterAll(removeScratchDirectories);

const SECOND_SKILL_PATH = '.claude/skills/t/SKILL.md';
const TWO_SKILLS = {
  [SKILL]: formatSkillText(),
  '.claude/skills/s/docs/a.md': 'x',
  [SECOND_SKILL_PATH]: formatSkillText('allowed-tools: Bash', 'x\n', 't'),
  'src/a.ts': 'x',
};
const parseSkillPaths = ({ stdout }) => JSON.parse(stdout).skills.map((entry) => entry.path);

describe('output', () => {
  const base = { [SKILL]: formatSkillText('allowed-tools: Bash(git status *)') };
  const head = {
    [SKILL]: formatSkillText(
      'allowed-tools: Bash(git *) WebFetch\ncontext: fork',
      'Run `git tag --list` and `git fetch origin`.\n',
    ),
    [SECOND_SKILL_PATH]: '---\nname: t\ndescription: 日本語: issue\n---\n!`git status`\n',
  };
  test('the terminal format prints a code frame and the verdict of a change', () => {
    const { stdout } = runSkillvet(createRepository(base, head), ['--base', 'main']);
    expect(stdout).toContain(
      `--> ${SKILL}:4:16\n4 | allowed-tools: Bash(git *) WebFetch\n  |                ^^^^^^^^^^^\n`,
    );
    expect(stdout).toMatch(/\n✖ Blocked: .* in 2 changed skills.*\n$/);
  });

  test('explain prints a rule with its examples', () => {
    expect(runSkillvet(createScratchDirectory(), ['explain', 'hook-command']).stdout).toMatch(
      /^hook-command \(error by default\)\n[^]*\nReported\n[^]*\nNot reported\n/,
    );
  });

  test.each([
    [[], ['unrestricted-grant', 'non-standard-field']],
    [['--quiet'], ['unrestricted-grant']],
    [['--rule', 'non-standard-field'], ['non-standard-field']],
    [['--rule', 'non-standard-field', '--quiet'], []],
  ])('%j prints %j, and still blocks', (options, rules) => {
    const dir = createScratchDirectory({ [SKILL]: formatSkillText('allowed-tools: Bash\nowner: me') });
    const { status, stdout } = runSkillvet(dir, ['--format', 'compact', ...options]);
    const lines = [...stdout.matchAll(/^\.claude\/skills\/s\/SKILL\.md:\d+:\d+: (?:error|warning): .+ \[(.+)\]$/gm)];
    expect([status, lines.map(([, rule]) => rule)]).toEqual([1, rules]);
    const json = JSON.parse(runSkillvet(dir, ['--format', 'json', ...options]).stdout);
    expect([json.verdict, json.findings.map(({ rule }) => rule)]).toEqual(['fail', rules]);
  });

  test.each(['terminal', 'markdown', 'compact', 'github', 'sarif'])(
    'a passing %s report lists the excluded files',
    (format) => {
      const dir = createScratchDirectory({ ...TWO_SKILLS, '.github/skillvet.yml': 'exclude: [.claude/skills/t]\n' });
      const { status, stdout, stderr } = runSkillvet(dir, ['--format', format]);
      expect([status, stdout + stderr]).toEqual([0, expect.stringContaining(`not checked: \`${SECOND_SKILL_PATH}\``)]);
    },
  );

  test('JSON inventories are sorted by descending risk or token count', () => {
    const dir = createScratchDirectory(TWO_SKILLS);
    expect(parseSkillPaths(runSkillvet(dir, ['permissions', '--format', 'json']))).toEqual([SECOND_SKILL_PATH, SKILL]);
    expect(parseSkillPaths(runSkillvet(dir, ['tokens', '--format', 'json']))).toEqual([SKILL, SECOND_SKILL_PATH]);
  });

  test.each([
    [{}, false],
    [{ FORCE_COLOR: '1' }, true],
    [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
  ])('in a pipe with %j, colour is %s', (env, coloured) => {
    expect(runSkillvet(createScratchDirectory(TWO_SKILLS), [], env).stdout.includes('\x1B[')).toBe(coloured);
  });

  test.each(
    ['check', 'permissions', 'tokens', 'hosts'].flatMap((command) =>
      ['terminal', 'json', 'markdown'].map((format) => [command, format]),
    ),
  )('%s as %s escapes control sequences in skill text', (command, format) => {
    const dir = createScratchDirectory({
      '.claude/skills/::error::\x1B[2J/SKILL.md': formatSkillText(
        'allowed-tools: "Bash(sh \\e[31m ##[error]\\n::warning::x \u202E*)"',
        '!`echo \x1B]0;x\x07`\n',
      ),
    });
    const { stdout } = runSkillvet(dir, [command, '--format', format]);
    expect(stdout).toContain('2J');
    expect(['\x1B', '\x07', '\u202E', '##['].filter((text) => stdout.includes(text))).toEqual([]);
    expect(stdout).not.toMatch(/^\s*::/m);
  });

  testOnUnix('needs sh')('large output is complete through a slow pipe, and a closed pipe prints no error', () => {
    const cwd = createScratchDirectory(
      Object.fromEntries(
        Array.from({ length: 300 }, (_, index) => [`.claude/skills/s${index}/SKILL.md`, formatSkillText()]),
      ),
    );
    const runWithPipe = (readerCommand) =>
      spawnSync('sh', ['-c', `"${process.execPath}" "${CLI}" --format json | ${readerCommand}`], {
        cwd,
        maxBuffer: 1 << 28,
        encoding: 'utf8',
      });
    expect(parseSkillPaths(runWithPipe('(sleep 0.3; cat)'))).toHaveLength(300);
    expect(runWithPipe('head -c 1')).toMatchObject({ stdout: '{', stderr: '' });
  });
});

describe.each([
  ['outside git', createScratchDirectory],
  ['in git', createRepository],
])('paths %s', (_, createProjectDirectory) => {
  test.each([
    ['.', '.claude/skills/s'],
    ['.', '.claude/skills/s/'],
    ['.', SKILL],
    ['.', '.claude/skills/s/docs/a.md'],
    ['.', '.claude\\skills\\s'],
    ['src', '../.claude/skills/s'],
    ['.claude/skills/s', '.'],
  ])('from %s, the argument %s selects the skill', (cwd, pathArgument) => {
    expect(
      parseSkillPaths(
        runSkillvet(path.join(createProjectDirectory(TWO_SKILLS), cwd), [pathArgument, '--format', 'json']),
      ),
    ).toEqual([SKILL]);
  });

  test('without path arguments, checks the project and prints paths relative to the working directory', () => {
    expect(runSkillvet(path.join(createProjectDirectory(TWO_SKILLS), 'src')).stdout).toContain(
      `--> ../${SECOND_SKILL_PATH}:4:16`,
    );
  });

  test('checks a skill at any path argument, including through a symlink', () => {
    const dir = createProjectDirectory({
      'drafts/s/SKILL.md': formatSkillText(),
      'lib/t/SKILL.md': formatSkillText('', 'x', 't'),
      '.claude/skills/t': { symlink: '../../lib/t' },
    });
    expect(parseSkillPaths(runSkillvet(dir, ['drafts/s', '.claude/skills/t', '--format', 'json']))).toEqual([
      'drafts/s/SKILL.md',
      'lib/t/SKILL.md',
    ]);
  });
});

test.each([
  [['src'], 'There is no skill at `src`.'],
  [['tokns'], 'Did you mean `tokens`?'],
  [['--formt', 'json'], 'Did you mean `--format`?'],
  [['--format', 'jsno'], 'Did you mean `json`?'],
  [['tokens', '--format', 'sarif'], 'takes terminal, json or markdown'],
  [['--base'], '--base needs a value.'],
  [['--base', 'main'], 'needs a git repository'],
  [['--config', 'none.yml'], '`none.yml` does not exist.'],
  [['--rule', 'risky-grants'], 'Did you mean `risky-grant`?'],
  [['--dry-run'], 'works only with --fix'],
  [['tokens', '--quiet'], 'does not work with `skillvet tokens`'],
  [['--no-config', '--config', 'a.yml'], 'cannot be used together'],
  [['explain', 'risky-grants'], 'Did you mean `risky-grant`?'],
])('%j exits with a usage error', (args, message) => {
  expect(runSkillvet(createScratchDirectory(TWO_SKILLS), args)).toMatchObject({
    status: 2,
    stdout: '',
    stderr: expect.stringContaining(message),
  });
});

test('--version prints the package version, and the manual documents every option in --help', () => {
  expect(runSkillvet(createScratchDirectory(), ['--version']).stdout).toBe(`${readJson('package.json').version}\n`);
  const options = runSkillvet(createScratchDirectory(), ['--help']).stdout.match(/--[a-z-]+/g);
  const manual = fs.readFileSync(path.join(ROOT, 'docs/cli.md'), 'utf8');
  expect(options).toContain('--no-config');
  expect(options.filter((option) => !manual.includes(option))).toEqual([]);
});

test.each([
  [{}, /set SKILLVET_DEBUG=1\.\n$/],
  [{ SKILLVET_DEBUG: '1' }, /\n {4}at /],
])('an internal error is reported as a bug, with %j', (env, stderrPattern) => {
  const dir = createScratchDirectory({
    ...TWO_SKILLS,
    'bug.cjs': "Array.prototype.toSorted = () => { throw new TypeError('oops'); };",
  });
  const { status, stderr } = runSkillvet(dir, ['tokens'], { ...env, NODE_OPTIONS: '--require ./bug.cjs' });
  expect([status, stderr]).toEqual([2, expect.stringMatching(/^skillvet: This is a bug in skillvet.*oops\n/)]);
  expect(stderr).toMatch(stderrPattern);
});

describe('--fix', () => {
  function runFixCommand(text) {
    const dir = createScratchDirectory({ [SKILL]: text });
    runSkillvet(dir, ['--fix']);
    expect(fs.readdirSync(path.join(dir, '.claude/skills/s'))).toEqual(['SKILL.md']);
    return fs.readFileSync(path.join(dir, SKILL));
  }

  test('applies unambiguous fixes, and preserves comments and line endings', () => {
    const convertToCrlf = (text) => text.replaceAll('\n', '\r\n');
    const before =
      '\uFEFF---\n# owner\ndescription: Fixes issue #12\nwhen-to-use: Often\nallowed-tools:\n  - Grep\n  - Bash(git log *)\n---\nBody\n';
    const after =
      '---\nname: s\n# owner\ndescription: "Fixes issue #12"\nwhen_to_use: Often\nallowed-tools: Grep Bash(git log *)\n---\nBody\n';
    expect(runFixCommand(convertToCrlf(before)).toString()).toBe(convertToCrlf(after));
  });

  test.each([
    ['a grant that the fix would activate', `\n${formatSkillText('allowed-tools: Bash')}`],
    ['a grant in invalid YAML', '---\nname: s\ndescription: "Go" now\nallowed-tools: Bash\n---\n'],
    ['an invocation field', formatSkillText('disable_model_invocation: true')],
    ['ambiguous quotes', '---\nname: s\ndescription: "Say "go" now" # note\n---\n'],
    ['a commented list', formatSkillText('allowed-tools:\n  - Grep # searches\n  - Glob')],
    ['a file that is not UTF-8', Buffer.from('---\nname: s\ndescription: Caf\xE9: open\n---\n', 'latin1')],
  ])('does not modify %s', (_, text) => {
    expect(runFixCommand(text)).toEqual(Buffer.from(text));
  });

  test.each([
    ['"Go", or "stop"', '"\\"Go\\", or \\"stop\\""'],
    ['"Say "go" now"', '"Say \\"go\\" now"'],
    ["'It's late'", '"It\'s late"'],
  ])('preserves the text of %s', (before, after) => {
    const formatSkillWithDescription = (value) => `---\nname: s\ndescription: ${value}\n---\n`;
    expect(runFixCommand(formatSkillWithDescription(before)).toString()).toBe(formatSkillWithDescription(after));
  });

  testOnUnix('needs file modes')('writes through a symlink, and preserves the file mode', () => {
    const dir = createScratchDirectory({
      'lib/s.md': `\n${formatSkillText()}`,
      [SKILL]: { symlink: '../../../lib/s.md' },
    });
    fs.chmodSync(path.join(dir, 'lib/s.md'), 0o640);
    expect(runSkillvet(dir, ['--fix'])).toMatchObject({ status: 0, stderr: 'Applied 1 fix in 1 file.\n' });
    expect(fs.lstatSync(path.join(dir, SKILL)).isSymbolicLink()).toBe(true);
    expect(fs.statSync(path.join(dir, 'lib/s.md')).mode & 0o777).toBe(0o640);
  });
});
