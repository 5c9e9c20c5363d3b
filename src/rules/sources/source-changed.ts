import { quoteText } from '../../core/text/strings.ts';
import type { SourceRule } from '../rule.ts';
import { formatSourceName, locateEntry } from './diagnostics.ts';
import { createVendoredSkill } from './examples.ts';

export const sourceChanged: SourceRule = {
  id: 'source-changed',
  group: 'permissions',
  scope: 'source',
  severity: 'warning',
  resolution: 'review',
  securitySeverity: 6,
  summary: 'A vendored skill, a plugin or a marketplace has another source, or loses its pin or its lock entry.',
  rationale:
    'Whoever controls the source controls the next update, and a look-alike name is easy to miss in a lock file. Without a pin, the content can change without a pull request. A new commit or version of the same source is not reported.',
  remediation: 'Check who controls the new source, or restore the pin.',
  examples: () => ({
    base: createVendoredSkill('acme/skills'),
    bad: createVendoredSkill('acme-labs/skills'),
    good: createVendoredSkill('acme/skills'),
  }),
  *checkChange({ base, head, headSkill }) {
    if (!base || (base.origin.isLocal && (!head || head.origin.isLocal))) return;
    const baseName = quoteText(base.origin.name);
    if (head && head.origin.name !== base.origin.name) {
      yield {
        ...locateEntry(head),
        subject: `${head.name}: ${head.origin.name}`,
        message: `The source of the ${formatSourceName(head)} changes from ${baseName} to ${quoteText(head.origin.name)}.`,
        help: 'Check who controls the new source, and that the previous one refers to it.',
      };
    } else if (head && base.origin.pin !== undefined && head.origin.pin === undefined) {
      yield {
        ...locateEntry(head),
        subject: `${head.name}: unpinned`,
        message: `The ${formatSourceName(head)} is no longer pinned to ${quoteText(base.origin.pin)}, so its content can change in ${baseName} without a review here.`,
        help: 'Pin it to the commit or version that was reviewed.',
      };
    } else if (headSkill && !head?.skill) {
      yield {
        sourceFile: { path: headSkill.path },
        subject: `${base.name}: unrecorded`,
        message: `${quoteText(base.sourceFile.path)} no longer records that this skill comes from ${baseName}, so later changes to it are not compared with that source.`,
        help: 'Restore the entry, unless this repository now maintains the skill.',
      };
    }
  },
};
