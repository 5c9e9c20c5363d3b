import * as core from '@actions/core';
import { escapeControlCharacters, escapeLogLine } from '../../reporters/escape.ts';

/** A message about the run, such as why a comment was not posted. It never affects the verdict. */
export interface LogMessage {
  level: 'notice' | 'warning';
  text: string;
}

/** An error message can contain request headers, or a server response that echoes them. */
export const redactTokens = (text: string): string =>
  ['github-token', 'members-token']
    .map((name) => core.getInput(name))
    .filter(Boolean)
    .reduce((redactedText, token) => redactedText.replaceAll(token, '***'), text);

export function logInfo(text: string): void {
  core.info(escapeLogLine(redactTokens(text)));
}

/** Visible only when the job runs with debug logging. */
export function logDebug(text: string): void {
  for (const line of redactTokens(text).split('\n')) core.debug(escapeControlCharacters(line));
}

export function logAnnotation(level: 'error' | LogMessage['level'], text: string): void {
  core[level](escapeControlCharacters(redactTokens(text)), { title: 'skillvet' });
}
