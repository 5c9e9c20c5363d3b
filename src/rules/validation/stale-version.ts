import { quoteText } from '../../core/text/strings.ts';
import { isSkill } from '../../artifacts/artifact.ts';
import type { ChangeRule } from '../rule.ts';
import { createPluginExample } from './examples.ts';

export const staleVersion: ChangeRule = {
  id: 'stale-version',
  group: 'loading',
  scope: 'change',
  severity: 'warning',
  summary: "A plugin's content changes while its version does not, or its two versions differ.",
  rationale:
    "Claude Code updates an installed plugin only when its version changes, and the version in `plugin.json` overrides the marketplace's. Changes to READMEs, tests and application code do not count. An unchanged version is not reported in a repository that configures a release tool such as release-please or Changesets.",
  remediation: 'Raise the version. Without any `version`, every commit is a new version.',
  examples: () => ({
    base: createPluginExample({ version: '1.0.0' }),
    bad: createPluginExample({ version: '1.0.0' }, 'publish'),
    good: createPluginExample({ version: '1.1.0' }, 'publish'),
  }),
  *check({ base, head }) {
    if (!base || !head || isSkill(base) || isSkill(head) || base.path !== head.path) return;
    const baseReleases = new Map(base.listReleases?.().map((release) => [release.name, release]));
    for (const { name, version, jsonPath, contentDigest } of head.listReleases?.() ?? []) {
      const baseRelease = baseReleases.get(name);
      if (baseRelease?.version !== version || baseRelease.contentDigest === contentDigest) continue;
      yield {
        subject: name,
        span: head.document.getSpan(jsonPath),
        message: `The content of ${quoteText(name)} changes, but its version stays ${quoteText(version)}, so its users keep the old copy.`,
        help: 'Raise the version, now or before the next release.',
      };
    }
  },
};
