// Rules word their diagnostics for Claude Code. This module rewords them for a configuration file of another host.
import { HOSTS } from '../../hosts/registry.ts';
import { isSkillFile, type ReviewedFile } from '../../hosts/revision.ts';
import type { Diagnostic } from '../../rules/diagnostic.ts';

/** The first alternative skips quoted text, which `quoteText` encloses in backticks. */
const DEFAULT_HOST_NAME = /`[^`]*`|\bClaude(?: Code)?\b/g;
const CAPITALIZED_WORD = /^[A-Z](?=[a-z ])/;
/** A first sentence about the change itself, which applies to every host. */
const CHANGE_SENTENCE = /^This change [a-z ]+`[^`]*`\. /;

function insertHostName(message: string, name: string): string {
  const [prefix = ''] = CHANGE_SENTENCE.exec(message) ?? [];
  const statement = message.slice(prefix.length).replace(CAPITALIZED_WORD, (letter) => letter.toLowerCase());
  return `${prefix}In ${name}, ${statement}`;
}

/** Returns `diagnostic` with a message that names the host that reads `file`. */
export function attributeToHost(diagnostic: Diagnostic, file: ReviewedFile): Diagnostic {
  const [{ host }] = file.loadPaths;
  if (host === 'claude-code' || isSkillFile(file)) return diagnostic;
  const { name } = HOSTS[host];
  const replaceHostName = (text: string): string =>
    text.replace(DEFAULT_HOST_NAME, (match) => (match.startsWith('`') ? match : name));
  const message = replaceHostName(diagnostic.message);
  return {
    ...diagnostic,
    message: message === diagnostic.message ? insertHostName(message, name) : message,
    help: replaceHostName(diagnostic.help),
  };
}
