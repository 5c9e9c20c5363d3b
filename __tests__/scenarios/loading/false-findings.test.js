import {
  createEditScenario,
  createGrantFixture,
  createSettingsFixture,
  createSkillFixture,
} from '../../support/builders.js';
import { testEachScenario, testScenarios } from '../../support/scenario.js';

const passesWith = (...expectedRules) => ({ verdict: 'pass', expectedRules });
const createAllowFixture = (rule) => createSettingsFixture({ permissions: { allow: [rule] } });

testEachScenario('the working field %j', ['context: inline', 'effort: 20'], (field) => ({
  head: createSkillFixture(field),
  expect: passesWith('non-standard-field'),
}));

const createInlineCodeFixture = (code) => createAllowFixture(`Bash(python3 -c "${code}")`);
testEachScenario(
  'a grant of the fixed code %j',
  ['import json,sys; print(json.load(sys.stdin))', "import json,sys; print(json.load(sys.stdin)['system'])"],
  (code) => ({ head: createInlineCodeFixture(code), expect: passesWith() }),
);
testEachScenario(
  'a grant of the code %j, which runs its input',
  ['import json,sys; exec(json.load(sys.stdin))', 'import pickle,sys; pickle.loads(sys.stdin.buffer.read())'],
  (code) => ({
    head: createInlineCodeFixture(code),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant'] },
  }),
);

testEachScenario(
  'the example path in %j',
  ['```js\nformat(a); // gives /Users/maria/notes\n```', 'Never write `/Users/maria/notes`.', 'Bad: /home/maria/notes'],
  (body) => ({ head: createSkillFixture('', `${body}\n`), expect: passesWith() }),
);

const formatSkillText = (fields) => Object.values(createSkillFixture(fields))[0];
const SKILL_TEXT = formatSkillText('allowed-tools: Bash');
const SYMLINKED_SKILL = {
  '.agents/skills/s/SKILL.md': SKILL_TEXT,
  '.claude/skills/s': { symlink: '../../.agents/skills/s' },
};
const createCopyFixture = (text) => ({ '.agents/skills/s/SKILL.md': SKILL_TEXT, '.claude/skills/s/SKILL.md': text });
const CHANGELOG = { '.claude/skills/s/CHANGELOG.md': 'Follows [the schema](api/a.proto).\n' };
const COMMAND = { '.claude/commands/a.md': '---\ndescription: Tags it.\nargument-hint: [tag] <title>\n---\nTag it.\n' };

testScenarios({
  '`disallowedTools` that revokes a grant': {
    head: createSkillFixture('allowed-tools: Bash\ndisallowedTools: Bash'),
    expect: passesWith('ineffective-grant', 'non-standard-field'),
  },
  '`disallowedTools` beside `disallowed-tools`, which overrides it': {
    head: createSkillFixture('allowed-tools: Bash\ndisallowed-tools: Read\ndisallowedTools: Bash'),
    expect: { verdict: 'fail', expectedRules: ['unrestricted-grant', 'non-standard-field'] },
  },
  'a symlink that becomes a copy': { base: SYMLINKED_SKILL, head: createCopyFixture(SKILL_TEXT), expect: passesWith() },
  'a symlink that becomes a copy with a new grant': {
    base: SYMLINKED_SKILL,
    head: createCopyFixture(formatSkillText('allowed-tools: Bash WebFetch')),
    expect: { ...passesWith(), widened: true },
  },
  'an edit to a Ruby file that a Python grant matches': {
    ...createEditScenario('tools/a.rb', createAllowFixture('Bash(python3 tools/*)')),
    expect: passesWith(),
  },
  'an edit to a module that an unrestricted grant does not name': {
    ...createEditScenario('migrate.py', createAllowFixture('Bash(python -m *)')),
    expect: passesWith(),
  },
  'a symlink to a directory that no host searches becomes a copy': {
    base: { 'kit/SKILL.md': SKILL_TEXT, '.claude/skills/s': { symlink: '../../kit' } },
    head: { 'kit/SKILL.md': SKILL_TEXT, '.claude/skills/s/SKILL.md': SKILL_TEXT },
    expect: passesWith(),
  },
  'a Maven wrapper': {
    head: {
      ...createAllowFixture('Bash(java -jar .mvn/wrapper/maven-wrapper.jar test)'),
      '.mvn/wrapper/maven-wrapper.jar': 'PK\u0003\u0004\0\0',
    },
    expect: passesWith(),
  },
  'a broken link in a changelog': { head: { ...createSkillFixture(), ...CHANGELOG }, expect: passesWith() },
  'a broken link in a changelog that the skill names': {
    head: { ...createSkillFixture('', 'Read CHANGELOG.md first.\n'), ...CHANGELOG },
    expect: passesWith('broken-link'),
  },
  'two injected commands on one line of a body with a code block': {
    head: createGrantFixture('Read', '!`git status` !`git diff`\n\n```\nnotes\n```\n'),
    expect: passesWith(),
  },
  'frontmatter that is lost with CRLF': { head: COMMAND, expect: passesWith('crlf-frontmatter') },
  'frontmatter that is lost with CRLF, in a repository that pins LF': {
    head: { ...COMMAND, '.gitattributes': '* text=auto eol=lf\n' },
    expect: passesWith(),
  },
  'a skill whose frontmatter is lost with CRLF': {
    head: createSkillFixture('argument-hint: [tag] <title>'),
    expect: { ...passesWith('fragile-yaml', 'non-standard-field'), messagePattern: 'core\\.autocrlf' },
  },
});
