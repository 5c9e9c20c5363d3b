import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { quoteText } from '../../src/core/text/strings.ts';
import { escapeControlCharacters, escapeLogLine } from '../../src/reporters/escape.ts';
import { formatCodeSpan, formatMarkdownMessage } from '../../src/reporters/markdown/escape.ts';
import { formatMarkdownTable } from '../../src/reporters/markdown/table.ts';
import { parseWorkflowCommands } from '../support/github/commands.js';

const markdown = new MarkdownIt({ html: true });

const FRAGMENTS = [
  ...'`\\|*_~[]()<>!#&$@:-+=.1 a\n\r\t\0\u202E\u200D\uD800',
  '```',
  '<!--',
  '-->',
  '<img src=x>',
  '![a](b)',
  '@name',
  '#12',
  'https://a.test',
  '&#64;',
  '##[',
  '::error::',
  '    ',
];
const untrustedText = fc.string({ unit: fc.constantFrom(...FRAGMENTS), maxLength: 16 });
const assertForUntrustedText = (predicate) =>
  fc.assert(fc.property(untrustedText, predicate), { seed: 1, numRuns: 1500 });

test.each([
  ['`Bash(git *)` can run any command.', '`Bash(git *)` can run any command.'],
  ['ask @name about #12 at https://a.test', 'ask `@name` about `#12` at `https://a.test`'],
  ['`a`@name', '`a@name`'],
  ['an open ` and <b>*bold*</b>', 'an open \\` and \\<b\\>\\*bold\\*\\</b\\>'],
  ['- a list', '\\- a list'],
  ['1.5 times', '1.5 times'],
])('the message %j is escaped as %j', (message, expected) => {
  expect(formatMarkdownMessage(message)).toBe(expected);
});

test('invisible characters are escaped, and emoji sequences are preserved', () => {
  expect(escapeControlCharacters('a\u202Eb\u{E0041}\n\x1B')).toBe('a\\u{202E}b\\u{E0041}\\n\\u{1B}');
  expect(escapeControlCharacters('⚠️ 👩‍💻 技能')).toBe('⚠️ 👩‍💻 技能');
});

test('escaped code is always exactly one code span', () => {
  return assertForUntrustedText((text) => {
    expect(markdown.parse(formatCodeSpan(text), {})[1].children.map(({ type }) => type)).toEqual(['code_inline']);
    expect(formatCodeSpan(text)).not.toMatch(/<!--|##\[/);
  });
});

test('an escaped message is one paragraph of text and code, without GitHub autolinks', () => {
  return assertForUntrustedText((text) => {
    fc.pre(formatMarkdownMessage(text) !== '');
    const blocks = markdown.parse(formatMarkdownMessage(text), {});
    expect(blocks.map(({ type }) => type)).toEqual(['paragraph_open', 'inline', 'paragraph_close']);
    for (const { type, content } of blocks[1].children.filter((child) => child.type !== 'code_inline')) {
      expect(type).toBe('text');
      expect(content).not.toMatch(/@|#\d|:\/\//);
    }
  });
});

test('cell content cannot create another table cell', () => {
  return assertForUntrustedText((text) => {
    const columns = [{ title: 'a' }, { title: 'b' }, { title: 'c', numeric: true }];
    const html = markdown.render(formatMarkdownTable({ columns, rows: [[quoteText(text), text, 'end']] }));
    expect(html).toMatch(/<td style="text-align:right">end<\/td>\n<\/tr>\n<\/tbody>\n<\/table>\n$/);
  });
});

test('a log line is never a workflow command', () => {
  return assertForUntrustedText((text) => {
    expect(parseWorkflowCommands(escapeLogLine(`${text}##[add-mask]x`))).toEqual([]);
    expect(parseWorkflowCommands(escapeLogLine(` ::error::${text}`))).toEqual([]);
  });
});
