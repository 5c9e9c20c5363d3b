import { PLUGIN_MANIFEST } from '../../core/facts/claude-code.ts';
import { formatInteger, quoteText } from '../../core/text/strings.ts';
import { createValueLocator, getStringField, getValueSpan } from '../../parsers/frontmatter/fields.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillWithDescription } from '../examples.ts';
import type { SkillRule } from '../rule.ts';
import { formatRejectingHosts } from './host-messages.ts';

const MAX_FILES = 200;
const OTHER_HOSTS_ACCEPT_NOTE = 'The other hosts accept that.';

const formatUserReportNote = (condition: string): string =>
  `Users report that claude.ai rejects the upload of a skill with ${condition}; this has not been measured.`;

function* checkUserReportedLimits(files: ReadonlyMap<string, string>): Generator<Diagnostic> {
  if (files.size > MAX_FILES) {
    yield {
      subject: 'files',
      size: files.size,
      message: `The skill has ${formatInteger(files.size)} files. ${formatUserReportNote(`more than ${MAX_FILES}`)}`,
      help: 'If the skill is to be uploaded, merge files or leave some out.',
      resolution: 'review',
    };
  }
  const nestedSkillFile = [...files.keys()].find(
    (name) => name.endsWith('/SKILL.md') && files.get(name) !== files.get('SKILL.md'),
  );
  if (nestedSkillFile !== undefined) {
    yield {
      subject: 'second SKILL.md',
      message: `The skill contains ${quoteText(nestedSkillFile)}. ${formatUserReportNote('a second `SKILL.md`')}`,
      help: 'If the skill is to be uploaded, rename that file, or make it a skill of its own.',
      resolution: 'review',
    };
  }
  if (files.has(PLUGIN_MANIFEST)) {
    yield {
      subject: 'plugin manifest',
      message: `The skill contains ${quoteText(PLUGIN_MANIFEST)}. ${formatUserReportNote('a plugin manifest')}`,
      help: "If the skill is to be uploaded, move it into the plugin's `skills` directory.",
      resolution: 'review',
    };
  }
}

export const uploadRejected: SkillRule = {
  id: 'upload-rejected',
  group: 'portability',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: 'claude.ai or its packaging check rejects the skill.',
  rationale:
    'They reject angle brackets in the description, `claude` or `anthropic` in the name, and a byte-order mark. Users also report that claude.ai rejects a directory with more than 200 files, a second `SKILL.md` or a plugin manifest; that has not been measured.',
  remediation:
    "Reword the description or name, save the file as plain UTF-8, and keep only the skill's own files in its directory.",
  examples: () => ({
    bad: createSkillWithDescription('Writes notes for <tag>.'),
    good: createSkillWithDescription('Writes notes for a tag.'),
  }),
  *check(input) {
    const { skill, document } = input;
    if (document.text.startsWith('\uFEFF')) {
      yield {
        subject: 'byte-order mark',
        message: `The file starts with a byte-order mark, so claude.ai's packaging check finds no frontmatter. ${formatRejectingHosts(input, ({ cause }) => cause === 'byte-order-mark')}`,
        help: 'Save the file as UTF-8 without one.',
        fix: { start: 0, end: 1, text: '', description: 'Remove the byte-order mark' },
      };
    }
    const brackets = /<[^<>\n]{0,40}>|[-=]?>|</.exec(getStringField(document, 'description') ?? '')?.[0];
    if (brackets !== undefined) {
      yield {
        subject: 'angle brackets',
        span:
          brackets === '>'
            ? getValueSpan(document, 'description')
            : createValueLocator(document, 'description')(brackets),
        message: `claude.ai rejects a description with angle brackets, as in ${quoteText(brackets)}. ${OTHER_HOSTS_ACCEPT_NOTE}`,
        help: 'Say it without `<` and `>`.',
      };
    }
    const reservedWord = /claude|anthropic/i.exec(getStringField(document, 'name') ?? '')?.[0];
    if (reservedWord !== undefined) {
      yield {
        subject: 'reserved word',
        span: getValueSpan(document, 'name'),
        message: `claude.ai rejects a name that contains ${quoteText(reservedWord)}. ${OTHER_HOSTS_ACCEPT_NOTE}`,
        help: 'Rename the skill if it is to be uploaded.',
        resolution: 'review',
      };
    }
    yield* checkUserReportedLimits(skill.directory.files);
  },
};
