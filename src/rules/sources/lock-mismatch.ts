import { isDeepStrictEqual } from 'node:util';
import { quoteText } from '../../core/text/strings.ts';
import type { SourceRule } from '../rule.ts';
import { formatSourceName, locateEntry } from './diagnostics.ts';
import { createVendoredSkill } from './examples.ts';

export const lockMismatch: SourceRule = {
  id: 'lock-mismatch',
  group: 'permissions',
  scope: 'source',
  severity: 'warning',
  resolution: 'review',
  securitySeverity: 5,
  summary: 'A vendored skill matched the hash in its lock entry at the base, and no longer does.',
  rationale:
    "The skill still appears to be its source's, but its files are not those that the lock file records, and the next update discards the edit. A match shows only consistency with the lock file, not origin: the same change can edit both.",
  remediation: 'Make the edit in the source and update the skill with its installer, or remove its lock entry.',
  examples: () => ({
    base: createVendoredSkill('acme/skills'),
    bad: createVendoredSkill('acme/skills', 'Summarise the merged changes, newest first.\n'),
    good: createVendoredSkill('acme/skills'),
  }),
  *checkChange({ base, head }) {
    if (!base?.matchesLock || !head?.skill || head.matchesLock || head.origin.isLocal) return;
    const [name, lockPath] = [formatSourceName(head), quoteText(head.sourceFile.path)];
    if (isDeepStrictEqual(base.integrity, head.integrity)) {
      yield {
        subject: head.name,
        sourceFile: { path: head.skill.file.path },
        message: `The files of the ${name} changed but its entry in ${lockPath} did not, so it is no longer the recorded copy of ${quoteText(head.origin.name)}.`,
        help: "Review the edit as this repository's own code. Make it in the source and update the skill, or remove the lock entry.",
      };
      return;
    }
    yield {
      ...locateEntry(head),
      subject: head.name,
      message: head.integrity
        ? `The files of the ${name} do not match its new hash in ${lockPath}; they matched the previous one.`
        : `The entry of the ${name} in ${lockPath} no longer has a hash that skillvet can verify.`,
      help: 'Install the skill again, and commit its files together with the lock file.',
    };
  },
};
