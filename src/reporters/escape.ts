// Does not match joiners and variation selectors that are part of an emoji sequence.
const INVISIBLE_CHARACTER =
  /(?!(?<=\p{Extended_Pictographic}\uFE0F?)(?:\uFE0F|\u200D))[\p{Cc}\p{Cs}\p{Zl}\p{Zp}\p{Default_Ignorable_Code_Point}]/gu;
/** Fast pre-check: for most text it avoids compiling `INVISIBLE_CHARACTER`. */
const MAY_BE_INVISIBLE = /[^ -~\u2013-\u2027\u2190-\u21FF]/;
const NAMED_ESCAPES: Partial<Record<string, string>> = { '\n': '\\n', '\r': '\\r', '\t': '\\t' };

const escapeCharacter = (character: string): string =>
  NAMED_ESCAPES[character] ?? `\\u{${(character.codePointAt(0) ?? 0).toString(16).toUpperCase()}}`;

/** Escapes line breaks, invisible characters and `##[`, which the runner interprets as a command anywhere in a line. */
export const escapeControlCharacters = (text: string): string =>
  (MAY_BE_INVISIBLE.test(text) ? text.replace(INVISIBLE_CHARACTER, escapeCharacter) : text).replaceAll('##[', '##\\[');

/** Escapes `text` so that the runner cannot interpret the log line as a workflow command. */
export const escapeLogLine = (text: string): string => escapeControlCharacters(text).replace(/^(\s*):(?=:)/, '$1\\:');

/** Encodes a repository `path` for a URL. Also encodes parentheses, which would terminate a Markdown link. */
export const encodeUrlPath = (path: string): string =>
  encodeURIComponent(path.replace(/\p{Cs}/gu, '\uFFFD'))
    .replaceAll('%2F', '/')
    .replaceAll('(', '%28')
    .replaceAll(')', '%29');
