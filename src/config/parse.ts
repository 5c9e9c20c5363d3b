import { parseDocument } from 'yaml';
import { isRecord } from '../core/collections.ts';
import { getErrorMessage } from '../core/errors.ts';
import { quoteText } from '../core/text/strings.ts';
import type { ConfigError } from './config.ts';
import { toConfigError } from './errors.ts';
import { createConfigSchema, type Settings } from './schema.ts';
import { extractValidSettings } from './valid-entries.ts';

const MAX_CONFIG_ERRORS = 20;
/** An unreadable file may have restricted the approvers, so nobody may approve. */
const FAIL_CLOSED_SETTINGS: Settings = { approvals: { by: [] } };

/** Hints for causes of invalid YAML that the parser's message does not identify. */
const SYNTAX_ERROR_HINTS: [RegExp, string][] = [
  [/\r(?!\n)/, 'Save the file with LF or CRLF line endings, not CR.'],
  [/^```/m, 'Remove the Markdown code fence.'],
  [/(?:^|[ :-])\u00A0/m, 'Replace the no-break spaces with ordinary ones.'],
  [/(?:[-:,] |\[)\*/, 'A glob that starts with `*` needs quotes.'],
];

export interface ParsedConfig {
  /** The settings without the invalid entries. */
  settings: Settings;
  configErrors: ConfigError[];
  /** False if no settings could be read from the file. */
  isReadable: boolean;
}

export const createUnreadableConfig = (message: string, help: string, start = 0): ParsedConfig => ({
  settings: FAIL_CLOSED_SETTINGS,
  configErrors: [{ subject: 'file', message, help, span: { start, end: start + 1 } }],
  isReadable: false,
});

export function parseConfig(text: string, ruleIds: readonly string[]): ParsedConfig {
  if (text.includes('\0')) {
    return createUnreadableConfig('The file is not UTF-8 text.', 'Save it as UTF-8, not UTF-16.');
  }
  const document = parseDocument(text, { prettyErrors: false, logLevel: 'error' });
  let rawSettings: unknown;
  try {
    if (document.errors[0]) throw document.errors[0];
    // Treat a key with an empty value as absent.
    rawSettings =
      document.toJS({ reviver: (key, item) => (item === null && !/^\d*$/.test(String(key)) ? undefined : item) }) ?? {};
  } catch (error) {
    const help = SYNTAX_ERROR_HINTS.find(([pattern]) => pattern.test(text))?.[1] ?? 'Fix the syntax on this line.';
    return createUnreadableConfig(
      `The file is not valid YAML: ${quoteText(getErrorMessage(error))}.`,
      help,
      document.errors[0]?.pos[0],
    );
  }
  if (!isRecord(rawSettings)) {
    return createUnreadableConfig('The file is not a map of settings.', 'Write each setting as `key: value`.');
  }

  const schema = createConfigSchema(ruleIds);
  const { settings, issues } = extractValidSettings(rawSettings, schema);
  const configErrors = issues.slice(0, MAX_CONFIG_ERRORS).map((issue) => toConfigError(issue, document, schema));
  return { settings: settings ?? FAIL_CLOSED_SETTINGS, configErrors, isReadable: settings !== undefined };
}
