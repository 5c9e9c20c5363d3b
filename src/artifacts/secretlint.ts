// Confirms a candidate with secretlint. Loaded only if there is a candidate.
import { lintSource } from '@secretlint/core';
import { rules } from '@secretlint/secretlint-rule-preset-recommend';

/**
 * `filter-comments` implements `secretlint-disable`, and the author is untrusted. `gcp` needs the entire file, and
 * `privatekey` detects the same service account keys.
 */
const DISABLED_RULE_IDS = new Set(['@secretlint/secretlint-rule-filter-comments', '@secretlint/secretlint-rule-gcp']);

export const SECRETLINT_CONFIG = {
  rules: rules.filter(({ meta }) => !DISABLED_RULE_IDS.has(meta.id)).map((rule) => ({ id: rule.meta.id, rule })),
} as Parameters<typeof lintSource>[0]['options']['config'];

/** Whether secretlint reports `excerpt` of the file at `path`. Some rules apply only to certain file names. */
export async function isReportedBySecretlint(excerpt: string, path: string): Promise<boolean> {
  const { messages } = await lintSource({
    source: { content: excerpt, filePath: path, contentType: 'text' },
    options: { config: SECRETLINT_CONFIG, noPhysicFilePath: true },
  });
  return messages.length > 0;
}
