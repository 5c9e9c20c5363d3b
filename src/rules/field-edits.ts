// Frontmatter edits that remove or move entire fields, preserving all other values and comments.
import { isRecord } from '../core/collections.ts';
import { detectLineEnding, type Span } from '../core/text/lines.ts';
import { parseWordSet } from '../core/text/strings.ts';
import { findField } from '../parsers/frontmatter/fields.ts';
import type { Field } from '../parsers/frontmatter/frontmatter.ts';
import { toDoubleQuoted } from '../parsers/frontmatter/repair.ts';
import type { SkillDocument } from '../parsers/skill-document.ts';
import type { ProposedFix } from './diagnostic.ts';

const PLAIN_SCALAR = /^[A-Za-z\xC0-\uFEFE][^\n]*(?<![:\s])$/;
const YAML_SPECIAL_SYNTAX = /: |\s#|^(?:true|false|null)$/i;

/** Formats `text` as a YAML scalar, quoted only if necessary. */
export const formatYamlValue = (text: string): string =>
  PLAIN_SCALAR.test(text) && !YAML_SPECIAL_SYNTAX.test(text) ? text : toDoubleQuoted(text);

/** Keys that only describe the skill. Other keys are not moved, because a tool may read them at the top level. */
const DESCRIPTIVE_KEYS = parseWordSet(`
  version author authors maintainer owner category tags keywords homepage repository source
  date created updated last_updated last-updated`);
/** From the end of the key `metadata` to the indentation of its first entry, if it has one. */
const METADATA_OPENING = /^(:[ \t]*(?:#.*)?\r?\n)(?:[ \t]*(?:#.*)?\r?\n){0,20}( *)/;

interface FieldLine extends Field {
  /** Includes the line break. */
  line: Span;
  /** The text after the value, without the line break. */
  comment: string;
}

/** Returns the field `key` if it occurs once, as a plain `key: value` on its own line. */
function findFieldLine(document: SkillDocument, key: string): FieldLine | undefined {
  const { head, state, fields } = document.frontmatter;
  const field = findField(document, key);
  if (!field?.style || state !== 'valid' || fields.find((candidate) => candidate.key === key) !== field) {
    return undefined;
  }
  const { keySpan, valueSpan } = field;
  const line = { start: keySpan.start, end: head.indexOf('\n', keySpan.end) + 1 };
  const comment = head.slice(valueSpan.end, line.end).trimEnd();
  const isPlain = /^ *:[ \t]+$/.test(head.slice(keySpan.end, valueSpan.start)) && /^(?:\s+#.*)?$/.test(comment);
  return isPlain && head[line.start - 1] === '\n' && valueSpan.end < line.end ? { ...field, line, comment } : undefined;
}

export function createFieldDeletionFix(document: SkillDocument, key: string): ProposedFix | undefined {
  const field = findFieldLine(document, key);
  const text = field?.comment ? field.comment.trimStart() + detectLineEnding(document.text) : '';
  return field && { ...field.line, text, description: 'Delete the field' };
}

/** Lists the fields that can move under `metadata` unchanged, in file order. */
export function listMovableFields(document: SkillDocument): FieldLine[] {
  const { data } = document;
  const metadata = data.metadata ?? {};
  if (!isRecord(metadata)) return [];
  const keys = Object.keys(data).filter((key) => DESCRIPTIVE_KEYS.has(key) && data[key] !== null && !(key in metadata));
  return keys.flatMap((key) => findFieldLine(document, key) ?? []);
}

/** Returns the offset for new entries, the heading to insert before them, and their indentation. */
function findMetadataInsertionPoint(
  document: SkillDocument,
  firstField: FieldLine,
): { offset: number; heading: string; indent: string } | undefined {
  if (!('metadata' in document.data)) {
    return { offset: firstField.line.start, heading: `metadata:${detectLineEnding(document.text)}`, indent: '  ' };
  }
  const end = findField(document, 'metadata')?.keySpan.end;
  const [fullMatch = '', opening, indent] = METADATA_OPENING.exec(document.frontmatter.head.slice(end)) ?? [];
  if (end === undefined || opening === undefined || /[{&!]/.test(document.text.charAt(end + fullMatch.length))) {
    return undefined;
  }
  return { offset: end + opening.length, heading: '', indent: indent || '  ' };
}

/** Moves all `fields` in one edit, so that separate fixes never add `metadata` twice. */
export function createMetadataMoveFix(document: SkillDocument, fields: readonly FieldLine[]): ProposedFix | undefined {
  const { text } = document;
  const insertionPoint = fields[0] && findMetadataInsertionPoint(document, fields[0]);
  if (!insertionPoint) return undefined;
  const entries = fields.map(({ key, valueSpan, style, comment }) => {
    const rawValue = text.slice(valueSpan.start, valueSpan.end);
    // The standard requires strings, and `1.10` must not become `1.1`.
    const isString = style !== 'PLAIN' || (typeof document.data[key] === 'string' && /^[A-Za-z].{5}/.test(rawValue));
    return `${insertionPoint.indent}${key}: ${isString ? rawValue : toDoubleQuoted(rawValue)}${comment}${detectLineEnding(text)}`;
  });
  const edits = [
    { start: insertionPoint.offset, end: insertionPoint.offset, text: insertionPoint.heading + entries.join('') },
    ...fields.map(({ line }) => ({ ...line, text: '' })),
  ].sort((a, b) => a.start - b.start || a.end - b.end);
  const start = edits[0]?.start ?? insertionPoint.offset;
  let [end, replacement] = [start, ''];
  for (const edit of edits) {
    replacement += text.slice(end, edit.start) + edit.text;
    end = edit.end;
  }
  return { start, end, text: replacement, description: 'Move under `metadata`' };
}
