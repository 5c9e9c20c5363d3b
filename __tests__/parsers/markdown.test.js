import { expect, test } from '@jest/globals';
import * as fc from 'fast-check';
import MarkdownIt from 'markdown-it';
import { LineIndex } from '../../src/core/text/lines.ts';
import { BodyIndex } from '../../src/parsers/body-index.ts';
import { findBlocks } from '../../src/parsers/markdown/blocks.ts';
import { findMemoryImports } from '../../src/parsers/memory-imports.ts';
import { SEEDED_RUN_OPTIONS } from '../support/engine.js';

const PREFIXES = ['', '', '', ' ', '  ', '   ', '    ', '\t', '> ', '- ', '1. ', '2) ', '  - ', '> - ', '- > '];
const CONTENTS = ['text', 'a `b`', '```', '```sh', '````', '~~~', '``` a`b', '# Title', '## Title ##', '***'];
const lineArbitrary = fc.oneof(
  { weight: 4, arbitrary: fc.tuple(fc.constantFrom(...PREFIXES), fc.constantFrom(...CONTENTS)) },
  { weight: 1, arbitrary: fc.constant([]) },
);
const markdownArbitrary = fc
  .array(lineArbitrary, { maxLength: 12 })
  .map((lines) => lines.map((parts) => `${parts.join('')}\n`).join(''));

function describeBlocks(text) {
  const lines = new LineIndex(text);
  const getLine = (offset) => lines.getPosition(offset).line - 1;
  const { code, headings } = findBlocks(text, 0);
  return {
    code: code.map(({ start, end, language }) => [getLine(start), getLine(end), language]),
    headings: headings.map(({ start, level, title }) => [getLine(start), level, title]),
  };
}

const referenceParser = new MarkdownIt('commonmark');

function describeReferenceBlocks(text) {
  const tokens = referenceParser.parse(text, {});
  return {
    code: tokens.filter(({ tag }) => tag === 'code').map(({ map, info }) => [...map, info.trim()]),
    headings: tokens.flatMap(({ type, map, tag }, index) =>
      type === 'heading_open' ? [[map[0], Number(tag[1]), tokens[index + 1].content]] : [],
    ),
  };
}

test('code blocks and headings equal those of markdown-it, with LF and CRLF', () =>
  fc.assert(
    fc.property(markdownArbitrary, (text) => {
      const expected = describeReferenceBlocks(text);
      expect(describeBlocks(text)).toEqual(expected);
      expect(describeBlocks(text.replaceAll('\n', '\r\n'))).toEqual(expected);
    }),
    { ...SEEDED_RUN_OPTIONS, numRuns: 2000 },
  ));

test.each([
  ['keeps tabs', '```sh\n\techo a\n```\n', ['\techo a\n']],
  ['omits list indentation', '- a\n  ```sh\n  echo a\n  ```\n', ['echo a\n']],
  ['is found directly after an HTML tag', '<example>\n```\na\n\nb\n```\n</example>\n', ['a\n\nb\n']],
  ['does not start inside a comment', '<!--\n```\n-->\ntext\n', []],
])('fenced code %s', (_, text, expectedContents) => {
  expect(findBlocks(text, 0).code.map(({ content }) => content)).toEqual(expectedContents);
});

test('a memory import after a list item with an unclosed fence is found', () => {
  const imports = findMemoryImports('- a\n  ```\n  @code.md\n\n@prose.md\n');
  expect(imports.map(({ path }) => path)).toEqual(['prose.md']);
});

test('a memory import after a closing fence with mixed marks is found', () => {
  expect(findMemoryImports('```\n@code.md\n```~\n@prose.md\n').map(({ path }) => path)).toEqual(['prose.md']);
});

test.each(['  ```\n@a.md\n', '> \n\t@a.md\n', '***\n    @a.md\n', '- a\n\n      @a.md\n', '> ```\n> @a.md\n'])(
  'a memory import in the ambiguous code block %j is found',
  (text) => {
    expect(findMemoryImports(text).map(({ path }) => path)).toEqual(['a.md']);
  },
);

test('the index lists the variables and links of the body at file offsets', () => {
  const header = '---\ndescription: $1 [a](a.md)\n---\n';
  const text = `${header}$2 $3.50 $HOME $ARGUMENTS_LIST \${CLAUDE_SKILL_DIR} [b](b.md#top) [c](https://example.com)\n`;
  const index = new BodyIndex(text, header.length);
  const getSource = ({ span }) => text.slice(span.start, span.end);
  expect(index.variables.map(getSource)).toEqual(['$2', '$ARGUMENTS', '${CLAUDE_SKILL_DIR}']);
  expect(index.links.map(getSource)).toEqual(['b.md#top']);
});
