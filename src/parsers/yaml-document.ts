// Parses a YAML file, or the frontmatter of another host's Markdown file, with the position of every nested key.
import { isMap, isNode, isScalar, isSeq } from 'yaml';
import { LIMITS } from '../core/limits.ts';
import { LineIndex, type Span } from '../core/text/lines.ts';
import { formatInteger } from '../core/text/strings.ts';
import { generateRepairs } from './frontmatter/repair.ts';
import { type ParsedYaml, parseYaml, YamlLimitError } from './frontmatter/yaml.ts';
import type { JsonPath } from './json/document.ts';
import { createDocumentParser, createUnreviewableError, type ParsedText } from './structured-document.ts';

/** Unlike in Claude Code, only a `---` at the start of a line closes the block. The group is a language name. */
const FRONTMATTER = /^ ?---(.*)\r?\n[^]*?(?:(?<=\n)(?=---)|$)/;

function findNodeOffset({ document }: ParsedYaml, path: JsonPath): number | undefined {
  const parent: unknown = path.length > 1 ? document.getIn(path.slice(0, -1), true) : document.contents;
  const key = String(path.at(-1));
  const node = isMap(parent)
    ? parent.items.findLast((pair) => isScalar(pair.key) && String(pair.key.value) === key)?.key
    : isSeq(parent) && parent.items[Number(key)];
  return isNode(node) ? node.range?.[0] : undefined;
}

/** Parses `source`, which has the same line numbers as `text`. Each span is one line of `text`, without indentation. */
function parseYamlSource(source: string, text: string, maxLength: number = LIMITS.frontmatterChars): ParsedText {
  if (source.length > maxLength) {
    return { limitError: `has more than ${formatInteger(maxLength)} characters of YAML` };
  }
  const [sourceLines, textLines] = [new LineIndex(source), new LineIndex(text)];
  function getLineSpan(sourceOffset: number): Span {
    const { line } = sourceLines.getPosition(sourceOffset);
    const { start, end } = textLines.getLineSpan(line);
    return { start: start + Math.max(0, textLines.getLineText(line).search(/\S/)), end };
  }
  try {
    const parsed = parseYaml(source);
    if (!parsed.isAccepted) {
      return { error: createUnreviewableError('it is not valid YAML', getLineSpan(parsed.error?.offset ?? 0)) };
    }
    return {
      value: parsed.value,
      findSpan(path) {
        const offset = findNodeOffset(parsed, path);
        return offset === undefined ? undefined : getLineSpan(offset);
      },
    };
  } catch (error) {
    if (error instanceof YamlLimitError) return { limitError: `has YAML that ${error.message}` };
    throw error;
  }
}

export const createYamlParser = (maxLength?: number) =>
  createDocumentParser((text) => parseYamlSource(text.replace(/^ (?=\S)/, ''), text, maxLength));

export const parseYamlDocument = createYamlParser();

export const parseMarkdownFrontmatter = createDocumentParser((text) => {
  const [block, language = ''] = FRONTMATTER.exec(text) ?? [];
  if (block === undefined || language.startsWith('-')) return {};
  // Some frontmatter libraries evaluate `---js`.
  if (!/^(?:ya?ml)?$/.test(language.trim())) {
    return { error: createUnreviewableError('its frontmatter is not YAML', { start: 0, end: 3 }, 'Write it as YAML.') };
  }
  const source = block.slice(block.indexOf('\n'));
  const parsed = parseYamlSource(source, text);
  if (!parsed.error) return parsed;
  // An unquoted colon in a description is common, and hosts tolerate it.
  const repairs = generateRepairs(source).map((repairedSource) => parseYamlSource(repairedSource, text));
  return repairs.find(({ error }) => !error) ?? parsed;
});
