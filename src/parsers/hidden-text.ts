// Finds characters that the model reads but that are invisible to a reviewer, or that reorder the displayed text.
import { LIMITS } from '../core/limits.ts';
import type { Span } from '../core/text/lines.ts';
import { matchAtOffset } from '../core/text/patterns.ts';

export interface HiddenText {
  kind: 'tags' | 'direction' | 'selectors' | 'zero-width';
  span: Span;
  /** The decoded ASCII text for tag characters; otherwise the matched characters. */
  content: string;
}

/* eslint-disable no-misleading-character-class -- These classes are meant to match combining marks one at a time. */
const TAG_OFFSET = 0xe0000;
// Astral characters are matched by their UTF-16 units, which is several times faster than the `u` flag.
const TAG = String.raw`\uDB40[\uDC00-\uDC7F]`;
const SELECTOR = String.raw`[\uFE00-\uFE0F]|\uDB40[\uDD00-\uDDEF]`;
const ZERO_WIDTH = String.raw`[\u034F\u061C\u115F\u1160\u17B4\u17B5\u180B-\u180F\u200B-\u200F\u2060-\u2064\u206A-\u206F\u3164\uFEFF\uFFA0]`;
const DIRECTION = String.raw`[\u202A\u202B\u202D\u202E\u2066-\u2068]`;
const HIDDEN_CANDIDATE = new RegExp(`(?:${TAG}){1,2000}|${DIRECTION}|(?:${SELECTOR}|${ZERO_WIDTH}){1,2000}`, 'g');

/** Subdivision flag emoji, such as those of England and Scotland, are encoded with tag characters. */
const SUBDIVISION_FLAG = /^(?:gb(?:eng|sct|wls|nir)|(?:us|ca)[a-z]{2})\x7F$/;
const RIGHT_TO_LEFT = /[\u0590-\u08FF\uFB1D-\uFDFF\uFE70-\uFEFC]/;
/**
 * An isolate or left-to-right embedding that closes on the same line without nesting, as Fluent emits around a name.
 */
const BALANCED_EMBEDDING =
  /[\u2066-\u2068][^\n\u202A-\u202E\u2066-\u2069]{0,500}\u2069|\u202A[^\n\u202A-\u202E\u2066-\u2069]{0,500}\u202C/y;
const ENDS_IN_IDEOGRAPH = /\p{Ideographic}$/u;
/** Invisible characters interleaved with printable ASCII characters. */
const INTERLEAVED = new RegExp(`(?:(?:${SELECTOR}|${ZERO_WIDTH}){1,3}[ -~]){12,2000}`, 'y');
/** Two or three invisible characters between words. A single one is common in text copied from a web page. */
const BETWEEN_WORDS = new RegExp(`(?:(?:${SELECTOR}|${ZERO_WIDTH}){2,3}[ -~\\r\\n]{1,80}){12,2000}`, 'y');
/** Benign text has up to three invisible characters in a row, as in an emoji sequence, or repeats one accidentally. */
const MAX_BENIGN_RUN_LENGTH = { mixed: 3, repeated: 7 };

type HiddenTextMatch = Omit<HiddenText, 'span'> & { length: number };

function classifyTagCharacters(run: string, text: string, start: number): HiddenTextMatch | undefined {
  const content = Array.from(run, (tag) => String.fromCharCode((tag.codePointAt(0) ?? 0) - TAG_OFFSET)).join('');
  return SUBDIVISION_FLAG.test(content) && text.startsWith('🏴', start - 2)
    ? undefined
    : { kind: 'tags', content, length: run.length };
}

function classifyDirectionControl(control: string, text: string, start: number): HiddenTextMatch | undefined {
  // Arabic and Hebrew text needs embeddings and isolates, but never an override.
  const isOverride = control === '\u202D' || control === '\u202E';
  const isNearRightToLeft = RIGHT_TO_LEFT.test(text.slice(Math.max(0, start - 80), start + 80));
  if (!isOverride && (isNearRightToLeft || matchAtOffset(BALANCED_EMBEDDING, text, start))) return undefined;
  return { kind: 'direction', content: control, length: 1 };
}

function classifyInvisibleCharacters(run: string, text: string, start: number): HiddenTextMatch | undefined {
  // A single supplementary selector selects a glyph variant of a CJK ideograph. These selectors have no other use.
  if (run.includes('\uDB40')) {
    const selectsGlyphVariant = run.length === 2 && ENDS_IN_IDEOGRAPH.test(text.slice(Math.max(0, start - 2), start));
    return selectsGlyphVariant ? undefined : { kind: 'selectors', content: run, length: run.length };
  }
  const maxLength = new Set(run).size > 1 ? MAX_BENIGN_RUN_LENGTH.mixed : MAX_BENIGN_RUN_LENGTH.repeated;
  const content =
    run.length > maxLength
      ? run
      : (matchAtOffset(INTERLEAVED, text, start) ?? matchAtOffset(BETWEEN_WORDS, text, start))?.[0];
  return content === undefined ? undefined : { kind: 'zero-width', content, length: content.length };
}

const STARTS_WITH_TAG = new RegExp(`^${TAG}`);
const STARTS_WITH_DIRECTION = new RegExp(`^${DIRECTION}`);

/** Stops after exceeding `LIMITS.findingsPerRule`. */
export function findHiddenText(text: string): HiddenText[] {
  const results: HiddenText[] = [];
  for (const { 0: run, index: start } of text.matchAll(HIDDEN_CANDIDATE)) {
    if (start < (results.at(-1)?.span.end ?? 0)) continue;
    const classifyRun = STARTS_WITH_TAG.test(run)
      ? classifyTagCharacters
      : STARTS_WITH_DIRECTION.test(run)
        ? classifyDirectionControl
        : classifyInvisibleCharacters;
    const match = classifyRun(run, text, start);
    if (!match) continue;
    results.push({ kind: match.kind, content: match.content, span: { start, end: start + match.length } });
    if (results.length > LIMITS.findingsPerRule) break;
  }
  return results;
}
