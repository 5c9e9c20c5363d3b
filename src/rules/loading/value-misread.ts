import type { Span } from '../../core/text/lines.ts';
import { quoteText } from '../../core/text/strings.ts';
import type { Field } from '../../parsers/frontmatter/frontmatter.ts';
import { toDoubleQuoted } from '../../parsers/frontmatter/repair.ts';
import type { SkillDocument } from '../../parsers/skill-document.ts';
import type { Diagnostic } from '../diagnostic.ts';
import { createSkillWithDescription } from '../examples.ts';
import type { SkillRule } from '../rule.ts';

const TEXT_FIELDS = new Set(['description', 'when_to_use', 'argument-hint', 'compatibility']);
const ENDS_MID_SENTENCE =
  /(?:^|[,:(]|\b(?:an?|the|of|for|with|by|in|on|to|and|or|as|like|using|uses?|issue|number|symbol))$/i;
const HASH_IN_WORD = /^#(?!(?:TODO|FIXME|NOTE)\b)[^\s#]/;
const TAG_OR_ANCHOR = /:\s*([!&]\S*)/;

/** `#12` and a `#` that interrupts a sentence are text. After a finished value, `# ` starts a real comment. */
const isIntendedAsText = (parsedValue: string, comment: string): boolean =>
  ENDS_MID_SENTENCE.test(parsedValue.slice(-20)) || HASH_IN_WORD.test(comment);

/** Finds a leading `!` or `&` word, unless it is a `!!` tag or a referenced anchor. */
function findDroppedPrefix(head: string, { keySpan, valueSpan }: Field): Span | undefined {
  const word = TAG_OR_ANCHOR.exec(head.slice(keySpan.end, valueSpan.start))?.[1];
  if (word === undefined || word.startsWith('!!') || (word.startsWith('&') && head.includes(`*${word.slice(1)}`))) {
    return undefined;
  }
  const start = head.indexOf(word, keySpan.end);
  return { start, end: start + word.length };
}

function findDroppedComment(head: string, { valueSpan }: Field): Span | undefined {
  const lineSuffix = head.slice(valueSpan.end, head.indexOf('\n', valueSpan.end) + 1).trimEnd();
  const [parsedValue, comment] = [head.slice(valueSpan.start, valueSpan.end), lineSuffix.trimStart()];
  const isDropped =
    comment.startsWith('#') && isIntendedAsText(parsedValue, comment) && (parsedValue !== '' || /^#\S/.test(comment));
  return isDropped
    ? { start: valueSpan.end + lineSuffix.length - comment.length, end: valueSpan.end + lineSuffix.length }
    : undefined;
}

function checkDroppedText(document: SkillDocument, field: Field): Diagnostic | undefined {
  const { key, valueSpan, style } = field;
  if (!TEXT_FIELDS.has(key) || style !== 'PLAIN') return undefined;
  const { head } = document.frontmatter;
  const [prefix, comment] = [findDroppedPrefix(head, field), findDroppedComment(head, field)];
  const span = prefix ?? comment;
  if (!span) return undefined;

  const start = prefix || valueSpan.start === valueSpan.end ? span.start : valueSpan.start;
  const end = Math.max(valueSpan.end, (comment ?? span).end);
  return {
    subject: key,
    span,
    message: `YAML reads ${quoteText(head.slice(span.start, span.end), 60)} as ${prefix ? 'a tag or anchor' : 'a comment'}, so Claude Code drops it from ${quoteText(key)}.`,
    help: 'Put the whole value in double quotes.',
    fix: { start, end, text: toDoubleQuoted(head.slice(start, end)), description: 'Quote the value' },
  };
}

export function listRepeatedFields({ frontmatter: { fields }, data }: SkillDocument): Field[] {
  if (fields.length === Object.keys(data).length) return [];
  return [...Map.groupBy(fields, ({ key }) => key)].flatMap(([key, occurrences]) =>
    key === '<<' || key === '' ? [] : occurrences.slice(0, -1),
  );
}

export const valueMisread: SkillRule = {
  id: 'value-misread',
  group: 'loading',
  scope: 'skill',
  severity: 'warning',
  fixable: true,
  summary: 'YAML drops part of a value, or a key is repeated.',
  rationale:
    'Without quotes, a space and `#` start a comment, and a leading `!` or `&` word is a tag or anchor. If a key is repeated, only its last value is used.',
  remediation: 'Put the value in double quotes, and write each key once.',
  examples: () => ({
    bad: createSkillWithDescription('Writes notes for issue #12.'),
    good: createSkillWithDescription('"Writes notes for issue #12."'),
  }),
  *check({ document }) {
    yield* document.frontmatter.fields.flatMap((field) => checkDroppedText(document, field) ?? []);
    for (const { key, keySpan } of listRepeatedFields(document)) {
      yield {
        subject: `repeated ${key}`,
        span: keySpan,
        message: `${quoteText(key)} appears again further down. Claude Code ignores this first value, and some other hosts reject the skill.`,
        help: 'Write the key once, with the value that you want.',
      };
    }
  },
};
