import { formatList, quoteText } from '../../core/text/strings.ts';
import { createConfigFile } from '../examples.ts';
import type { SourceRule } from '../rule.ts';
import { formatSourceName, locateEntry } from './diagnostics.ts';
import { createVendoredSkill } from './examples.ts';

const EXAMPLE_CONFIG = "sources: { allow: ['acme/*'] }";

export const deniedSource: SourceRule = {
  id: 'denied-source',
  group: 'permissions',
  scope: 'source',
  severity: 'error',
  securitySeverity: 7,
  summary: 'A vendored skill, a plugin or a marketplace comes from a source outside `sources.allow`.',
  rationale:
    'The config lists the sources that the team trusts. A policy can set the list, and a repository can then only narrow it. The rule checks the declared source: it cannot detect a skill that was copied without a record.',
  remediation: 'Install it from an allowed source, or add its source to `sources.allow` on the base branch.',
  examples: () => ({
    bad: { ...createVendoredSkill('other/skills'), ...createConfigFile(EXAMPLE_CONFIG) },
    good: { ...createVendoredSkill('acme/skills'), ...createConfigFile(EXAMPLE_CONFIG) },
  }),
  *check(source, { allowedSources, enforced }) {
    const { name, origin } = source;
    const policyGlobs = enforced?.config.allowedSources;
    const globs = [policyGlobs, allowedSources].find((list) => list?.every((matches) => !matches(origin.name)));
    if (!globs || origin.isLocal) return;
    const allowedText = formatList(globs.map(({ glob }) => quoteText(glob))) || 'no source';
    const isPolicy = globs === policyGlobs;
    yield {
      ...locateEntry(source),
      subject: `${name}: ${origin.name}`,
      message: `The ${formatSourceName(source)} comes from ${quoteText(origin.name)}, but ${isPolicy ? "the organisation's policy" : '`sources.allow`'} allows ${globs.length > 0 ? 'only ' : ''}${allowedText}.`,
      help: `Install it from an allowed source, or have its source added to \`sources.allow\` ${isPolicy ? 'in the policy' : 'on the base branch'}.`,
    };
  },
};
