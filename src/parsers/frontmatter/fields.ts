// Reads frontmatter field values as the host interprets them, and locates them in the file.
import type { Span } from '../../core/text/lines.ts';
import type { Field, Frontmatter } from './frontmatter.ts';
import { stringifyValue } from './yaml.ts';

interface WithData {
  data: Frontmatter['data'];
}

interface WithFrontmatter {
  frontmatter: Frontmatter;
}

const TRUE_VALUE = /^(?:true|yes|on|1)$/i;

/** Matches `true`, `yes`, `on` and `1`. The host treats every other value as false. */
export const isTrueValue = (value: unknown): boolean =>
  typeof value !== 'object' && TRUE_VALUE.test(stringifyValue(value).trim());

/** Returns a string, number or boolean field as a string, or undefined if it is blank or has another type. */
export function getStringField({ data }: WithData, key: string): string | undefined {
  const value = data[key];
  return value === undefined || typeof value === 'object' ? undefined : stringifyValue(value).trim() || undefined;
}

/** Returns the items of a field that is a list of strings, or one string delimited by `separator`. */
export function getStringListField({ data }: WithData, key: string, separator: RegExp): string[] {
  if (data[key] === undefined) return [];
  const strings = [data[key]].flat().filter((item) => typeof item === 'string');
  return strings.flatMap((text) => text.split(separator).map((part) => part.trim())).filter(Boolean);
}

export const allowsModelInvocation = ({ data }: WithData): boolean => !isTrueValue(data['disable-model-invocation']);

export const allowsUserInvocation = ({ data }: WithData): boolean =>
  data['user-invocable'] === undefined || isTrueValue(data['user-invocable']);

/** Returns the `paths` patterns. The host defers the skill until a matching file is read. */
export function getPathPatterns(document: WithData): string[] {
  const patterns = getStringListField(document, 'paths', /,/).map((pattern) => pattern.replace(/\/\*\*$/, ''));
  return patterns.every((pattern) => pattern === '**' || pattern === '') ? [] : patterns;
}

export const getArgumentNames = (document: WithData): string[] => getStringListField(document, 'arguments', /\s+/);

/** Returns the last field named `key`, because the last duplicate takes effect. */
export const findField = ({ frontmatter }: WithFrontmatter, key: string): Field | undefined =>
  frontmatter.fields.findLast((field) => field.key === key);

/**
 * Returns the span of the value of `key`. Falls back to the frontmatter block for a merged field or a non-scalar key.
 */
export const getValueSpan = (document: WithFrontmatter, key: string): Span =>
  findField(document, key)?.valueSpan ?? document.frontmatter.block;

const COMMENT_START = /(?:^|\s)#/;

/**
 * Returns a function that locates successive segments of the value of `key`. An escaped or aliased segment falls back
 * to the span of the full value.
 */
export function createValueLocator(document: WithFrontmatter, key: string): (segment: string) => Span {
  const span = getValueSpan(document, key);
  const rawValue = document.frontmatter.head.slice(span.start, span.end);
  let cursor = 0;
  const isInComment = (offset: number): boolean =>
    COMMENT_START.test(rawValue.slice(Math.max(cursor, rawValue.lastIndexOf('\n', offset)), offset));
  const getNextLineOffset = (offset: number): number => rawValue.indexOf('\n', offset) + 1 || rawValue.length;
  return (segment) => {
    let offset = rawValue.indexOf(segment, cursor);
    while (offset >= 0 && isInComment(offset)) offset = rawValue.indexOf(segment, getNextLineOffset(offset));
    if (offset < 0) return span;
    cursor = offset + segment.length;
    return { start: span.start + offset, end: span.start + cursor };
  };
}
