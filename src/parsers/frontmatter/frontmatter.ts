import { isMap, isScalar, type ParsedNode, type Scalar } from 'yaml';
import { isRecord } from '../../core/collections.ts';
import { LIMITS } from '../../core/limits.ts';
import { LineIndex, type Span } from '../../core/text/lines.ts';
import { formatInteger } from '../../core/text/strings.ts';
import { generateRepairs } from './repair.ts';
import { NO_IRREGULARITIES, type ParsedYaml, parseYaml, type YamlIrregularities, YamlLimitError } from './yaml.ts';

/** A top-level frontmatter entry. Spans refer to the original file, even after a repair. */
export interface Field {
  key: string;
  keySpan: Span;
  valueSpan: Span;
  /** The style of a scalar value; undefined for a list, map or alias. */
  style: Scalar.Type | undefined;
}

export interface Frontmatter {
  /** `dropped`: the block exists, but the host reads no field from it. */
  state: 'absent' | 'valid' | 'repaired' | 'dropped';
  /** The YAML between the delimiters. Its end is where the closing `---` starts. */
  block: Span;
  /** The file's text up to the end of the closer. */
  head: string;
  /** The field values that the host reads. */
  data: Readonly<Record<string, unknown>>;
  /** In file order, including duplicate keys. */
  fields: readonly Field[];
  /** The syntax error in the original block, if any. */
  error: ParsedYaml['error'];
  irregularities: YamlIrregularities;
}

const OPENER = /^\uFEFF?---\s*\n/;
const WHITESPACE = /\s*/y;

export const NO_FRONTMATTER: Frontmatter = {
  state: 'absent',
  block: { start: 0, end: 0 },
  head: '',
  data: {},
  fields: [],
  error: undefined,
  irregularities: NO_IRREGULARITIES,
};

/**
 * Returns a function that maps an offset in `repaired` to `original`. A repair shifts only the text after a line's key.
 */
function createOffsetMapper(original: string, repaired: string): (offset: number) => number {
  const [originalLines, repairedLines] = [new LineIndex(original), new LineIndex(repaired)];
  return (offset) => {
    const { line, column } = repairedLines.getPosition(offset);
    const { start, end } = originalLines.getLineSpan(line);
    if (column > 1 && offset >= repairedLines.getLineSpan(line).end) return end;
    const tabCount = /^\t*/.exec(originalLines.getLineText(line))?.[0].length ?? 0;
    return Math.min(start + Math.max(0, column - 1 - tabCount), end);
  };
}

function listFields({ document }: ParsedYaml, text: string, toFileOffset: (offset: number) => number): Field[] {
  if (!isMap(document.contents)) return [];
  const getNodeSpan = ({ range }: ParsedNode): Span => {
    const span = { start: toFileOffset(range[0]), end: toFileOffset(range[1]) };
    while (span.end > span.start && /\s/.test(text[span.end - 1] ?? '')) span.end--;
    return span;
  };
  return document.contents.items.map(({ key, value }) => ({
    key: isScalar(key) ? String(key.value) : '',
    keySpan: getNodeSpan(key),
    valueSpan: getNodeSpan(value ?? key),
    style: isScalar(value) ? value.type : undefined,
  }));
}

/** The closer is the first `---` anywhere, even inside a value. */
export function findFrontmatterBlock(text: string): Span | undefined {
  const start = OPENER.exec(text)?.[0].length;
  const end = start === undefined ? -1 : text.indexOf('---', start);
  return start === undefined || end < 0 ? undefined : { start, end };
}

/** Parses frontmatter as the host does. Throws `YamlLimitError` if it exceeds a limit. */
export function parseFrontmatter(text: string): Frontmatter {
  const block = findFrontmatterBlock(text);
  if (!block) return NO_FRONTMATTER;
  const { start, end } = block;
  if (end - start > LIMITS.frontmatterChars) {
    throw new YamlLimitError(`is longer than ${formatInteger(LIMITS.frontmatterChars)} characters`);
  }
  const head = text.slice(0, end + 3);

  const source = text.slice(start, end);
  const originalYaml = parseYaml(source);
  const error = originalYaml.error && {
    message: originalYaml.error.message,
    offset: start + originalYaml.error.offset,
  };
  const createFrontmatter = (
    state: Frontmatter['state'],
    yaml: ParsedYaml,
    toSourceOffset: (offset: number) => number,
  ): Frontmatter => {
    const common = { block, head, error, irregularities: yaml.irregularities };
    if (!isRecord(yaml.value)) {
      return { ...common, state: yaml.value === null ? state : 'dropped', data: {}, fields: [] };
    }
    const fields = listFields(yaml, text, (offset) => start + toSourceOffset(offset));
    return { ...common, state, data: yaml.value, fields };
  };

  if (!originalYaml.isAccepted) {
    for (const repaired of generateRepairs(source)) {
      const yaml = parseYaml(repaired);
      if (yaml.isAccepted) return createFrontmatter('repaired', yaml, createOffsetMapper(source, repaired));
    }
  }
  return createFrontmatter('valid', originalYaml, (offset) => offset);
}

/** Returns the offset of the body in `text`. The host discards the whitespace after the closer. */
export function getBodyStart(text: string, { state, head }: Frontmatter): number {
  if (state === 'absent') return 0;
  WHITESPACE.lastIndex = head.length;
  WHITESPACE.test(text);
  return WHITESPACE.lastIndex;
}
