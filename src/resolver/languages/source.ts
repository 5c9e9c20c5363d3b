import { memoizeInSession } from '../../core/cache.ts';
import { posix } from 'node:path';
import { getBasename } from '../../core/text/paths.ts';
import type { ExecutionContext, Language } from '../reference.ts';
import { splitAtWhitespace } from '../../shell/evaluator/values.ts';

const INTERPRETERS: readonly (readonly [Language, RegExp])[] = [
  ['shell', /^(?:(?:ba|da|a|z|k|mk|fi)?sh|source|\.)(?:\.exe)?$/],
  [
    'javascript',
    /^(?:node|nodejs|tsx|ts-node(?:-esm)?|vite-node|esno|jiti|zx|bun|deno|nodemon|yarn|pnpm)(?:\.exe|@.*)?$/,
  ],
  ['python', /^(?:(?:python|pypy)[\d.]*|py|uv|coverage)(?:\.exe)?$/],
  ['other', /^(?:ruby|perl|php|pwsh|powershell|lua|g?awk|Rscript|osascript)(?:\.exe)?$/],
];

const EXTENSIONS: readonly (readonly [Language, RegExp])[] = [
  ['shell', /^\.(?:ba|z|k)?sh$/],
  ['javascript', /^\.[cm]?[jt]sx?$/],
  ['python', /^\.pyw?$/],
  ['other', /^\.(?:rb|p[lm]|php|psm?1|lua|awk|go|r|swift|json)$/i],
];

export const findProgramLanguage = memoizeInSession(
  (name: string): Language | undefined => INTERPRETERS.find(([, pattern]) => pattern.test(name))?.[0],
);

export const findFileLanguage = (path: string): Language | undefined =>
  EXTENSIONS.find(([, pattern]) => pattern.test(posix.extname(path)))?.[0];

/** `line` is the text after `#!`. */
export const findShebangLanguage = (line: string): Language | undefined =>
  splitAtWhitespace(line).flatMap((word) => findProgramLanguage(getBasename(word)) ?? [])[0];

/** Code from a file, or inline code. */
export interface SourceCode {
  language: Language;
  code: string;
  args?: readonly string[];
  context: ExecutionContext;
  /** For a file: its real path, and the path by which it was referenced. */
  paths?: readonly string[];
  isImported?: true;
  skill?: string;
}

const COMMENT_LINE = /^[ \t]*(?:\/\/|#(?![\w[])|\*(?= |$)|REM\b|::).*/gm;

/** Removes only full-line comments, because distinguishing a trailing comment from a string requires a parser. */
export const stripCommentLines = memoizeInSession((code: string): string => code.replace(COMMENT_LINE, ''));
