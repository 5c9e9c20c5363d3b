// Parses a `.gitattributes` file as git does in a checkout. Each character is one byte.

/** Set, unset (`-name`), a value, or back to unspecified (`!name`). */
export type AttributeState = boolean | string | undefined;
export type AttributeAssignment = readonly [name: string, state: AttributeState];

export interface AttributeLine {
  /** A pattern, or the name of a macro. */
  subject: string;
  isMacro: boolean;
  assignments: AttributeAssignment[];
}

/** git skips longer lines. */
const MAX_LINE_BYTES = 2047;
const MACRO_PREFIX = '[attr]';
const WORD = /[^ \t\r]+/g;
const ASSIGNMENT = /^(?<sign>[-!]?)(?<name>[\w.][\w.-]*)(?:=(?<value>.*))?$/s;
const QUOTED = /^[ \t\r]*"((?:[^"\\]|\\[abfnrtv\\"]|\\[0-3][0-7]{2})*)"/;
const ESCAPE = /\\([0-7]{3}|.)/g;
const ESCAPE_SEQUENCES: Partial<Record<string, string>> = {
  a: '\x07',
  b: '\b',
  f: '\f',
  n: '\n',
  r: '\r',
  t: '\t',
  v: '\v',
};

const unescapeText = (text: string): string =>
  text.replace(ESCAPE, (_, code: string) =>
    code.length === 3 ? String.fromCharCode(parseInt(code, 8)) : (ESCAPE_SEQUENCES[code] ?? code),
  );

const truncateAtNul = (text: string): string => text.split('\0', 1)[0] ?? '';

function parseAssignment(word: string): AttributeAssignment | undefined {
  const { sign, name, value } = ASSIGNMENT.exec(word)?.groups ?? {};
  if (name === undefined) return undefined;
  return [name, sign === '!' ? undefined : sign === '-' ? false : (value ?? true)];
}

function parseLine(text: string): AttributeLine | undefined {
  const [quotedPrefix = '', quoted] = QUOTED.exec(text) ?? [];
  const words: string[] = text.slice(quotedPrefix.length).match(WORD) ?? [];
  const subject = quoted === undefined ? words.shift() : truncateAtNul(unescapeText(quoted));
  const isComment = quoted === undefined && subject?.startsWith('#');
  if (subject === undefined || isComment || subject.startsWith('!') || text.length > MAX_LINE_BYTES) return undefined;

  // One invalid attribute name invalidates the line.
  const assignments = words.map(parseAssignment).filter((assignment) => assignment !== undefined);
  if (assignments.length < words.length) return undefined;
  const isMacro = subject.startsWith(MACRO_PREFIX) && subject !== MACRO_PREFIX;
  const name = isMacro ? subject.slice(MACRO_PREFIX.length).match(WORD)?.[0] : subject;
  return { subject: name ?? '', isMacro, assignments };
}

export const parseAttributes = (text: string): AttributeLine[] =>
  truncateAtNul(text)
    .split('\n')
    .flatMap((line) => parseLine(line) ?? []);
