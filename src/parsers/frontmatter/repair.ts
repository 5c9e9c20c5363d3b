// Reproduces the rewrites that the host tries on invalid frontmatter. Line numbers are preserved.
import { isRecord } from '../../core/collections.ts';
import { parseYaml } from './yaml.ts';

const SIMPLE_FIELD = /^([A-Za-z_-]+):\s+(\S.*)$/;
const YAML_INDICATOR = /[{}[\]*&#!|>%@`]|: /;

export const toDoubleQuoted = (text: string): string => `"${text.replace(/["\\]/g, '\\$&')}"`;

export const replaceLeadingTabs = (text: string): string => text.replace(/^\t+/gm, (tabs) => '  '.repeat(tabs.length));

/** Parses `value` as the only field of a document. Returns undefined if it is invalid. */
function parseStandaloneValue(value: string): unknown {
  const parsed = parseYaml(`key: ${value}`).value;
  return isRecord(parsed) ? parsed.key : undefined;
}

function needsQuotes(value: string): boolean {
  if (!YAML_INDICATOR.test(value)) return false;
  if (/^["']/.test(value)) return value.at(-1) !== value[0] && typeof parseStandaloneValue(value) !== 'string';
  return !value.startsWith('[') || !Array.isArray(parseStandaloneValue(value));
}

function rewriteSource(source: string, mayQuote: (value: string) => boolean): string | undefined {
  const lines = replaceLeadingTabs(source).split('\n');
  for (const [index, line] of lines.entries()) {
    const [, key, value] = SIMPLE_FIELD.exec(line) ?? [];
    if (key === undefined || value === undefined || !needsQuotes(value)) continue;
    if (!mayQuote(value)) return undefined;
    lines[index] = `${key}: ${toDoubleQuoted(value)}`;
  }
  return lines.join('\n');
}

function isUnambiguous(value: string): boolean {
  if (/(?:^|\s)#|^["'&!|>]/.test(value) || (value.startsWith('[') && !value.trimEnd().endsWith(']'))) return false;
  if (/^\*[^\s*.]+\s*$|^\{[^}]*$/.test(value)) return false;
  const standaloneValue = parseStandaloneValue(value);
  return standaloneValue === undefined || standaloneValue === value.trimEnd();
}

/**
 * Yields the rewrites of `source` in the order that the host tries them. The first never quotes a line that ends in CR.
 */
export function* generateRepairs(source: string): Generator<string> {
  yield rewriteSource(source, () => true) ?? source;
  const withoutCr = source.includes('\r\n') ? rewriteSource(source.replaceAll('\r\n', '\n'), isUnambiguous) : undefined;
  if (withoutCr !== undefined) yield withoutCr;
}
